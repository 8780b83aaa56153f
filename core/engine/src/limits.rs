//! The `min`, `max` and `one_of` of an attribute.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use crate::attribute::AttributeRef;
use crate::tables::{IntType, Limits};
use crate::wording::abridged;
use crate::{Fault, FaultKind, Value};

impl AttributeRef<'_> {
    #[inline]
    pub fn limits(self) -> Option<Limits> {
        self.row.limits.map(|limits| self.tables.get(limits))
    }

    /// What its type, `min` and `max` allow of an integer or an item.
    pub fn range(self) -> Option<RangeInclusive<i128>> {
        let int = self.row.ty.int()?;
        let (min, max) = self.limits().map_or((None, None), |limits| (limits.min, limits.max));
        Some(min.unwrap_or(int.min())..=max.unwrap_or(int.max()))
    }

    /// The values of its `one_of`.
    pub fn one_of(self) -> Vec<Value> {
        let (tables, Some(limits)) = (self.tables, self.limits()) else {
            return Vec::new();
        };
        let strings =
            tables.iter(limits.strings).map(|text| Value::String(tables.str(text).to_owned()));
        tables.iter(limits.ints).map(Value::Int).chain(strings).collect()
    }

    /// Checks a value or list item, and says what it must be instead.
    #[inline]
    pub fn admit_int(self, int: IntType, value: i128) -> Result<(), String> {
        if let Some(limits) = self.limits() {
            let one = |at| self.tables.item(limits.ints, at as usize);
            if !limits.ints.is_empty() && self.tables.search(limits.sorted, value, one).is_none() {
                return Err(self.must_be_one_of());
            }
            if let Some(min) = limits.min.filter(|&min| value < min) {
                return Err(format!("at least {min}"));
            }
            if let Some(max) = limits.max.filter(|&max| value > max) {
                return Err(format!("at most {max}"));
            }
        }
        int.admit(value)
    }

    /// As [`admit_int`](Self::admit_int), for a string.
    pub fn admit_str(self, value: &str) -> Result<(), String> {
        let Some(limits) = self.limits() else { return Ok(()) };
        let one = |at| self.tables.str(self.tables.item(limits.strings, at as usize));
        self.tables.search(limits.sorted, value, one).map(drop).ok_or_else(|| self.must_be_one_of())
    }

    #[cold]
    fn must_be_one_of(self) -> String {
        format!("one of {}", abridged(self.one_of(), ", "))
    }

    /// The fault for a value, or an item of a list, that isn't what it `must_be`.
    #[cold]
    pub fn refusal(self, must_be: &str, value: &dyn core::fmt::Display) -> Fault {
        let each = if self.row.ty.is_list() { "each item of " } else { "" };
        let message = format!("{each}`{}` must be {must_be}, not {value}", self.name());
        self.fault(FaultKind::Value, message)
    }
}
