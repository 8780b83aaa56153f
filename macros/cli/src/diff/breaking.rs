//! Which changes break users' code, text or stored data.

use std::collections::HashSet;

use attrium_runtime::Value;
use attrium_runtime::engine::attribute::Attribute;
use attrium_runtime::tables::Tables;

use crate::catalog::{Item, Key, choices};

/// Whether users' text or data can hold its name. Rust knows a type by its identifier alone.
pub(super) fn is_named_by_users(tables: &Tables, item: Item) -> bool {
    item.ident(tables).is_some() && !matches!(item, Item::Type(_))
}

/// Whether users break when a fact of `item` has lost or gained terms.
pub(super) fn fact_breaks(item: Item, key: Key, has_lost: bool, has_gained: bool) -> bool {
    match key {
        // `within` decides what `validate` takes.
        Key::Type | Key::SubsetOf | Key::Within => has_lost || has_gained,
        // An attribute's scopes each have its key, and a table's scope gives it `attrs()`.
        Key::Scope => has_lost && !matches!(item, Item::Rule(_)),
        Key::Code | Key::Members | Key::Subsets => has_lost,
        Key::Abstract => has_gained,
        _ => false,
    }
}

/// Whether `new` refuses a value that `old` allows.
pub(super) fn is_narrowed(old: Attribute<'_>, new: Attribute<'_>) -> bool {
    let (before, after) = (choices(old), choices(new).into_iter().collect::<HashSet<_>>());
    let allows = |value: &Value| match (value, new.range()) {
        _ if !after.is_empty() => after.contains(value),
        (Value::Int(int), Some(range)) => range.contains(int),
        _ => true,
    };
    match old.range() {
        _ if !before.is_empty() => !before.iter().all(allows),
        Some(range) if after.is_empty() => {
            ![*range.start(), *range.end()].map(Value::Int).iter().all(allows)
        }
        // This stops within as many steps as there are choices.
        Some(range) => !range.map(Value::Int).all(|value| allows(&value)),
        None => !after.is_empty(),
    }
}
