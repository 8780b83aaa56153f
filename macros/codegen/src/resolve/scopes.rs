//! Scopes: which is within which, and which hold columns.

use super::names::header;
use super::{Resolver, graph};
use crate::diagnostic::{Code, Subject};
use crate::keys::Key;
use crate::model::{Arena, ColumnScopes, Id, Scope, ScopeId, TypeDef, TypeId};
use crate::source::{Located, Place};

/// What makes a scope hold columns.
#[derive(Clone, Copy)]
struct ColumnOwner<'a> {
    subject: Subject<'a>,
    place: Place,
}

impl Resolver<'_, '_> {
    pub(super) fn column_scopes(&mut self) -> ColumnScopes {
        let table = &self.syntax.columns;
        let mut scope = |key| self.find(&self.names.scopes, table.text(key)?, table.subject);
        ColumnScopes {
            attributes: scope(Key::AttributeColumns),
            targets: scope(Key::TargetColumns),
            passes: scope(Key::PassColumns),
        }
    }

    pub(super) fn scopes(
        &mut self,
        types: &Arena<TypeId, TypeDef>,
        columns: ColumnScopes,
    ) -> Arena<ScopeId, Scope> {
        let tables = &self.syntax.scopes;
        let mut owners = vec![None; tables.len()];
        for (ty, table) in types.iter().zip(&self.syntax.types) {
            if let (Some(scope), Some(place)) = (ty.column_scope, table.place_of(Key::ColumnScope))
            {
                owners[scope.index()].get_or_insert(ColumnOwner { subject: table.subject, place });
            }
        }

        for (scope, key, noun) in [
            (columns.attributes, Key::AttributeColumns, "attributes"),
            (columns.targets, Key::TargetColumns, "targets"),
            (columns.passes, Key::PassColumns, "passes"),
        ] {
            if let (Some(scope), Some(place)) = (scope, self.syntax.columns.place_of(key)) {
                let subject = Subject { noun, ..Subject::REGISTRY };
                owners[scope.index()].get_or_insert(ColumnOwner { subject, place });
            }
        }
        let mut outers = Vec::new();
        for table in tables {
            outers.push(self.find_all(
                &self.names.scopes,
                table.text(Key::Within).as_slice(),
                table.subject,
            ));
        }
        graph::order("`within`", &mut outers, tables, self.log);

        let mut scopes = Arena::default();
        for (at, table) in tables.iter().enumerate() {
            let mut within = outers[at].first().copied();
            if let Some(outer) = within
                && let Some((column_scope, owner)) =
                    [at, outer.value.index()].into_iter().find_map(|id| Some((id, owners[id]?)))
            {
                let message = format!(
                    "{} can't be within `{}`: {} holds the columns of {}",
                    table.subject,
                    tables[outer.value.index()].name().value,
                    tables[column_scope].subject,
                    owner.subject,
                );
                self.log
                    .error(Code::WrongScope, table.subject, Some(outer.place), message)
                    .also(owner.place, "this makes it a column scope");
                within = None;
            }
            let mut plain_struct = table.text(Key::Struct);
            if let (Some(name), Some(owner)) = (plain_struct, owners[at]) {
                let message = format!(
                    "{} can't have a `struct`: it holds the columns of {}",
                    table.subject, owner.subject
                );
                self.log
                    .error(Code::MisplacedKey, table.subject, Some(name.place), message)
                    .help("`getters = true` gives each row a method for each column");
                plain_struct = None;
            }
            scopes.push(Scope {
                header: header(table),
                within: within.map(|outer| outer.value),
                holds_columns: owners[at].is_some(),
                has_getters: table.bool(Key::Getters) == Some(true),
                plain_struct: plain_struct
                    .map(|name| Located { value: name.value.into(), place: name.place }),
                attributes: Vec::new(),
                constants: Vec::new(),
                formulas: Vec::new(),
                inputs: Vec::new(),
            });
        }
        scopes
    }
}
