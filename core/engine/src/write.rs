//! Writing to one store, and keeping its formulas current.
//!
//! A write has two halves. The first puts a value in its slot. The second records who gave it, and
//! evaluates the formulas that depend on it. A [`Writer`] puts the evaluation off until it is
//! finished, so that values which change together are only ever read together.
//!
//! Formulas are evaluated a [`Batch`] at a time. That may evaluate some that are up to date, which
//! does no harm, since they can't fail and give what their slots already hold.
//!
//! An attribute that a force names is updated in the same pass: see [`force`](crate::force).
//!
//! A formula that fails does not stop the write, since a later part of the same call may mend it.
//! Its attribute takes the value that it has in a default store, and the store notes the failure.
//! [`stores::transact`](crate::stores::transact) then refuses the call if one is left at its end.

use crate::bits;
use crate::changed::Changed;
use crate::data::{Data, Edit};
use crate::formula::PlainValue;
use crate::outdated::Outdated;
use crate::store::{StoreRef, TARGET_BITS};
use crate::tables::{Batch, FormulaRow, Heap, List, ScopeRow, Slot, Tables, Type};
use crate::target;

pub struct StoreMut<'a> {
    pub tables: &'a Tables,
    pub scope: u8,
    pub words: &'a mut [u64],
    /// `None` for a generated store that has no string or list.
    pub changed: Option<&'a mut Changed>,
    /// Whether a formula has failed since this was made. It may have been mended since.
    pub has_met_failure: bool,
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

impl<'a> StoreMut<'a> {
    #[inline]
    pub fn view(&self) -> StoreRef<'_> {
        let changed = self.changed.as_deref().unwrap_or(const { &Changed::NONE });
        StoreRef { tables: self.tables, scope: self.scope, words: self.words, changed }
    }

    #[inline]
    pub fn writer(&mut self) -> Writer<'_, 'a> {
        let ScopeRow { formulas, batches, .. } = self.tables.scope(self.scope);
        Writer { store: self, formulas, batches, outdated: Outdated::default() }
    }

    /// Ends a write of the one value that has just been put in `slot`.
    #[inline(always)]
    pub fn end_write(&mut self, slot: Slot, source: Source) {
        match slot.watch {
            None => bits::put(self.words, slot.flag as usize, source == Source::Explicit),
            Some(_) => self.end_watched_write(slot, source),
        }
    }

    #[inline(never)]
    fn end_watched_write(&mut self, slot: Slot, source: Source) {
        let mut writer = self.writer();
        writer.wrote(slot, source);
        writer.finish();
    }

    /// Applies, in order, those of `edits` whose attributes this store has.
    pub fn apply(&mut self, edits: &[Edit], source: Source) {
        let mut writer = self.writer();
        for edit in edits {
            writer.apply(edit, source);
        }
        writer.finish();
    }

    /// Gives an attribute its target's value again.
    #[inline(always)]
    pub fn unset(&mut self, ty: Type, slot: Slot) {
        let width = self.tables.width(ty);
        for at in (0..width.div_ceil(64)).map(|word| slot.value + 64 * word) {
            let word = target::base_word(self.tables, self.scope, self.view().target(), at / 64);
            self.put_field(at, width.min(64), word >> (at % 64));
        }
        if ty.is_on_heap() {
            let file = self.tables.target_file(self.view().target());
            let base =
                file.and_then(|it| it.store(self.tables, self.scope).changed.get(slot.value));
            self.record_change(slot.value, base.cloned());
        }
        self.end_write(slot, Source::Unset);
    }

    /// Makes it a fresh store for `target`.
    #[inline]
    pub fn reset(&mut self, target: Option<u16>) {
        let loaded = self.tables.target_file(target).map(|it| it.store(self.tables, self.scope));
        match loaded {
            Some(fresh) => self.words.copy_from_slice(fresh.words),
            None => target::fill_words(self.tables, self.scope, target, self.words),
        }
        if let Some(changed) = &mut self.changed {
            **changed = loaded.map_or(Changed::NONE, |fresh| fresh.changed.clone());
        }
        self.put_target(target);
    }

    /// Records the target, and changes no value.
    #[inline]
    pub fn put_target(&mut self, target: Option<u16>) {
        let at = 64 * self.words.len() as u32 - TARGET_BITS;
        self.put_field(at, TARGET_BITS, target.map_or(0, |id| u64::from(id) + 1));
    }
}

/// Some writes to one store. Its formulas are out of date until this is finished.
#[must_use]
pub struct Writer<'w, 'a> {
    pub store: &'w mut StoreMut<'a>,
    formulas: List<FormulaRow>,
    batches: List<Batch>,
    pub(crate) outdated: Outdated,
}

/// Decides whether an attribute keeps the value that it has, and stops following its formula. It is
/// given the store and the new result, which is another value, or `None` if the formula fails.
///
/// It is also asked when a force starts or ends. A value that is kept against a force that holds
/// leaves the store unfit for use, so the caller must then undo the write.
pub type Hold<'h> = &'h dyn Fn(StoreRef<'_>, &FormulaRow, Option<&Data>) -> bool;

impl Writer<'_, '_> {
    /// Applies an edit, if the store has its attribute.
    #[inline(always)]
    pub fn apply(&mut self, edit: &Edit, source: Source) {
        let attribute = self.store.tables.attribute(edit.attribute);
        if let Some(slot) = attribute.slot(self.store.scope) {
            self.store.put(attribute.row.ty, slot.value, &edit.data);
            self.wrote(slot, source);
        }
    }

    /// Adds the items of `edit` to the end of a list, if the store has it.
    pub fn append(&mut self, edit: &Edit) {
        let slot = self.store.tables.attribute(edit.attribute).slot(self.store.scope);
        let (Some(slot), Data::Heap(items)) = (slot, &edit.data) else { return };
        // A list that is taken and not copied grows in linear time.
        let own = self.store.changed.as_mut().and_then(|changed| changed.take(slot.value));
        let mut list = own.unwrap_or_else(|| self.store.view().list(slot.value).clone());
        list.append(items);
        self.store.put_heap(slot.value, list);
        self.wrote(slot, Source::Explicit);
    }

    /// Records who gave the value that has just been put in `slot`.
    #[inline(always)]
    pub fn wrote(&mut self, slot: Slot, source: Source) {
        bits::put(self.store.words, slot.flag as usize, source == Source::Explicit);
        if slot.watch.is_some() {
            self.wrote_watched(slot, source);
        }
    }

    #[inline]
    fn wrote_watched(&mut self, slot: Slot, source: Source) {
        if let Some(own) = slot.watch.and_then(|watch| self.store.tables.get(watch).own) {
            let formula = self.store.tables.item(self.formulas, own);
            self.record_given(&formula, source);
            if !formula.forces.is_empty() {
                self.remember(&formula, source);
            }
            if !formula.forces.is_empty() || self.store.view().follows(&formula) {
                self.outdated.insert(formula.batch.into());
            }
        }
        self.outdate_readers(slot, 0);
    }

    /// Has the formula of `slot`, and those that read it, evaluated again.
    pub fn outdate(&mut self, slot: Slot) {
        let tables = self.store.tables;
        if let Some(own) = slot.watch.and_then(|watch| tables.get(watch).own) {
            self.outdated.insert(tables.item(self.formulas, own).batch.into());
        }
        self.outdate_readers(slot, 0);
    }

    /// Has every formula evaluated again.
    pub fn outdate_all(&mut self) {
        for position in 0..self.batches.len() {
            self.outdated.insert(position);
        }
    }

    #[inline]
    pub fn finish(&mut self) {
        if self.outdated.first().is_some() {
            self.finish_holding(None);
        }
    }

    /// Evaluates each formula that is out of date, and whatever that makes out of date in turn.
    ///
    /// A formula comes after all whose values it reads, so this is one pass in order. Only `hold`
    /// can send it back, by setting an attribute whose flag an earlier formula reads.
    pub fn finish_holding(&mut self, hold: Option<Hold<'_>>) {
        while let Some(position) = self.outdated.take_first() {
            let batch = self.store.tables.item(self.batches, position);
            match batch.function {
                None => {
                    if self.update_alone(batch.first.into(), hold) {
                        self.outdate_batches(batch.reader_mask, batch.readers, 0);
                    }
                }
                Some(_) if batch.can_be_held && hold.is_some() => self.update_each(position, hold),
                Some(function) => {
                    if batch.watched.is_empty() {
                        self.store.run_batch(function);
                    } else {
                        self.run_watched(function, batch.watched);
                    }
                    self.outdate_batches(batch.reader_mask, batch.readers, 0);
                }
            }
        }
    }

    /// Runs a batch, and outdates the readers of each `watched` formula whose result changes. Those
    /// are slow and may fail, so they are not evaluated without cause.
    #[inline(never)]
    fn run_watched(&mut self, function: u32, watched: List<u16>) {
        let (tables, mut before) = (self.store.tables, [0; Batch::MAX_LEN]);
        for (at, position) in tables.iter(watched).enumerate() {
            let FormulaRow { ty, slot, .. } = tables.item(self.formulas, position);
            before[at] = self.store.view().field(slot.value, tables.width(ty));
        }
        self.store.run_batch(function);
        for (at, position) in tables.iter(watched).enumerate() {
            let formula = tables.item(self.formulas, position);
            if before[at] != self.store.view().field(formula.slot.value, tables.width(formula.ty)) {
                self.outdate_later_readers(&formula);
            }
        }
    }

    /// Evaluates the formulas of a batch one by one, so that `hold` is asked about each.
    #[inline(never)]
    fn update_each(&mut self, position: usize, hold: Option<Hold<'_>>) {
        let Batch { first, len, .. } = self.store.tables.item(self.batches, position);
        for formula in (first.into()..).take(len.into()) {
            if self.update_alone(formula, hold) {
                self.outdate_later_readers(&self.store.tables.item(self.formulas, formula));
            }
            if self.outdated.first().is_some_and(|first| first <= position) {
                // The rest may read a formula that has just been sent back.
                return self.outdated.insert(position);
            }
        }
    }

    /// Brings one formula up to date, and says whether its value has changed.
    #[inline(always)]
    fn update_alone(&mut self, position: usize, hold: Option<Hold<'_>>) -> bool {
        let (formula, view) = (self.store.tables.item(self.formulas, position), self.store.view());
        if hold.is_none()
            && let Some(PlainValue { width, remembered, bits }) = view.plain_value(&formula)
        {
            let is_same = view.field(formula.slot.value, width) == bits;
            if !formula.forces.is_empty() {
                self.store.put_field(formula.remembered, width, remembered);
            }
            self.store.put_field(formula.slot.value, width, bits);
            return !is_same;
        }
        self.update(position, hold)
    }

    /// Brings an attribute of any type up to date, and says whether it wrote a value.
    #[inline(never)]
    fn update(&mut self, position: usize, hold: Option<Hold<'_>>) -> bool {
        let formula = &self.store.tables.item(self.formulas, position);
        if !formula.forces.is_empty() {
            return self.update_forced(formula, hold);
        }
        let (view, &FormulaRow { ty, slot, .. }) = (self.store.view(), formula);
        let Some(expression) = view.followed(formula) else { return false };
        let result = view.result(formula, expression).ok();
        if result.as_ref().is_some_and(|result| view.holds(ty, slot, result)) {
            return false;
        }
        if hold.is_some_and(|hold| hold(view, formula, result.as_ref())) {
            self.wrote(slot, Source::Explicit);
            return false;
        }
        let data = self.result_or_default(formula, result);
        self.store.put(ty, slot.value, &data);
        true
    }

    /// As [`update`](Self::update), for an attribute that a force names. Its formula gives the
    /// remembered value, and its slot takes that unless a force holds.
    #[inline(never)]
    fn update_forced(&mut self, formula: &FormulaRow, hold: Option<Hold<'_>>) -> bool {
        let (view, &FormulaRow { ty, slot, .. }) = (self.store.view(), formula);
        let unforced = match view.followed(formula) {
            Some(expression) => view.result(formula, expression).ok(),
            None => Some(view.data(ty, formula.remembered_slot())),
        };
        let (mut forced, mut is_undefined) = (None, false);
        for force in view.tables.iter(formula.forces) {
            match view.evaluate_when(&force) {
                Ok(true) if forced.is_none() => forced = Some(view.tables.forced_data(ty, &force)),
                Ok(_) => {}
                Err(_) => is_undefined = true,
            }
        }
        let result = forced.as_ref().or(unforced.as_ref());
        let is_same = result.is_some_and(|result| view.holds(ty, slot, result));
        let is_held = !is_same && hold.is_some_and(|hold| hold(view, formula, result));
        self.store.has_met_failure |= is_undefined;
        if is_held && forced.is_none() {
            self.wrote(slot, Source::Explicit);
            return false;
        }
        let unforced = self.result_or_default(formula, unforced);
        self.store.put(ty, formula.remembered, &unforced);
        if is_same || is_held {
            return false;
        }
        self.store.put(ty, slot.value, &forced.unwrap_or(unforced));
        true
    }

    /// A formula that fails is noted, and gives what a default store has.
    #[inline]
    fn result_or_default(&mut self, formula: &FormulaRow, result: Option<Data>) -> Data {
        self.store.has_met_failure |= result.is_none();
        let (tables, slot) = (self.store.tables, formula.remembered_slot());
        result.unwrap_or_else(|| target::base_data(tables, formula.ty, slot, None))
    }

    /// Keeps the value that has just been put in a slot, which a force may be about to replace.
    #[inline(never)]
    fn remember(&mut self, formula: &FormulaRow, source: Source) {
        let (view, ty) = (self.store.view(), formula.ty);
        let data = match source {
            // The target's slot may hold a forced value.
            Source::Unset => {
                target::base_data(view.tables, ty, formula.remembered_slot(), view.target())
            }
            Source::Explicit | Source::Implicit => view.data(ty, formula.slot),
        };
        self.store.put(ty, formula.remembered, &data);
    }

    fn record_given(&mut self, formula: &FormulaRow, source: Source) {
        let (store, Some(bit)) = (&mut *self.store, formula.given) else { return };
        let is_given = source != Source::Unset || {
            let word =
                target::base_word(store.tables, store.scope, store.view().target(), bit / 64);
            bits::get(&[word], bit as usize % 64)
        };
        bits::put(store.words, bit as usize, is_given);
    }

    /// An earlier formula reads only its flag, which has not changed. A later one in its own batch
    /// is evaluated with it.
    #[inline(always)]
    fn outdate_later_readers(&mut self, formula: &FormulaRow) {
        self.outdate_readers(formula.slot, usize::from(formula.batch) + 1);
    }

    /// Outdates each batch that reads `slot`, from the one at position `first` on.
    #[inline(always)]
    fn outdate_readers(&mut self, slot: Slot, first: usize) {
        if let Some(watch) = slot.watch.map(|watch| self.store.tables.get(watch)) {
            self.outdate_batches(watch.batch_mask, watch.batches, first);
        }
    }

    /// Outdates those of `batches` from position `first` on. A `mask` says the same more quickly.
    #[inline(always)]
    fn outdate_batches(&mut self, mask: Option<u64>, batches: List<u16>, first: usize) {
        if let Some(mask) = mask {
            return self.outdated.insert_mask(mask & u64::MAX.unbounded_shl(first as u32));
        }
        for batch in self.store.tables.iter(batches).map(usize::from) {
            if batch >= first {
                self.outdated.insert(batch);
            }
        }
    }
}

/// The first half of a write, which touches the value alone.
impl StoreMut<'_> {
    #[inline(always)]
    pub fn put(&mut self, ty: Type, at: u32, data: &Data) {
        match *data {
            Data::Field(value) => self.put_field(at, self.tables.width(ty), value),
            _ => self.put_long(ty, at, data),
        }
    }

    fn put_long(&mut self, ty: Type, at: u32, data: &Data) {
        match (data, ty) {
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
            _ => unreachable!("a field is short, and only a set has members"),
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
            list => *list != self.tables.lists[constant as usize],
        };
        self.record_change(at, differs.then_some(value));
    }

    fn record_change(&mut self, at: u32, value: Option<Heap>) {
        if let Some(changed) = &mut self.changed {
            changed.put(at, value);
        }
    }
}
