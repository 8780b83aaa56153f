//! Stores and configurations in serde's data model, by name.
//!
//! The form that is written today is version 2. It has the `target`, the `values` of the attributes
//! that follow no formula, which of them are `set`, and which of the rest were `computed` rather
//! than being the default of their day.
//!
//! A format that is not human-readable may not describe itself, so there each value carries its
//! kind, under `typed_values`. Such data starts with a `version` that reads as an optional string,
//! because version 1 starts with its optional target, and no target's name starts with a colon.
//!
//! Version 1 has only `target`, `values` and `set`. Its attributes' types decide how its values are
//! read, and none of its values is taken for a default.

mod flat;
mod key;
mod kind;
mod read;
mod restore;
mod write;

pub use flat::{read_flat, write_flat};
pub use read::{read_config, read_store};
pub use write::{write_config, write_resolved, write_store};

const VERSION: &str = "version";
const TARGET: &str = "target";
const VALUES: &str = "values";
const TYPED_VALUES: &str = "typed_values";
const SET: &str = "set";
const COMPUTED: &str = "computed";
/// What `attrium resolve` prints besides. Reading ignores it.
const FINGERPRINT: &str = "fingerprint";

/// What the field `version` holds.
const VERSION_2: &str = ":2";

/// In `set` and `computed`, `kernel:Align` is an attribute in only one of its scopes.
const SCOPE_MARK: char = ':';
