//! Enums, and what they share with property groups.

use std::collections::HashMap;

use super::Resolver;
use super::names::header;
use crate::diagnostic::Code;
use crate::keys::{Key, TableKind};
use crate::limits::OverLimit;
use crate::model::{Arena, Id, Member, MemberId, Ty, TypeDef, TypeId, TypeKind};
use crate::read::Table;

impl Resolver<'_, '_> {
    pub(super) fn types(&mut self) -> Result<Arena<TypeId, TypeDef>, OverLimit> {
        let mut types = Arena::default();
        for family in self.syntax.types.chunk_by(|_, next| next.kind == TableKind::Subset) {
            for table in family {
                if Ty::built_in(table.name().value).is_some() {
                    let message = format!("{} has the name of a built-in type", table.subject);
                    self.log.error(Code::InvalidName, table.subject, Some(table.place), message);
                }
            }
            let (table, id) = (&family[0], TypeId::new(types.len()));
            let mut members = self.members(table);
            let kind = match table.kind {
                TableKind::Group => TypeKind::Group(self.group(id, table, &mut members)?),
                _ => TypeKind::Enum,
            };
            let column_scope = table
                .text(Key::ColumnScope)
                .and_then(|name| self.find(&self.names.scopes, name, table.subject));
            types.push(TypeDef { header: header(table), kind, members, column_scope });
            for (subset, table) in self.subsets(id, &family[1..])?.into_iter().zip(&family[1..]) {
                let kind = TypeKind::Subset(subset);
                types.push(TypeDef {
                    header: header(table),
                    kind,
                    members: Arena::default(),
                    column_scope: None,
                });
            }
        }
        Ok(types)
    }

    /// The members of an enum or group, with no relations yet.
    fn members(&mut self, ty: &Table<'_>) -> Arena<MemberId, Member> {
        if ty.members().is_empty() {
            self.report_empty(ty);
        }
        self.check_codes(ty);
        let member = |table: &Table<'_>| Member {
            header: header(table),
            code: table.integer(Key::Code).map(|code| code.value),
            implies: Vec::new(),
            conflicts: Vec::new(),
            implied_by_all: Vec::new(),
            merge: None,
        };
        ty.members().iter().map(member).collect()
    }

    pub(super) fn report_empty(&mut self, ty: &Table<'_>) {
        if !self.log.is_faulty(ty.subject) {
            let message = format!("{} needs at least one member", ty.subject);
            self.log.error(Code::EmptyType, ty.subject, Some(ty.place), message);
        }
    }

    fn check_codes(&mut self, ty: &Table<'_>) {
        let has_code = |member: &&Table<'_>| member.integer(Key::Code).is_some();
        let Some(coded) = ty.members().iter().find(has_code) else { return };
        let mut owners = HashMap::with_capacity(ty.members().len());
        for member in ty.members() {
            let (ty, subject) = (ty.subject, member.subject);
            if let Some(code) = member.integer(Key::Code) {
                let &mut (first, first_place) =
                    owners.entry(code.value).or_insert((subject, code.place));
                if first_place != code.place {
                    let message =
                        format!("in {ty}: {subject} has the code {}, as {first} does", code.value);
                    self.log
                        .error(Code::DuplicateDefinition, subject, Some(code.place), message)
                        .also(first_place, "first used here");
                }
            } else if !self.log.is_faulty(subject) {
                let message =
                    format!("in {ty}: {subject} has no `code`, though {} has one", coded.subject);
                self.log
                    .error(Code::MissingKey, subject, Some(member.place), message)
                    .help("give every member a code, or none");
            }
        }
    }
}
