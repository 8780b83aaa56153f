//! The types of attributes, and their merge policies.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;

use crate::tables::{IntType, Merge, Type};

impl Type {
    /// Bits in a member's slot.
    pub const MEMBER_BITS: u32 = 16;
    /// Bits in the slot of a string or list, which holds where its constant is.
    pub const HEAP_BITS: u32 = 32;

    /// The type as the definitions write it, where `defined` names each enum, subset and group.
    pub fn name<'a>(self, defined: &dyn Fn(u16) -> &'a str) -> String {
        match self {
            Self::Bool => "bool".to_owned(),
            Self::Int(int) => int.name().to_owned(),
            Self::String => "string".to_owned(),
            Self::Member(id) | Self::Set(id) => defined(id).to_owned(),
            Self::Ints(int) => format!("{}[]", int.name()),
            Self::Strings => "string[]".to_owned(),
            Self::Members(id) => format!("{}[]", defined(id)),
        }
    }

    /// The bits that a value takes in a store, where `size` counts a group's members.
    #[inline(always)]
    pub fn width(self, size: impl FnOnce(u16) -> usize) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Int(int) => int.bits(),
            Self::Member(_) => Self::MEMBER_BITS,
            Self::Set(group) => size(group).next_multiple_of(64) as u32,
            Self::String | Self::Ints(_) | Self::Strings | Self::Members(_) => Self::HEAP_BITS,
        }
    }

    /// Whether a slot holds where a constant is, rather than the value.
    #[inline]
    pub fn is_on_heap(self) -> bool {
        !matches!(self, Self::Bool | Self::Int(_) | Self::Member(_) | Self::Set(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::Ints(_) | Self::Strings | Self::Members(_))
    }

    /// The type of an integer, or of the items of a list of them.
    #[inline]
    pub fn int(self) -> Option<IntType> {
        match self {
            Self::Int(int) | Self::Ints(int) => Some(int),
            _ => None,
        }
    }
}

impl IntType {
    pub const ALL: [Self; 8] = {
        use IntType::*;
        [U8, U16, U32, U64, I8, I16, I32, I64]
    };

    pub fn name(self) -> &'static str {
        ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"][self as usize]
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        8 << (self as u32 % 4)
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        self as u8 >= Self::I8 as u8
    }

    #[inline]
    pub fn min(self) -> i128 {
        if self.is_signed() { -self.max() - 1 } else { 0 }
    }

    #[inline]
    pub fn max(self) -> i128 {
        (u64::MAX >> (64 - self.bits() + u32::from(self.is_signed()))).into()
    }

    /// Checks that `value` is in range, and says what it must be instead.
    #[inline]
    pub fn admit(self, value: i128) -> Result<(), String> {
        if value < self.min() || value > self.max() {
            return Err(format!("within {} ({} to {})", self.name(), self.min(), self.max()));
        }
        Ok(())
    }

    /// The number that the low bits of `raw` stand for.
    #[inline]
    pub fn widen(self, raw: u64) -> i128 {
        let spare = 64 - self.bits();
        if self.is_signed() {
            ((raw << spare) as i64 >> spare).into()
        } else {
            (raw << spare >> spare).into()
        }
    }
}

impl Merge {
    pub const ALL: [Self; 12] = {
        use Merge::*;
        [Keep, Equal, Subset, Min, Max, And, Or, Superset, Agree, Fill, AtMost, AtLeast]
    };

    pub fn name(self) -> &'static str {
        [
            "keep", "equal", "subset", "min", "max", "and", "or", "superset", "agree", "fill",
            "at_most", "at_least",
        ][self as usize]
    }
}
