//! Writing to a store. Every write ends in [`StoreMut::end_writes`], which keeps formulas current.

use alloc::vec::Vec;

use crate::bits;
use crate::changed::Changed;
use crate::data::{Data, Edit};
use crate::store::{Store, StoreRef, TARGET_BITS};
use crate::tables::{FormulaRow, Heap, List, Slot, Tables, Type};

pub struct StoreMut<'a> {
    pub tables: &'a Tables,
    pub scope: u8,
    pub words: &'a mut [u64],
    /// `None` for a generated store that has no string or list.
    pub changed: Option<&'a mut Changed>,
}

/// Who gives a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A user, a layer or a merge. The attribute is then set.
    Explicit,
    /// A default, a target or `set_default`. The attribute is then not set.
    Implicit,
    /// `unset`, which restores the target's value, or the formula if the target gave none.
    Unset,
}

impl Store {
    #[inline]
    pub fn view_mut<'a>(&'a mut self, tables: &'a Tables) -> StoreMut<'a> {
        StoreMut {
            tables,
            scope: self.scope,
            words: &mut self.words,
            changed: Some(&mut self.changed),
        }
    }
}

impl StoreMut<'_> {
    #[inline]
    pub fn view(&self) -> StoreRef<'_> {
        let changed = self.changed.as_deref().unwrap_or(const { &Changed::NONE });
        StoreRef { tables: self.tables, scope: self.scope, words: self.words, changed }
    }

    /// As [`end_writes`](Self::end_writes), for one slot.
    #[inline]
    pub fn end_write(&mut self, slot: Slot, source: Source) {
        self.end_writes(&[slot], source);
    }

    /// Records who gave the values that have just been put in `slots`, and updates each formula
    /// that reads one.
    #[inline(always)]
    pub fn end_writes(&mut self, slots: &[Slot], source: Source) {
        let mut is_watched = false;
        for slot in slots {
            bits::put(self.words, slot.flag as usize, source == Source::Explicit);
            is_watched |= slot.watch.is_some();
        }
        if is_watched {
            self.update_after(slots, source);
        }
    }

    /// Applies, in order, those of `edits` whose attributes this store has.
    pub fn apply(&mut self, edits: &[Edit], source: Source) {
        let mut written = Vec::new();
        for edit in edits {
            let attribute = self.tables.attribute(edit.attribute);
            if let Some(slot) = attribute.slot(self.scope) {
                self.put(attribute.row.ty, slot.value, &edit.data);
                if edits.len() == 1 {
                    // Most writes are single, and they allocate nothing.
                    return self.end_write(slot, source);
                }
                written.push(slot);
            }
        }
        self.end_writes(&written, source);
    }

    /// Copies from `outer` those of its values that this store's formulas read.
    pub fn adopt(&mut self, outer: StoreRef<'_>) {
        let (mut set, mut unset) = (Vec::new(), Vec::new());
        for input in self.tables.iter(self.tables.scope(self.scope).inputs) {
            if input.outer.scope == outer.scope && !self.view().is_current(&input, outer) {
                self.put(input.ty, input.copy.value, &outer.data(input.ty, input.outer));
                let is_set = input.has_flag && outer.is_set(input.outer);
                if is_set { set.push(input.copy) } else { unset.push(input.copy) }
            }
        }
        self.end_writes(&set, Source::Explicit);
        self.end_writes(&unset, Source::Implicit);
    }

    /// Gives an attribute its target's value again.
    pub fn unset(&mut self, ty: Type, slot: Slot) {
        let width = self.tables.width(ty);
        for at in (slot.value..slot.value + width).step_by(64) {
            let word = self.tables.base_word(self.scope, self.view().target(), at / 64);
            self.put_field(at, width.min(64), word >> (at % 64));
        }
        self.record_change(slot.value, None);
        self.end_write(slot, Source::Unset);
    }

    /// Makes it a fresh store for `target`.
    pub fn reset(&mut self, target: Option<u16>) {
        if let Some(changed) = &mut self.changed {
            **changed = Changed::NONE;
        }
        self.tables.fill_words(self.scope, target, self.words);
        self.put_target(target);
    }

    /// Records the target, and changes no value.
    pub fn put_target(&mut self, target: Option<u16>) {
        let at = 64 * self.words.len() as u32 - TARGET_BITS;
        self.put_field(at, TARGET_BITS, target.map_or(0, |id| u64::from(id) + 1));
    }
}

/// Keeping formulas current. Each has a bit that says whether it is out of date.
impl StoreMut<'_> {
    /// Evaluates every formula that is followed.
    pub fn update_all(&mut self) {
        let formulas = self.tables.scope(self.scope).formulas;
        let mut outdated = alloc::vec![0; formulas.len().div_ceil(64)];
        for position in 0..formulas.len() {
            bits::put(&mut outdated, position, true);
        }
        self.update(formulas, &mut outdated);
    }

    #[inline(never)]
    fn update_after(&mut self, slots: &[Slot], source: Source) {
        let (tables, formulas) = (self.tables, self.tables.scope(self.scope).formulas);
        let (mut few, mut many) = ([0; 8], Vec::new());
        let outdated = few.get_mut(..formulas.len().div_ceil(64)).unwrap_or_else(|| {
            many.resize(formulas.len().div_ceil(64), 0);
            &mut many
        });
        for &slot in slots {
            if let Some(own) = slot.watch.and_then(|watch| tables.get(watch).own) {
                self.record_given(&tables.item(formulas, own), source);
                bits::put(outdated, own.into(), true);
            }
            self.outdate_readers(slot, outdated);
        }
        self.update(formulas, outdated);
    }

    fn record_given(&mut self, formula: &FormulaRow, source: Source) {
        let Some(bit) = formula.given else { return };
        let is_given = source != Source::Unset || {
            let word = self.tables.base_word(self.scope, self.view().target(), bit / 64);
            bits::get(&[word], bit as usize % 64)
        };
        bits::put(self.words, bit as usize, is_given);
    }

    #[inline]
    fn outdate_readers(&self, slot: Slot, outdated: &mut [u64]) {
        if let Some(watch) = slot.watch {
            for reader in self.tables.iter(self.tables.get(watch).readers) {
                bits::put(outdated, reader.into(), true);
            }
        }
    }

    /// A formula comes after all that it reads, so one pass in order is enough.
    fn update(&mut self, formulas: List<FormulaRow>, outdated: &mut [u64]) {
        for word in 0..outdated.len() {
            while outdated[word] != 0 {
                let position = 64 * word + outdated[word].trailing_zeros() as usize;
                outdated[word] &= outdated[word] - 1;
                let formula = self.tables.get(formulas.at(position));
                if self.view().follows(&formula) && self.put_result(&formula) {
                    self.outdate_readers(formula.slot, outdated);
                }
            }
        }
    }

    /// Says whether the value changed. A formula that fails gives what the defaults hold.
    #[inline]
    fn put_result(&mut self, formula: &FormulaRow) -> bool {
        let FormulaRow { ty, slot, .. } = *formula;
        let result = self.view().result(formula);
        match result.unwrap_or_else(|_| self.tables.base_data(ty, slot, None)) {
            Data::Field(bits) => {
                let width = self.tables.width(ty);
                let has_changed = self.view().field(slot.value, width) != bits;
                self.put_field(slot.value, width, bits);
                has_changed
            }
            text => {
                let has_changed = self.view().data(ty, slot) != text;
                self.put(ty, slot.value, &text);
                has_changed
            }
        }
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
        if let Some(changed) = &mut self.changed {
            changed.put(at, value);
        }
    }
}
