//! The values that definitions give, gathered as they are written.
//!
//! Only the engine can say what such a value means, so checking it is left to `evaluate`. What can
//! be judged without the engine, which is whether a definition may give columns, is judged here.

use std::collections::HashMap;

use super::Resolver;
use super::flags::RawFlags;
use crate::diagnostic::Code;
use crate::keys::Key;
use crate::limits::OverLimit;
use crate::model::{
    Arena, AttributeId, Definitions, ForceId, Id, Item, PresetId, RuleId, TargetId,
};
use crate::read::{LostFiles, Raw, Table, ValuesTable};
use crate::source::{Located, Place};

/// Values by attribute, and then those of each `extend` in turn.
pub(crate) type RawTables<'a> = &'a [ValuesTable<'a>];

/// The value of each attribute that a force names, in their order, with the place of its key.
pub(crate) type ForcedValues<'a> = Arena<ForceId, Vec<Located<Raw<'a>>>>;

pub(crate) struct RawValues<'a> {
    pub(crate) defaults: Arena<AttributeId, Option<Raw<'a>>>,
    pub(crate) targets: Arena<TargetId, RawTables<'a>>,
    pub(crate) presets: Arena<PresetId, RawTables<'a>>,
    pub(crate) forced: ForcedValues<'a>,
    /// Of each definition that has a row and gives any of it.
    pub(crate) columns: HashMap<Item, RawTables<'a>>,
    pub(crate) flags: RawFlags<'a>,
    /// Where each formula and each `check` is, with its quotes.
    pub(crate) formula_places: Arena<AttributeId, Option<Place>>,
    pub(crate) check_places: Arena<RuleId, Option<Place>>,
    /// A name that is unknown may be defined in one of these.
    pub(crate) lost_files: &'a LostFiles,
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn raw_values(
        &mut self,
        definitions: &Definitions,
        forced: ForcedValues<'a>,
    ) -> Result<RawValues<'a>, OverLimit> {
        let syntax = self.syntax;
        let mut columns = HashMap::new();
        let mut add_row = |item, table: &'a Table<'a>| {
            if !table.values(Key::Columns).is_empty() {
                columns.insert(item, table.values(Key::Columns));
            }
        };
        for ((id, ty), table) in definitions.types.entries().zip(&syntax.types) {
            if definitions.types[definitions.definer(id)].column_scope.is_none() {
                self.refuse_member_columns(table);
                continue;
            }
            for (member, table) in ty.members.ids().zip(table.members()) {
                add_row(Item::Member(id, member), table);
            }
        }
        type ItemAt = fn(usize) -> Item;
        let kinds: [(_, ItemAt, _); 3] = [
            (&syntax.attributes, |at| Item::Attribute(Id::new(at)), Key::AttributeColumns),
            (&syntax.targets, |at| Item::Target(Id::new(at)), Key::TargetColumns),
            (&syntax.passes, |at| Item::Pass(Id::new(at)), Key::PassColumns),
        ];
        for (tables, item, key) in kinds {
            for (position, table) in tables.iter().enumerate() {
                match definitions.column_scope(item(position)) {
                    Some(_) => add_row(item(position), table),
                    None => self.refuse_columns(table, key, definitions),
                }
            }
        }

        let values = |table: &'a Table<'a>| table.values(Key::Values);
        let formula_place = |table: &Table<'_>| {
            table.place_of(Key::Formula).or(table.place_of(Key::DefaultFormula))
        };
        Ok(RawValues {
            defaults: syntax.attributes.iter().map(|table| table.raw(Key::Default)).collect(),
            targets: syntax.targets.iter().map(values).collect(),
            presets: syntax.presets.iter().map(values).collect(),
            forced,
            columns,
            flags: self.flags(definitions)?,
            formula_places: syntax.attributes.iter().map(formula_place).collect(),
            check_places: syntax.rules.iter().map(|table| table.place_of(Key::Check)).collect(),
            lost_files: syntax.lost,
        })
    }

    /// Reports any columns of a definition that has no row. `key` is the one of `[columns]` that
    /// would name their scope.
    fn refuse_columns(&mut self, table: &Table<'_>, key: Key, definitions: &Definitions) {
        let Some(place) = table.place_of(Key::Columns) else { return };
        let scopes = definitions.column_scopes;
        let why = match key {
            _ if self.log.is_faulty(table.subject) => return,
            Key::AttributeColumns if scopes.attributes.is_some() => "it is a column itself".into(),
            Key::TargetColumns if scopes.targets.is_some() => "it is abstract".into(),
            // The scope that it names is unknown, which has been reported.
            _ if self.syntax.columns.place_of(key).is_some() => return,
            _ => format!("`[columns]` names no scope for `{}`", key.name()),
        };
        let message = format!("{} can't give columns: {why}", table.subject);
        self.log.error(Code::MisplacedKey, table.subject, Some(place), message);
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
