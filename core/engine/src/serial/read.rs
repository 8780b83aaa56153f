//! Deserialising. All of the data is read and checked before a store is made of it.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::key::{Key, KeyReader, KeysReader};
use super::kind::Kind;
use super::restore::{Marks, PlainValues, Stored, StoredValue, Values};
use super::{
    COMPUTED, FINGERPRINT, SCOPE_MARK, SET, TARGET, TYPED_VALUES, VALUES, VERSION, VERSION_2,
};
use crate::attribute::AttributeRef;
use crate::data::Data;
use crate::plain::is_admitted;
use crate::report::Report;
use crate::scope::ScopeSet;
use crate::stores::{ConfigStores, Stores};
use crate::tables::{Slot, Tables, Type, root};
use crate::target_file;
use crate::wording::{Quoted, unknown};
use crate::{Error, Value};

/// Some formats read no more fields than this has, and others no field that it lacks.
const FIELDS: &[&str] = &[VERSION, TARGET, VALUES, TYPED_VALUES, SET, COMPUTED, FINGERPRINT];

pub fn read_store<'de, S: Stores, D: Deserializer<'de>>(
    mut store: S,
    deserializer: D,
) -> Result<S, D::Error> {
    let only = store.views().as_ref()[0].scope;
    let stored = read(store.tables(), Some(only), deserializer)?;
    stored.restore(store.views_mut().as_mut());
    Ok(store)
}

pub fn read_config<'de, C: ConfigStores, D: Deserializer<'de>>(
    mut config: C,
    deserializer: D,
) -> Result<C, D::Error> {
    let stored = read(config.tables(), None, deserializer)?;
    *config.target_id_mut() = stored.target;
    stored.restore(config.views_mut().as_mut());
    Ok(config)
}

fn read<'de, D: Deserializer<'de>>(
    tables: &Tables,
    only: Option<u8>,
    deserializer: D,
) -> Result<Stored, D::Error> {
    let is_human_readable = deserializer.is_human_readable();
    let scopes = only.map_or_else(|| ScopeSet::configuration(tables), ScopeSet::only);
    let reader = Reader { tables, only, scopes, is_lone: only.is_some(), is_human_readable };
    deserializer.deserialize_struct("Attrs", FIELDS, reader)
}

/// The fields as they were read, with some names in them yet to be resolved.
#[derive(Default)]
struct Fields {
    target: Option<String>,
    values: Values,
    set: Vec<Key>,
    computed: Option<Vec<Key>>,
}

#[derive(Clone, Copy)]
struct Reader<'t> {
    tables: &'t Tables,
    /// The scope of a store, or `None` for a configuration.
    only: Option<u8>,
    /// That scope, or else those of a configuration.
    scopes: ScopeSet,
    /// Whether the store is outside any configuration, and so has the outer values that it remembers.
    is_lone: bool,
    is_human_readable: bool,
}

impl<'t> Reader<'t> {
    fn keys(self) -> KeysReader<'t> {
        KeysReader(KeyReader::new(self.tables, self.scopes))
    }

    /// The scopes whose attributes may be named. A formula may have read others when the data was written.
    fn nameable(self, scopes: ScopeSet) -> ScopeSet {
        if !self.is_lone {
            return scopes;
        }
        core::iter::successors(self.only, |&scope| self.tables.scope(scope).within).collect()
    }

    fn scope(self, name: &str, report: &mut Report) -> Option<u8> {
        let scopes = self.scopes.iter();
        scopes.clone().find(|&scope| self.tables.scope_name(scope) == name).or_else(|| {
            let names = scopes.map(|scope| self.tables.scope_name(scope));
            let fault = report.misspelt(unknown("scope", name, None), name, names);
            report.fail(fault, &None)
        })
    }

    /// Unlike text, stored data may name a frozen attribute, since a build may have written it.
    fn attribute(
        self,
        name: &str,
        scopes: ScopeSet,
        report: &mut Report,
    ) -> Option<AttributeRef<'t>> {
        let (tables, scopes) = (self.tables, self.nameable(scopes));
        let has_frozen = !tables.get(root::FROZEN_NAMES).is_empty();
        match has_frozen.then(|| tables.find_frozen(name)).flatten() {
            Some(attribute) if attribute.row.constant.is_some() => Some(attribute),
            Some(attribute) => attribute.require_in(scopes, &None, report),
            None => report.resolve_attribute(tables, scopes, name, &None),
        }
    }

    fn finish(self, Fields { target, mut values, set, computed }: Fields) -> Result<Stored, Error> {
        let mut report = Report::default();
        values.others.sort_by_key(|value| (value.attribute, value.scope));
        for pair in values.others.windows(2) {
            if (pair[0].attribute, pair[0].scope) == (pair[1].attribute, pair[1].scope) {
                return Err(given_twice(self.tables.attribute(pair[0].attribute)));
            }
        }
        let target =
            target.and_then(|name| target_file::select_stored(self.tables, &name, &mut report));
        let set = self.marks(&set, &values, &mut report);
        for attribute in set.iter().map(|&(id, _)| self.tables.attribute(id)) {
            if attribute.row.is_read_only {
                report.faults.push(attribute.read_only_fault());
            }
        }
        let computed = computed.map(|names| self.marks(&names, &values, &mut report));
        report.finish().map(|_| Stored { target, values, set, computed })
    }

    fn marks(self, names: &[Key], values: &Values, report: &mut Report) -> Marks {
        let mut marks = Vec::from_iter(names.iter().filter_map(|it| self.mark(it, values, report)));
        marks.sort_by_key(|&(id, _)| id);
        marks
    }

    fn mark(self, name: &Key, values: &Values, report: &mut Report) -> Option<(u16, ScopeSet)> {
        let (scopes, attribute) = match name {
            &Key::Own(id) => (self.scopes, self.tables.attribute(id)),
            Key::Other(name) => {
                let (scopes, name) = match name.split_once(SCOPE_MARK) {
                    Some((scope, name)) => (ScopeSet::only(self.scope(scope, report)?), name),
                    None => (self.scopes, name.as_str()),
                };
                (scopes, self.attribute(name, scopes, report)?)
            }
        };
        // An attribute may have gained a scope since the data was written, and is not marked there.
        let written: ScopeSet = scopes.iter().filter(|&it| values.has(attribute, it)).collect();
        Some((attribute.id, if written.is_empty() { scopes } else { written }))
    }
}

#[cold]
fn given_twice(attribute: AttributeRef<'_>) -> Error {
    Error::new(format_args!("`{}` is given twice", attribute.name()))
}

/// Fails unless the field `version` says that the data is of version 2.
fn require_version_2<E: de::Error>(version: Option<&str>) -> Result<(), E> {
    if version == Some(VERSION_2) {
        return Ok(());
    }
    let version = Quoted(version.unwrap_or_default().trim_start_matches(':'));
    Err(E::custom(format_args!("the data is of version {version}: upgrade attrium to read it")))
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Stored;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("attributes, as `target`, `values` and `set`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Stored, A::Error> {
        let mut fields = Fields::default();
        let missing = de::Error::missing_field;
        fields.target = items.next_element()?.ok_or_else(|| missing(TARGET))?;
        let is_typed = fields.target.as_ref().is_some_and(|first| first.starts_with(':'));
        if is_typed {
            require_version_2(fields.target.as_deref())?;
            fields.target = items.next_element()?.ok_or_else(|| missing(TARGET))?;
        }
        let values = ValuesReader { reader: self, is_typed, values: &mut fields.values };
        items.next_element_seed(values)?.ok_or_else(|| missing(VALUES))?;
        fields.set = items.next_element_seed(self.keys())?.ok_or_else(|| missing(SET))?;
        if is_typed {
            let computed = items.next_element_seed(self.keys())?;
            fields.computed = Some(computed.ok_or_else(|| missing(COMPUTED))?);
        } else if self.is_human_readable {
            fields.computed = items.next_element_seed(self.keys())?;
        }
        self.finish(fields).map_err(de::Error::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Stored, A::Error> {
        let (mut fields, mut seen) = (Fields::default(), Vec::new());
        while let Some(field) = entries.next_key_seed(FieldName)? {
            if seen.contains(&field) {
                return Err(de::Error::duplicate_field(field));
            }
            seen.push(field);
            match field {
                VERSION => require_version_2(entries.next_value::<Option<String>>()?.as_deref())?,
                TARGET => fields.target = entries.next_value()?,
                VALUES | TYPED_VALUES => entries.next_value_seed(ValuesReader {
                    reader: self,
                    is_typed: field == TYPED_VALUES,
                    values: &mut fields.values,
                })?,
                SET => fields.set = entries.next_value_seed(self.keys())?,
                COMPUTED => fields.computed = Some(entries.next_value_seed(self.keys())?),
                _ => drop(entries.next_value::<de::IgnoredAny>()?),
            }
        }
        self.finish(fields).map_err(de::Error::custom)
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
        let known = FIELDS.iter().copied().find(|&field| field == name);
        known.ok_or_else(|| E::unknown_field(name, &[TARGET, VALUES, SET, COMPUTED]))
    }
}

/// Reads a map of attributes or, for a configuration, a map of scopes.
struct ValuesReader<'t, 'v> {
    reader: Reader<'t>,
    /// Whether each value comes with its kind.
    is_typed: bool,
    values: &'v mut Values,
}

impl<'de> DeserializeSeed<'de> for ValuesReader<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for ValuesReader<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.reader.only {
            Some(_) => "values by attribute",
            None => "values by scope",
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self { reader, is_typed, values } = self;
        if let Some(scope) = reader.only {
            return read_values(reader, scope, is_typed, values, entries);
        }
        while let Some(name) = entries.next_key::<String>()? {
            let scope = expect(|report| reader.scope(&name, report))?;
            let reader = Reader { only: Some(scope), scopes: ScopeSet::only(scope), ..reader };
            entries.next_value_seed(ValuesReader { reader, is_typed, values })?;
        }
        Ok(())
    }
}

/// Reads the map of one scope's attributes.
fn read_values<'de, A: MapAccess<'de>>(
    reader: Reader<'_>,
    scope: u8,
    is_typed: bool,
    Values { plain, others }: &mut Values,
    mut entries: A,
) -> Result<(), A::Error> {
    let tables = reader.tables;
    let position = plain.iter().position(|plain| plain.scope == scope).unwrap_or_else(|| {
        plain.push(PlainValues::new(tables, scope));
        plain.len() - 1
    });
    let (plain, mut key) = (&mut plain[position], KeyReader::new(tables, reader.scopes));
    while let Some(found) = entries.next_key_seed(key)? {
        let id = match found {
            Key::Own(id) => id,
            Key::Other(name) => {
                let attribute = expect(|report| reader.attribute(&name, reader.scopes, report))?;
                let value = entries.next_value_seed(read_value(attribute, is_typed))?;
                others.extend(stored_value(attribute, &name, scope, &value)?);
                continue;
            }
        };
        key.follow(id);
        let attribute = tables.attribute(id);
        let value = entries.next_value_seed(read_value(attribute, is_typed));
        match value.as_ref().ok().and_then(|value| plain_field(attribute, scope, value)) {
            Some((slot, ..)) if plain.has(slot) => {
                return Err(de::Error::custom(given_twice(tables.attribute(id))));
            }
            Some((slot, width, bits)) => plain.put(slot, width, bits),
            None => {
                others.extend(stored_value(tables.attribute(id), attribute.name(), scope, &value?)?)
            }
        }
    }
    Ok(())
}

/// The slot, the width and the bits of a valid bool or integer that no formula or freeze bears on.
#[inline(always)]
fn plain_field(attribute: AttributeRef<'_>, scope: u8, value: &Value) -> Option<(Slot, u32, u64)> {
    let slot =
        attribute.slot(scope).filter(|slot| slot.watch.is_none() && !attribute.row.is_frozen)?;
    match (attribute.row.ty, value) {
        (Type::Bool, &Value::Bool(value)) => Some((slot, 1, value.into())),
        (Type::Int(int), &Value::Int(value))
            if is_admitted(attribute.tables, attribute.id, int, value) =>
        {
            Some((slot, int.bits(), value as u64))
        }
        _ => None,
    }
}

/// Checks any other value, and gives it unless the store has no use for it. A constant doesn't know
/// its own name, so `name` is the one that the data gave it.
fn stored_value<E: de::Error>(
    attribute: AttributeRef<'_>,
    name: &str,
    scope: u8,
    value: &Value,
) -> Result<Option<StoredValue>, E> {
    let tables = attribute.tables;
    // A lone store's copy of an outer value may be any result. `validate` holds it to that store.
    let is_copy = attribute.slot(scope).is_none() && attribute.row.constant.is_none();
    if attribute.row.is_frozen && !attribute.row.is_read_only && !is_copy {
        attribute.admit_stored(name, &checked(attribute, value)?).map_err(E::custom)?;
    }
    let is_needed = match attribute.slot(scope) {
        Some(_) => !attribute.row.is_read_only,
        None => {
            tables.search(tables.scope(scope).inputs, attribute.id, |it| it.attribute).is_some()
        }
    };
    let stored = |data| StoredValue { attribute: attribute.id, scope, data };
    is_needed.then(|| checked(attribute, value).map(stored)).transpose()
}

/// A stored set gains what its members now imply.
fn checked<E: de::Error>(attribute: AttributeRef<'_>, value: &Value) -> Result<Data, E> {
    let mut data = expect(|report| attribute.check_stored(value, report))?.data;
    if let (Data::Set(set), Type::Set(group)) = (&mut data, attribute.row.ty) {
        attribute.tables.group(group).add_implied(set);
    }
    Ok(data)
}

pub(super) fn expect<T, E: de::Error>(read: impl FnOnce(&mut Report) -> Option<T>) -> Result<T, E> {
    Report::expect(read).map_err(E::custom)
}

/// Reads an attribute's value, which comes with its kind if `is_typed`.
#[inline(always)]
pub(super) fn read_value<'de>(
    attribute: AttributeRef<'_>,
    is_typed: bool,
) -> impl DeserializeSeed<'de, Value = Value> {
    let kind = (!is_typed).then(|| Kind::of(attribute.row.ty));
    ValueReader { tables: attribute.tables, attribute: attribute.id, kind }
}

/// Reads an attribute's value, or an item of it.
#[derive(Clone, Copy)]
struct ValueReader<'t> {
    tables: &'t Tables,
    attribute: u16,
    /// `None` if the data gives the kind first.
    kind: Option<Kind>,
}

impl<'de> DeserializeSeed<'de> for ValueReader<'_> {
    type Value = Value;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.kind {
            None => deserializer.deserialize_enum(Kind::ENUM, Kind::NAMES, self),
            Some(kind) => OfKind(self, kind).deserialize(deserializer),
        }
    }
}

/// Reads a value whose kind is known.
struct OfKind<'t>(ValueReader<'t>, Kind);

impl<'de> DeserializeSeed<'de> for OfKind<'_> {
    type Value = Value;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let (reader, kind) = (ValueReader { kind: Some(self.1), ..self.0 }, self.1);
        match kind {
            Kind::Bool => deserializer.deserialize_bool(reader),
            Kind::Signed => deserializer.deserialize_i64(reader),
            Kind::Unsigned => deserializer.deserialize_u64(reader),
            Kind::String => deserializer.deserialize_string(reader),
            Kind::SignedList | Kind::UnsignedList | Kind::StringList => {
                deserializer.deserialize_seq(reader)
            }
        }
    }
}

impl<'de> Visitor<'de> for ValueReader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attribute = self.tables.attribute(self.attribute);
        let ty = self.tables.type_name(attribute.row.ty);
        write!(f, "a value of type `{ty}` for `{}`", attribute.name())
    }

    #[inline(always)]
    fn visit_enum<A: EnumAccess<'de>>(self, typed: A) -> Result<Value, A::Error> {
        let (kind, value) = typed.variant()?;
        value.newtype_variant_seed(OfKind(self, kind))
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

    #[inline(never)]
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let item = Self { kind: self.kind.map(Kind::item), ..self };
        let items = core::iter::from_fn(|| items.next_element_seed(item).transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }
}
