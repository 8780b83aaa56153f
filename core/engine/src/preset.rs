//! Applying a preset.

use crate::tables::{Fill, List, Tables};
use crate::write::{Source, StoreMut, Writer};

impl Tables {
    /// All that a preset writes, if that is only bits which no formula reads.
    #[inline]
    pub(crate) fn plain_fills(&self, preset: u16) -> Option<List<Fill>> {
        let values = self.preset_values(preset);
        let has_parents = !self.preset(preset).parents.is_empty();
        (!has_parents && values.watched_fills.is_empty() && values.unfilled.is_empty())
            .then_some(values.fills)
    }
}

impl StoreMut<'_> {
    #[inline]
    pub(crate) fn fill(&mut self, fills: List<Fill>) {
        for fill in self.tables.iter(fills) {
            if fill.scope == self.scope {
                let word = &mut self.words[fill.word as usize];
                *word = *word & !fill.mask | fill.bits;
            }
        }
    }
}

impl Writer<'_, '_> {
    /// Sets those values of a preset, and first of its ancestors, whose attributes the store has.
    pub fn apply_preset(&mut self, preset: u16) {
        let tables = self.store.tables;
        if tables.preset(preset).parents.is_empty() {
            return self.apply_own_values(preset);
        }
        for id in tables.preset_lineage(preset) {
            self.apply_own_values(id);
        }
    }

    fn apply_own_values(&mut self, preset: u16) {
        let (tables, scope) = (self.store.tables, self.store.scope);
        let values = tables.preset_values(preset);
        self.store.fill(values.fills);
        self.store.fill(values.watched_fills);
        for reader in tables.iter(values.readers).filter(|reader| reader.scope == scope) {
            self.outdated.insert(reader.batch.into());
        }
        for edit in tables.edits(values.unfilled) {
            self.apply(&edit, Source::Explicit);
        }
    }
}
