//! Rows of columns.

use attrium_engine::scope::ScopeSet;
use attrium_engine::store::Store;
use attrium_engine::tables::{Columns, root};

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
                let values = table.values(Key::Columns);
                self.row(Item::Member(id, member), values, columns, member.index(), &defaults);
            }
        }
    }

    /// The columns of attributes, targets and passes.
    pub(super) fn definition_columns(&mut self) {
        let (syntax, all) = (self.syntax, self.tables.get(root::COLUMNS));
        self.rows_of(
            &syntax.attributes,
            |at| Item::Attribute(Id::new(at)),
            all.attributes,
            Key::AttributeColumns,
        );
        self.rows_of(
            &syntax.targets,
            |at| Item::Target(Id::new(at)),
            all.targets,
            Key::TargetColumns,
        );
        self.rows_of(&syntax.passes, |at| Item::Pass(Id::new(at)), all.passes, Key::PassColumns);
    }

    /// `key` is the one of `[columns]` that names the scope of `columns`.
    fn rows_of(
        &mut self,
        tables: &[Table<'_>],
        item: fn(usize) -> Item,
        columns: Option<Columns>,
        key: Key,
    ) {
        let defaults =
            columns.map(|columns| (columns, Store::defaults(self.tables, columns.scope)));
        for (position, table) in tables.iter().enumerate() {
            let why = match (&defaults, item(position)) {
                (Some((columns, defaults)), item)
                    if self.definitions.column_scope(item).is_some() =>
                {
                    self.row(item, table.values(Key::Columns), *columns, position, defaults);
                    continue;
                }
                (Some((columns, defaults)), Item::Attribute(_)) => {
                    self.tables
                        .fill(columns.words.chunk(position, defaults.words.len()), &defaults.words);
                    "it is a column itself".into()
                }
                (Some(_), _) => "it is abstract".into(),
                (None, _) if self.syntax.columns.place_of(key).is_some() => continue,
                (None, _) => format!("`[columns]` names no scope for `{}`", key.name()),
            };
            if let Some(place) = table.place_of(Key::Columns)
                && !self.log.is_faulty(table.subject)
            {
                let message = format!("{} can't give columns: {why}", table.subject);
                self.log.error(Code::MisplacedKey, table.subject, Some(place), message);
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
        defaults: &Store,
    ) {
        let subject = self.definitions.subject(item);
        let assignments = self.assignments(values, ScopeSet::only(columns.scope), subject);
        let edits = self.constants.edits(&assignments, self.tables);
        let mut store = defaults.clone();
        store.view_mut(self.tables).apply(&edits, Source::Explicit);
        self.constants.freeze(&mut store, self.tables);
        if !self.log.is_faulty(subject) {
            for fault in self.faults(std::slice::from_ref(&store)) {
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
            if let Some(place) = member.place_of(Key::Columns) {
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
