//! Answers questions about every configuration of a registry.
//!
//! [`lint`], [`find`], [`cover`] and [`diff`] encode the attributes, rules and formulas as a circuit,
//! and ask a SAT solver about it. The solver has a budget, so a question can end as [`Undecided`].
//! Whatever example it finds is replayed through the engine before it is returned, so a mistake in
//! the encoding can't produce a wrong example. [`reduce`] needs no solver: it runs the user's own
//! command. Each function returns data or a typed error, and none prints.
//!
//! This crate is internal, and any release may change it. The `attrium` command is its interface.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

pub mod cover;
pub mod diff;
pub mod find;
pub mod lint;
pub mod reduce;

pub use attrium_solve::Undecided;
