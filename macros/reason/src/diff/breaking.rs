//! Which changes break users' code, text or stored data.

use std::collections::HashSet;

use attrium_codegen::keys::Key;
use attrium_codegen::model::{Attribute, Item};
use attrium_engine::Value;
use attrium_report::catalog::Catalog;

/// Whether users' text or data can hold its name. Rust knows a type by its identifier alone.
pub(super) fn is_named_by_users(catalog: &Catalog, item: Item) -> bool {
    catalog.ident(item).is_some() && !matches!(item, Item::Type(_))
}

/// Whether users break when the fact that `key` says of `item` has lost or gained terms.
///
/// The match has no wildcard, so that a new key doesn't compile until it has an answer here.
pub(super) fn fact_breaks(item: Item, key: Key, has_lost: bool, has_gained: bool) -> bool {
    use Key::*;
    match key {
        // `within` decides what `validate` takes.
        Type | Subsets | Within => has_lost || has_gained,
        // An attribute's scopes each have its key.
        Scope => has_lost && !matches!(item, Item::Rule(_)),
        // A scope of columns gives its rows `attrs()`.
        ColumnScope | ColumnScopes | Code | SubsetMembers => has_lost,
        Getters | Struct => has_lost,
        Abstract => has_gained,
        // Nothing can give it a value any more.
        Formula => has_gained && !has_lost,

        // These can break users, and `changes.rs` compares them in ways of their own.
        Scopes | Attributes | Enums | Properties | Targets | Rules | Passes | Pipelines
        | EnumMembers | GroupMembers | Ident | Aliases | DeprecatedAliases | Min | Max | OneOf
        | Ir | Presets | AttributeColumns | TargetColumns | PassColumns => false,

        // `flags.rs` compares what these spell.
        FlagSection | Flags | FlagGroups | DefaultFlags | TargetFlags | TextFlags | HelpFlags
        | IgnoredFlags | ResponseFiles | Flag | FixedValue | Hidden => false,

        // These change what values mean or what is checked, and no code or data.
        Default | Merge | Tracked | MemberValues | Implies | Conflicts | ImpliedByAll
        | Inherits | Values | Check | Requires | Forbids | Removes | Adds | MayAdd | Has
        | MayHave | Steps | Pass | Id | When | After | Before | DefaultFormula | Columns
        | Where | MemberMerge | TargetPresets | Level | PassAfter | PassBefore | Splice
        | RequireTarget | Forces | ForceWhen => false,

        // These are for people.
        Format | Include | Extend | Doc | Deprecated | Group | Message | Allow => false,
    }
}

/// Whether `new` refuses a value that `old` allows.
pub(super) fn is_narrowed(old: &Attribute, new: &Attribute) -> bool {
    let (before, after) = (old.choices(), new.choices().into_iter().collect::<HashSet<_>>());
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
