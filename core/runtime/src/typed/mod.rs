//! The thin typed layer over the engine.

pub(crate) mod any_store;
pub(crate) mod assign;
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
pub mod store;
pub(crate) mod stored;
pub mod view;
