//! A hash of stores that goes by name, for cache keys.
//!
//! Users key caches on these bytes, which the manual lists, so they never change.

use alloc::vec::Vec;
use core::hash::Hasher;

use siphasher::sip128::{Hasher128, SipHasher24};

use crate::Value;
use crate::sort;
use crate::store::StoreRef;
use crate::tables::{Slot, Type};

pub fn store(store: StoreRef<'_>) -> u128 {
    let mut stream = Stream::default();
    stream.store(store);
    stream.finish()
}

pub fn configuration(target: Option<&str>, stores: &[StoreRef<'_>]) -> u128 {
    let mut stream = Stream::default();
    stream.text(target.unwrap_or_default());
    stream.count(stores.len());
    for store in by_name(stores) {
        stream.text(store.scope_name());
        stream.store(store);
    }
    stream.finish()
}

/// By values alone, with no target and no set flags.
pub fn values(stores: &[StoreRef<'_>]) -> u128 {
    let mut stream = Stream::default();
    stream.count(stores.len());
    for store in by_name(stores) {
        stream.text(store.scope_name());
        let tracked = tracked(store);
        stream.count(tracked.len());
        for (name, ty, slot) in tracked {
            stream.text(name);
            stream.value(store.value(ty, slot));
        }
    }
    stream.finish()
}

fn by_name<'a>(stores: &[StoreRef<'a>]) -> Vec<StoreRef<'a>> {
    let mut stores = stores.to_vec();
    sort::by_key(&mut stores, |store| store.scope_name());
    stores
}

fn tracked(store: StoreRef<'_>) -> Vec<(&str, Type, Slot)> {
    let tracked = store.attributes().filter(|(attribute, _)| attribute.row.tracked);
    let mut tracked: Vec<_> =
        tracked.map(|(attribute, slot)| (attribute.name(), attribute.row.ty, slot)).collect();
    sort::by_key(&mut tracked, |&(name, ..)| name);
    tracked
}

#[derive(Default)]
struct Stream(SipHasher24);

impl Stream {
    fn finish(self) -> u128 {
        self.0.finish128().as_u128()
    }

    fn count(&mut self, count: usize) {
        self.0.write(&(count as u64).to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.0.write(text.as_bytes());
    }

    fn store(&mut self, store: StoreRef<'_>) {
        self.text(store.target().map_or("", |id| store.tables.target_name(id)));
        let tracked = tracked(store);
        self.count(tracked.len());
        for (name, ty, slot) in tracked {
            self.text(name);
            self.0.write(&[store.is_set(slot).into()]);
            self.value(store.value(ty, slot));
        }
    }

    fn value(&mut self, value: Value) {
        match value {
            Value::Bool(value) => self.0.write(&[b'b', value.into()]),
            Value::Int(value) => {
                self.0.write(b"i");
                self.0.write(&value.to_le_bytes());
            }
            Value::String(text) | Value::Member(text) => {
                self.0.write(b"s");
                self.text(&text);
            }
            Value::Set(mut names) => {
                sort::ascending(&mut names);
                self.value(Value::List(names.into_iter().map(Value::Member).collect()));
            }
            Value::List(items) => {
                self.0.write(b"l");
                self.count(items.len());
                for item in items {
                    self.value(item);
                }
            }
        }
    }
}
