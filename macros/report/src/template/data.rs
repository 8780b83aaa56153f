//! The export as a template's variables, worked out only as they are read.
//!
//! The registry and each definition are objects that hold nothing but an id. Reading a key runs the
//! export's own code for just that key, and passes the result through JSON, so a template and a
//! user's own generator see the same data.

use std::collections::HashMap;
use std::convert::Infallible;
use std::fmt;
use std::sync::{Arc, Mutex};

use attrium_codegen::model::Item;
use minijinja::Value;
use minijinja::value::{Enumerator, Object};
use serde::Serialize;

use crate::catalog::Catalog;
use crate::export::shape::{self, Entries};

/// Values that have been read are kept for a loop to read again, up to about this much of their JSON.
const MAX_KEPT_BYTES: usize = 64 << 20;

pub(super) fn of(catalog: Catalog) -> Value {
    let shared = Arc::new(Mutex::new(Shared { catalog, kept: HashMap::new(), kept_bytes: 0 }));
    Value::from_object(Lazy { shared, item: None })
}

/// minijinja's objects must own their data and be safe to share, though only one thread renders.
struct Shared {
    catalog: Catalog,
    kept: HashMap<(Option<Item>, String), Value>,
    kept_bytes: usize,
}

/// A definition, or the whole registry.
struct Lazy {
    shared: Arc<Mutex<Shared>>,
    item: Option<Item>,
}

impl fmt::Debug for Lazy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.item.fmt(f)
    }
}

impl Object for Lazy {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (mut shared, key) = (self.shared.lock().ok()?, (self.item, key.as_str()?.to_owned()));
        if let Some(value) = shared.kept.get(&key) {
            return Some(value.clone());
        }
        let mut lookup = Lookup { wanted: Some(&key.1), keys: Vec::new(), found: None };
        let Ok(()) = shape::write(&shared.catalog, self.item, &mut lookup);
        let value = match lookup.found? {
            Found::Json(json) => {
                shared.kept_bytes += json.len();
                serde_json::from_str(&json).expect("the export is JSON")
            }
            Found::Definitions(items) => {
                let lazy = |item| Self { shared: self.shared.clone(), item: Some(item) };
                Value::from_iter(items.into_iter().map(lazy).map(Value::from_object))
            }
        };
        if shared.kept_bytes > MAX_KEPT_BYTES {
            shared.kept.clear();
            shared.kept_bytes = 0;
        }
        shared.kept.insert(key, value.clone());
        Some(value)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let mut lookup = Lookup { wanted: None, keys: Vec::new(), found: None };
        if let Ok(shared) = self.shared.lock() {
            let Ok(()) = shape::write(&shared.catalog, self.item, &mut lookup);
        }
        Enumerator::Values(lookup.keys.into_iter().map(Value::from).collect())
    }
}

/// Lists the keys of an object, and works out the value of the one that is wanted.
struct Lookup<'k> {
    wanted: Option<&'k str>,
    keys: Vec<&'static str>,
    found: Option<Found>,
}

enum Found {
    Json(String),
    Definitions(Vec<Item>),
}

impl Lookup<'_> {
    fn offer(
        &mut self,
        key: &'static str,
        value: impl FnOnce() -> Found,
    ) -> Result<(), Infallible> {
        self.keys.push(key);
        if self.wanted == Some(key) {
            self.found = Some(value());
        }
        Ok(())
    }
}

impl Entries for Lookup<'_> {
    type Error = Infallible;

    fn value<T: Serialize>(
        &mut self,
        key: &'static str,
        value: impl FnOnce() -> T,
    ) -> Result<(), Infallible> {
        self.offer(key, || {
            Found::Json(serde_json::to_string(&value()).expect("its keys are strings"))
        })
    }

    fn definitions(
        &mut self,
        key: &'static str,
        items: impl FnOnce() -> Vec<Item>,
    ) -> Result<(), Infallible> {
        self.offer(key, || Found::Definitions(items()))
    }
}
