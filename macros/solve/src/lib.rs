//! Questions about every configuration, which a SAT solver answers.
//!
//! A [`Space`] encodes some attributes, and all that constrains them, as a [`Circuit`] of logic gates.
//! A [`Solver`] finds inputs of the circuit that make some of its bits true. A [`Start`] turns such
//! inputs into text, which the engine replays before anyone is shown it.
//!
//! The proof of pipelines is one such question, and is the last check of a registry. So this crate
//! also has [`analyze`], which is how the macro and every tool read definitions.
//!
//! This crate is internal, and any release may change it. Depend on `attrium`.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

mod circuit;
mod components;
mod example;
mod expression;
mod integer;
mod proof;
mod solver;
mod space;
mod start;
mod value;

use std::path::Path;

use attrium_codegen::model::QuerySubject;
use attrium_codegen::{Analysis, Files};

pub use circuit::{Bit, Circuit, Model};
pub use components::{Component, Components};
pub use example::Reach;
pub use expression::{Outcome, StepBits};
pub use integer::Integer;
pub use proof::{Presence, presence_changes};
pub use solver::{Answer, Effort, Solver, Undecided};
pub use space::{Constraint, Space, State};
pub use start::{Initial, Start, Writable};
pub use value::{Reader, Scalar, SymbolicValue};

/// Reads and checks the registry at `path`, and proves its forces and pipelines.
pub fn analyze(path: &Path, files: &dyn Files) -> Analysis {
    analyze_with_query(path, files, None)
}

/// Also freezes the attributes whose columns meet `freeze`, if that is given.
pub fn analyze_frozen(path: &Path, files: &dyn Files, freeze: Option<&str>) -> Analysis {
    analyze_with_query(path, files, freeze.map(|text| (text, QuerySubject::Freeze)))
}

/// Also checks a condition that was given to a command.
pub fn analyze_with_query(
    path: &Path,
    files: &dyn Files,
    query: Option<(&str, QuerySubject)>,
) -> Analysis {
    attrium_codegen::analyze_with(path, files, query, |registry, tables, log| {
        proof::prove_forces(registry, tables, log);
        proof::prove_pipelines(registry, tables, log);
    })
}
