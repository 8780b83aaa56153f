//! Packing each scope's attributes into words.
//!
//! Wider values come first, so each is aligned with no padding. The set flags come last.

use std::cmp::Reverse;

use attrium_runtime::engine::store::Store;
use attrium_runtime::tables::{AttributeRow, Slot, Type, root};

use super::Checker;
use super::attributes::Placement;

impl Checker<'_, '_> {
    pub(super) fn lay_out(&mut self, placements: &[Placement]) -> Option<()> {
        let types: Vec<Type> = self.tables.attributes().map(|attribute| attribute.row.ty).collect();
        let widths: Vec<u32> = types.iter().map(|&ty| self.tables.width(ty)).collect();
        let defaults: Vec<_> =
            placements.iter().map(|placement| self.freeze(&placement.default)).collect();
        let mut slots = vec![Vec::new(); placements.len()];

        for (scope, definition) in (0..).zip(&self.model.scopes) {
            let mut ids: Vec<usize> =
                (0..placements.len()).filter(|&id| placements[id].scopes.has(scope)).collect();
            let attributes: Vec<u16> = ids.iter().map(|&id| id as u16).collect();
            let sets: Vec<u16> = attributes
                .iter()
                .copied()
                .filter(|&id| matches!(types[usize::from(id)], Type::Set(_)))
                .collect();

            ids.sort_by_key(|&id| Reverse(widths[id]));
            let first_flag: u32 = ids.iter().map(|&id| widths[id]).sum();
            let words = (first_flag as usize + ids.len()).div_ceil(64);
            self.reserve(words, &definition.header)?;
            let mut store = Store::from_parts(scope, vec![0; words], &[]);
            let mut value = 0;
            for (&id, flag) in ids.iter().zip(first_flag..) {
                slots[id].push(Slot { scope, value, flag });
                store.view_mut(&self.tables).write(types[id], value, &defaults[id]);
                value += widths[id];
            }

            let (attributes, sets) =
                (self.tables.push_list(&attributes), self.tables.push_list(&sets));
            let defaults = self.tables.push_list(&store.words);
            self.edit_scope(scope, |row| {
                (row.attributes, row.sets, row.defaults) = (attributes, sets, defaults)
            });
        }

        let rows = self.tables.get(root::ATTRIBUTES);
        for (id, slots) in slots.iter().enumerate() {
            let slots = self.tables.push_list(slots);
            self.tables.set(rows.at(id), AttributeRow { slots, ..self.tables.item(rows, id) });
        }
        Some(())
    }
}
