//! `attrium doc`.

use std::path::{Path, PathBuf};

use attrium_codegen::model::QuerySubject;
use attrium_report::doc::{self, Selection};

use crate::console::{self, Outcome};
use crate::output::Committed;
use crate::{progress, registry};

/// Write a reference, as Markdown or as one HTML page with a search, graphs and a matrix of targets
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// Keep only the attributes whose columns meet this, such as 'Public && Since < 3'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    condition: Option<String>,
    /// [default: html if OUT ends in .html or .htm, and otherwise markdown]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    output: Committed,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Tables and Mermaid graphs, as GitHub shows them
    #[value(alias = "md")]
    Markdown,
    /// One file that opens from disk, and asks the network for nothing
    Html,
}

impl Args {
    fn format(&self) -> Format {
        let extension = self.output.path().and_then(Path::extension).unwrap_or_default();
        let is_html = ["html", "htm"].iter().any(|it| extension.eq_ignore_ascii_case(it));
        self.format.unwrap_or(if is_html { Format::Html } else { Format::Markdown })
    }
}

pub(crate) fn run(args: &Args) -> Outcome {
    let query = args.condition.as_deref().map(|text| (text, QuerySubject::AttributeColumns));
    let catalog = registry::load_with_query(&args.file, query)?;
    let selection = Selection::new(&catalog).map_err(console::fail)?;
    if query.is_some() && !catalog.attributes.ids().any(|id| selection.keeps_attribute(id)) {
        console::warn("no attribute meets --where");
    }
    let page = progress::spin("writing", || match args.format() {
        Format::Markdown => doc::reference(&catalog, &selection),
        Format::Html => doc::page(&catalog, &selection),
    });
    args.output.deliver(&page, &catalog.analysis.diagnostics.paths())
}
