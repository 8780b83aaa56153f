//! The one implementation of values, sets, rules and targets. It knows no generated type.
//!
//! Generated code, the checker and the command all call it, so they can't disagree.
//!
//! A registry is [`tables`], and a [`store`] is words that those describe. A value from a user starts
//! as [`raw`] text, is made an edit by [`check`], and reaches a store through [`write`](mod@write).
//! [`stores`] has the calls that join those steps, and is the place to start reading.
//!
//! This crate is internal, and any release may change it. Depend on `attrium`.

#![no_std]
#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod attribute;
pub mod bits;
pub mod changed;
pub mod check;
pub mod data;
pub mod dynamic;
mod error;
pub mod escape;
pub mod expression;
pub mod fingerprint;
pub mod flags;
pub mod force;
pub mod formula;
pub mod frozen;
pub mod group;
mod inputs;
pub mod limits;
#[cfg(feature = "listing")]
pub mod listing;
pub mod lookup;
pub mod merge;
mod outdated;
pub mod pipeline;
pub mod plain;
mod preset;
pub mod raw;
pub mod report;
pub mod saving;
pub mod scope;
#[cfg(feature = "serde")]
pub mod serial;
pub mod store;
pub mod stores;
pub mod tables;
pub mod target;
pub mod target_file;
pub mod text;
pub mod types;
pub mod validate;
mod value;
pub mod wording;
pub mod write;

pub use error::{Error, Fault, FaultKind, Warning};
pub use value::Value;
