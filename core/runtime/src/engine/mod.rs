//! The one implementation of values, sets, rules and targets, with no types of its own.
//!
//! Generated code, the checks on the definitions and the command line all call
//! it, so they can't disagree.

pub mod attribute;
pub mod bits;
pub mod edit;
pub mod expression;
pub mod fingerprint;
pub mod group;
#[cfg(feature = "listing")]
pub mod listing;
pub mod merge;
pub mod pipeline;
pub(crate) mod plain;
pub mod report;
#[cfg(feature = "serde")]
pub mod serial;
pub mod store;
pub mod stores;
pub mod target;
pub mod text;
#[cfg(feature = "toml")]
pub mod toml;
pub mod validate;
pub mod written;
