//! The kinds of value that a format is told of.
//!
//! Integers are 64 bits wide whatever their type, so data outlives a change of width. A member is
//! its name, and a set is a list of names.

use core::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};

use crate::tables::Type;

/// Stored data holds the positions and the names of these, so neither may change.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Bool,
    Signed,
    Unsigned,
    String,
    SignedList,
    UnsignedList,
    StringList,
}

impl Kind {
    const ALL: [Self; 7] = {
        use Kind::*;
        [Bool, Signed, Unsigned, String, SignedList, UnsignedList, StringList]
    };
    pub(super) const NAMES: &[&str] =
        &["bool", "i64", "u64", "string", "i64[]", "u64[]", "string[]"];
    /// The name of the enum whose variants these are.
    pub(super) const ENUM: &str = "Value";

    #[inline]
    pub(super) fn of(ty: Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Int(int) if int.is_signed() => Self::Signed,
            Type::Int(_) => Self::Unsigned,
            Type::String | Type::Member(_) => Self::String,
            Type::Ints(int) if int.is_signed() => Self::SignedList,
            Type::Ints(_) => Self::UnsignedList,
            Type::Set(_) | Type::Strings | Type::Members(_) => Self::StringList,
        }
    }

    /// The kind of a list's items. Any other kind is its own.
    pub(super) fn item(self) -> Self {
        match self {
            Self::SignedList => Self::Signed,
            Self::UnsignedList => Self::Unsigned,
            Self::StringList => Self::String,
            scalar => scalar,
        }
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_identifier(KindVisitor)
    }
}

struct KindVisitor;

impl Visitor<'_> for KindVisitor {
    type Value = Kind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the kind of a value")
    }

    #[inline]
    fn visit_u64<E: de::Error>(self, position: u64) -> Result<Kind, E> {
        let found = usize::try_from(position).ok().and_then(|at| Kind::ALL.get(at));
        found.copied().ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(position), &self))
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Kind, E> {
        let position = Kind::NAMES.iter().position(|&known| known == name);
        position.map(|at| Kind::ALL[at]).ok_or_else(|| E::unknown_variant(name, Kind::NAMES))
    }
}
