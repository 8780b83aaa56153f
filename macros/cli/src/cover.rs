//! `attrium cover`.

use std::path::PathBuf;

use attrium_reason::Undecided;
use attrium_reason::cover::{self, Error, Options};

use crate::console::{self, Outcome};
use crate::{configuration, progress, registry};

/// Print the configurations that a compiler's CI should test, one text to a line
///
/// Each is valid, and every combination of N parameters' values that a valid configuration can have
/// is in one of them. The texts apply after --target.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// How many parameters make a combination
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=3))]
    strength: u8,
    /// Start from this target's values
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Vary only this attribute, or those under this heading
    #[arg(long, value_name = "NAME")]
    vary: Vec<String>,
    /// Another seed gives other lines
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = &registry::load(&args.file)?;
    let start = configuration::for_target(catalog, args.target.as_deref())?;
    let options = Options { strength: args.strength.into(), vary: &args.vary, seed: args.seed };
    match progress::bar(|bar| cover::cover(catalog, &start, &options, bar)) {
        Ok(lines) => console::print(&String::from_iter(lines.into_iter().map(|line| line + "\n"))),
        Err(Error::Undecided) => Err(Undecided.into()),
        Err(error) => Err(console::fail(error)),
    }
}
