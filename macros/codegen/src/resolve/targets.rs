//! Targets, and what they inherit from.

use super::names::{header, without_places};
use super::{Resolver, graph};
use crate::keys::Key;
use crate::model::{Arena, Target, TargetId};

impl Resolver<'_, '_> {
    pub(super) fn targets(&mut self) -> Arena<TargetId, Target> {
        let tables = &self.syntax.targets;
        let mut parents = Vec::with_capacity(tables.len());
        for table in tables {
            parents.push(self.find_all(
                &self.names.targets,
                table.texts(Key::Inherits),
                table.subject,
            ));
        }
        graph::order("`inherits`", &mut parents, tables, self.log);

        let mut targets = Arena::default();
        for (table, parents) in tables.iter().zip(&parents) {
            targets.push(Target {
                header: header(table),
                is_abstract: table.bool(Key::Abstract) == Some(true),
                parents: without_places(parents),
            });
        }
        targets
    }
}
