//! `attrium doc`.

mod graphs;
mod markdown;
mod matrix;
mod mermaid;
mod sections;

use std::path::PathBuf;

use crate::catalog::Catalog;
use crate::console::Outcome;
use crate::output::Committed;

/// Write a Markdown reference: tables, a matrix of targets and features, and Mermaid graphs
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    #[command(flatten)]
    output: Committed,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = Catalog::load(&args.file)?;
    args.output.deliver(&sections::reference(&catalog), &catalog.analysis.diagnostics.paths())
}
