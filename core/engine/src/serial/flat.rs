//! A scope's plain struct, as one map from attributes' names to their values.
//!
//! It reads as a configuration file does, over a store with no target. The result of a `formula`
//! follows from the other values, so it is left out. The exception is a value that depends on an
//! outer scope or on a set flag, which the struct doesn't have: that is written, and is read as it is written.
//!
//! The store is only a carrier here. Its values may disagree with its formulas, as a struct's may.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::ser::{SerializeMap, Serializer};

use super::read::{expect, read_value};
use super::write::written_value;
use crate::attribute::AttributeRef;
use crate::data::{Change, Edit};
use crate::lookup::Setting;
use crate::raw::RawValue;
use crate::store::StoreRef;
use crate::stores::{self, Stores};
use crate::{Error, Value, formula};

pub fn write_flat<S: Serializer>(store: &impl Stores, serializer: S) -> Result<S::Ok, S::Error> {
    let (store, is_typed) = (store.views().as_ref()[0], !serializer.is_human_readable());
    let is_written = |it: AttributeRef<'_>| !it.row.is_read_only || needs_more(store, it);
    let written = Vec::from_iter(store.attributes().filter(|&(it, _)| is_written(it)));
    let mut map = serializer.serialize_map(Some(written.len()))?;
    for (attribute, slot) in written {
        let value = written_value(&store, attribute.row.ty, slot, is_typed);
        map.serialize_entry(attribute.name(), &value)?;
    }
    map.end()
}

/// Applies the map to `store`.
pub fn read_flat<'de, S: Stores, D: Deserializer<'de>>(
    mut store: S,
    deserializer: D,
) -> Result<S, D::Error> {
    let is_typed = !deserializer.is_human_readable();
    let entries = deserializer.deserialize_map(Reader { store: &store, is_typed })?;
    entries.apply(&mut store).map_err(de::Error::custom)?;
    Ok(store)
}

/// Whether a `formula` or a force makes the value of `attribute` depend on more than the values of
/// its scope: on another scope's, or on whether one is set.
fn needs_more(store: StoreRef<'_>, attribute: AttributeRef<'_>) -> bool {
    let tables = store.tables;
    if attribute.slot(store.scope).is_none_or(|slot| slot.watch.is_none()) {
        return false;
    }
    let is_read_only = |attribute: AttributeRef<'_>| attribute.row.is_read_only;
    for id in formula::with_sources(tables, [attribute.id].into_iter(), &is_read_only) {
        let Some((source, slot)) = store.locate(id) else { return true };
        let formula =
            source.formula().filter(|_| is_read_only(source)).and_then(|it| it.expression);
        let mut expressions = tables.forces(slot).map(|force| force.when).chain(formula);
        if expressions.any(|it| tables.iter(it.reads).any(|read| read.has_flag)) {
            return true;
        }
    }
    false
}

#[derive(Default)]
struct Entries {
    changes: Vec<Change>,
    /// The values that the others don't decide, which no formula or force may replace.
    as_written: Vec<Edit>,
    /// The frozen values that only a formula could have given, and the error if none does.
    results: Vec<(Edit, Error)>,
}

impl Entries {
    fn apply(self, carrier: &mut impl Stores) -> Result<(), Error> {
        stores::transact(carrier, |stores| stores::write_changes(stores, &self.changes))?;
        let mut stores = carrier.views_mut();
        let store = &mut stores.as_mut()[0];
        for (edit, error) in self.results {
            let given =
                edit.data.to_value(store.tables, store.tables.attribute(edit.attribute).row.ty);
            if store.view().value_of(edit.attribute) != Some(given) {
                return Err(error);
            }
        }
        for edit in self.as_written {
            if let Some((attribute, slot)) = store.view().locate(edit.attribute) {
                store.put(attribute.row.ty, slot.value, &edit.data);
            }
        }
        Ok(())
    }
}

struct Reader<'s, S> {
    store: &'s S,
    /// Whether each value comes with its kind.
    is_typed: bool,
}

impl<'de, S: Stores> Visitor<'de> for Reader<'_, S> {
    type Value = Entries;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("values by attribute")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries, A::Error> {
        let (store, scopes) = (self.store.views().as_ref()[0], stores::scopes(self.store));
        let (tables, mut entries, mut seen) = (store.tables, Entries::default(), BTreeSet::new());
        while let Some(name) = map.next_key::<String>()? {
            let setting = match tables.find_frozen(&name) {
                Some(attribute) => Setting::Attribute(attribute),
                None => expect(|report| report.resolve_setting(tables, scopes, &name, &None))?,
            };
            let Setting::Attribute(attribute) = setting else {
                let value = Value::Bool(map.next_value()?);
                let value = RawValue::of_value(&value);
                entries.changes.push(expect(|report| setting.check(tables, &value, report))?);
                continue;
            };
            if !seen.insert(attribute.id) {
                return Err(de::Error::custom(format_args!("`{name}` is given twice")));
            }
            let value = map.next_value_seed(read_value(attribute, self.is_typed))?;
            let is_as_written = needs_more(store, attribute);
            let whole = || expect::<_, A::Error>(|report| attribute.check_stored(&value, report));
            if attribute.row.is_frozen && !attribute.row.is_read_only {
                let edit = whole()?;
                match attribute.admit_stored(&name, &edit.data) {
                    Ok(()) => {
                        entries.as_written.extend(is_as_written.then(|| edit.clone()));
                        entries.changes.push(Change::Edit(edit));
                    }
                    Err(error) => entries.results.push((edit, error)),
                }
            } else if attribute.row.is_read_only && is_as_written {
                entries.as_written.push(whole()?);
            } else {
                let edit = expect(|report| attribute.check(&RawValue::of_value(&value), report))?;
                entries.as_written.extend(is_as_written.then(|| edit.clone()));
                entries.changes.push(Change::Edit(edit));
            }
        }
        Ok(entries)
    }
}
