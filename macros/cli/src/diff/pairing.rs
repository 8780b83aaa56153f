//! Finding what each old item has become, and saying old things in the new names.

use std::collections::{HashMap, HashSet};

use attrium_runtime::Value;
use attrium_runtime::tables::{Expression, Op, Tables, Type};
use attrium_runtime::wording::joined;

use crate::catalog::{Catalog, Item, Term, definer};

pub(super) struct Pairing<'t> {
    pub(super) old: Side<'t>,
    pub(super) new: Side<'t>,
}

pub(super) struct Side<'t> {
    pub(super) tables: &'t Tables,
    /// Its items, but for the members of a type that has no partner.
    pub(super) items: Vec<Item>,
    partners: HashMap<Item, Item>,
    /// The new name of each item that was renamed.
    renamed: HashMap<Item, &'t str>,
}

impl<'t> Pairing<'t> {
    pub(super) fn new(old: &'t Tables, new: &'t Tables) -> Self {
        let side = |tables| {
            let (items, partners, renamed) = Default::default();
            Side { tables, items, partners, renamed }
        };
        let mut pairing = Self { old: side(old), new: side(new) };
        let (before, after) = (Catalog::of(old), Catalog::of(new));
        for (before, after) in before.lists().into_iter().zip(after.lists()) {
            pairing.pair(before, after);
        }
        for ty in before.types {
            if let Some(partner) = pairing.old.partner(ty) {
                pairing.pair(&ty.members(old), &partner.members(new));
            }
        }
        pairing
    }

    /// Pairs the items of one namespace: by name, or else by an alias, or else by identifier.
    fn pair(&mut self, before: &[Item], after: &[Item]) {
        let clues: [fn(Item, &Tables) -> Vec<&str>; 3] = [
            |item, tables| vec![item.name(tables)],
            |item, tables| item.spellings(tables).collect(),
            |item, tables| item.ident(tables).into_iter().collect(),
        ];
        let (old, new) = (self.old.tables, self.new.tables);
        for clues in clues {
            let index =
                after.iter().flat_map(|&it| clues(it, new).into_iter().map(move |clue| (clue, it)));
            let index: HashMap<_, _> = index.collect();
            for &item in before {
                let mut found = clues(item, old).into_iter().filter_map(|clue| index.get(clue));
                if self.old.partner(item).is_none()
                    && let Some(&partner) = found.find(|&&it| self.new.partner(it).is_none())
                {
                    self.old.partners.insert(item, partner);
                    self.new.partners.insert(partner, item);
                    if item.name(old) != partner.name(new) {
                        self.old.renamed.insert(item, partner.name(new));
                    }
                }
            }
        }
        self.old.items.extend(before);
        self.new.items.extend(after);
    }
}

impl<'t> Side<'t> {
    pub(super) fn partner(&self, item: Item) -> Option<Item> {
        self.partners.get(&item).copied()
    }

    /// The attribute on the other side that attribute `id` is.
    pub(super) fn partner_attribute(&self, id: u16) -> Option<u16> {
        match self.partner(Item::Attribute(id))? {
            Item::Attribute(partner) => Some(partner),
            _ => None,
        }
    }

    fn name(&self, item: Item) -> &'t str {
        self.renamed.get(&item).copied().unwrap_or_else(|| item.name(self.tables))
    }

    /// A value of type `ty`, with its members under their new names.
    pub(super) fn value(&self, ty: Type, mut value: Value) -> Value {
        let (Type::Member(ty) | Type::Set(ty)) = ty else { return value };
        let names = match &mut value {
            _ if self.renamed.is_empty() => &mut [],
            Value::Member(name) => std::slice::from_mut(name),
            Value::Set(names) => &mut names[..],
            _ => &mut [],
        };
        for name in names {
            if let Some(found) = self.tables.find(self.tables.ty(ty).members.lookup, name) {
                *name = self.name(Item::Member(definer(self.tables, ty), found.index)).into();
            }
        }
        value
    }

    /// A text that is the same on both sides for terms that mean the same.
    pub(super) fn meaning(&self, term: &Term) -> String {
        match term {
            &Term::Item(item) => self.name(item).into(),
            Term::Value(ty, value) => self.value(*ty, value.clone()).to_string(),
            &Term::Condition(condition) => self.postfix(condition),
            Term::Word(text) | Term::Prose(text) => text.clone(),
        }
    }

    /// The terms of `ours` that mean what none of `theirs`, on the `other` side, does.
    pub(super) fn lacking<'a>(
        &self,
        ours: &'a [Term],
        other: &Self,
        theirs: &[Term],
    ) -> Vec<&'a Term> {
        let theirs: HashSet<_> = theirs.iter().map(|term| other.meaning(term)).collect();
        ours.iter().filter(|term| !theirs.contains(&self.meaning(term))).collect()
    }

    /// An expression without its spaces, parentheses and positions.
    fn postfix(&self, condition: Expression) -> String {
        let code: Vec<_> = self.tables.iter(condition.code).collect();
        let attribute = |id| self.name(Item::Attribute(id));
        let member = |id, member| match self.tables.attribute(id).row.ty {
            Type::Member(ty) | Type::Set(ty) => {
                Some(self.name(Item::Member(definer(self.tables, ty), member)))
            }
            _ => None,
        };
        let steps = code.iter().enumerate().map(|(at, &op)| match op {
            // A number that is compared with an enum is the position of a member.
            Op::Int(int) => match (&code[..at], &code[at + 1..]) {
                (&[.., Op::Load(id)], [Op::Binary(_), ..])
                | (_, &[Op::Load(id), Op::Binary(_), ..]) => member(id, int as u16)
                    .map_or_else(|| int.to_string(), |name| format!("{name:?}")),
                _ => int.to_string(),
            },
            Op::Text(text) => format!("{:?}", self.tables.str(text)),
            Op::Load(id) => format!("load({})", attribute(id)),
            Op::IsSet(id) => format!("is_set({})", attribute(id)),
            Op::Len(id) => format!("len({})", attribute(id)),
            Op::HasMember(id, which) => format!("has({}, {:?})", attribute(id), member(id, which)),
            Op::HasItem(id) => format!("has({})", attribute(id)),
            Op::Not => "not".into(),
            Op::Negate => "negate".into(),
            Op::Binary(operator) => format!("binary({})", operator as u8),
        });
        joined(steps, " ")
    }
}
