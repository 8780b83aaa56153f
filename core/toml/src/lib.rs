//! TOML, as configuration files and definitions both use it.
//!
//! It is apart from the engine so that the macro and a user's crate can share one build of that.
//! This crate is internal, and any release may change it. Depend on `attrium`.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

mod name;
mod node;
mod text;
mod values;

pub use name::{MAX_NAME_BYTES, name_fault};
pub use node::{Node, NodeKey, Table, dotted_name, in_order, mismatch, written};
pub use text::{Text, read_bytes, read_file};
pub use values::Keys;
