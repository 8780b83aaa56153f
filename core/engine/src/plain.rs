//! A short cut for `set_text`, `set_value` and an item of text, for a bool, an integer or a member
//! with nothing to report.
//!
//! It builds no report and no edit, and keeps no copy to undo the write with. What it declines takes
//! the long way, which says why.

use crate::Value;
use crate::raw::parse_bool;
use crate::stores;
use crate::tables::{IntType, List, Shape, Slot, Tables, Type, root};
use crate::text::MAX_BYTES;
use crate::write::{Source, StoreMut};

/// What a text can be, judged without its attribute.
///
/// The kind of value can't be predicted. A branch on the text is settled at once, where one on the
/// attribute's type has to wait for the lookup of its name, so callers make this first.
#[derive(Clone, Copy)]
pub enum Literal<'a> {
    Bool(bool),
    Int(i64, &'a str),
    Name(&'a str),
}

impl<'a> Literal<'a> {
    #[inline(always)]
    pub fn of(text: &'a str) -> Self {
        if let [b'0'..=b'9' | b'-', ..] = text.as_bytes()
            && text.len() <= MAX_BYTES
            && let Ok(int) = text.parse()
        {
            return Self::Int(int, text);
        }
        parse_bool(text).map_or(Self::Name(text), Self::Bool)
    }

    #[inline(always)]
    fn of_value(value: &'a Value) -> Option<Self> {
        match value {
            Value::Bool(truth) => Some(Self::Bool(*truth)),
            Value::Int(int) => Some(Self::Int(i64::try_from(*int).ok()?, "")),
            Value::Member(name) => Some(Self::Name(name)),
            _ => None,
        }
    }
}

/// The bits that a literal gives attribute `id`, and their width.
#[inline(always)]
pub(crate) fn field(tables: &Tables, id: u16, literal: Literal<'_>) -> Option<(u64, u32)> {
    let row = tables.row(root::ATTRIBUTES, id);
    match (literal, row.ty) {
        _ if row.is_read_only => None,
        (Literal::Bool(value), Type::Bool) => Some((value.into(), 1)),
        (Literal::Int(value, "0" | "1"), Type::Bool) => Some((value as u64, 1)),
        (Literal::Int(value, _), Type::Int(int)) => {
            is_admitted(tables, id, int, value.into()).then_some((value as u64, int.bits()))
        }
        (Literal::Name(name), ty) => Some((member(tables, ty, name)?.into(), Type::MEMBER_BITS)),
        (Literal::Bool(_) | Literal::Int(..), _) => None,
    }
}

/// Sets attribute `id` in each store that has it, and says whether it did.
#[inline(always)]
pub fn set(tables: &Tables, stores: &mut [StoreMut<'_>], id: u16, literal: Literal<'_>) -> bool {
    let row = tables.row(root::ATTRIBUTES, id);
    let Some((field, width)) = field(tables, id, literal) else { return false };
    if can_fail(tables, row.slots) {
        return false;
    }
    let (mut is_done, mut is_exported) = (false, false);
    for slot in tables.iter(row.slots) {
        if let Some(store) = stores.iter_mut().find(|store| store.scope == slot.scope) {
            store.put_field(slot.value, width, field);
            store.end_write(slot, Source::Explicit);
            is_done = true;
            is_exported |= tables.is_exported(slot);
        }
    }
    if is_exported {
        stores::adopt_all(stores);
    }
    is_done
}

/// As [`set`], for a `Value`. It declines a frozen attribute, which no name would have found.
#[inline(always)]
pub(crate) fn set_value(stores: &mut [StoreMut<'_>], id: u16, value: &Value) -> bool {
    let Some(tables) = stores.first().map(|store| store.tables) else { return false };
    let Some(literal) = Literal::of_value(value) else { return false };
    !tables.attribute(id).row.is_frozen && set(tables, stores, id, literal)
}

/// Whether a write to `slots` can make a formula fail. In generated code, the first test is a constant.
#[inline(always)]
fn can_fail(tables: &Tables, slots: List<Slot>) -> bool {
    tables.get(root::HAS_FALLIBLE_FORMULAS) && tables.iter(slots).any(|slot| tables.can_fail(slot))
}

#[inline(always)]
pub(crate) fn is_admitted(tables: &Tables, id: u16, int: IntType, value: i128) -> bool {
    match tables.row(root::ATTRIBUTES, id).limits {
        None => (int.min()..=int.max()).contains(&value),
        Some(_) => is_within_limits(tables, id, int, value),
    }
}

fn is_within_limits(tables: &Tables, id: u16, int: IntType, value: i128) -> bool {
    tables.attribute(id).admit_int(int, value).is_ok()
}

#[inline]
fn member(tables: &Tables, ty: Type, name: &str) -> Option<u16> {
    let Type::Member(ty) = ty else { return None };
    let ty = tables.row(root::TYPES, ty);
    let found = ty.members.lookup.find(tables, name).filter(|found| !found.warns)?;
    matches!(ty.shape, Shape::Enum).then_some(found.index)
}
