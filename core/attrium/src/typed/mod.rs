//! The typed layer over the engine.
//!
//! The engine knows attributes by number and values as bits. The types here tie those to a
//! registry's generated types, so that a read is one load and a misuse doesn't compile. Whatever
//! decides a value is left to the engine.

pub(crate) mod any_store;
pub(crate) mod assign;
pub(crate) mod checked;
pub mod edit;
pub mod enums;
pub mod key;
pub mod kinded;
pub(crate) mod member_list;
pub(crate) mod packed;
pub mod pipeline;
pub(crate) mod reflection;
#[cfg(feature = "serde")]
mod serial;
pub mod set;
pub mod settings;
pub(crate) mod source;
pub mod store;
pub(crate) mod stored;
pub mod view;
