//! `attrium lint`.

use std::path::PathBuf;

use attrium_reason::lint::{self, Lint};

use crate::console::{self, Format, Outcome, count};
use crate::{check, progress, registry};

/// Find what can never happen, and what nothing uses
///
/// `allow = ["code"]` on a definition silences a finding about it.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// Also find the attributes that no file in these folders reads
    #[arg(long, value_name = "DIR")]
    sources: Vec<PathBuf>,
    /// How to print findings: for people, or as one JSON object to a line on standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let mut catalog = registry::analyze(&args.file, None);
    let (file, errors) = (args.file.display(), catalog.analysis.diagnostics.errors());
    if errors > 0 {
        check::print(&catalog.analysis.diagnostics, &args.file, args.format)?;
        return Err(console::fail(format!("{file} has {}", count(errors, "error"))));
    }
    let Lint { findings, undecided } =
        progress::spin("linting", || lint::lint(&catalog, &args.sources)).map_err(console::fail)?;
    undecided.iter().for_each(console::warn);

    let total = findings.len();
    catalog.analysis.diagnostics.replace(findings);
    check::print(&catalog.analysis.diagnostics, &args.file, args.format)?;
    match (total, args.format) {
        (0, Format::Json) => Ok(()),
        (0, Format::Text) => console::print(&format!("{file} has no findings\n")),
        _ => Err(console::fail(format!("{file} has {}", count(total, "finding")))),
    }
}
