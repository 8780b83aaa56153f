//! Reads and checks a registry's definitions, and writes their Rust.
//!
//! This crate is internal, and any release may change it. Depend on `attrium`.
//! [`analyze`] shows the whole path.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

pub mod diagnostic;
mod evaluate;
pub mod ident;
pub mod keys;
mod limits;
mod lower;
pub mod markdown;
pub mod model;
pub mod perfect_hash;
mod proof;
mod read;
mod resolve;
mod rust;
pub mod solve;
mod source;

use std::path::Path;

use attrium_engine::tables::Tables;

use diagnostic::{Diagnostics, Log};
use limits::{Budget, OverLimit};
use model::{Over, Reference, Registry};
pub use rust::{RustNames, emit};
use source::Sources;
pub use source::{Disk, Files, Located, Location, OneFile, Place};

/// All that can be said of some definitions, whether or not they have errors.
#[derive(Default)]
pub struct Analysis {
    /// It is empty if the definitions are past a limit.
    pub registry: Registry,
    /// Each place that names a definition.
    pub references: Vec<Reference>,
    pub rust_names: RustNames,
    /// What the engine runs on. After an error, they are unfit for use.
    pub tables: Tables,
    pub diagnostics: Diagnostics,
}

impl Analysis {
    pub fn is_valid(&self) -> bool {
        self.diagnostics.errors() == 0
    }
}

/// Reads and checks the registry at `path`.
pub fn analyze(path: &Path, files: &dyn Files) -> Analysis {
    analyze_with_query(path, files, None)
}

/// Also checks a condition that was given to a command.
pub fn analyze_with_query(path: &Path, files: &dyn Files, query: Option<(&str, Over)>) -> Analysis {
    let (sources, mut log) = (Sources::default(), Log::default());
    let analysis = run_phases(path, files, query, &sources, &mut log).unwrap_or_default();
    Analysis { diagnostics: log.finish(sources), ..analysis }
}

/// Each phase goes on after an error. Only a limit stops them.
fn run_phases(
    path: &Path,
    files: &dyn Files,
    query: Option<(&str, Over)>,
    sources: &Sources,
    log: &mut Log,
) -> Result<Analysis, OverLimit> {
    let (budget, mut references) = (&mut Budget::default(), Vec::new());
    let query = query.map(|(text, over)| (sources.add_argument(text), over));
    let documents = read::documents(path, files, sources, log)?;
    let syntax = read::syntax(&documents, log);
    limits::check_counts(&syntax, log)?;
    let definitions = resolve::resolve(&syntax, query, &mut references, budget, log)?;
    let rust_names = RustNames::new(&definitions, log);
    let mut tables = lower::lower(&definitions, &rust_names, budget, log)?;
    let values =
        evaluate::evaluate(&syntax, &definitions, &mut tables, &mut references, budget, log)?;
    let registry = Registry::new(definitions, values);
    proof::prove_pipelines(&registry, &mut tables, log);
    Ok(Analysis { registry, references, rust_names, tables, diagnostics: Diagnostics::default() })
}
