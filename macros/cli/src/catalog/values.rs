//! The values that targets and tables' members resolve to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use attrium_runtime::Value;
use attrium_runtime::engine::attribute::{Attribute, Reach};
use attrium_runtime::engine::report::Report;
use attrium_runtime::engine::store::Store;
use attrium_runtime::engine::stores::{DynamicConfig, Stores};
use attrium_runtime::engine::text;
use attrium_runtime::tables::{Shape, Tables};
use attrium_runtime::wording::joined;

/// Values by attribute. Any other attribute has its default.
pub(crate) type Values = BTreeMap<u16, Value>;

/// Finds what targets change without a look at every attribute for each.
pub(crate) struct TargetValues<'t> {
    tables: &'t Tables,
    defaults: DynamicConfig<'t>,
    /// The attributes in each word of each scope's store.
    occupants: HashMap<(u8, u32), Vec<u16>>,
}

impl<'t> TargetValues<'t> {
    pub(crate) fn new(tables: &'t Tables) -> Self {
        let mut occupants = HashMap::<_, Vec<_>>::new();
        for attribute in tables.attributes() {
            for slot in attribute.slots() {
                let end = slot.value + tables.width(attribute.row.ty);
                for word in slot.value / 64..end.div_ceil(64) {
                    occupants.entry((slot.scope, word)).or_default().push(attribute.id);
                }
            }
        }
        Self { tables, defaults: DynamicConfig::new(tables, None), occupants }
    }

    /// The values of a target that differ from the defaults.
    pub(crate) fn of(&self, target: u16) -> Values {
        let config = DynamicConfig::new(self.tables, Some(target));
        let mut suspects = BTreeSet::<u16>::new();
        for (store, default) in config.views().as_ref().iter().zip(self.defaults.views().as_ref()) {
            for ((word, default), at) in store.words.iter().zip(default.words).zip(0..) {
                if word != default {
                    suspects
                        .extend(self.occupants.get(&(store.side.scope, at)).into_iter().flatten());
                }
            }
        }
        let values = suspects.into_iter().filter_map(|id| Some((id, config.value(id)?)));
        values.filter(|(id, value)| *value != self.tables.attribute(*id).default_value()).collect()
    }
}

/// The columns that a member gives, if its enum is a table.
pub(crate) fn column_values(tables: &Tables, ty: u16, member: u16) -> Values {
    let Shape::Table(scope, rows) = tables.ty(ty).shape else { return Values::new() };
    let row = tables.item(rows, member);
    let store = Store::of_columns(tables, scope, row);
    let given = text::edits(tables, Reach::only(scope), tables.str(row), &mut Report::default());
    let given = given.iter().map(|edit| edit.attribute);
    given.filter_map(|id| Some((id, store.view(tables).value_of(id)?))).collect()
}

/// The values of its `one_of` that `min` and `max` also allow, in order, each once.
pub(crate) fn choices(attribute: Attribute<'_>) -> Vec<Value> {
    let mut choices = attribute.one_of();
    choices.retain(|choice| match (choice, attribute.range()) {
        (Value::Int(int), Some(range)) => range.contains(int),
        _ => true,
    });
    choices.sort_by_cached_key(|choice| match choice {
        Value::Int(int) => (*int, String::new()),
        other => (0, other.to_string()),
    });
    choices.dedup();
    choices
}

/// How a value changed, if it did: `+a, -b` for a set, and `1 -> 2` for the rest.
pub(crate) fn difference(old: &Value, new: &Value) -> Option<String> {
    let (Value::Set(old), Value::Set(new)) = (old, new) else {
        return (old != new).then(|| format!("{old} -> {new}"));
    };
    let only = |sign: char, ours: &[String], theirs: &[String]| -> Vec<String> {
        let theirs: HashSet<_> = theirs.iter().collect();
        ours.iter()
            .filter(|name| !theirs.contains(name))
            .map(|name| format!("{sign}{name}"))
            .collect()
    };
    let edits = [only('+', new, old), only('-', old, new)].concat();
    (!edits.is_empty()).then(|| joined(edits, ", "))
}
