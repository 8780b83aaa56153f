//! What is set, as text or as a configuration file that would set it again.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::store::StoreRef;
use crate::wording::joined;
use crate::{Error, FaultKind, Value};

pub fn to_text(stores: &[StoreRef<'_>]) -> Result<String, Error> {
    let items = set_values(stores)?.into_iter().map(|(name, value)| match value {
        Value::Bool(true) => name.into(),
        value => format!("{name}={value}"),
    });
    Ok(joined(items, ", "))
}

pub fn to_toml(stores: &[StoreRef<'_>]) -> Result<String, Error> {
    let lines = set_values(stores)?.into_iter().map(|(name, value)| {
        let key = if name.contains('.') { toml_string(name) } else { name.into() };
        format!("{key} = {}\n", toml_value(&value))
    });
    Ok(lines.collect())
}

/// Each attribute that is set, in declaration order. Text gives one a value in all its scopes, so
/// it can't say what differs between them.
fn set_values<'a>(stores: &[StoreRef<'a>]) -> Result<Vec<(&'a str, Value)>, Error> {
    let (mut values, mut faults) = (BTreeMap::new(), Vec::new());
    for &store in stores {
        for (attribute, slot) in store.attributes().filter(|&(_, slot)| store.is_set(slot)) {
            let (name, ty) = (attribute.name(), attribute.row.ty);
            let differs = |other: &&StoreRef<'_>| {
                attribute.slot(other.scope).is_some_and(|other_slot| {
                    !other.is_set(other_slot)
                        || !store.has_same_value(ty, slot, **other, other_slot)
                })
            };
            if values.insert(attribute.id, (name, store.value(ty, slot))).is_none()
                && let Some(other) = stores.iter().find(differs)
            {
                let (one, other) = (store.scope_name(), other.scope_name());
                let message = format!(
                    "`{name}` differs between the scopes `{one}` and `{other}`, which text can't say: save each store alone"
                );
                faults.push(attribute.fault(FaultKind::Value, message));
            }
        }
    }
    Error::unless_empty(faults).map(|()| values.into_values().collect())
}

fn toml_value(value: &Value) -> String {
    match value {
        Value::Bool(_) | Value::Int(_) => value.to_string(),
        Value::String(text) | Value::Member(text) => toml_string(text),
        Value::Set(names) => format!("[{}]", joined(names.iter().map(|it| toml_string(it)), ", ")),
        Value::List(items) => format!("[{}]", joined(items.iter().map(toml_value), ", ")),
    }
}

fn toml_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if c.is_control() => quoted += &format!("\\u{:04X}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
