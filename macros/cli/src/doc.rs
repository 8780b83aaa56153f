//! `attrium doc`.

use std::path::PathBuf;

use attrium_codegen::model::QuerySubject;
use attrium_report::doc::{self, Selection};

use crate::console::{self, Outcome};
use crate::output::Committed;
use crate::{progress, registry};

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
    let query = args.condition.as_deref().map(|text| (text, QuerySubject::AttributeColumns));
    let catalog = registry::load_with_query(&args.file, query)?;
    let selection = Selection::new(&catalog).map_err(console::fail)?;
    if query.is_some() && !catalog.attributes.ids().any(|id| selection.keeps_attribute(id)) {
        console::warn("no attribute meets --where");
    }
    let page = progress::spin("writing", || doc::reference(&catalog, &selection));
    args.output.deliver(&page, &catalog.analysis.diagnostics.paths())
}
