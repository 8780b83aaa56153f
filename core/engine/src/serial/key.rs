//! Reading the names of attributes. Most are found as they are read, so that none is copied.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, SeqAccess, Visitor};

use crate::scope::ScopeSet;
use crate::tables::{Tables, root};

/// A name in a map of values, or in `set` or `computed`.
pub(super) enum Key {
    /// It is of an attribute that has a slot in one of the scopes that are being read.
    Own(u16),
    Other(String),
}

#[derive(Clone, Copy)]
pub(super) struct KeyReader<'t> {
    tables: &'t Tables,
    scopes: ScopeSet,
    /// Values are written in order, so the name is most likely this attribute's.
    expected: Option<u16>,
}

impl<'t> KeyReader<'t> {
    pub(super) fn new(tables: &'t Tables, scopes: ScopeSet) -> Self {
        Self { tables, scopes, expected: None }
    }

    /// Expects the attribute after `id`.
    #[inline]
    pub(super) fn follow(&mut self, id: u16) {
        self.expected = id.checked_add(1);
    }
}

impl<'de> DeserializeSeed<'de> for KeyReader<'_> {
    type Value = Key;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Key, D::Error> {
        deserializer.deserialize_string(self)
    }
}

impl Visitor<'_> for KeyReader<'_> {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of an attribute")
    }

    #[inline]
    fn visit_str<E>(self, name: &str) -> Result<Key, E> {
        let Self { tables, scopes, expected } = self;
        let names = tables.get(root::ATTRIBUTE_NAMES);
        let is_it =
            |&id: &u16| usize::from(id) < names.entries.len() && tables.name(names, id) == name;
        let id = expected.filter(is_it).or_else(|| {
            let found = tables.find(names.lookup, name).map(|found| found.index);
            found.or_else(|| Some(tables.find_frozen(name)?.id))
        });
        let own = id.filter(|&id| tables.attribute(id).is_in(scopes));
        Ok(own.map_or_else(|| Key::Other(name.into()), Key::Own))
    }
}

/// Reads a list of names.
pub(super) struct KeysReader<'t>(pub(super) KeyReader<'t>);

impl<'de> DeserializeSeed<'de> for KeysReader<'_> {
    type Value = Vec<Key>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<Key>, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for KeysReader<'_> {
    type Value = Vec<Key>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of names of attributes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<Key>, A::Error> {
        // The data may claim any length.
        let mut keys = Vec::with_capacity(items.size_hint().unwrap_or(0).min(64));
        while let Some(key) = items.next_element_seed(self.0)? {
            keys.push(key);
        }
        Ok(keys)
    }
}
