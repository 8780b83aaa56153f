//! The rows of enums, groups and subsets.

use attrium_engine::bits;
use attrium_engine::tables::{Columns, GroupRow, Namespace, Relations, Shape, TypeRow, root};

use super::Lowering;
use crate::model::{Arena, Group, Id, Item, MemberId, TypeDef, TypeId, TypeKind, raw_ids};

impl Lowering<'_> {
    pub(super) fn types(&mut self) {
        let mut rows: Vec<TypeRow> = Vec::with_capacity(self.definitions.types.len());
        for (id, ty) in self.definitions.types.entries() {
            let name = self.tables.push_str(&ty.header.name);
            if let TypeKind::Subset(subset) = &ty.kind {
                let scope = self.definitions.types[subset.parent].column_scope;
                let locate = |_| scope.expect("a `where` reads only columns");
                let condition = subset.condition.as_ref().map(|it| self.expression(it, &locate));
                rows.push(TypeRow {
                    name,
                    condition: condition.map(|it| self.tables.push(it)),
                    shape: Shape::Subset,
                    ..rows[subset.parent.index()]
                });
                continue;
            }
            let members = Namespace { owner: Some(name), ..self.members(id, ty) };
            let shape = match ty.group() {
                Some(group) => {
                    let row = self.group(ty, group, members);
                    Shape::Group(self.tables.push(row))
                }
                None => Shape::Enum,
            };
            let columns =
                ty.column_scope.map(|scope| Columns { scope: scope.0, table: id.0.into() });
            rows.push(TypeRow { name, members, shape, columns, condition: None });
        }
        self.tables.set_list(root::TYPES, &rows);
    }

    fn members(&mut self, id: TypeId, ty: &TypeDef) -> Namespace {
        let mut names = self.namespace("member", &self.definitions.member_items(Item::Type(id)));
        if ty.has_codes() {
            let codes: Vec<i64> =
                ty.members.iter().map(|member| member.code.unwrap_or(0)).collect();
            let mut by_code: Vec<u16> = (0..codes.len() as u16).collect();
            by_code.sort_by_key(|&member| codes[usize::from(member)]);
            names.codes = self.tables.push_list(&codes);
            names.by_code = self.tables.push_list(&by_code);
        }
        names
    }

    fn group(&mut self, ty: &TypeDef, group: &Group, members: Namespace) -> GroupRow {
        let mut helps_imply: Arena<MemberId, _> = vec![Vec::new(); ty.members.len()].into();
        for (id, member) in ty.members.entries() {
            for &source in member.implied_by_all.iter().flatten() {
                helps_imply[source].push(id.0);
            }
        }
        let mut relations = Vec::with_capacity(ty.members.len());
        for (id, member) in ty.members.entries() {
            let ways: Vec<_> = member
                .implied_by_all
                .iter()
                .map(|way| self.tables.push_list(&raw_ids(way)))
                .collect();
            relations.push(Relations {
                implies: self.tables.push_list(&raw_ids(&member.implies)),
                conflicts: self.tables.push_list(&raw_ids(&member.conflicts)),
                implied_by_all: self.tables.push_list(&ways),
                merge: member.merge,
                helps_imply: self.tables.push_list(&helps_imply[id]),
            });
        }
        let mut by_name = Vec::from_iter(ty.members.ids());
        by_name.sort_by_key(|&id| &ty.members[id].header.name);
        let (mut conflicting, mut concluded) = (vec![0; group.words], vec![0; group.words]);
        for (id, member) in ty.members.entries() {
            bits::put(&mut conflicting, id.index(), member.conflicts.iter().any(|&it| it >= id));
            bits::put(&mut concluded, id.index(), !member.implied_by_all.is_empty());
        }
        GroupRow {
            members,
            conflicting: self.tables.push_list(&conflicting),
            concluded: self.tables.push_list(&concluded),
            by_name: self.tables.push_list(&raw_ids(&by_name)),
            enables: self.tables.push_list(&group.implied),
            disables: self.tables.push_list(&group.implying),
            relations: self.tables.push_list(&relations),
            has_conflicts: ty.members.iter().any(|member| !member.conflicts.is_empty()),
            has_implied_by_all: ty.members.iter().any(|member| !member.implied_by_all.is_empty()),
        }
    }
}
