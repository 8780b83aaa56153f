//! Applying a preset.

use crate::write::{Source, Writer};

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
        for fill in tables.iter(values.fills).filter(|fill| fill.scope == scope) {
            let word = &mut self.store.words[fill.word as usize];
            *word = *word & !fill.mask | fill.bits;
        }
        for edit in tables.edits(values.others) {
            self.apply(&edit, Source::Explicit);
        }
    }
}
