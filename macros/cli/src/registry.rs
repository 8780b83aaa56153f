//! Reading the registry that a command names.

use std::path::Path;

use attrium_codegen::Disk;
use attrium_codegen::model::QuerySubject;
use attrium_report::catalog::Catalog;

use crate::console::{self, Failed, Outcome};
use crate::progress;

/// Reads and checks the registry at `path`, and prints nothing about it.
pub(crate) fn analyze(path: &Path, query: Option<(&str, QuerySubject)>) -> Catalog {
    let analyze = || attrium_solve::analyze_with_query(path, &Disk(Path::new("")), query);
    let mut analysis = progress::spin("checking", analyze);
    // This is one table for the process, and no command that takes a target reads two registries.
    analysis.tables.target_files = attrium::__private::target_files!();
    Catalog { analysis }
}

/// Reads a registry that must be valid. Its errors are shown, and its warnings left to `check`.
pub(crate) fn load(path: &Path) -> Outcome<Catalog> {
    load_with_query(path, None)
}

/// As [`load`], and freezes the attributes whose columns meet `freeze`, if that is given.
pub(crate) fn load_frozen(path: &Path, freeze: Option<&str>) -> Outcome<Catalog> {
    load_with_query(path, freeze.map(|text| (text, QuerySubject::Freeze)))
}

/// As [`load`], and also checks a condition from the command line.
pub(crate) fn load_with_query(
    path: &Path,
    query: Option<(&str, QuerySubject)>,
) -> Outcome<Catalog> {
    let catalog = analyze(path, query);
    console::report(&catalog.analysis.diagnostics, false);
    if catalog.analysis.is_valid() { Ok(catalog) } else { Err(Failed) }
}
