//! Stores and configurations as `{ target, values, set }`, by name.
//!
//! An attribute's type decides how its value is read, so a format need not describe itself.
//! Integers are 64 bits wide whatever their type, so old data outlives a change of width.

mod read;
mod write;

pub use read::{read_config, read_store};
pub use write::{write_config, write_resolved, write_store};

const FIELDS: &[&str] = &["target", "values", "set"];

/// What `attrium resolve` prints besides. Reading ignores it.
const FINGERPRINT: &str = "fingerprint";

/// In `set`, `kernel:Align` is an attribute that is set in only some of its scopes.
const SCOPE_MARK: char = ':';
