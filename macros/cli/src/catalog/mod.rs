//! All that a registry defines, in one form for `show`, `doc` and `diff`.

mod facts;
mod values;

use attrium_runtime::tables::{Entry, Shape, Tables, root};

pub(crate) use facts::{Fact, Key, Term, step_facts};
pub(crate) use values::{TargetValues, Values, choices, column_values, difference};

/// A named thing, by its position in the tables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Scope(u8),
    Attribute(u16),
    Type(u16),
    /// An enum or group, never a subset, and one of its members.
    Member(u16, u16),
    Target(u16),
    Rule(u16),
    Pass(u16),
    Pipeline(u16),
}

/// The items of each kind but members, in declaration order.
pub(crate) struct Catalog {
    pub(crate) scopes: Vec<Item>,
    pub(crate) attributes: Vec<Item>,
    pub(crate) types: Vec<Item>,
    pub(crate) targets: Vec<Item>,
    pub(crate) rules: Vec<Item>,
    pub(crate) passes: Vec<Item>,
    pub(crate) pipelines: Vec<Item>,
}

impl Catalog {
    pub(crate) fn of(tables: &Tables) -> Self {
        let first = |len: usize, item: fn(u16) -> Item| (0..len as u16).map(item).collect();
        Self {
            scopes: first(tables.get(root::SCOPES).len(), |id| Item::Scope(id as u8)),
            attributes: first(tables.get(root::ATTRIBUTES).len(), Item::Attribute),
            types: first(tables.get(root::TYPES).len(), Item::Type),
            targets: first(tables.get(root::TARGETS).len(), Item::Target),
            rules: first(tables.get(root::RULES).len(), Item::Rule),
            passes: first(tables.get(root::PASSES).len(), Item::Pass),
            pipelines: first(tables.get(root::PIPELINES).len(), Item::Pipeline),
        }
    }

    /// One list for each namespace.
    pub(crate) fn lists(&self) -> [&[Item]; 7] {
        let Self { scopes, attributes, types, targets, rules, passes, pipelines } = self;
        [scopes, attributes, types, targets, rules, passes, pipelines]
    }
}

impl Item {
    pub(crate) fn entry(self, tables: &Tables) -> Entry {
        match self {
            Self::Scope(id) => tables.get(tables.scope(id).entry),
            Self::Attribute(id) => tables.attribute(id).entry(),
            Self::Type(id) => tables.get(tables.ty(id).entry),
            Self::Member(ty, id) => tables.entry(tables.ty(ty).members, id),
            Self::Target(id) => tables.entry(tables.get(root::TARGET_NAMES), id),
            Self::Rule(id) => tables.get(tables.row(root::RULES, id).entry),
            Self::Pass(id) => tables.entry(tables.get(root::PASS_NAMES), id),
            Self::Pipeline(id) => tables.entry(tables.get(root::PIPELINE_NAMES), id),
        }
    }

    pub(crate) fn name(self, tables: &Tables) -> &str {
        tables.str(self.entry(tables).name)
    }

    /// Its name, after that of its type if it is a member.
    pub(crate) fn qualified_name(self, tables: &Tables) -> String {
        match self {
            Self::Member(ty, _) => [Self::Type(ty), self].map(|it| it.name(tables)).join("::"),
            _ => self.name(tables).into(),
        }
    }

    /// Its name, and then every alias.
    pub(crate) fn spellings(self, tables: &Tables) -> impl Iterator<Item = &str> + Clone {
        let aliases = tables.iter(self.entry(tables).aliases).map(|alias| tables.str(alias.name));
        [self.name(tables)].into_iter().chain(aliases)
    }

    pub(crate) fn doc(self, tables: &Tables) -> &str {
        tables.str(self.entry(tables).doc)
    }

    /// Its type, variant or module in Rust. Rules and abstract targets have none.
    pub(crate) fn ident(self, tables: &Tables) -> Option<&str> {
        Some(tables.str(self.entry(tables).ident)).filter(|ident| !ident.is_empty())
    }

    pub(crate) fn noun(self, tables: &Tables) -> &'static str {
        match self {
            Self::Scope(_) => "scope",
            Self::Attribute(_) => "attribute",
            Self::Type(id) => match tables.ty(id).shape {
                Shape::Enum | Shape::Table(..) => "enum",
                Shape::Subset(..) => "subset",
                Shape::Group(_) => "property group",
            },
            Self::Member(..) => "member",
            Self::Target(_) => "target",
            Self::Rule(_) => "rule",
            Self::Pass(_) => "pass",
            Self::Pipeline(_) => "pipeline",
        }
    }

    /// What a sentence calls it.
    pub(crate) fn title(self, tables: &Tables) -> String {
        let title = format!("{} `{}`", self.noun(tables), self.name(tables));
        match self {
            Self::Member(ty, _) => format!("{title} of `{}`", Self::Type(ty).name(tables)),
            _ => title,
        }
    }

    /// The members that it defines, if it is an enum or a group.
    pub(crate) fn members(self, tables: &Tables) -> Vec<Self> {
        match self {
            Self::Type(ty) if definer(tables, ty) == ty => {
                let len = tables.ty(ty).members.entries.len();
                (0..len as u16).map(|id| Self::Member(ty, id)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn is_group(self, tables: &Tables) -> bool {
        matches!(self, Self::Type(ty) if matches!(tables.ty(ty).shape, Shape::Group(_)))
    }
}

/// The type that defines the members of `ty`: itself, or a subset's enum.
pub(crate) fn definer(tables: &Tables, ty: u16) -> u16 {
    match tables.ty(ty).shape {
        Shape::Subset(parent, ..) => parent,
        _ => ty,
    }
}

/// Drops each column that has nothing below its heading, which is in the first row.
pub(crate) fn without_empty_columns(mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    for column in (0..rows[0].len()).rev() {
        if rows[1..].iter().all(|row| row[column].is_empty()) {
            rows.iter_mut().for_each(|row| _ = row.remove(column));
        }
    }
    rows
}
