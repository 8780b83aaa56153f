//! Scopes, and which is within which.

use attrium_runtime::tables::{List, Namespace, ScopeRow, root};

use super::names::Identifiers;
use super::{Checker, graph};
use crate::ident;
use crate::model::{Header, Located, Text};

impl Checker<'_, '_> {
    pub(super) fn scopes(&mut self) -> Namespace {
        let scopes = &self.model.scopes;
        let mut modules = Identifiers::reserving(&[ident::RESERVED_MODULE]);
        let names =
            self.namespace("scope", scopes.iter().map(|scope| &scope.header), |_, header, log| {
                let module = ident::module(header.ident_source().value);
                modules.claim(&module, header, log);
                module
            });
        let outers = scopes
            .iter()
            .map(|scope| self.resolve_all(names, scope.within.as_slice(), &scope.header));
        let mut outers: Vec<_> = outers.collect();
        graph::order("`within`", &mut outers, |id| scopes[id].header.name.value, self.log);

        let rows = outers.iter().enumerate().map(|(id, outer)| ScopeRow {
            entry: names.entries.at(id),
            within: outer.first().map(|outer| outer.value as u8),
            is_column: false,
            attributes: List::default(),
            sets: List::default(),
            rules: List::default(),
            defaults: List::default(),
        });
        let rows = self.tables.push_list(&rows.collect::<Vec<_>>());
        self.tables.set(root::SCOPES, rows);
        names
    }

    pub(super) fn edit_scope(&mut self, id: u8, edit: impl FnOnce(&mut ScopeRow)) {
        let mut row = self.tables.scope(id);
        edit(&mut row);
        self.tables.set(self.tables.get(root::SCOPES).at(id.into()), row);
    }

    /// Makes a scope that of a table's columns.
    pub(super) fn column_scope(
        &mut self,
        scopes: Namespace,
        name: Text<'_>,
        table: &Header<'_>,
    ) -> Option<u8> {
        let Located { value: id, place } = self.resolve(scopes, name, table)?;
        let id = id as u8;
        let tied = self.tables.iter(self.tables.get(root::SCOPES)).zip(&self.model.scopes).zip(0..);
        let tied = tied.filter(|((row, _), inner)| {
            row.within.is_some_and(|outer| outer == id || *inner == id)
        });
        for ((_, inner), _) in tied.collect::<Vec<_>>() {
            let outer = inner.within.unwrap_or_default();
            let message = format!(
                "{} can't be within `{}`: scope `{}` holds the columns of {}",
                inner.header.title(),
                outer.value,
                name.value,
                table.title()
            );
            self.log.error(outer.place, message).also(place, "this makes it a column scope");
        }
        for other in 0..self.model.scopes.len() as u8 {
            self.edit_scope(other, |row| {
                row.is_column |= other == id;
                row.within = row.within.filter(|&outer| outer != id && other != id);
            });
        }
        Some(id)
    }
}
