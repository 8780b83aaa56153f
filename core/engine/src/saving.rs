//! What is set, as text or as a configuration file that would set it again.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use crate::attribute::AttributeRef;
use crate::store::StoreRef;
use crate::tables::{Slot, Type};
use crate::{Error, Fault, FaultKind, Value, bits, frozen};

/// The room that is reserved for a name and its value. Few are longer.
const ITEM_BYTES: usize = 48;

pub fn to_text(stores: &[StoreRef<'_>]) -> Result<String, Error> {
    let (presets, values) = presets_and_values(stores)?;
    let mut text = String::with_capacity(ITEM_BYTES * values.len());
    for preset in presets {
        text.extend([preset, ", "]);
    }
    for it in values {
        let name = it.attribute().name();
        text += name;
        match it.value() {
            Value::Bool(true) => {}
            Value::Bool(false) => text += "=false",
            value => write!(text, "={value}").expect("a string takes any text"),
        }
        text += ", ";
        let disabled = it.disabled_members();
        if !disabled.is_empty() {
            text += &format!("{name}={{-{}}}, ", disabled.join(", -"));
        }
    }
    text.truncate(text.len().saturating_sub(", ".len()));
    Ok(text)
}

pub fn to_toml(stores: &[StoreRef<'_>]) -> Result<String, Error> {
    let (presets, values) = presets_and_values(stores)?;
    let mut lines = String::with_capacity(ITEM_BYTES * values.len());
    for preset in presets {
        push_toml_key(&mut lines, preset);
        lines += " = true\n";
    }
    for it in values {
        let (attribute, name) = (it.attribute(), it.attribute().name());
        if let Some(member) = it.disabled_members().first() {
            let message = format!(
                "`{name}` is invalid, and a file can't say so: reading it would add `{member}`"
            );
            return Err(attribute.fault(FaultKind::Set, message).into());
        }
        push_toml_key(&mut lines, name);
        lines += " = ";
        push_toml_value(&mut lines, &it.value());
        lines.push('\n');
    }
    Ok(lines)
}

/// An attribute that is set in a store.
#[derive(Clone, Copy)]
struct SetValue<'a> {
    store: &'a StoreRef<'a>,
    id: u16,
    ty: Type,
    slot: Slot,
}

impl<'a> SetValue<'a> {
    #[inline(always)]
    fn attribute(self) -> AttributeRef<'a> {
        self.store.tables.attribute(self.id)
    }

    #[inline(always)]
    fn value(self) -> Value {
        self.store.value(self.ty, self.store.tables.remembered_slot(self.slot))
    }

    /// The members that a set lacks, though listing it would add them through `implied_by_all`.
    #[inline]
    fn disabled_members(self) -> Vec<&'a str> {
        let Type::Set(id) = self.ty else { return Vec::new() };
        let group = self.store.tables.group(id);
        let set = self.store.members(self.slot.value, group.words());
        bits::outside(&group.closure(bits::ones(set)), set)
            .map(|member| group.name(member))
            .collect()
    }

    /// A fault if one of `stores` has the attribute too, but not set to this value.
    fn difference(self, stores: &[StoreRef<'_>]) -> Option<Fault> {
        let attribute = self.attribute();
        let other = stores.iter().find(|&&other| {
            attribute.slot(other.scope).is_some_and(|other_slot| {
                !other.is_set(other_slot)
                    || !self.store.has_same_value(self.ty, self.slot, other, other_slot)
            })
        })?;
        let (name, one, other) = (attribute.name(), self.store.scope_name(), other.scope_name());
        let message = format!(
            "`{name}` differs between the scopes `{one}` and `{other}`, which text can't say: save each store alone"
        );
        Some(attribute.fault(FaultKind::Value, message))
    }
}

/// The presets that stand for the frozen attributes, and then the other values. If no presets can,
/// the frozen attributes keep their names, so that reading refuses them rather than losing them.
fn presets_and_values<'a>(
    stores: &'a [StoreRef<'a>],
) -> Result<(Vec<&'a str>, Vec<SetValue<'a>>), Error> {
    let mut values = set_values(stores)?;
    let Some(presets) = frozen::giving_presets(stores) else { return Ok((Vec::new(), values)) };
    if !presets.is_empty() {
        values.retain(|value| !value.attribute().row.is_frozen);
    }
    Ok((presets.into_iter().map(|id| stores[0].tables.preset_name(id)).collect(), values))
}

/// Each attribute that is set, in declaration order. Text gives one a value in all its scopes, so
/// it can't say what differs between them.
fn set_values<'a>(stores: &'a [StoreRef<'a>]) -> Result<Vec<SetValue<'a>>, Error> {
    let mut values = Vec::with_capacity(32);
    for store in stores {
        for id in store.set_ids() {
            let (attribute, slot) = store.locate(id).expect("a scope has its attributes");
            values.push(SetValue { store, id, ty: attribute.row.ty, slot });
        }
    }
    if stores.len() > 1 {
        values.sort_by_key(|value| value.id);
        values.dedup_by_key(|value| value.id);
        Error::unless_empty(values.iter().filter_map(|it| it.difference(stores)).collect())?;
    }
    Ok(values)
}

fn push_toml_key(toml: &mut String, name: &str) {
    if name.bytes().any(|byte| matches!(byte, b'.' | b'+')) {
        push_toml_string(toml, name);
    } else {
        *toml += name;
    }
}

fn push_toml_value(toml: &mut String, value: &Value) {
    match value {
        Value::Bool(_) | Value::Int(_) => write!(toml, "{value}").expect("a string takes any text"),
        Value::String(text) | Value::Member(text) => push_toml_string(toml, text),
        Value::Set(names) => push_toml_array(toml, names, |toml, it| push_toml_string(toml, it)),
        Value::List(items) => push_toml_array(toml, items, push_toml_value),
    }
}

fn push_toml_array<T>(toml: &mut String, items: &[T], push_item: fn(&mut String, &T)) {
    toml.push('[');
    for (position, item) in items.iter().enumerate() {
        if position != 0 {
            *toml += ", ";
        }
        push_item(toml, item);
    }
    toml.push(']');
}

fn push_toml_string(toml: &mut String, text: &str) {
    toml.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => toml.extend(['\\', c]),
            _ if c.is_control() => *toml += &format!("\\u{:04X}", u32::from(c)),
            _ => toml.push(c),
        }
    }
    toml.push('"');
}
