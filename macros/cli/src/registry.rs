//! Loading the definitions that a command is given.

use std::path::{Path, PathBuf};

use attrium_codegen::Disk;
use attrium_runtime::tables::Tables;

use crate::console::{self, Failed, Outcome};

/// The tables of a registry. Its errors are shown, and its warnings left to `check`.
pub(crate) fn load(path: &Path) -> Outcome<Tables> {
    load_with_paths(path).map(|(tables, _)| tables)
}

/// As [`load`], with the files that it read.
pub(crate) fn load_with_paths(path: &Path) -> Outcome<(Tables, Vec<PathBuf>)> {
    let outcome = load_showing(path, false);
    Ok((outcome.tables.ok_or(Failed)?, outcome.paths))
}

pub(crate) fn load_showing(path: &Path, with_warnings: bool) -> attrium_codegen::Outcome {
    let outcome = attrium_codegen::load(path, &Disk(Path::new("")));
    console::report(&outcome.diagnostics, with_warnings);
    outcome
}
