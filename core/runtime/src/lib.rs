//! The engine behind attrium's stores, sets, rules and pipelines.
//!
//! This crate is internal, and any release may change it. Depend on `attrium`.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[doc(hidden)]
pub mod engine;
mod error;
mod load;
#[doc(hidden)]
pub mod tables;
#[allow(missing_docs)] // Most of it is reached through `__private` alone.
mod typed;
mod value;
#[doc(hidden)]
pub mod wording;
mod wrappers;

pub use error::{Error, Fault, FaultKind, Warning};
pub use load::{Explanation, Loaded, Loader};
pub use typed::assign::Assign;
pub use typed::key::Key;
pub use typed::pipeline::{Contract, Step};
pub use typed::set::{Member, Set, SetIter};
pub use typed::store::Configuration;
pub use value::Value;

/// What generated code names. Being hidden, it also seals the public traits.
#[doc(hidden)]
pub mod __private {
    pub use alloc::borrow::Cow;
    pub use alloc::string::String;
    pub use alloc::vec::Vec;

    #[cfg(feature = "serde")]
    pub use serde;

    pub use crate::engine::store::{Store, StoreMut, StoreRef};
    pub use crate::engine::stores::{Stores, Whole};
    pub use crate::tables::{Heap, LAYOUT_VERSION, Tables};
    pub use crate::typed::enums::Enum;
    pub use crate::typed::key::{Stored, key};
    pub use crate::typed::pipeline::{NoGroup, Passes};
    pub use crate::typed::set::Group;
    pub use crate::typed::store::{Has, Scope, Typed};
    pub use crate::{
        __attr as attr, __codes as codes, __config as config, __enumeration as enumeration,
        __group as group, __passes as passes, __store as store, __subset as subset, Key, Set,
    };

    /// The functions that the wrappers and the derives forward to.
    pub mod call {
        pub use crate::engine::*;
        pub use crate::typed::{enums, key, kinded, pipeline as passes, set, store as typed, view};
    }
}
