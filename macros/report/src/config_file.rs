//! A configuration as a TOML file that `--config` reads back.

use std::collections::HashSet;

use attrium_codegen::model::Item;
use attrium_engine::Value;
use attrium_engine::wording::joined;
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::catalog::{Catalog, Configuration, Entry};

/// The attributes that are set. Under the same target, all others get the same values by themselves,
/// and writing them would stop a formula from being followed, or change what `is_set` says.
pub fn toml(catalog: &Catalog, config: &Configuration<'_>) -> String {
    let mut text = match config.target() {
        Some(id) => format!("# Read this with `--target {}`.\n", catalog.name(Item::Target(id))),
        None => String::new(),
    };
    // An attribute of several scopes is written once, and goes to all of them.
    let mut written = HashSet::new();
    for Entry { name, setting, .. } in config.scopes().into_iter().flat_map(|(_, values)| values) {
        if let Some(value) = setting
            && written.insert(name.clone())
        {
            text += &format!("{} = {}\n", name.to_toml_key(), literal(&value));
        }
    }
    text
}

/// A set is a list without signs, which replaces what the target gave.
fn literal(value: &Value) -> String {
    let quoted = |text: &String| TomlStringBuilder::new(text).as_basic().to_toml_value();
    match value {
        Value::String(text) | Value::Member(text) => quoted(text),
        Value::Set(members) => format!("[{}]", joined(members.iter().map(quoted), ", ")),
        Value::List(items) => format!("[{}]", joined(items.iter().map(literal), ", ")),
        other => other.to_string(),
    }
}
