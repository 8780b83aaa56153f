//! What the format has at the end of some keys.

use std::collections::HashMap;

use attrium_codegen::keys::{Key, Shape, TableKind};
use attrium_codegen::model::{Definitions, Item, TypeId};

pub(super) const STEP_KINDS: [TableKind; 3] =
    [TableKind::Step, TableKind::Checkpoint, TableKind::Splice];

#[derive(Clone, Copy)]
pub(super) enum Spot<'t> {
    /// A table with fixed keys.
    Table(TableKind),
    /// The value of a key, which may be a table of names.
    Value(Key),
    /// The value of this attribute, in a table of values.
    ValueOf(&'t str),
}

impl Spot<'_> {
    /// The key of the format that `name` is here, if this is a table with fixed keys.
    pub(super) fn key(self, name: &str) -> Option<Key> {
        match self {
            Self::Table(kind) => kind.key(name),
            Self::Value(key) if key.shape() == Shape::Steps => {
                STEP_KINDS.into_iter().find_map(|kind| kind.key(name))
            }
            Self::Value(key) if key.shape() == Shape::Patterns => TableKind::Pattern.key(name),
            _ => None,
        }
    }
}

/// Definitions by name.
pub(super) struct Index<'d>(HashMap<(&'static str, Option<TypeId>, &'d str), Item>);

impl<'d> Index<'d> {
    pub(super) fn new(definitions: &'d Definitions) -> Self {
        let key = |item| {
            let parent = if let Item::Member(ty, _) = item { Some(ty) } else { None };
            (definitions.kind(item).noun(), parent, definitions.name(item))
        };
        Self(definitions.items().into_iter().map(|item| (key(item), item)).collect())
    }

    /// The definition of this kind and name, within `owner` if it is a member.
    pub(super) fn find(&self, kind: TableKind, owner: Option<Item>, name: &'d str) -> Option<Item> {
        let parent = if let (true, Some(Item::Type(ty))) = (kind.is_member(), owner) {
            Some(ty)
        } else {
            None
        };
        self.0.get(&(kind.noun(), parent, name)).copied()
    }

    /// Where `path` leads, and the innermost definition on the way, if that is known.
    pub(super) fn follow(&self, path: &[&'d str]) -> Option<(Spot<'d>, Option<Item>)> {
        let (mut spot, mut owner) = (Spot::Table(TableKind::File), None);
        for &name in path {
            spot = match spot {
                Spot::Table(kind) => Spot::Value(kind.key(name)?),
                Spot::Value(key) => match key.shape() {
                    Shape::Definitions(kind) => {
                        // A member that is new still names its siblings.
                        owner = self.find(kind, owner, name).or(owner);
                        Spot::Table(kind)
                    }
                    Shape::Steps | Shape::Patterns => Spot::Value(spot.key(name)?),
                    Shape::PatternGroups => Spot::Value(Key::Flags),
                    Shape::Values => Spot::ValueOf(name),
                    _ => return None,
                },
                Spot::ValueOf(_) => return None,
            };
            if let Spot::Value(key) = spot
                && let Shape::Table(kind) = key.shape()
            {
                spot = Spot::Table(kind);
            }
        }
        Some((spot, owner))
    }
}
