//! `attrium find`.

use std::path::PathBuf;

use attrium_codegen::model::QuerySubject;
use attrium_reason::find::{self, Found};

use crate::configuration::LineFormat;
use crate::console::{self, Outcome};
use crate::{configuration, progress, registry};

/// Print text that makes a configuration valid and a condition true, or say what forbids that
///
/// The text applies after --target and --set. No item can be left out of it, and it changes as few
/// as it can of the attributes and members that --set names.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// A condition, written like a step's `when`; with none, it repairs the configuration
    #[arg(value_name = "EXPR")]
    condition: Option<String>,
    /// Start from this target, or from a TOML file of one
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Apply text such as 'Name=16, Flag, +member' first
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    set: Vec<String>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: LineFormat,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let query = args.condition.as_deref().map(|text| (text, QuerySubject::Configuration));
    let catalog = &registry::load_with_query(&args.file, query)?;
    let start = configuration::for_target(catalog, args.target.as_deref())?;
    let items = configuration::items(catalog, &args.set)?;
    let mut given = start.clone();
    given.write(&items);
    let why = match progress::spin("searching", || find::find(catalog, start, &items))? {
        Found::Text(text) => return console::print(&args.format.line(&given, &text)?),
        Found::Forbidden(causes) => match &causes[..] {
            [] => ": no text can make the condition true, whatever else holds".into(),
            [cause] => format!("; this forbids it:\n{cause}"),
            causes => format!("; these forbid it together:\n{}", causes.join("\n")),
        },
    };
    Err(console::fail(format!("there is no such configuration{why}")))
}
