//! The thin typed layer over the engine.

pub(crate) mod assign;
pub mod enums;
pub mod key;
pub mod kinded;
pub mod pipeline;
#[cfg(feature = "serde")]
mod serial;
pub mod set;
pub mod store;
pub mod view;
