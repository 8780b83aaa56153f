//! Rows of columns.

use attrium_engine::scope::ScopeSet;
use attrium_engine::tables::{Columns, root};
use attrium_engine::write::Source;

use super::Evaluation;
use crate::dynamic::Store;
use crate::model::Item;

impl Evaluation<'_> {
    /// The columns of each member of a table.
    pub(super) fn member_columns(&mut self) {
        for id in self.definitions.types.ids() {
            if let Some(columns) = self.tables.ty(id.0).columns {
                self.rows(self.definitions.member_items(Item::Type(id)), columns);
            }
        }
        self.words.write_rows(&mut self.tables);
    }

    /// The columns of attributes, targets and passes.
    pub(super) fn definition_columns(&mut self) {
        let (definitions, all) = (self.definitions, self.tables.get(root::COLUMNS));
        if let Some(columns) = all.attributes {
            self.rows(definitions.attributes.ids().map(Item::Attribute).collect(), columns);
        }
        if let Some(columns) = all.targets {
            self.rows(definitions.selectable_targets().map(Item::Target).collect(), columns);
        }
        if let Some(columns) = all.passes {
            self.rows(definitions.passes.ids().map(Item::Pass).collect(), columns);
        }
    }

    fn rows(&mut self, items: Vec<Item>, columns: Columns) {
        let defaults = Store::defaults(&self.tables, columns.scope);
        for item in items {
            let mut row = defaults.clone();
            // An attribute that is a column itself has only a row of defaults.
            if self.definitions.column_scope(item).is_some() {
                self.fill_row(item, &mut row);
            }
            self.words.rows[columns.table as usize].append(&mut row.words);
        }
    }

    /// Checks the columns that `item` gives, and writes them to `row`.
    fn fill_row(&mut self, item: Item, row: &mut Store) {
        let subject = self.definitions.subject(item);
        let given = self.raw.columns.get(&item).copied().unwrap_or_default();
        let assignments = self.assignments(given, ScopeSet::only(row.scope), subject);
        let edits = self.words.constants.edits(&assignments, &mut self.tables);
        row.view_mut(&self.tables).apply(&edits, Source::Explicit);
        self.words.constants.freeze(row, &mut self.tables);
        if !self.log.is_faulty(subject) {
            for fault in self.faults(std::slice::from_ref(row)) {
                self.report_invalid(&fault, subject, &assignments);
            }
        }
        if !assignments.is_empty() {
            self.values.columns.insert(item, assignments);
        }
    }
}
