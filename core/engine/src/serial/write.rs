//! Serialising.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::ser::{Error, Serialize, SerializeStruct, Serializer};

use super::{FIELDS, FINGERPRINT, SCOPE_MARK};
use crate::Value;
use crate::attribute::Attribute;
use crate::store::StoreRef;
use crate::stores::{self, ConfigStores, Stores};
use crate::tables::{Slot, Tables, Type};

pub fn write_store<S: Serializer>(store: &impl Stores, serializer: S) -> Result<S::Ok, S::Error> {
    let store = store.views().as_ref()[0];
    let (mut values, mut set) = (given_values(store), set_names(store.tables, &[store]));
    for input in store.inputs() {
        let name = store.tables.attribute(input.attribute).name();
        values.0.push((name, TypedValue(input.ty, store.value(input.ty, input.copy))));
        if store.is_set(input.copy) {
            set.push(name.into());
        }
    }
    let fields = serializer.serialize_struct("Attrs", FIELDS.len())?;
    write(fields, store.target().map(|id| store.tables.target_name(id)), &values, &set)?.end()
}

pub fn write_config<S: Serializer>(
    config: &impl ConfigStores,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let stores = config.views();
    if let Some(stray) = stores.as_ref().iter().find(|store| store.target() != config.target_id()) {
        let scope = stray.scope_name();
        return Err(S::Error::custom(format_args!(
            "the store of scope `{scope}` was made for another target than its configuration"
        )));
    }
    write_scopes(serializer.serialize_struct("Attrs", FIELDS.len())?, config, given_values)?.end()
}

/// As [`write_config`], with the results of formulas and the fingerprint, for people and scripts.
pub fn write_resolved<S: Serializer>(
    config: &impl ConfigStores,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let fields = serializer.serialize_struct("Attrs", FIELDS.len() + 1)?;
    let mut fields = write_scopes(fields, config, |store| values(store, store.attributes()))?;
    fields.serialize_field(FINGERPRINT, &format!("{:032x}", stores::fingerprint(config)))?;
    fields.end()
}

fn write_scopes<F: SerializeStruct>(
    fields: F,
    config: &impl ConfigStores,
    values: fn(StoreRef<'_>) -> Map<'_, TypedValue>,
) -> Result<F, F::Error> {
    let (tables, stores) = (config.tables(), config.views());
    let scopes = stores.as_ref().iter().map(|&store| (store.scope_name(), values(store)));
    let target = config.target_id().map(|id| tables.target_name(id));
    write(fields, target, &Map(scopes.collect()), &set_names(tables, stores.as_ref()))
}

fn write<F: SerializeStruct>(
    mut fields: F,
    target: Option<&str>,
    values: &impl Serialize,
    set: &[String],
) -> Result<F, F::Error> {
    fields.serialize_field("target", &target)?;
    fields.serialize_field("values", values)?;
    fields.serialize_field("set", set)?;
    Ok(fields)
}

fn set_names(tables: &Tables, stores: &[StoreRef<'_>]) -> Vec<String> {
    let mut names = Vec::new();
    for attribute in tables.attributes() {
        let flags = stores
            .iter()
            .filter_map(|&store| Some((store, store.is_set(attribute.slot(store.scope)?))));
        let set_in = flags.clone().filter(|&(_, is_set)| is_set);
        if flags.clone().all(|(_, is_set)| is_set) {
            names.extend(set_in.take(1).map(|_| attribute.name().into()));
        } else {
            names.extend(set_in.map(|(store, _)| {
                format!("{}{SCOPE_MARK}{}", store.scope_name(), attribute.name())
            }));
        }
    }
    names
}

/// The values of the attributes that follow no formula.
fn given_values(store: StoreRef<'_>) -> Map<'_, TypedValue> {
    values(store, store.attributes().filter(|&(attribute, _)| !store.follows_formula(attribute)))
}

fn values<'a>(
    store: StoreRef<'a>,
    attributes: impl Iterator<Item = (Attribute<'a>, Slot)>,
) -> Map<'a, TypedValue> {
    let typed = |ty, slot| TypedValue(ty, store.value(ty, slot));
    Map(attributes
        .map(|(attribute, slot)| (attribute.name(), typed(attribute.row.ty, slot)))
        .collect())
}

/// A map that keeps its order.
struct Map<'a, V>(Vec<(&'a str, V)>);

impl<V: Serialize> Serialize for Map<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A value, or an item of a list, with its attribute's type.
struct TypedValue(Type, Value);

impl Serialize for TypedValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.1 {
            &Value::Int(value) if self.0.int().is_some_and(|int| int.is_signed()) => {
                serializer.serialize_i64(value as i64)
            }
            Value::List(items) => {
                serializer.collect_seq(items.iter().map(|item| Self(self.0, item.clone())))
            }
            value => value.serialize(serializer),
        }
    }
}

/// Writes a bool, a number, a string or a list of those. A member is its name.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            &Self::Bool(value) => serializer.serialize_bool(value),
            &Self::Int(value) => match (u64::try_from(value), i64::try_from(value)) {
                (Ok(value), _) => serializer.serialize_u64(value),
                (_, Ok(value)) => serializer.serialize_i64(value),
                _ => serializer.serialize_i128(value),
            },
            Self::String(text) | Self::Member(text) => serializer.serialize_str(text),
            Self::Set(names) => serializer.collect_seq(names),
            Self::List(items) => serializer.collect_seq(items),
        }
    }
}
