//! Reads and checks a registry's definitions, and writes their Rust.
//!
//! ```text
//! TOML -read-> Syntax -resolve-> Definitions -evaluate-> Registry -lower-> Tables -rust-> code
//! ```
//!
//! Each phase takes what the last one gave and returns a type of its own. Each goes on after an
//! error, so that one run reports every mistake. [`analyze_with`] shows the whole path.
//!
//! This crate is internal, and any release may change it. Depend on `attrium`.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

pub mod diagnostic;
pub mod dynamic;
mod evaluate;
mod freeze;
pub mod functions;
pub mod ident;
mod identifiers;
pub mod keys;
mod limits;
mod lower;
pub mod markdown;
pub mod model;
pub mod operators;
pub mod pattern;
mod perfect_hash;
mod read;
mod resolve;
mod rust;
mod source;

use std::path::Path;

use attrium_engine::tables::Tables;

use diagnostic::{Diagnostics, Log};
use freeze::Freeze;
use functions::Functions;
pub use identifiers::Identifiers;
use limits::{Budget, OverLimit};
use model::{QuerySubject, Reference, Registry};
use read::{Syntax, Text};
pub use resolve::method_names;
pub use rust::emit;
use source::Sources;
pub use source::{Disk, Files, Located, Location, OneFile, Place};

/// All that can be said of some definitions, whether or not they have errors.
#[derive(Default)]
pub struct Analysis {
    /// It is empty if the definitions are past a limit.
    pub registry: Registry,
    /// Each place that names a definition.
    pub references: Vec<Reference>,
    pub identifiers: Identifiers,
    /// What the engine runs on. After an error, they are unfit for use.
    pub tables: Tables,
    /// The formulas, rules and conditions that the tables name.
    pub functions: Functions,
    pub diagnostics: Diagnostics,
}

impl Analysis {
    pub fn is_valid(&self) -> bool {
        self.diagnostics.errors() == 0
    }
}

/// The last check of a registry, which needs the solver.
pub type Proof = fn(&Registry, &Tables, &mut Log);

/// Reads and checks the registry at `path`, and any condition that was given to a command. Callers
/// use `attrium_solve::analyze`, which supplies the proof.
pub fn analyze_with(
    path: &Path,
    files: &dyn Files,
    query: Option<(&str, QuerySubject)>,
    prove: Proof,
) -> Analysis {
    let (sources, mut log) = (Sources::default(), Log::default());
    let analysis = run_phases(path, files, query, prove, &sources, &mut log).unwrap_or_default();
    Analysis { diagnostics: log.finish(sources), ..analysis }
}

/// Each phase goes on after an error. Only a limit stops them.
fn run_phases(
    path: &Path,
    files: &dyn Files,
    query: Option<(&str, QuerySubject)>,
    prove: Proof,
    sources: &Sources,
    log: &mut Log,
) -> Result<Analysis, OverLimit> {
    let query = query.map(|(text, over)| (sources.add_argument(text), over));
    let documents = read::documents(path, files, sources, log)?;
    let syntax = read::syntax(&documents, log);
    limits::check_counts(&syntax, log)?;
    let whole = build(&syntax, query, None, log)?;
    prove(&whole.registry, &whole.tables, log);
    if log.has_errors() || !matches!(query, Some((_, QuerySubject::Freeze))) {
        return Ok(whole);
    }

    // A freeze only takes configurations away, so the proof stands. The warnings would be repeats.
    let (freeze, mut second_log) = (Freeze::pick(&whole, log), Log::default());
    let frozen = build(&syntax, None, Some(&freeze), &mut second_log);
    if second_log.has_errors() {
        *log = second_log;
    }
    frozen
}

/// The phases from the syntax to the tables.
fn build<'a>(
    syntax: &'a Syntax<'a>,
    query: Option<(Text<'_>, QuerySubject)>,
    freeze: Option<&Freeze<'_>>,
    log: &mut Log,
) -> Result<Analysis, OverLimit> {
    let (budget, mut references) = (&mut Budget::default(), Vec::new());
    let (mut definitions, mut raw) = resolve::resolve(syntax, query, &mut references, budget, log)?;
    if let Some(freeze) = freeze {
        freeze.apply(&mut definitions, &mut raw, budget, log)?;
    }
    let identifiers = Identifiers::new(&definitions, log);
    let declarations = lower::declarations(&definitions, &identifiers, budget, log)?;
    let draft = declarations.draft(&definitions);
    let (values, words) =
        evaluate::evaluate(&definitions, &raw, draft, &mut references, budget, log)?;
    let registry = Registry::new(definitions, values);
    let functions = declarations.functions.clone();
    let tables = declarations.with_values(&registry, words);
    let diagnostics = Diagnostics::default();
    Ok(Analysis { registry, references, identifiers, tables, functions, diagnostics })
}
