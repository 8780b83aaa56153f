//! Making stores of what has been read and checked.

use alloc::vec;
use alloc::vec::Vec;

use crate::attribute::AttributeRef;
use crate::bits;
use crate::data::Data;
use crate::scope::ScopeSet;
use crate::store::StoreRef;
use crate::stores;
use crate::tables::{Slot, Tables};
use crate::write::{Source, StoreMut};

/// The stored value of one attribute in one scope.
pub(super) struct StoredValue {
    pub(super) attribute: u16,
    pub(super) scope: u8,
    pub(super) data: Data,
}

/// The stored bools and integers of one scope that no formula bears on, which are most of its values.
/// They are gathered in words, and then written all at once.
pub(super) struct PlainValues {
    pub(super) scope: u8,
    bits: Vec<u64>,
    /// The bits of those values, and their set flags, which say here that a value was stored.
    mask: Vec<u64>,
}

impl PlainValues {
    pub(super) fn new(tables: &Tables, scope: u8) -> Self {
        let words = vec![0; tables.scope(scope).words as usize];
        Self { scope, bits: words.clone(), mask: words }
    }

    #[inline]
    pub(super) fn has(&self, slot: Slot) -> bool {
        bits::get(&self.mask, slot.flag as usize)
    }

    #[inline]
    pub(super) fn put(&mut self, slot: Slot, width: u32, value: u64) {
        bits::put_field(&mut self.bits, slot.value as usize, width, value);
        bits::put_field(&mut self.mask, slot.value as usize, width, u64::MAX);
        bits::put(&mut self.mask, slot.flag as usize, true);
    }
}

#[derive(Default)]
pub(super) struct Values {
    pub(super) plain: Vec<PlainValues>,
    pub(super) others: Vec<StoredValue>,
}

impl Values {
    /// Whether a value was stored for `attribute` in `scope`. `others` must be sorted.
    #[inline(always)]
    pub(super) fn has(&self, attribute: AttributeRef<'_>, scope: u8) -> bool {
        let plain = self.plain.iter().find(|plain| plain.scope == scope);
        let key = |value: &StoredValue| (value.attribute, value.scope);
        plain.zip(attribute.slot(scope)).is_some_and(|(plain, slot)| plain.has(slot))
            || self.others.binary_search_by_key(&(attribute.id, scope), key).is_ok()
    }
}

/// Attributes in order, each with the scopes in which something is so of it.
pub(super) type Marks = Vec<(u16, ScopeSet)>;

pub(super) struct Stored {
    pub(super) target: Option<u16>,
    pub(super) values: Values,
    pub(super) set: Marks,
    /// Version 1 doesn't say which values were computed.
    pub(super) computed: Option<Marks>,
}

impl Stored {
    /// A formula that fails is left for `validate` to find, so that old data still opens.
    pub(super) fn restore(self, stores: &mut [StoreMut<'_>]) {
        for store in &mut *stores {
            store.reset(self.target);
            for plain in self.values.plain.iter().filter(|plain| plain.scope == store.scope) {
                for ((word, mask), bits) in store.words.iter_mut().zip(&plain.mask).zip(&plain.bits)
                {
                    *word = *word & !mask | bits;
                }
            }
        }
        stores::write_each(stores, |writer| {
            let (tables, scope) = (writer.store.tables, writer.store.scope);
            for value in self.values.others.iter().filter(|value| value.scope == scope) {
                let attribute = tables.attribute(value.attribute);
                if let Some((slot, _)) = slot_of(writer.store.view(), attribute)
                    && !self.is_outdated_default(writer.store.view(), attribute)
                {
                    writer.store.put(attribute.row.ty, slot.value, &value.data);
                    writer.wrote(slot, Source::Implicit);
                }
            }
            for &(id, _) in self.set.iter().filter(|(_, scopes)| scopes.has(scope)) {
                let attribute = tables.attribute(id);
                if let Some((slot, true)) = slot_of(writer.store.view(), attribute) {
                    // If no value was stored, the slot may hold one that the target forces.
                    if slot.watch.is_some() && tables.forces(slot).next().is_some() {
                        let data = writer.store.view().remembered_data(attribute.row.ty, slot);
                        writer.store.put(attribute.row.ty, slot.value, &data);
                    }
                    writer.wrote(slot, Source::Explicit);
                }
            }
            writer.finish();
        });
    }

    /// Whether the stored value was only a default, and the attribute now has a formula to follow.
    /// `store` is still as its target left that attribute.
    fn is_outdated_default(&self, store: StoreRef<'_>, attribute: AttributeRef<'_>) -> bool {
        let (Some(computed), Some(formula)) = (&self.computed, attribute.formula()) else {
            return false;
        };
        let is_marked = |marks: &Marks| {
            let first = marks.partition_point(|&(id, _)| id < attribute.id);
            let mut own = marks[first..].iter().take_while(|&&(id, _)| id == attribute.id);
            own.any(|(_, scopes)| scopes.has(store.scope))
        };
        formula.slot.scope == store.scope
            && formula.given.is_some_and(|given| !bits::get(store.words, given as usize))
            && !is_marked(computed)
            && !is_marked(&self.set)
    }
}

/// The slot that takes a stored value of `attribute`, if any does, and whether it keeps a set flag.
#[inline(always)]
fn slot_of(store: StoreRef<'_>, attribute: AttributeRef<'_>) -> Option<(Slot, bool)> {
    if let Some(slot) = attribute.slot(store.scope) {
        return (!attribute.row.is_read_only).then_some((slot, true));
    }
    let inputs = store.tables.scope(store.scope).inputs;
    let input = store.tables.search(inputs, attribute.id, |input| input.attribute)?;
    Some((input.copy, input.has_flag))
}
