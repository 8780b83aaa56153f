//! The terms of facts and values as JSON, in which a definition is its position on the page.

use std::collections::HashMap;

use attrium_codegen::model::{AttributeId, Item, MemberId, TypeId};
use attrium_engine::Value;
use serde_json::{Value as Json, json};

use crate::catalog::{Catalog, Term};
use crate::doc::Selection;

/// The definitions that the page has. What is left out takes no position, so no gap tells of it.
pub(super) struct Index<'c> {
    pub(super) catalog: &'c Catalog,
    pub(super) selection: &'c Selection,
    pub(super) items: Vec<Item>,
    positions: HashMap<Item, usize>,
    members: HashMap<(TypeId, &'c str), Item>,
}

impl<'c> Index<'c> {
    pub(super) fn new(catalog: &'c Catalog, selection: &'c Selection) -> Self {
        let mut items = catalog.items();
        items.retain(|&item| selection.keeps(item));
        let (mut positions, mut members) = (HashMap::new(), HashMap::new());
        for (position, &item) in items.iter().enumerate() {
            positions.insert(item, position);
            if let Item::Member(ty, _) = item {
                members.insert((ty, catalog.name(item)), item);
            }
        }
        Self { catalog, selection, items, positions, members }
    }

    pub(super) fn position(&self, item: Item) -> Option<usize> {
        self.positions.get(&item).copied()
    }

    /// The positions of those of `items` that the page has.
    pub(super) fn positions(&self, items: impl IntoIterator<Item = Item>) -> Json {
        items.into_iter().filter_map(|item| self.position(item)).collect()
    }

    pub(super) fn members(&self, ty: TypeId, members: &[MemberId]) -> Json {
        self.positions(members.iter().map(|&member| Item::Member(ty, member)))
    }

    pub(super) fn term(&self, term: &Term<'_>) -> Json {
        match term {
            Term::Item(item) => json!(self.position(*item)),
            Term::ListOf(item) => json!({ "listOf": self.position(*item) }),
            Term::AllOf(items) => json!({ "allOf": self.positions(items.iter().copied()) }),
            Term::Value(ty, value) => self.value_of_type(ty.type_id(), value),
            Term::Assignment(id, value) => self.assignment(*id, value),
            Term::Expression(expression) => json!({
                "expression": expression.text.trim(),
                "reads": self.positions(expression.reads.iter().copied().map(Item::Attribute)),
            }),
            Term::Word(word) => json!(word),
            Term::Prose(text) => json!({ "prose": text }),
        }
    }

    /// `--where` keeps the columns of a row, but not their own definitions. They are then just names.
    pub(super) fn assignment(&self, id: AttributeId, value: &Value) -> Json {
        let item = Item::Attribute(id);
        let attribute = self.position(item).map_or(json!(self.catalog.name(item)), Json::from);
        json!({ "attribute": attribute, "value": self.value(id, value) })
    }

    pub(super) fn value(&self, id: AttributeId, value: &Value) -> Json {
        self.value_of_type(self.catalog.attributes[id].ty.type_id(), value)
    }

    /// An integer is a string, since JavaScript's numbers have only 53 bits.
    fn value_of_type(&self, ty: Option<TypeId>, value: &Value) -> Json {
        let member = |name: &str| {
            let item = self.members.get(&(self.catalog.definer(ty?), name))?;
            self.position(*item)
        };
        let link = |name: &str| match name.split_at_checked(1) {
            Some((sign @ ("+" | "-"), rest)) if member(rest).is_some() => {
                json!({ "sign": sign, "member": member(rest) })
            }
            _ => member(name).map_or(json!(name), Json::from),
        };
        match value {
            Value::Member(name) => link(name),
            Value::Set(names) => json!({ "set": Json::from_iter(names.iter().map(|it| link(it))) }),
            Value::List(items) => {
                json!({ "list": Json::from_iter(items.iter().map(|it| self.value_of_type(ty, it))) })
            }
            _ => json!(value.to_string()),
        }
    }
}
