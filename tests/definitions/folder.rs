//! Definitions in memory.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use attrium_codegen::{Analysis, Files, OneFile};

/// The texts of some files, by their paths.
#[derive(Default)]
pub(crate) struct Folder(pub(crate) HashMap<PathBuf, String>);

impl Files for Folder {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.contains_key(path).then(|| path.into()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn read(&self, path: &Path, max_bytes: usize) -> io::Result<Option<String>> {
        Ok(Some(&self.0[path]).filter(|text| text.len() <= max_bytes).cloned())
    }
}

/// The errors and warnings, as `attrium check` shows them.
pub(crate) fn shown(analysis: &Analysis) -> String {
    let diagnostics = analysis.diagnostics.styled(true).into_iter();
    diagnostics.map(|styled| format!("{}\n\n", anstream::adapter::strip_str(&styled))).collect()
}

pub(crate) fn load_from(path: &str, files: &dyn Files) -> Result<Analysis, String> {
    let analysis = attrium_solve::analyze(Path::new(path), files);
    if analysis.is_valid() { Ok(analysis) } else { Err(shown(&analysis)) }
}

pub(crate) fn load(text: &str) -> Result<Analysis, String> {
    load_from("registry.toml", &OneFile(text))
}
