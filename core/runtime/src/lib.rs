//! Typed keys, sets and stores over attrium's engine, and the loader.
//!
//! This crate is internal, and any release may change it. Depend on `attrium`.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod load;
#[allow(missing_docs)] // Most of it is reached through `__private` alone.
mod typed;

mod wrappers;

pub use attrium_engine::{Error, Fault, FaultKind, Value, Warning};
pub use load::{Explanation, Loaded, Loader};
pub use typed::any_store::{Holds, Store};
pub use typed::assign::Assign;
pub use typed::key::Key;
pub use typed::member_list::MemberList;
pub use typed::pipeline::{Contract, Step};
pub use typed::reflection::{Attribute, MergePolicy, Named, Relations};
pub use typed::set::{Member, Set, SetIter};
pub use typed::store::Configuration;
pub use typed::stored::{Formula, Readable, Writable};

/// What generated code names. Being hidden, it also seals the public traits.
#[doc(hidden)]
pub mod __private {
    pub use alloc::borrow::Cow;
    pub use alloc::string::String;
    pub use alloc::vec::Vec;

    #[cfg(feature = "serde")]
    pub use serde;

    pub use crate::typed::enums::{AttrEnum, Enum};
    pub use crate::typed::key::key;
    pub use crate::typed::packed::Packed;
    pub use crate::typed::pipeline::{NoGroup, Passes};
    pub use crate::typed::set::Group;
    pub use crate::typed::store::{Generated, HasStore, RegistryConfig};
    pub use crate::typed::stored::{Read, Stored};
    pub use crate::{
        __adopt as adopt, __attr as attr, __codes as codes, __column_store as column_store,
        __columns as columns, __config as config, __enumeration as enumeration, __group as group,
        __passes as passes, __presets as presets, __store as store, __subset as subset,
        __warnings as warnings, Formula, Key, Set,
    };
    pub use attrium_engine::changed::Changed;
    pub use attrium_engine::store::StoreRef;
    pub use attrium_engine::stores::{ConfigStores, Stores};
    pub use attrium_engine::tables::{Heap, LAYOUT_VERSION, Tables};
    pub use attrium_engine::write::StoreMut;

    /// The functions that the wrappers and the derives forward to.
    pub mod call {
        pub use crate::typed::{enums, key, kinded, pipeline as passes, set, store as typed, view};
        pub use attrium_engine::*;
    }
}
