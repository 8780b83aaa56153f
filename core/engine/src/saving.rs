//! What is set, as text or as a configuration file that would set it again.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::attribute::AttributeRef;
use crate::store::StoreRef;
use crate::tables::{Slot, Type};
use crate::wording::joined;
use crate::{Error, FaultKind, Value, bits, frozen};

pub fn to_text(stores: &[StoreRef<'_>]) -> Result<String, Error> {
    let (presets, values) = presets_and_values(stores)?;
    let mut items = Vec::from_iter(presets.into_iter().map(String::from));
    for SetValue { attribute, value, disabled } in values {
        let name = attribute.name();
        items.push(if value == Value::Bool(true) {
            name.into()
        } else {
            format!("{name}={value}")
        });
        if !disabled.is_empty() {
            items.push(format!("{name}={{-{}}}", disabled.join(", -")));
        }
    }
    Ok(items.join(", "))
}

pub fn to_toml(stores: &[StoreRef<'_>]) -> Result<String, Error> {
    let (presets, values) = presets_and_values(stores)?;
    let mut lines = String::from_iter(presets.into_iter().map(|it| toml_key(it) + " = true\n"));
    for SetValue { attribute, value, disabled } in values {
        let name = attribute.name();
        if let Some(member) = disabled.first() {
            let message = format!(
                "`{name}` is invalid, and a file can't say so: reading it would add `{member}`"
            );
            return Err(attribute.fault(FaultKind::Set, message).into());
        }
        lines += &format!("{} = {}\n", toml_key(name), toml_value(&value));
    }
    Ok(lines)
}

struct SetValue<'a> {
    attribute: AttributeRef<'a>,
    value: Value,
    /// The members that a set lacks, though listing it would add them through `implied_by_all`.
    disabled: Vec<&'a str>,
}

/// The presets that stand for the frozen attributes, and then the other values. If no presets can,
/// the frozen attributes keep their names, so that reading refuses them rather than losing them.
fn presets_and_values<'a>(
    stores: &[StoreRef<'a>],
) -> Result<(Vec<&'a str>, Vec<SetValue<'a>>), Error> {
    let mut values = set_values(stores)?;
    let Some(presets) = frozen::giving_presets(stores) else { return Ok((Vec::new(), values)) };
    values.retain(|value| !value.attribute.row.is_frozen);
    Ok((presets.into_iter().map(|id| stores[0].tables.preset_name(id)).collect(), values))
}

/// Each attribute that is set, in declaration order. Text gives one a value in all its scopes, so
/// it can't say what differs between them.
fn set_values<'a>(stores: &[StoreRef<'a>]) -> Result<Vec<SetValue<'a>>, Error> {
    let (mut values, mut faults) = (BTreeMap::new(), Vec::new());
    for &store in stores {
        for (attribute, slot) in store.set_attributes() {
            let (name, ty) = (attribute.name(), attribute.row.ty);
            let differs = |other: &&StoreRef<'_>| {
                attribute.slot(other.scope).is_some_and(|other_slot| {
                    !other.is_set(other_slot)
                        || !store.has_same_value(ty, slot, **other, other_slot)
                })
            };
            let disabled = disabled_members(store, ty, slot);
            let value = store.value(ty, store.tables.remembered_slot(slot));
            let value = SetValue { attribute, value, disabled };
            if values.insert(attribute.id, value).is_none()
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

fn disabled_members(store: StoreRef<'_>, ty: Type, slot: Slot) -> Vec<&str> {
    let Type::Set(id) = ty else { return Vec::new() };
    let group = store.tables.group(id);
    let set = store.members(slot.value, group.words());
    bits::outside(&group.closure(bits::ones(set)), set).map(|member| group.name(member)).collect()
}

fn toml_key(name: &str) -> String {
    if name.contains(['.', '+']) { toml_string(name) } else { name.into() }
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
