//! What generated code names. Being hidden, it also seals the public traits.

pub use alloc::borrow::Cow;
pub use alloc::string::String;
pub use alloc::vec::Vec;

pub use attrium_engine::changed::Changed;
pub use attrium_engine::store::StoreRef;
pub use attrium_engine::stores::{ConfigStores, Stores};
pub use attrium_engine::tables::{Heap, Tables, is_version};
pub use attrium_engine::write::StoreMut;
#[cfg(feature = "serde")]
pub use serde;

pub use crate::flags::{Argument, apply_args, complete_args, from_args};
#[cfg(feature = "toml")]
pub use crate::load::LoadedTargets;
pub use crate::typed::checked::Checked;
pub use crate::typed::edit::Editable;
pub use crate::typed::enums::{AttrEnum, Enum};
pub use crate::typed::key::{constant_key, key};
pub use crate::typed::packed::Packed;
pub use crate::typed::pipeline::{NoGroup, Passes};
pub use crate::typed::set::{Coded, Group};
pub use crate::typed::source::Constant;
pub use crate::typed::store::{Generated, HasStore, RegistryConfig};
pub use crate::typed::stored::{Read, Stored};
pub use crate::{
    __attr as attr, __codes as codes, __column_store as column_store, __columns as columns,
    __config as config, __enumeration as enumeration, __group as group, __passes as passes,
    __plain_struct as plain_struct, __settings as settings, __store as store, __subset as subset,
    __target_files as target_files, __view as view, Formula, Key, MemberList, Set,
};

/// The functions that the wrappers and the derives forward to.
pub mod call {
    pub use attrium_engine::*;

    pub use crate::typed::{
        edit, enums, key, kinded, pipeline as passes, set, settings, store as typed, view,
    };
}

/// All that the functions of formulas, rules and conditions name.
pub mod functions {
    pub use core::convert::Into;
    pub use core::result::Result::{Err, Ok};

    pub use attrium_engine::expression::Undefined::{DivisionByZero, Overflow, ShiftCount};
    pub use attrium_engine::expression::{Code, Frame, Operand, Operands, Update};
}
