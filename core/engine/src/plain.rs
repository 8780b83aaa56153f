//! A short cut for `set_text`, for a bool, an integer or a member with nothing to report.
//!
//! It builds no report and no edit. What it declines takes the long way, which says why.

use crate::stores;
use crate::tables::{Shape, Tables, Type, root};
use crate::text::MAX_BYTES;
use crate::write::{Source, StoreMut};
use crate::written::parse_bool;

/// Sets attribute `id` in each store that has it, and says whether it did.
#[inline(always)]
pub fn set(tables: &Tables, stores: &mut [StoreMut<'_>], id: u16, text: &str) -> bool {
    let row = tables.row(root::ATTRIBUTES, id);
    let read = match row.ty {
        _ if row.is_read_only => None,
        Type::Bool => parse_bool(text).map(|value| (value.into(), 1)),
        _ => number(tables, id, text),
    };
    let Some((field, width)) = read else { return false };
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
        stores::adopt(stores);
    }
    is_done
}

/// The bits of a decimal integer or a member, and how many they are.
fn number(tables: &Tables, id: u16, text: &str) -> Option<(u64, u32)> {
    let row = tables.row(root::ATTRIBUTES, id);
    if let Type::Member(ty) = row.ty {
        let ty = tables.row(root::TYPES, ty);
        let found = ty.members.lookup.find(tables, text).filter(|found| !found.warns)?;
        return matches!(ty.shape, Shape::Enum).then_some((found.index.into(), Type::MEMBER_BITS));
    }
    let Type::Int(int) = row.ty else { return None };
    let number = text.parse::<i64>().ok().filter(|_| text.len() <= MAX_BYTES)?.into();
    let is_admitted = match row.limits {
        None => (int.min()..=int.max()).contains(&number),
        Some(_) => tables.attribute(id).admit_int(int, number).is_ok(),
    };
    is_admitted.then_some((number as u64, int.bits()))
}
