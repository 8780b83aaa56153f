//! Writing to a store. Every write ends in [`StoreMut::end_write`].

use alloc::borrow::Cow;

use crate::bits;
use crate::data::{Data, Edit};
use crate::store::{Store, StoreHeader, StoreRef};
use crate::tables::{Heap, Slot, Tables, Type};

pub struct StoreMut<'a> {
    pub tables: &'a Tables,
    pub words: &'a mut [u64],
    pub header: &'a mut StoreHeader,
}

/// Who gives a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A user, a layer or a merge. The attribute is then set.
    Explicit,
    /// A default, a target or `set_default`. The attribute is then not set.
    Implicit,
}

impl<W: AsMut<[u64]>> Store<W> {
    #[inline]
    pub fn view_mut<'a>(&'a mut self, tables: &'a Tables) -> StoreMut<'a> {
        StoreMut { tables, words: self.words.as_mut(), header: &mut self.header }
    }
}

impl StoreMut<'_> {
    #[inline]
    pub fn view(&self) -> StoreRef<'_> {
        StoreRef { tables: self.tables, words: self.words, header: self.header }
    }

    /// Records who gave the value that has just been put in `slot`.
    #[inline]
    pub fn end_write(&mut self, slot: Slot, source: Source) {
        bits::put(self.words, slot.flag as usize, source == Source::Explicit);
    }

    /// Applies, in order, those of `edits` whose attributes this store has.
    pub fn apply(&mut self, edits: &[Edit], source: Source) {
        for edit in edits {
            let attribute = self.tables.attribute(edit.attribute);
            if let Some(slot) = attribute.slot(self.header.scope) {
                self.put(attribute.row.ty, slot.value, &edit.data);
                self.end_write(slot, source);
            }
        }
    }

    /// Gives an attribute its target's value again.
    pub fn unset(&mut self, ty: Type, slot: Slot) {
        let width = self.tables.width(ty);
        for at in (slot.value..slot.value + width).step_by(64) {
            let word = self.tables.base_word(self.header.scope, self.header.target, at / 64);
            self.put_field(at, width.min(64), word >> (at % 64));
        }
        self.record_change(slot.value, None);
        self.end_write(slot, Source::Implicit);
    }

    /// Makes it a fresh store for `target`.
    pub fn reset(&mut self, target: Option<u16>) {
        self.header.target = target;
        self.header.changed = Cow::Borrowed(&[]);
        self.tables.fill_words(self.header.scope, target, self.words);
    }
}

/// The first half of a write, which touches the value alone.
impl StoreMut<'_> {
    #[inline]
    pub fn put(&mut self, ty: Type, at: u32, data: &Data) {
        match (data, ty) {
            (&Data::Field(value), _) => self.put_field(at, self.tables.width(ty), value),
            (Data::Heap(value), _) => self.put_heap(at, value.clone()),
            (Data::Set(set), _) => self.members_mut(at, set.len()).copy_from_slice(set),
            (Data::Members { replace, switches }, Type::Set(ty)) => {
                let group = self.tables.group(ty);
                let set = self.members_mut(at, group.words());
                if *replace {
                    set.fill(0);
                }
                for &switch in switches {
                    group.switch(set, switch);
                }
            }
            (Data::Members { .. }, _) => unreachable!("only a set has members"),
        }
    }

    #[inline]
    pub fn put_field(&mut self, at: u32, width: u32, value: u64) {
        bits::put_field(self.words, at as usize, width, value);
    }

    #[inline]
    pub fn members_mut(&mut self, at: u32, len: usize) -> &mut [u64] {
        &mut self.words[at as usize / 64..][..len]
    }

    pub fn put_heap(&mut self, at: u32, value: Heap) {
        let constant = self.view().field(at, Type::HEAP_BITS);
        let differs = match &value {
            Heap::String(text) => text != self.tables.constant_text(constant),
            list => *list != self.tables.constants[constant as usize],
        };
        self.record_change(at, differs.then_some(value));
    }

    fn record_change(&mut self, at: u32, value: Option<Heap>) {
        let changed = &mut self.header.changed;
        match (changed.binary_search_by_key(&at, |(at, _)| *at), value) {
            (Ok(index), Some(value)) => changed.to_mut()[index].1 = value,
            (Ok(index), None) => drop(changed.to_mut().remove(index)),
            (Err(index), Some(value)) => changed.to_mut().insert(index, (at, value)),
            (Err(_), None) => {}
        }
    }
}
