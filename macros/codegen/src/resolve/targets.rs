//! Targets and presets, and what they inherit from.

use super::names::{Index, header, without_places};
use super::{Resolver, graph};
use crate::keys::Key;
use crate::model::{Arena, Id, Preset, PresetId, Target, TargetId};
use crate::read::Table;

impl Resolver<'_, '_> {
    pub(super) fn targets(&mut self) -> Arena<TargetId, Target> {
        let tables = &self.syntax.targets;
        let mut targets = Arena::default();
        for (table, parents) in tables.iter().zip(self.parents(tables, &self.names.targets)) {
            let presets = table.texts(Key::TargetPresets).iter();
            targets.push(Target {
                header: header(table),
                is_abstract: table.bool(Key::Abstract) == Some(true),
                parents,
                presets: presets
                    .filter_map(|&name| self.find(&self.names.presets, name, table.subject))
                    .collect(),
            });
        }
        targets
    }

    pub(super) fn presets(&mut self) -> Arena<PresetId, Preset> {
        let tables = &self.syntax.presets;
        let parents = self.parents(tables, &self.names.presets);
        tables
            .iter()
            .zip(parents)
            .map(|(table, parents)| Preset { header: header(table), parents })
            .collect()
    }

    /// What each of `tables` inherits from.
    fn parents<I: Id>(&mut self, tables: &[Table<'_>], names: &Index<'_, I>) -> Vec<Vec<I>> {
        let mut parents = Vec::with_capacity(tables.len());
        for table in tables {
            parents.push(self.find_all(names, table.texts(Key::Inherits), table.subject));
        }
        graph::order("`inherits`", &mut parents, tables, self.log);
        parents.iter().map(|parents| without_places(parents)).collect()
    }
}
