//! `attrium doc`.

mod graphs;
mod markdown;
mod matrix;
mod mermaid;
mod sections;
mod selection;

use std::path::PathBuf;

use attrium_codegen::model::Over;

use self::selection::Selection;
use crate::catalog::Catalog;
use crate::console::Outcome;
use crate::output::Committed;

/// Write a Markdown reference: tables, a matrix of targets and features, and Mermaid graphs
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// Keep only the attributes whose columns meet this, such as 'Public && Since < 3'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    condition: Option<String>,
    #[command(flatten)]
    output: Committed,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let query = args.condition.as_deref().map(|text| (text, Over::AttributeColumns));
    let catalog = Catalog::load_with_query(&args.file, query)?;
    let page = sections::reference(&catalog, &Selection::new(&catalog)?);
    args.output.deliver(&page, &catalog.analysis.diagnostics.paths())
}
