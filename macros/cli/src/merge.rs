//! `attrium merge`.

use std::path::PathBuf;

use crate::configuration::{self, refuse};
use crate::console::{self, Failed, Format, Outcome};
use crate::registry;

/// Merge a callee's attributes into its caller's, as inlining does, and print the caller
///
/// It checks no rules. A refusal gives exit status 1.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// Start both from this target, or from a TOML file of one
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// The caller's attributes, as text such as 'Name=16, Flag, +member'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caller: String,
    /// The callee's attributes
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    callee: String,
    /// How to print the caller
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = &registry::load(&args.file)?;
    let target = configuration::target(catalog, args.target.as_deref())?;
    let [caller, callee] =
        [("--caller", &args.caller), ("--callee", &args.callee)].map(|(flag, text)| {
            let mut config = catalog.configuration(target);
            let applied = config.apply(text);
            for warning in applied.iter().flatten() {
                console::warn(format!("{flag}: {warning}"));
            }
            for fault in applied.as_ref().err().into_iter().flat_map(|error| error.faults()) {
                console::fail(format!("{flag}: {fault}"));
            }
            applied.map(|_| config).map_err(|_| Failed)
        });
    let (mut caller, callee) = (caller?, callee?);
    caller.merge(&callee).map_err(refuse)?;
    configuration::print(catalog, &caller, args.format)
}
