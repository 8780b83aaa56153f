//! `attrium doc`.

mod graphs;
mod markdown;
mod matrix;
mod mermaid;
mod sections;

use std::path::PathBuf;

use crate::console::Outcome;
use crate::output::Committed;
use crate::registry;

/// Write a Markdown reference: tables, a matrix of targets and features, and Mermaid graphs
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    #[command(flatten)]
    output: Committed,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let (tables, inputs) = registry::load_with_paths(&args.file)?;
    args.output.deliver(&sections::reference(&tables), &inputs)
}
