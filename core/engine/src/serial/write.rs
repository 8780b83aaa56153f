//! Serialising.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};

use super::kind::Kind;
use super::{
    COMPUTED, FINGERPRINT, SCOPE_MARK, SET, TARGET, TYPED_VALUES, VALUES, VERSION, VERSION_2,
};
use crate::Value;
use crate::attribute::AttributeRef;
use crate::dynamic::Store;
use crate::store::{self, StoreRef};
use crate::stores::{self, ConfigStores, Stores};
use crate::tables::{FormulaRow, List, Slot, Tables, Type};
use crate::target;

pub fn write_store<S: Serializer>(store: &impl Stores, serializer: S) -> Result<S::Ok, S::Error> {
    let (stores, is_typed) = (store.views(), !serializer.is_human_readable());
    let store = stores.as_ref()[0];
    let mut fields = Fields::of(store.tables, store.target(), &[store]);
    let set_inputs = store.inputs().filter(|input| store.is_set(input.copy));
    fields.set.extend(set_inputs.map(|it| store.tables.attribute(it.attribute).name().into()));
    fields.write(&Values { store, is_typed, results: Results::Omit, is_lone: true }, serializer)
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
    let values = |store| Values { store, is_typed, results, is_lone: false };
    let scopes = stores.as_ref().iter().map(|&store| (store.scope_name(), values(store)));
    fields.write(&Map(scopes.collect()), serializer)
}

/// All that is written but the values.
struct Fields<'t> {
    target: Option<&'t str>,
    set: Vec<Cow<'t, str>>,
    computed: Vec<Cow<'t, str>>,
    fingerprint: Option<u128>,
}

impl<'t> Fields<'t> {
    fn of(tables: &'t Tables, target: Option<u16>, stores: &[StoreRef<'_>]) -> Self {
        let (mut set, mut maybe_computed) = (Vec::with_capacity(32), Vec::new());
        for &store in stores {
            set.extend(store.set_ids());
            add_departures(store, &mut maybe_computed);
        }
        Self {
            target: target.map(|id| tables.stored_target_name(id)),
            set: names(tables, stores, set, |store, _, slot| store.is_set(slot)),
            computed: names(tables, stores, maybe_computed, is_computed),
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

/// Adds each attribute that may be computed. Either it has a formula that it doesn't follow, or it is
/// not set, and its bits differ from a fresh store's or one of the two owns its string or list.
fn add_departures(store: StoreRef<'_>, ids: &mut Vec<u16>) {
    let (tables, scope) = (store.tables, store.tables.scope(store.scope));
    let mut fresh = Store::defaults(tables, store.scope);
    fresh.view_mut(tables).reset(store.target());
    let mut add_owner = |bit| {
        let unset = store.owner_of(bit).filter(|&(_, slot)| !store.is_set(slot));
        ids.extend(unset.map(|(attribute, _)| attribute.id));
    };
    store.differing_bits(fresh.view(tables)).for_each(&mut add_owner);
    for &(bit, _) in store.changed.as_slice().iter().chain(fresh.changed.as_slice()) {
        add_owner(bit);
    }
    let formulas =
        tables.iter(scope.formulas).filter(|it| it.given.is_some() && !store.follows(it));
    ids.extend(formulas.map(|formula| formula.attribute));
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

/// Those of `candidates` that are `picked`, in order. One that is picked in only some of its scopes
/// is named once for each of those.
fn names<'t>(
    tables: &'t Tables,
    stores: &[StoreRef<'_>],
    mut candidates: Vec<u16>,
    picked: impl Fn(StoreRef<'_>, AttributeRef<'_>, Slot) -> bool,
) -> Vec<Cow<'t, str>> {
    candidates.sort_unstable();
    candidates.dedup();
    let mut names = Vec::with_capacity(candidates.len());
    for attribute in candidates.into_iter().map(|id| tables.attribute(id)) {
        let is_picked =
            |store: StoreRef<'_>| Some(picked(store, attribute, attribute.slot(store.scope)?));
        if stores.iter().all(|&store| is_picked(store) != Some(false)) {
            names.push(attribute.name().into());
            continue;
        }
        for store in stores.iter().filter(|&&store| is_picked(store) == Some(true)) {
            names.push(format!("{}{SCOPE_MARK}{}", store.scope_name(), attribute.name()).into());
        }
    }
    names
}

/// The values of one store, by name.
struct Values<'a> {
    store: StoreRef<'a>,
    is_typed: bool,
    results: Results,
    /// Whether the store is outside any configuration, so that its inputs are written too.
    is_lone: bool,
}

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { store, is_typed, results, is_lone } = self;
        let (tables, scope) = (store.tables, store.tables.scope(store.scope));
        let is_left_out = |formula: &FormulaRow| results == Results::Omit && store.follows(formula);
        let inputs = if is_lone { scope.inputs } else { List::default() };
        let left_out = tables.iter(scope.formulas).filter(is_left_out).count();

        let mut map =
            serializer.serialize_map(Some(scope.attributes.len() - left_out + inputs.len()))?;
        let fields = store::Fields::of(store);
        for id in store.ids() {
            let (ty, mut slot) = fields.place(id);
            if slot.watch.is_some() && results == Results::Omit {
                if store.follows_formula(tables.attribute(id)) {
                    continue;
                }
                slot = tables.remembered_slot(slot);
            }
            map.serialize_key(fields.name(id))?;
            map.serialize_value(&written_value(&store, ty, slot, is_typed))?;
        }
        for input in tables.iter(inputs) {
            let name = tables.attribute(input.attribute).name();
            map.serialize_entry(name, &written_value(&store, input.ty, input.copy, is_typed))?;
        }
        map.end()
    }
}

/// A map that keeps its order.
struct Map<'a, V>(Vec<(&'a str, V)>);

impl<V: Serialize> Serialize for Map<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// The value in one slot, with its kind if `is_typed`.
#[inline(always)]
pub(super) fn written_value(
    store: &StoreRef<'_>,
    ty: Type,
    slot: Slot,
    is_typed: bool,
) -> impl Serialize {
    KindedValue { value: SlotValue { store, ty, at: slot.value }, is_typed }
}

struct KindedValue<'a> {
    value: SlotValue<'a>,
    is_typed: bool,
}

impl Serialize for KindedValue<'_> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.is_typed {
            return self.value.serialize(serializer);
        }
        let position = Kind::of(self.value.ty) as usize;
        serializer.serialize_newtype_variant(
            Kind::ENUM,
            position as u32,
            Kind::NAMES[position],
            &self.value,
        )
    }
}

struct SlotValue<'a> {
    store: &'a StoreRef<'a>,
    ty: Type,
    at: u32,
}

impl Serialize for SlotValue<'_> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { store, ty, at } = self;
        match ty {
            Type::Bool => serializer.serialize_bool(store.field(at, 1) != 0),
            Type::Int(int) if int.is_signed() => {
                serializer.serialize_i64(int.widen(store.field(at, int.bits())) as i64)
            }
            Type::Int(int) => serializer.serialize_u64(store.field(at, int.bits())),
            Type::String => serializer.serialize_str(store.text(at)),
            _ => BareValue(Kind::of(ty), &store.allocated_value(ty, at)).serialize(serializer),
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
