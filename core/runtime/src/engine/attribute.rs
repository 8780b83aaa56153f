//! One attribute: its name, type, places and limits.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::report::{Report, Span};
use crate::tables::{
    AttributeRow, Entry, IntType, Limits, ScopeRow, Slot, Tables, Type, TypeRow, root,
};
use crate::wording::{abridged, joined};
use crate::{Fault, FaultKind, Value};

/// The scopes that a text or file may write to, one bit for each.
#[derive(Clone, Copy)]
pub struct Reach(pub u64);

impl Reach {
    #[inline]
    pub fn only(scope: u8) -> Self {
        Self(1 << scope)
    }

    /// Every scope but those of columns.
    pub fn configuration(tables: &Tables) -> Self {
        let scopes = tables.iter(tables.get(root::SCOPES)).enumerate();
        Self(scopes.map(|(id, scope)| u64::from(!scope.is_column) << id).sum())
    }

    #[inline]
    pub fn has(self, scope: u8) -> bool {
        self.0 >> scope & 1 != 0
    }

    pub fn scopes(self) -> impl Iterator<Item = u8> + Clone {
        super::bits::ones([self.0]).map(|scope| scope as u8)
    }
}

#[derive(Clone, Copy)]
pub struct Attribute<'t> {
    pub tables: &'t Tables,
    pub id: u16,
    pub row: AttributeRow,
}

impl Tables {
    #[inline]
    pub fn attribute(&self, id: u16) -> Attribute<'_> {
        Attribute { tables: self, id, row: self.row(root::ATTRIBUTES, id) }
    }

    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'_>> + Clone {
        (0..self.get(root::ATTRIBUTES).len()).map(|id| self.attribute(id as u16))
    }

    /// Finds an attribute that a user named, or reports why they can't.
    #[inline]
    pub fn resolve_attribute(
        &self,
        reach: Reach,
        name: &str,
        span: &Span,
        report: &mut Report,
    ) -> Option<Attribute<'_>> {
        let id = report.resolve(self, self.get(root::ATTRIBUTE_NAMES), name, span)?;
        self.attribute(id).require_in(reach, span, report)
    }

    #[inline]
    pub fn scope(&self, id: u8) -> ScopeRow {
        self.row(root::SCOPES, id)
    }

    pub fn scope_name(&self, id: u8) -> &str {
        self.str(self.get(self.scope(id).entry).name)
    }

    #[inline]
    pub fn ty(&self, id: u16) -> TypeRow {
        self.row(root::TYPES, id)
    }

    /// A type as the definitions write it.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Bool => "bool".to_owned(),
            Type::Int(int) => int.name().to_owned(),
            Type::String => "string".to_owned(),
            Type::Member(id) | Type::Set(id) => {
                self.str(self.get(self.ty(id).entry).name).to_owned()
            }
            Type::Ints(int) => format!("{}[]", int.name()),
            Type::Strings => "string[]".to_owned(),
        }
    }

    /// The bits that a value of the type takes in a store.
    pub fn width(&self, ty: Type) -> u32 {
        match ty {
            Type::Bool => 1,
            Type::Int(int) => int.bits(),
            Type::Member(_) => Type::MEMBER_BITS,
            Type::Set(id) => self.group(id).words() as u32 * 64,
            Type::String | Type::Ints(_) | Type::Strings => Type::HEAP_BITS,
        }
    }
}

impl<'t> Attribute<'t> {
    pub fn entry(self) -> Entry {
        self.tables.entry(self.tables.get(root::ATTRIBUTE_NAMES), self.id)
    }

    pub fn name(self) -> &'t str {
        self.tables.str(self.entry().name)
    }

    pub fn group(self) -> Option<&'t str> {
        self.row.group.map(|group| self.tables.str(group))
    }

    #[inline]
    pub fn slots(self) -> impl ExactSizeIterator<Item = Slot> + Clone + 't {
        self.tables.iter(self.row.slots)
    }

    #[inline]
    pub fn slot(self, scope: u8) -> Option<Slot> {
        self.slots().find(|slot| slot.scope == scope)
    }

    pub fn scope_names(self) -> impl Iterator<Item = &'t str> + Clone {
        self.slots().map(move |slot| self.tables.scope_name(slot.scope))
    }

    #[inline]
    pub fn is_in(self, reach: Reach) -> bool {
        self.slots().any(|slot| reach.has(slot.scope))
    }

    #[inline]
    pub fn require_in(self, reach: Reach, span: &Span, report: &mut Report) -> Option<Self> {
        if self.is_in(reach) {
            return Some(self);
        }
        report.faults.push(self.out_of(reach).at(span.clone()));
        None
    }

    #[cold]
    pub(crate) fn out_of(self, reach: Reach) -> Fault {
        let (name, own) = (self.name(), joined(self.scope_names(), "` and `"));
        let is_column = |slot: Slot| self.tables.scope(slot.scope).is_column;
        let message = if self.slots().all(is_column)
            && reach.0 == Reach::configuration(self.tables).0
        {
            format!("`{name}` is a column of scope `{own}`, which is no part of a configuration")
        } else {
            let here = reach.scopes().map(|scope| self.tables.scope_name(scope));
            format!("`{name}` belongs to scope `{own}`, not to `{}`", joined(here, "` or `"))
        };
        Fault::new(FaultKind::Name, message).about([self.id])
    }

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
    pub(crate) fn admit_int(self, int: IntType, value: i128) -> Result<(), String> {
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
        if value < int.min() || value > int.max() {
            return Err(format!("within {} ({} to {})", int.name(), int.min(), int.max()));
        }
        Ok(())
    }

    /// As [`admit_int`](Self::admit_int), for a string.
    pub(crate) fn admit_str(self, value: &str) -> Result<(), String> {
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
    pub(crate) fn refusal(self, must_be: &str, value: &dyn core::fmt::Display) -> Fault {
        let each =
            if let Type::Ints(_) | Type::Strings = self.row.ty { "each item of " } else { "" };
        let message = format!("{each}`{}` must be {must_be}, not {value}", self.name());
        Fault::new(FaultKind::Value, message).about([self.id])
    }
}
