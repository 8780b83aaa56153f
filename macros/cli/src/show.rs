//! `attrium show`.

use std::path::PathBuf;

use attrium_report::show;

use crate::console::{self, Outcome};
use crate::registry;

/// List the definitions, or tell all about one of them
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// The name or alias of anything that it defines; `Enum::member` picks one enum's member
    name: Option<String>,
    /// List what has this in a name, an alias, a flag or a doc, in capitals or not
    #[arg(long, value_name = "WORD", conflicts_with = "name", allow_hyphen_values = true)]
    #[arg(value_parser = not_blank)]
    search: Option<String>,
}

fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("there is nothing to search for") } else { Ok(text.into()) }
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = &registry::load(&args.file)?;
    let text = match (&args.search, &args.name) {
        (Some(word), _) => show::search(catalog, word).map_err(console::fail)?,
        (None, Some(name)) => show::named(catalog, name).map_err(console::fail)?,
        (None, None) => show::all(catalog),
    };
    console::print(&text)
}
