//! Deserialising.

use alloc::collections::BTreeMap;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{FIELDS, FINGERPRINT, SCOPE_MARK};
use crate::attribute::Attribute;
use crate::data::Data;
use crate::report::Report;
use crate::scope::ScopeSet;
use crate::stores::{self, ConfigStores, Stores};
use crate::tables::{Tables, Type};
use crate::wording::unknown;
use crate::write::{Source, StoreMut};
use crate::{Error, Value};

pub fn read_store<'de, S: Stores, D: Deserializer<'de>>(
    mut store: S,
    deserializer: D,
) -> Result<S, D::Error> {
    let only = store.views().as_ref()[0].scope;
    let stored = deserializer.deserialize_struct(
        "Attrs",
        FIELDS,
        Reader { tables: store.tables(), only: Some(only), is_lone: true },
    )?;
    stored.restore(store.views_mut().as_mut());
    Ok(store)
}

pub fn read_config<'de, C: ConfigStores, D: Deserializer<'de>>(
    mut config: C,
    deserializer: D,
) -> Result<C, D::Error> {
    let stored = deserializer.deserialize_struct(
        "Attrs",
        FIELDS,
        Reader { tables: config.tables(), only: None, is_lone: false },
    )?;
    *config.target_id_mut() = stored.target;
    stored.restore(config.views_mut().as_mut());
    Ok(config)
}

/// By attribute and scope.
type Values = BTreeMap<(u16, u8), Data>;

/// What was read, checked and ready to apply.
struct Stored {
    target: Option<u16>,
    values: Values,
    set: Vec<(u16, ScopeSet)>,
}

impl Stored {
    fn restore(self, stores: &mut [StoreMut<'_>]) {
        for store in &mut *stores {
            store.reset(self.target);
            let (tables, scope) = (store.tables, store.scope);
            let inputs: Vec<_> = store.view().inputs().collect();
            // The slot that takes a value, and whether it keeps a set flag.
            let slot_of = |id: u16| match tables.attribute(id).slot(scope) {
                Some(slot) => (!tables.attribute(id).row.is_read_only).then_some((slot, true)),
                None => {
                    let at = inputs.binary_search_by_key(&id, |input| input.attribute).ok()?;
                    Some((inputs[at].copy, inputs[at].has_flag))
                }
            };
            let mut given = Vec::new();
            for (&(id, _), data) in self.values.iter().filter(|(place, _)| place.1 == scope) {
                if let Some((slot, _)) = slot_of(id) {
                    store.put(tables.attribute(id).row.ty, slot.value, data);
                    given.push(slot);
                }
            }
            store.end_writes(&given, Source::Implicit);
            let set = self.set.iter().filter(|(_, scopes)| scopes.has(scope));
            let set = set.filter_map(|&(id, _)| slot_of(id)).filter(|&(_, has_flag)| has_flag);
            store.end_writes(&Vec::from_iter(set.map(|(slot, _)| slot)), Source::Explicit);
        }
        stores::adopt(stores);
    }
}

#[derive(Clone, Copy)]
struct Reader<'t> {
    tables: &'t Tables,
    /// The scope of a store, or `None` for a configuration.
    only: Option<u8>,
    /// Whether the store is outside any configuration, and so has the outer values that it remembers.
    is_lone: bool,
}

impl Reader<'_> {
    fn scopes(self) -> ScopeSet {
        self.only.map_or_else(|| ScopeSet::configuration(self.tables), ScopeSet::only)
    }

    /// The scopes whose attributes may be named. A formula may have read others when the data was written.
    fn nameable(self, scopes: ScopeSet) -> ScopeSet {
        let has_formulas = |scope| !self.tables.scope(scope).formulas.is_empty();
        if !self.is_lone || !ScopeSet::configuration(self.tables).iter().any(has_formulas) {
            return scopes;
        }
        core::iter::successors(self.only, |&scope| self.tables.scope(scope).within).collect()
    }

    fn scope(self, name: &str, report: &mut Report) -> Option<u8> {
        let scopes = self.scopes().iter();
        scopes.clone().find(|&scope| self.tables.scope_name(scope) == name).or_else(|| {
            let names = scopes.map(|scope| self.tables.scope_name(scope));
            let fault = report.misspelt(unknown("scope", name, None), name, names);
            report.fail(fault, &None)
        })
    }

    fn finish(
        self,
        target: Option<String>,
        values: Values,
        set: &[String],
    ) -> Result<Stored, Error> {
        let mut report = Report::default();
        let target = target.and_then(|name| self.tables.select_target(&name, &mut report));
        let set = set.iter().filter_map(|name| self.flag(name, &values, &mut report)).collect();
        report.finish().map(|_| Stored { target, values, set })
    }

    fn flag(self, name: &str, values: &Values, report: &mut Report) -> Option<(u16, ScopeSet)> {
        let (scopes, name) = match name.split_once(SCOPE_MARK) {
            Some((scope, name)) => (ScopeSet::only(self.scope(scope, report)?), name),
            None => (self.scopes(), name),
        };
        let attribute =
            self.tables.resolve_attribute(self.nameable(scopes), name, &None, report)?;
        if attribute.row.is_read_only {
            return report.fail(attribute.read_only_fault(), &None);
        }
        let id = attribute.id;
        // An attribute may have gained a scope since the data was written, and is not set there.
        let written: ScopeSet =
            scopes.iter().filter(|&scope| values.contains_key(&(id, scope))).collect();
        Some((id, if written.is_empty() { scopes } else { written }))
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Stored;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("attributes, as `target`, `values` and `set`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Stored, A::Error> {
        let short = |len| de::Error::invalid_length(len, &self);
        let mut values = Values::new();
        let target = fields.next_element()?.ok_or_else(|| short(0))?;
        fields.next_element_seed(ValuesReader(self, &mut values))?.ok_or_else(|| short(1))?;
        let set: Vec<String> = fields.next_element()?.ok_or_else(|| short(2))?;
        self.finish(target, values, &set).map_err(de::Error::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Stored, A::Error> {
        let (mut target, mut values, mut set) = (None, Values::new(), Vec::new());
        let mut seen = Vec::new();
        while let Some(field) = fields.next_key_seed(FieldName)? {
            if seen.contains(&field) {
                return Err(de::Error::duplicate_field(field));
            }
            seen.push(field);
            match field {
                "target" => target = fields.next_value()?,
                "values" => fields.next_value_seed(ValuesReader(self, &mut values))?,
                FINGERPRINT => drop(fields.next_value::<de::IgnoredAny>()?),
                _ => set = fields.next_value()?,
            }
        }
        self.finish(target, values, &set).map_err(de::Error::custom)
    }
}

struct FieldName;

impl<'de> DeserializeSeed<'de> for FieldName {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldName {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`target`, `values` or `set`")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        FIELDS
            .iter()
            .copied()
            .chain([FINGERPRINT])
            .find(|&field| field == name)
            .ok_or_else(|| E::unknown_field(name, FIELDS))
    }
}

/// Reads a map of attributes or, for a configuration, a map of scopes.
struct ValuesReader<'t, 'v>(Reader<'t>, &'v mut Values);

impl<'de> DeserializeSeed<'de> for ValuesReader<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for ValuesReader<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.only.is_some() { "values by attribute" } else { "values by scope" })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self(reader, values) = self;
        while let Some(name) = entries.next_key::<String>()? {
            let Some(scope) = reader.only else {
                let scope = expect(|report| reader.scope(&name, report))?;
                entries.next_value_seed(ValuesReader(
                    Reader { only: Some(scope), ..reader },
                    values,
                ))?;
                continue;
            };
            let attribute = expect(|report| {
                reader.tables.resolve_attribute(
                    reader.nameable(reader.scopes()),
                    &name,
                    &None,
                    report,
                )
            })?;
            let value = entries.next_value_seed(ValueReader(attribute, attribute.row.ty))?;
            let is_needed = match attribute.slot(scope) {
                Some(_) => !attribute.row.is_read_only,
                None => {
                    let inputs = reader.tables.scope(scope).inputs;
                    reader.tables.search(inputs, attribute.id, |input| input.attribute).is_some()
                }
            };
            if !is_needed {
                continue;
            }
            let edit = expect(|report| attribute.check_stored(&value, report))?;
            if values.insert((attribute.id, scope), edit.data).is_some() {
                return Err(de::Error::custom(format_args!(
                    "`{}` is given twice",
                    attribute.name()
                )));
            }
        }
        Ok(())
    }
}

fn expect<T, E: de::Error>(read: impl FnOnce(&mut Report) -> Option<T>) -> Result<T, E> {
    Report::expect(read).map_err(E::custom)
}

/// Reads an attribute's value, or an item of it, of the given type.
#[derive(Clone, Copy)]
struct ValueReader<'t>(Attribute<'t>, Type);

impl<'de> DeserializeSeed<'de> for ValueReader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.1 {
            Type::Bool => deserializer.deserialize_bool(self),
            Type::Int(int) if int.is_signed() => deserializer.deserialize_i64(self),
            Type::Int(_) => deserializer.deserialize_u64(self),
            Type::String | Type::Member(_) => deserializer.deserialize_string(self),
            Type::Set(_) | Type::Ints(_) | Type::Strings | Type::Members(_) => {
                deserializer.deserialize_seq(self)
            }
        }
    }
}

impl<'de> Visitor<'de> for ValueReader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a value of type `{}` for `{}`",
            self.0.tables.type_name(self.0.row.ty),
            self.0.name()
        )
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Int(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Int(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::String(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let item = Self(self.0, self.1.int().map_or(Type::String, Type::Int));
        let items = core::iter::from_fn(|| items.next_element_seed(item).transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }
}
