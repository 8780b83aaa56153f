//! Enums and their subsets, and what they share with property groups.

use std::collections::HashMap;

use attrium_runtime::engine::bits;
use attrium_runtime::tables::{List, Namespace, Shape, TypeRow, root};
use attrium_runtime::wording::Quoted;

use super::attributes::built_in_type;
use super::names::Identifiers;
use super::{Checker, graph};
use crate::ident;
use crate::model::{self, Located, Text};

/// What a subset lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Listed {
    Member(u16),
    /// By its position among the enum's subsets.
    Subset(u16),
}

impl<'a> Checker<'a, '_> {
    pub(super) fn types(&mut self, scopes: Namespace) -> Option<Namespace> {
        let types = &self.model.types;
        let names = self.type_names(scopes);
        let mut rows = Vec::with_capacity(types.len());
        while let Some(ty) = types.get(rows.len()) {
            let id = rows.len();
            let members = self.members(ty);
            let row = |id, shape| TypeRow { entry: names.entries.at(id), members, shape };
            if let model::Shape::Enum { scope, subsets } = ty.shape {
                let columns = scope.and_then(|scope| self.column_scope(scopes, scope, &ty.header));
                rows.push(row(
                    id,
                    columns.map_or(Shape::Enum, |scope| Shape::Table(scope, List::default())),
                ));
                let shapes = self.subsets(id, members, &types[id + 1..][..subsets])?;
                rows.extend((id + 1..).zip(shapes).map(|(id, shape)| row(id, shape)));
            } else {
                rows.push(row(id, self.group(ty, members)?));
            }
        }
        let rows = self.tables.push_list(&rows);
        self.tables.set(root::TYPES, rows);
        Some(names)
    }

    fn type_names(&mut self, scopes: Namespace) -> Namespace {
        let mut identifiers = Identifiers::reserving(ident::RESERVED_TYPES);
        for (id, scope) in self.model.scopes.iter().enumerate() {
            // Their own faults have been reported.
            let module = self.tables.str(self.tables.entry(scopes, id).ident);
            identifiers.claim(module, &scope.header, &mut Default::default());
        }
        self.namespace("type", self.model.types.iter().map(|ty| &ty.header), |_, header, log| {
            if built_in_type(header.name.value).is_some() {
                log.error(
                    header.name.place,
                    format!("{} has the name of a built-in type", header.title()),
                );
            }
            identifiers.variant(header, log)
        })
    }

    fn members(&mut self, ty: &'a model::Type<'a>) -> Namespace {
        self.require_members(ty, ty.members.is_empty());
        let noun = format!("member of {}", Quoted(ty.header.name.value));
        let names = self.variants(&noun, ty.members.iter().map(|member| &member.header));
        let Some(coded) = ty.members.iter().find(|member| member.code.is_some()) else {
            return names;
        };

        let mut owners = HashMap::with_capacity(ty.members.len());
        for member in &ty.members {
            let title = || format!("in {}: {}", ty.header.title(), member.header.title());
            match member.code.map(|code| (code, *owners.entry(code.value).or_insert(member))) {
                Some((code, first)) if !std::ptr::eq(first, member) => {
                    let message = format!(
                        "{} has the code {}, as {} does",
                        title(),
                        code.value,
                        first.header.title()
                    );
                    self.log
                        .error(code.place, message)
                        .also(first.code.unwrap_or_default().place, "first used here");
                }
                None if !member.header.is_malformed => {
                    let message = format!(
                        "{} has no `code`, though {} has one",
                        title(),
                        coded.header.title()
                    );
                    self.log
                        .error(member.header.name.place, message)
                        .help("give every member a code, or none");
                }
                _ => {}
            }
        }
        let codes: Vec<i64> =
            ty.members.iter().map(|member| member.code.unwrap_or_default().value).collect();
        let mut by_code: Vec<u16> = (0..codes.len() as u16).collect();
        by_code.sort_by_key(|&member| codes[usize::from(member)]);
        Namespace {
            codes: self.tables.push_list(&codes),
            by_code: self.tables.push_list(&by_code),
            ..names
        }
    }

    fn require_members(&mut self, ty: &model::Type<'_>, has_none: bool) {
        if has_none && !ty.header.is_malformed {
            self.log.error(
                ty.header.name.place,
                format!("{} needs at least one member", ty.header.title()),
            );
        }
    }

    fn subsets(
        &mut self,
        parent: usize,
        members: Namespace,
        subsets: &[model::Type<'_>],
    ) -> Option<Vec<Shape>> {
        let positions: HashMap<&str, u16> =
            subsets.iter().map(|subset| subset.header.name.value).zip(0..).collect();
        let (mut own, mut inner) = (Vec::new(), Vec::new());
        for subset in subsets {
            let model::Shape::Subset { listed } = &subset.shape else {
                unreachable!("subsets follow their enum")
            };
            self.require_members(subset, listed.is_empty());
            let found = self.distinct(listed, &subset.header, |this, name| {
                this.listed(name, members, &positions, subsets, subset)
            });
            let (mut direct, mut nested) = (Vec::new(), Vec::new());
            for Located { value, place } in found {
                match value {
                    Listed::Member(member) => direct.push(member),
                    Listed::Subset(value) => nested.push(Located { value, place }),
                }
            }
            own.push(direct);
            inner.push(nested);
        }

        let mut shapes = vec![Shape::Enum; subsets.len()];
        let mut lists = vec![List::default(); subsets.len()];
        for at in graph::order(
            "the nesting of subsets",
            &mut inner,
            |at| subsets[at].header.name.value,
            self.log,
        ) {
            let mut set = vec![0; members.entries.len().div_ceil(64)];
            let nested =
                inner[at].iter().flat_map(|edge| self.tables.iter(lists[usize::from(edge.value)]));
            nested
                .chain(own[at].iter().copied())
                .for_each(|member: u16| bits::put(&mut set, member.into(), true));
            // Each member is a variant of the subset's own enum, which is worth several words.
            self.reserve(4 * bits::count(&set), &subsets[at].header)?;
            lists[at] = self.tables.push_list(&bits::ones(set).collect::<Vec<_>>());
            let listed: Vec<_> =
                inner[at].iter().map(|edge| parent as u16 + 1 + edge.value).collect();
            shapes[at] = Shape::Subset(parent as u16, lists[at], self.tables.push_list(&listed));
        }
        Some(shapes)
    }

    fn listed(
        &mut self,
        name: Text<'_>,
        members: Namespace,
        positions: &HashMap<&str, u16>,
        subsets: &[model::Type<'_>],
        subset: &model::Type<'_>,
    ) -> Option<Located<Listed>> {
        let other = positions.get(name.value).copied();
        let is_member = self.tables.find(members.lookup, name.value).is_some();
        let why = match other {
            // A subset can't list itself, so its own name means the member.
            Some(_) if is_member && name.value != subset.header.name.value => {
                "names both a member and a subset".into()
            }
            _ if is_member => {
                let member = self.resolve(members, name, &subset.header)?;
                return Some(Located { value: Listed::Member(member.value), place: name.place });
            }
            Some(other) => {
                return Some(Located { value: Listed::Subset(other), place: name.place });
            }
            None => {
                let names =
                    self.tables.iter(members.entries).map(|entry| self.tables.str(entry.name));
                let names = names.chain(subsets.iter().map(|subset| subset.header.name.value));
                let suggestion = self.log.report.suggestion(name.value, names);
                format!("is no subset or {}{suggestion}", self.tables.str(members.noun))
            }
        };
        self.log.refuse(
            name.place,
            format!("in {}: {} {why}", subset.header.title(), Quoted(name.value)),
        )
    }
}
