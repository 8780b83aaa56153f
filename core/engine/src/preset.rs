//! The values that presets give, and applying them.

use alloc::vec;
use alloc::vec::Vec;

use crate::data::Edit;
use crate::tables::{PresetRow, PresetValues, Tables, root};
use crate::target::lineage;
use crate::write::{Source, Writer};

impl Tables {
    pub fn preset(&self, id: u16) -> PresetRow {
        self.row(root::PRESETS, id)
    }

    pub fn preset_values(&self, id: u16) -> PresetValues {
        self.row(root::PRESET_VALUES, id)
    }

    pub fn preset_name(&self, id: u16) -> &str {
        self.name(self.get(root::PRESET_NAMES), id)
    }

    /// The ancestors of a preset and then itself, in the order in which they apply.
    pub fn preset_lineage(&self, preset: u16) -> Vec<u16> {
        let mut is_applied = vec![false; self.get(root::PRESETS).len()];
        lineage(preset, &mut is_applied, &|id| self.iter(self.preset(id).parents).collect())
    }

    /// All that applying a preset writes, in order.
    pub fn preset_edits(&self, preset: u16) -> Vec<Edit> {
        let lineage = self.preset_lineage(preset).into_iter();
        lineage.flat_map(|id| self.edits(self.preset_values(id).edits)).collect()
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
        for fill in tables.iter(values.fills).filter(|fill| fill.scope == scope) {
            let word = &mut self.store.words[fill.word as usize];
            *word = *word & !fill.mask | fill.bits;
        }
        for edit in tables.edits(values.others) {
            self.apply(&edit, Source::Explicit);
        }
    }
}
