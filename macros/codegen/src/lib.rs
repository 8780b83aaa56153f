//! Reads and checks a registry's definitions, and writes their Rust.
//!
//! This crate is internal, and any release may change it. Depend on `attrium`.
//!
//! ```text
//! TOML --read--> model --check--> tables --emit--> Rust
//! ```

#![forbid(unsafe_code)]

mod check;
mod diagnostic;
mod emit;
pub mod ident;
pub mod markdown;
mod model;
mod read;
mod source;

use std::path::{Path, PathBuf};

use attrium_runtime::tables::Tables;

pub use diagnostic::Diagnostics;
pub use emit::emit;
pub use read::keys;
pub use source::{Disk, Files, OneFile};

/// What came of loading a registry.
pub struct Outcome {
    /// `None` if there was an error.
    pub tables: Option<Tables>,
    /// Every error and warning.
    pub diagnostics: Diagnostics,
    /// Each file that was read, as `files` was asked for it.
    pub paths: Vec<PathBuf>,
}

/// Reads and checks the registry at `path`.
pub fn load(path: &Path, files: &dyn Files) -> Outcome {
    let sources = source::Sources::default();
    let mut log = diagnostic::Log::default();

    let (documents, is_whole) = read::documents(path, files, &sources, &mut log);
    let model = read::model(&documents, &mut log);
    // With a file missing, every name that it defines would be reported as unknown.
    let tables = is_whole.then(|| check::check(&model, &mut log)).flatten();
    drop(model);
    drop(documents);

    let paths = sources.iter().map(|source| source.path.clone()).collect();
    let diagnostics = log.finish(sources);
    Outcome { tables: tables.filter(|_| diagnostics.errors() == 0), diagnostics, paths }
}
