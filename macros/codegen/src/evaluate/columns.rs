//! Rows of columns.

use attrium_engine::scope::ScopeSet;
use attrium_engine::store::Store;
use attrium_engine::tables::Columns;
use attrium_engine::validate;
use attrium_engine::write::Source;

use super::Evaluation;
use crate::diagnostic::Code;
use crate::keys::Key;
use crate::model::{Id, Item};
use crate::read::{Table, ValuesTable};

impl Evaluation<'_> {
    /// The columns of each member of a table.
    pub(super) fn member_columns(&mut self) {
        for (id, ty) in self.definitions.types.entries() {
            let table = &self.syntax.types[id.index()];
            let Some(columns) = self.tables.ty(id.0).columns else {
                self.refuse_member_columns(table);
                continue;
            };
            let defaults = Store::defaults(self.tables, columns.scope);
            for (member, table) in ty.members.ids().zip(table.members()) {
                let values = table.values(Key::MemberValues);
                self.row(Item::Member(id, member), values, columns, member.index(), &defaults);
            }
        }
    }

    /// Checks the columns that `item` gives, and writes them as row `position` of `columns`.
    fn row(
        &mut self,
        item: Item,
        values: &[ValuesTable<'_>],
        columns: Columns,
        position: usize,
        defaults: &Store<Vec<u64>>,
    ) {
        let subject = self.definitions.subject(item);
        let assignments = self.assignments(values, ScopeSet::only(columns.scope), subject);
        let edits = self.constants.edits(&assignments, self.tables);
        let mut store = defaults.clone();
        store.view_mut(self.tables).apply(&edits, Source::Explicit);
        if !self.log.is_faulty(subject) {
            for fault in validate::all_faults(&[store.view(self.tables)]) {
                self.report_invalid(&fault, subject, &assignments);
            }
        }
        self.tables.fill(columns.words.chunk(position, store.words.len()), &store.words);
        if !assignments.is_empty() {
            self.values.columns.insert(item, assignments);
        }
    }

    fn refuse_member_columns(&mut self, ty: &Table<'_>) {
        if ty.place_of(Key::ColumnScope).is_some() || self.log.is_faulty(ty.subject) {
            return;
        }
        for member in ty.members() {
            if let Some(place) = member.place_of(Key::MemberValues) {
                let message =
                    format!("{} gives columns, but {} has no `scope`", member.subject, ty.subject);
                self.log
                    .error(Code::MisplacedKey, member.subject, Some(place), message)
                    .help("give the type the `scope` that holds its columns");
                return;
            }
        }
    }
}
