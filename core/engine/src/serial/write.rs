//! Serialising.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::kind::Kind;
use super::{
    COMPUTED, FINGERPRINT, SCOPE_MARK, SET, TARGET, TYPED_VALUES, VALUES, VERSION, VERSION_2,
};
use crate::Value;
use crate::attribute::AttributeRef;
use crate::store::StoreRef;
use crate::stores::{self, ConfigStores, Stores};
use crate::tables::{Slot, Tables, Type};
use crate::target;

pub fn write_store<S: Serializer>(store: &impl Stores, serializer: S) -> Result<S::Ok, S::Error> {
    let (stores, is_typed) = (store.views(), !serializer.is_human_readable());
    let store = stores.as_ref()[0];
    let mut fields = Fields::of(store.tables, store.target(), &[store]);
    let mut values = values(store, is_typed, Results::Omit);
    for input in store.inputs() {
        let name = store.tables.attribute(input.attribute).name();
        let value = store.value(input.ty, input.copy);
        values.0.push((name, KindedValue { kind: Kind::of(input.ty), value, is_typed }));
        if store.is_set(input.copy) {
            fields.set.push(name.into());
        }
    }
    fields.write(&values, serializer)
}

pub fn write_config<S: Serializer>(
    config: &impl ConfigStores,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    write_scopes(config, Results::Omit, serializer)
}

/// As [`write_config`], with the results of formulas and the fingerprint, for people and scripts.
pub fn write_resolved<S: Serializer>(
    config: &impl ConfigStores,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    write_scopes(config, Results::Include, serializer)
}

/// Whether to write the results of formulas, and forced values in place of remembered ones.
#[derive(Clone, Copy, PartialEq)]
enum Results {
    Omit,
    Include,
}

fn write_scopes<S: Serializer>(
    config: &impl ConfigStores,
    results: Results,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let (stores, is_typed) = (config.views(), !serializer.is_human_readable());
    let mut fields = Fields::of(config.tables(), config.target_id(), stores.as_ref());
    if results == Results::Include {
        fields.target = config.target_id().map(|id| config.tables().target_name(id));
        fields.fingerprint = Some(stores::fingerprint(config));
    }
    let scopes = stores.as_ref().iter();
    let scopes = scopes.map(|&store| (store.scope_name(), values(store, is_typed, results)));
    fields.write(&Map(scopes.collect()), serializer)
}

/// All that is written but the values.
struct Fields<'t> {
    target: Option<&'t str>,
    set: Vec<String>,
    computed: Vec<String>,
    fingerprint: Option<u128>,
}

impl<'t> Fields<'t> {
    fn of(tables: &'t Tables, target: Option<u16>, stores: &[StoreRef<'_>]) -> Self {
        Self {
            target: target.map(|id| tables.stored_target_name(id)),
            set: names(tables, stores, |store, _, slot| store.is_set(slot)),
            computed: names(tables, stores, is_computed),
            fingerprint: None,
        }
    }

    fn write<S: Serializer>(&self, values: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        let is_typed = !to.is_human_readable();
        let len = 4 + usize::from(is_typed) + usize::from(self.fingerprint.is_some());
        let mut fields = to.serialize_struct("Attrs", len)?;
        if is_typed {
            fields.serialize_field(VERSION, &Some(VERSION_2))?;
        }
        fields.serialize_field(TARGET, &self.target)?;
        fields.serialize_field(if is_typed { TYPED_VALUES } else { VALUES }, values)?;
        fields.serialize_field(SET, &self.set)?;
        fields.serialize_field(COMPUTED, &self.computed)?;
        if let Some(fingerprint) = self.fingerprint {
            fields.serialize_field(FINGERPRINT, &format!("{fingerprint:032x}"))?;
        }
        fields.end()
    }
}

/// Whether a value that is not set is more than a default: it overrides a formula, or differs from
/// its target's.
fn is_computed(store: StoreRef<'_>, attribute: AttributeRef<'_>, slot: Slot) -> bool {
    let (ty, slot) = (attribute.row.ty, store.tables.remembered_slot(slot));
    match attribute.formula() {
        _ if store.is_set(slot) => false,
        Some(formula) => !store.follows(&formula),
        None => !store.holds(ty, slot, &target::base_data(store.tables, ty, slot, store.target())),
    }
}

/// The attributes that are `picked`. One that is picked in only some of its scopes is named once for
/// each of those.
fn names(
    tables: &Tables,
    stores: &[StoreRef<'_>],
    picked: fn(StoreRef<'_>, AttributeRef<'_>, Slot) -> bool,
) -> Vec<String> {
    let mut names = Vec::new();
    for attribute in tables.attributes() {
        let (first, mut is_everywhere) = (names.len(), true);
        for &store in stores {
            match attribute.slot(store.scope) {
                Some(slot) if picked(store, attribute, slot) => {
                    names.push(format!("{}{SCOPE_MARK}{}", store.scope_name(), attribute.name()));
                }
                Some(_) => is_everywhere = false,
                None => {}
            }
        }
        if is_everywhere && names.len() > first {
            names.truncate(first);
            names.push(attribute.name().into());
        }
    }
    names
}

fn values(store: StoreRef<'_>, is_typed: bool, results: Results) -> Map<'_, KindedValue> {
    let mut values = Vec::new();
    for (attribute, slot) in store.attributes() {
        if results == Results::Include || !store.follows_formula(attribute) {
            let slot = match results {
                Results::Include => slot,
                Results::Omit => store.tables.remembered_slot(slot),
            };
            let (kind, value) = (Kind::of(attribute.row.ty), store.value(attribute.row.ty, slot));
            values.push((attribute.name(), KindedValue { kind, value, is_typed }));
        }
    }
    Map(values)
}

/// A map that keeps its order.
struct Map<'a, V>(Vec<(&'a str, V)>);

impl<V: Serialize> Serialize for Map<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// The value in one slot, with its kind if `is_typed`.
pub(super) fn written_value(
    store: StoreRef<'_>,
    ty: Type,
    slot: Slot,
    is_typed: bool,
) -> impl Serialize {
    KindedValue { kind: Kind::of(ty), value: store.value(ty, slot), is_typed }
}

struct KindedValue {
    kind: Kind,
    value: Value,
    /// Whether its kind is written with it.
    is_typed: bool,
}

impl Serialize for KindedValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (value, position) = (BareValue(self.kind, &self.value), self.kind as usize);
        if self.is_typed {
            let name = Kind::NAMES[position];
            serializer.serialize_newtype_variant(Kind::ENUM, position as u32, name, &value)
        } else {
            value.serialize(serializer)
        }
    }
}

/// A value, or an item of a list. Its kind says whether an integer is written as signed.
struct BareValue<'v>(Kind, &'v Value);

impl Serialize for BareValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0, self.1) {
            (Kind::Signed, &Value::Int(value)) => serializer.serialize_i64(value as i64),
            (kind, Value::List(items)) => {
                serializer.collect_seq(items.iter().map(|item| Self(kind.item(), item)))
            }
            (_, value) => value.serialize(serializer),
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
