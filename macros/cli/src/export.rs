//! `attrium export`.

use std::path::PathBuf;

use attrium_report::export;

use crate::console::{self, Outcome};
use crate::output::Committed;
use crate::{progress, registry};

/// Write the checked registry as JSON, for generators in any language
///
/// It has every definition, each member's closure and each target's resolved values. Later
/// versions only add keys.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    #[command(flatten)]
    output: Committed,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = registry::load(&args.file)?;
    let json = progress::spin("exporting", || export::json(&catalog)).map_err(console::fail)?;
    args.output.deliver(&json, &catalog.analysis.diagnostics.paths())
}
