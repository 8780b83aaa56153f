//! The values that presets give.

use alloc::vec;
use alloc::vec::Vec;

use crate::data::Edit;
use crate::tables::{PresetRow, Tables, root};
use crate::target::lineage;

impl Tables {
    pub fn preset(&self, id: u16) -> PresetRow {
        self.row(root::PRESETS, id)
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
        lineage.flat_map(|id| self.edits(self.preset(id).edits)).collect()
    }
}
