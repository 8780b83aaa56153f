//! `attrium check`.

use std::path::PathBuf;

use attrium_runtime::tables::root;

use crate::console::{self, Outcome, count};
use crate::registry;

/// Report every error and warning in the definitions
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// Fail if there is a warning
    #[arg(long)]
    deny_warnings: bool,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let outcome = registry::load_showing(&args.file, true);
    let (file, warnings) = (args.file.display(), outcome.diagnostics.warnings());
    let Some(tables) = outcome.tables else {
        return Err(console::fail(format!(
            "{file} has {}",
            count(outcome.diagnostics.errors(), "error")
        )));
    };
    if args.deny_warnings && warnings > 0 {
        return Err(console::fail(format!(
            "{file} has {}, which --deny-warnings refuses",
            count(warnings, "warning")
        )));
    }
    let counts = [
        count(tables.get(root::ATTRIBUTES).len(), "attribute"),
        count(tables.get(root::TYPES).len(), "type"),
        count(tables.targets().count(), "target"),
        count(tables.get(root::RULES).len(), "rule"),
        count(tables.get(root::PIPELINES).len(), "pipeline"),
    ];
    console::print(&format!("{file} is valid: {}\n", counts.join(", ")))
}
