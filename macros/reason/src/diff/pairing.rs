//! Finding what each old item has become, and saying old things in the new names.
//!
//! Two items are partners if they share a name, or else an alias, or else an identifier. Everything
//! that `diff` compares is first put into the new names, so a rename shows up once and not again in
//! each rule and value that uses it.

use std::collections::{BTreeSet, HashMap, HashSet};

use attrium_codegen::model::{
    Assignment, AttributeId, Expr, ExprKind, ExprTy, Item, Target, Ty, TypeId,
};
use attrium_engine::Value;
use attrium_engine::data::Data;
use attrium_engine::wording::joined;
use attrium_report::catalog::{Catalog, Term, items};

pub(super) struct Pairing<'t> {
    pub(super) old: Version<'t>,
    pub(super) new: Version<'t>,
}

#[derive(PartialEq)]
pub(super) struct Write {
    pub(super) attribute: AttributeId,
    pub(super) value: Value,
    /// Only a list of edits to a set doesn't replace what was written before it.
    pub(super) replaces: bool,
}

pub(super) struct Version<'t> {
    pub(super) catalog: &'t Catalog,
    /// Its items, but for the members of a type that has no partner.
    pub(super) items: Vec<Item>,
    partners: HashMap<Item, Item>,
    /// The new name of each item that was renamed.
    renamed: HashMap<Item, &'t str>,
    /// The new name of each member that was renamed, by its type and its old name.
    renamed_members: HashMap<(TypeId, &'t str), &'t str>,
}

impl<'t> Pairing<'t> {
    pub(super) fn new(old: &'t Catalog, new: &'t Catalog) -> Self {
        let version = |catalog| {
            let (items, partners, renamed, renamed_members) = Default::default();
            Version { catalog, items, partners, renamed, renamed_members }
        };
        let mut pairing = Self { old: version(old), new: version(new) };
        for (before, after) in old.items_by_kind().iter().zip(&new.items_by_kind()) {
            pairing.pair(before, after);
        }
        for ty in old.types.ids().map(Item::Type) {
            if let Some(partner) = pairing.old.partner(ty) {
                pairing.pair(&old.member_items(ty), &new.member_items(partner));
            }
        }
        pairing
    }

    /// What the old version of a target or a preset itself writes, and what the new one does. Both are
    /// in the new names, and an attribute that is gone is left out.
    pub(super) fn own_writes(&self, before: Item, after: Item) -> [Vec<Write>; 2] {
        let writes =
            |version: &Version<'_>, item, new_id: &dyn Fn(AttributeId) -> Option<AttributeId>| {
                let (catalog, mut writes) = (version.catalog, Vec::new());
                for Assignment { attribute, data, .. } in catalog.assignments(item) {
                    let value = catalog.value(*attribute, data);
                    let value = version.value(catalog.attributes[*attribute].ty, value);
                    let replaces = !matches!(data, Data::Members { replace: false, .. });
                    writes.extend(new_id(*attribute).map(|attribute| Write {
                        attribute,
                        value,
                        replaces,
                    }));
                }
                writes.sort_by_key(|write| write.attribute);
                writes
            };
        [
            writes(&self.old, before, &|id| self.old.partner_attribute(id)),
            writes(&self.new, after, &Some),
        ]
    }

    /// Whether a target or a preset has the same parents and presets as it had, in the same order.
    pub(super) fn keeps_its_layers(&self, before: Item, after: Item) -> bool {
        let layers = |catalog: &Catalog, item| match item {
            Item::Preset(id) => items(catalog.presets[id].parents.clone(), Item::Preset),
            Item::Target(id) => {
                let Target { parents, presets, .. } = &catalog.targets[id];
                [items(parents.clone(), Item::Target), items(presets.clone(), Item::Preset)]
                    .concat()
            }
            _ => Vec::new(),
        };
        let was = layers(self.old.catalog, before).into_iter().map(|it| self.old.partner(it));
        was.eq(layers(self.new.catalog, after).into_iter().map(Some))
    }

    /// Pairs the items of one namespace: by name, or else by an alias, or else by identifier.
    fn pair(&mut self, before: &[Item], after: &[Item]) {
        let clues: [fn(Item, &Catalog) -> Vec<&str>; 3] = [
            |item, catalog| vec![catalog.name(item)],
            |item, catalog| catalog.header(item).spellings().collect(),
            |item, catalog| catalog.ident(item).into_iter().collect(),
        ];
        let (old, new) = (self.old.catalog, self.new.catalog);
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
                    if old.name(item) != new.name(partner) {
                        self.old.renamed.insert(item, new.name(partner));
                        if let Item::Member(ty, _) = item {
                            self.old
                                .renamed_members
                                .insert((ty, old.name(item)), new.name(partner));
                        }
                    }
                }
            }
        }
        self.old.items.extend(before);
        self.new.items.extend(after);
    }
}

impl<'t> Version<'t> {
    pub(super) fn partner(&self, item: Item) -> Option<Item> {
        self.partners.get(&item).copied()
    }

    /// The attribute on the other side that attribute `id` is.
    pub(super) fn partner_attribute(&self, id: AttributeId) -> Option<AttributeId> {
        match self.partner(Item::Attribute(id))? {
            Item::Attribute(partner) => Some(partner),
            _ => None,
        }
    }

    fn name(&self, item: Item) -> &'t str {
        self.renamed.get(&item).copied().unwrap_or_else(|| self.catalog.name(item))
    }

    /// A value of type `ty`, with its members under their new names.
    pub(super) fn value(&self, ty: Ty, value: Value) -> Value {
        let Some(id) = ty.type_id().map(|id| self.catalog.definer(id)) else { return value };
        // A member that edits a set has a sign before its name.
        let renamed = |text: String| {
            let name = text.trim_start_matches(['+', '-']);
            match self.renamed_members.get(&(id, name)) {
                Some(new) => [&text[..text.len() - name.len()], new].concat(),
                None => text,
            }
        };
        match value {
            Value::Member(name) => Value::Member(renamed(name)),
            Value::Set(names) => Value::Set(names.into_iter().map(renamed).collect()),
            Value::List(items) => {
                Value::List(items.into_iter().map(|item| self.value(ty, item)).collect())
            }
            other => other,
        }
    }

    /// A text that is the same on both sides for terms that mean the same.
    pub(super) fn meaning(&self, term: &Term<'_>) -> String {
        match term {
            &Term::Item(item) => self.name(item).into(),
            &Term::ListOf(item) => format!("{}[]", self.name(item)),
            Term::AllOf(items) => {
                joined(BTreeSet::from_iter(items.iter().map(|&it| self.name(it))), " + ")
            }
            Term::Value(ty, value) => self.value(*ty, value.clone()).to_string(),
            &Term::Assignment(id, ref value) => {
                let value = self.value(self.catalog.attributes[id].ty, value.clone());
                format!("{}={value}", self.name(Item::Attribute(id)))
            }
            Term::Expression(expression) => self.canonical(&expression.root),
            Term::Word(text) | Term::Prose(text) => text.clone(),
        }
    }

    /// The terms of `ours` that mean what none of `theirs`, on the `other` side, does.
    pub(super) fn lacking<'a>(
        &self,
        ours: &'a [Term<'a>],
        other: &Self,
        theirs: &[Term<'_>],
    ) -> Vec<&'a Term<'a>> {
        let theirs: HashSet<_> = theirs.iter().map(|term| other.meaning(term)).collect();
        ours.iter().filter(|term| !theirs.contains(&self.meaning(term))).collect()
    }

    /// An expression without its spaces and its spare parentheses.
    fn canonical(&self, expr: &Expr) -> String {
        use ExprKind::*;
        let attribute = |id| self.name(Item::Attribute(id));
        let member = |ty: Option<TypeId>, id| {
            ty.map(|ty| self.name(Item::Member(self.catalog.definer(ty), id)))
        };
        let detail = match (&expr.kind, expr.ty) {
            (&Member(id), ExprTy::Member(ty)) => format!("{:?}", member(Some(ty), id)),
            (&Attribute(id) | &IsSet(id) | &HasItem(id, _) | &Column(_, id), _) => {
                attribute(id).into()
            }
            (&HasMember(id, which), _) => format!(
                "{} {:?}",
                attribute(id),
                member(self.catalog.attributes[id].ty.type_id(), which)
            ),
            (Bool(_) | Int(_) | String(_) | Member(_), _) => format!("{:?}", expr.kind),
            (&Count(id, subset), _) => {
                format!("{} {}", attribute(id), self.name(Item::Type(subset)))
            }
            (&IsIn(_, subset), _) => self.name(Item::Type(subset)).into(),
            (Unary(operator, _) | Binary(operator, ..), _) => format!("{operator:?}"),
            (Len(_) | And(..) | Or(..) | If(_) | Error, _) => "".into(),
        };
        let children = joined(expr.children().into_iter().map(|child| self.canonical(child)), ", ");
        format!("{:?} {detail}({children})", std::mem::discriminant(&expr.kind))
    }
}
