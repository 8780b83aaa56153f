//! The copies that a store keeps of the outer values that its formulas read.
//!
//! Most are copied and compared a word at a time, by the [`Transfer`]s that lowering prepares.

use core::hint::select_unpredictable;

use crate::store::StoreRef;
use crate::tables::{Input, Move, Transfer};
use crate::write::{Source, Writer};

impl Transfer {
    /// The bits of the copies in `inner` that differ from their sources in `outer`.
    #[inline(always)]
    fn stale_bits(self, inner: &[u64], outer: &StoreRef<'_>) -> u64 {
        let (word, mut sources) = (outer.words[self.from as usize], 0);
        for Move { rotation, mask } in outer.tables.iter(self.moves) {
            sources |= word.rotate_left(rotation.into()) & mask;
        }
        sources ^ inner[self.to as usize] & self.mask
    }
}

impl<'a> StoreRef<'a> {
    /// The outer values that it remembers.
    pub fn inputs(self) -> impl Iterator<Item = Input> + Clone + 'a {
        self.tables.iter(self.tables.scope(self.scope).inputs)
    }

    /// Whether its copy of `input` is what `outer` holds.
    pub fn is_current(self, input: &Input, outer: Self) -> bool {
        self.has_same_value(input.ty, input.copy, outer, input.outer)
            && (!input.has_flag || self.is_set(input.copy) == outer.is_set(input.outer))
    }

    /// Whether each of its copies from the scope of `outer` is what `outer` holds.
    #[inline(always)]
    pub(crate) fn has_adopted(&self, outer: &Self) -> bool {
        let (tables, scope, mut stale) = (self.tables, self.tables.scope(self.scope), 0);
        if tables.scope(outer.scope).adopters >> self.scope & 1 == 0 {
            return true;
        }
        for transfer in tables.iter(scope.transfers) {
            if transfer.outer == outer.scope {
                stale |= transfer.stale_bits(self.words, outer);
            }
        }
        stale == 0 && (scope.other_inputs.is_empty() || self.has_other_inputs(*outer))
    }

    fn has_other_inputs(self, outer: Self) -> bool {
        let (tables, scope) = (self.tables, self.tables.scope(self.scope));
        let mut others = tables.iter(scope.other_inputs).map(|at| tables.item(scope.inputs, at));
        others.all(|it| it.outer.scope != outer.scope || self.is_current(&it, outer))
    }
}

impl Writer<'_, '_> {
    /// Copies from `outer` those of its values that this store's formulas read.
    #[inline(always)]
    pub fn adopt(&mut self, outer: StoreRef<'_>) {
        let (tables, words) = (self.store.tables, &mut *self.store.words);
        let (scope, mut readers) = (tables.scope(self.store.scope), 0);
        for transfer in tables.iter(scope.transfers) {
            if transfer.outer == outer.scope {
                let stale = transfer.stale_bits(words, &outer);
                words[transfer.to as usize] ^= stale;
                readers |= select_unpredictable(stale != 0, transfer.batches, 0);
            }
        }
        self.outdated.insert_mask(readers);
        for position in tables.iter(scope.other_inputs) {
            self.adopt_input(tables.item(scope.inputs, position), outer);
        }
    }

    fn adopt_input(&mut self, input: Input, outer: StoreRef<'_>) {
        if input.outer.scope == outer.scope && !self.store.view().is_current(&input, outer) {
            self.store.put(input.ty, input.copy.value, &outer.data(input.ty, input.outer));
            let is_set = input.has_flag && outer.is_set(input.outer);
            self.wrote(input.copy, if is_set { Source::Explicit } else { Source::Implicit });
        }
    }
}
