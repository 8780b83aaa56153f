//! The one implementation of values, sets, rules and targets. It knows no generated type.
//!
//! Generated code, the checker and the command all call it, so they can't disagree.
//! This crate is internal, and any release may change it. Depend on `attrium`.

#![no_std]
#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

extern crate alloc;
#[cfg(test)]
extern crate std;

// Each module imports only from the groups above its own.

pub mod bits;
pub mod escape;
pub mod sort;
pub mod tables;
pub mod wording;

mod value;

pub mod changed;
mod error;
pub mod group;
pub mod scope;
pub mod types;

pub mod attribute;
pub mod data;
pub mod report;

pub mod limits;
pub mod lookup;
pub mod target;
pub mod written;

pub mod check;
pub mod store;

pub mod expression;
pub mod fingerprint;
#[cfg(feature = "listing")]
pub mod listing;
pub mod saving;
pub mod text;

pub mod formula;

pub mod write;

pub mod preset;

pub mod validate;

pub mod pipeline;
pub mod stores;

pub mod merge;
pub mod plain;

#[cfg(feature = "serde")]
pub mod serial;

pub use error::{Error, Fault, FaultKind, Warning};
pub use value::Value;
