//! The subsets of one type, and the members that they list.

use std::collections::{HashMap, HashSet};

use attrium_engine::bits;
use attrium_engine::wording::{Quoted, unknown};

use super::{Resolver, graph};
use crate::diagnostic::Code;
use crate::keys::Key;
use crate::limits::OverLimit;
use crate::model::{Definitions, Id, Item, MemberId, Reference, Subset, TypeId, TypeKind};
use crate::read::{Table, Text};
use crate::source::Located;

/// A position among the subsets of one type, which follow it in the arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Sibling(usize);

impl Id for Sibling {
    fn new(index: usize) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Listed {
    Member(MemberId),
    Subset(Sibling),
}

struct Family<'f> {
    parent: TypeId,
    tables: &'f [Table<'f>],
    siblings: HashMap<&'f str, Sibling>,
}

impl Family<'_> {
    fn type_id(&self, sibling: Sibling) -> TypeId {
        TypeId::new(self.parent.index() + 1 + sibling.0)
    }
}

impl Resolver<'_, '_> {
    pub(super) fn subsets(
        &mut self,
        parent: TypeId,
        tables: &[Table<'_>],
    ) -> Result<Vec<Subset>, OverLimit> {
        let siblings =
            tables.iter().enumerate().map(|(at, table)| (table.name().value, Sibling(at)));
        let family = Family { parent, tables, siblings: siblings.collect() };
        let (mut subsets, mut nested) = (Vec::new(), Vec::new());
        for table in tables {
            let (mut listed, mut inner, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
            match (table.place_of(Key::Where), table.place_of(Key::SubsetMembers)) {
                (Some(place), Some(_)) => {
                    let message = "a subset has `members` or `where`, not both";
                    self.log.error_in(Code::MisplacedKey, table.subject, place, message);
                }
                (None, _) if table.texts(Key::SubsetMembers).is_empty() => self.report_empty(table),
                _ => {}
            }
            for &name in table.texts(Key::SubsetMembers) {
                match self.listed(name, table, &family) {
                    None => {}
                    Some(found) if !seen.insert(found) => self.warn_repeated(name, table.subject),
                    Some(Listed::Member(member)) => listed.push(member),
                    Some(Listed::Subset(value)) => inner.push(Located { value, place: name.place }),
                }
            }
            subsets.push(Subset { parent, subsets: Vec::new(), listed, condition: None });
            nested.push(inner);
        }

        let size = self.syntax.types[parent.index()].members().len();
        for Sibling(at) in graph::order("the nesting of subsets", &mut nested, tables, self.log) {
            let mut set = vec![0; size.div_ceil(64)];
            for part in nested[at].iter().map(|inner| inner.value.0).chain([at]) {
                for member in &subsets[part].listed {
                    bits::put(&mut set, member.index(), true);
                }
                if self.log.is_faulty(tables[part].subject) {
                    self.log.mark_faulty(tables[at].subject);
                }
            }
            // Each member is a variant of the subset's own enum, which is worth several words.
            self.budget.reserve(4 * bits::count(&set), tables[at].subject, self.log)?;
            subsets[at].listed = bits::ones(set).map(MemberId).collect();
            subsets[at].subsets =
                nested[at].iter().map(|inner| family.type_id(inner.value)).collect();
        }
        Ok(subsets)
    }

    /// Gives each subset its `where`.
    pub(super) fn subset_conditions(&mut self, declared: &mut Definitions) {
        for (id, table) in declared.types.ids().zip(&self.syntax.types) {
            let Some(place) = table.place_of(Key::Where) else { continue };
            let mut condition = self.condition(table, Key::Where, table.subject, declared);
            self.refuse_derived_columns(&condition, table.subject, declared);
            let (parent, parent_id) =
                (&self.syntax.types[declared.definer(id).index()], declared.definer(id));
            if let Some(scope) = declared.types[parent_id].column_scope {
                for &read in condition
                    .reads
                    .iter()
                    .filter(|&&it| !declared.attributes[it].scopes.contains(&scope))
                {
                    let message = format!(
                        "`{}` is not a column of {}",
                        declared.name(Item::Attribute(read)),
                        parent.subject
                    );
                    self.log.error_in(Code::WrongScope, table.subject, place, &message);
                }
            } else if parent.place_of(Key::ColumnScope).is_none() {
                let message =
                    format!("`where` reads columns, but {} has no `scope`", parent.subject);
                self.log.error_in(Code::MisplacedKey, table.subject, place, &message);
            } else {
                self.log.mark_faulty(table.subject);
            }
            if self.log.is_faulty(table.subject) {
                condition.poison();
            }
            if let TypeKind::Subset(subset) = &mut declared.types[id].kind {
                subset.condition = Some(condition);
            }
        }
    }

    fn listed(
        &mut self,
        name: Text<'_>,
        subset: &Table<'_>,
        family: &Family<'_>,
    ) -> Option<Listed> {
        let members = &self.names.members[family.parent];
        match (members.has(name.value), family.siblings.get(name.value)) {
            // A subset can't list itself, so its own name means the member.
            (true, Some(_)) if name.value != subset.name().value => {
                let message = format!("{} names both a member and a subset", Quoted(name.value));
                self.log.error_in(Code::AmbiguousName, subset.subject, name.place, &message);
                None
            }
            (true, _) => self.find(members, name, subset.subject).map(Listed::Member),
            (false, Some(&sibling)) if family.tables[sibling.0].place_of(Key::Where).is_some() => {
                let message =
                    format!("`{}` has a `where`, so another subset can't list it", name.value);
                self.log.error_in(Code::MisplacedKey, subset.subject, name.place, &message);
                None
            }
            (false, Some(&sibling)) => {
                self.references.push(Reference {
                    item: Item::Type(family.type_id(sibling)),
                    place: name.place,
                });
                Some(Listed::Subset(sibling))
            }
            (false, None) if self.may_be_in_other_definition(members) => {
                self.log.mark_faulty(subset.subject);
                None
            }
            (false, None) => {
                let owner = self.syntax.types[family.parent.index()].name().value;
                let message = unknown("member or subset", name.value, Some(owner));
                let known =
                    members.suggestions().chain(family.tables.iter().map(|it| it.name().value));
                self.report_unknown(name, subset.subject, &message, known);
                None
            }
        }
    }
}
