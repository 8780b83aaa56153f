//! Serialising.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::ser::{Error, Serialize, SerializeStruct, Serializer};

use super::{FIELDS, SCOPE_MARK};
use crate::Value;
use crate::store::StoreRef;
use crate::stores::{ConfigStores, Stores};
use crate::tables::{Tables, Type};

pub fn write_store<S: Serializer>(store: &impl Stores, serializer: S) -> Result<S::Ok, S::Error> {
    let store = store.views().as_ref()[0];
    write(store.tables, store.header.target, &values(store), &[store], serializer)
}

pub fn write_config<S: Serializer>(
    config: &impl ConfigStores,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let stores = config.views();
    if let Some(stray) =
        stores.as_ref().iter().find(|store| store.header.target != config.target_id())
    {
        let scope = stray.scope_name();
        return Err(S::Error::custom(format_args!(
            "the store of scope `{scope}` was made for another target than its configuration"
        )));
    }
    let scopes = stores.as_ref().iter().map(|&store| (store.scope_name(), values(store)));
    write(config.tables(), config.target_id(), &Map(scopes.collect()), stores.as_ref(), serializer)
}

fn write<S: Serializer>(
    tables: &Tables,
    target: Option<u16>,
    values: &impl Serialize,
    stores: &[StoreRef<'_>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut fields = serializer.serialize_struct("Attrs", FIELDS.len())?;
    fields.serialize_field("target", &target.map(|id| tables.target_name(id)))?;
    fields.serialize_field("values", values)?;
    fields.serialize_field("set", &set_names(tables, stores))?;
    fields.end()
}

fn set_names(tables: &Tables, stores: &[StoreRef<'_>]) -> Vec<String> {
    let mut names = Vec::new();
    for attribute in tables.attributes() {
        let flags = stores
            .iter()
            .filter_map(|&store| Some((store, store.is_set(attribute.slot(store.header.scope)?))));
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

fn values(store: StoreRef<'_>) -> Map<'_, TypedValue> {
    let typed = |ty, slot| TypedValue(ty, store.value(ty, slot));
    Map(store
        .attributes()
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
            &Value::Bool(value) => serializer.serialize_bool(value),
            &Value::Int(value) if self.0.int().is_some_and(|int| int.is_signed()) => {
                serializer.serialize_i64(value as i64)
            }
            &Value::Int(value) => serializer.serialize_u64(value as u64),
            Value::String(text) | Value::Member(text) => serializer.serialize_str(text),
            Value::Set(names) => serializer.collect_seq(names),
            Value::List(items) => {
                serializer.collect_seq(items.iter().map(|item| Self(self.0, item.clone())))
            }
        }
    }
}
