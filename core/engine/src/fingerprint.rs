//! A hash of stores that goes by name, for cache keys.
//!
//! Users key caches on these bytes, which the manual lists, so they never change.

use core::hash::Hasher;

use siphasher::sip128::{Hasher128, SipHasher24};

use crate::bits;
use crate::store::{Fields, StoreRef};
use crate::tables::{Heap, Slot, Type, root};

pub fn store(store: StoreRef<'_>) -> u128 {
    let mut stream = Stream::default();
    stream.store(store, Parts::All);
    stream.finish()
}

pub fn configuration(target: Option<&str>, stores: &[StoreRef<'_>]) -> u128 {
    let mut stream = Stream::default();
    stream.text(target.unwrap_or_default());
    stream.stores(stores, Parts::All);
    stream.finish()
}

/// By values alone, with no target and no set flags.
pub fn values(stores: &[StoreRef<'_>]) -> u128 {
    let mut stream = Stream::default();
    stream.stores(stores, Parts::Values);
    stream.finish()
}

/// A short hash of a text.
pub fn text(text: &str) -> u64 {
    let mut stream = Stream::default();
    stream.text(text);
    stream.finish() as u64
}

/// By the names and values of some attributes, each of which is in its store.
pub fn attributes<'a>(attributes: impl Iterator<Item = (StoreRef<'a>, u16)>) -> u128 {
    let mut stream = Stream::default();
    for (store, id) in attributes {
        let (attribute, slot) = store.locate(id).expect("the store has the attribute");
        stream.text(attribute.name());
        stream.value(store, attribute.row.ty, slot);
    }
    stream.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum Parts {
    All,
    Values,
}

/// The hasher takes many bytes at once much faster than a few at a time, so they are gathered first.
struct Stream {
    hasher: SipHasher24,
    buffer: [u8; 512],
    len: usize,
}

impl Default for Stream {
    fn default() -> Self {
        Self { hasher: SipHasher24::new(), buffer: [0; _], len: 0 }
    }
}

impl Stream {
    fn finish(mut self) -> u128 {
        self.flush_with(&[]);
        self.hasher.finish128().as_u128()
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        match self.buffer.get_mut(self.len..self.len + bytes.len()) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.len += bytes.len();
            }
            None => self.flush_with(bytes),
        }
    }

    #[inline(never)]
    fn flush_with(&mut self, bytes: &[u8]) {
        self.hasher.write(&self.buffer[..core::mem::take(&mut self.len)]);
        self.hasher.write(bytes);
    }

    #[inline(always)]
    fn count(&mut self, count: usize) {
        self.write(&(count as u64).to_le_bytes());
    }

    #[inline(always)]
    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.write(text.as_bytes());
    }

    fn stores(&mut self, stores: &[StoreRef<'_>], parts: Parts) {
        self.count(stores.len());
        let Some(tables) = stores.first().map(|store| store.tables) else { return };
        for scope in tables.iter(tables.get(root::SCOPES_BY_NAME)) {
            if let Some(&store) = stores.iter().find(|store| store.scope == scope) {
                self.text(store.scope_name());
                self.store(store, parts);
            }
        }
    }

    fn store(&mut self, store: StoreRef<'_>, parts: Parts) {
        if parts == Parts::All {
            self.text(store.target().map_or("", |id| store.tables.target_name(id)));
        }
        let tracked = store.tables.scope(store.scope).tracked;
        self.count(tracked.len());
        let fields = Fields::of(store);
        for id in store.tables.iter(tracked) {
            let (ty, slot) = fields.place(id);
            self.text(fields.name(id));
            if parts == Parts::All {
                self.write(&[store.is_set(slot).into()]);
            }
            self.value(store, ty, slot);
        }
        if let Some(digest) = store.tables.get(root::CONSTANTS_DIGEST) {
            self.write(&digest.to_le_bytes());
        }
    }

    #[inline(always)]
    fn value(&mut self, store: StoreRef<'_>, ty: Type, slot: Slot) {
        let tables = store.tables;
        let member = |ty, member: i128| tables.name(tables.ty(ty).members, member as u16);
        match ty {
            Type::Bool => self.write(&[b'b', store.field(slot.value, 1) as u8]),
            Type::Int(_) => self.integer(store.number(ty, slot)),
            Type::Member(id) => self.string(member(id, store.number(ty, slot))),
            Type::String => self.string(store.text(slot.value)),
            Type::Set(id) => {
                let group = tables.group(id);
                let set = store.members(slot.value, group.words());
                self.list(bits::count(set));
                for member in tables.iter(group.row.by_name) {
                    if bits::get(set, member.into()) {
                        self.string(group.name(member));
                    }
                }
            }
            Type::Ints(_) | Type::Strings | Type::Members(_) => {
                let list = store.list(slot.value);
                self.list(list.size());
                if let Heap::Strings(items) = list {
                    items.iter().for_each(|item| self.string(item));
                }
                for item in list.ints().map(|(_, items)| items).unwrap_or_default() {
                    match ty {
                        Type::Members(id) => self.string(member(id, item)),
                        _ => self.integer(item),
                    }
                }
            }
        }
    }

    #[inline]
    fn integer(&mut self, value: i128) {
        self.write(b"i");
        self.write(&value.to_le_bytes());
    }

    fn string(&mut self, text: &str) {
        self.write(b"s");
        self.text(text);
    }

    /// Starts a list of `len` items.
    fn list(&mut self, len: usize) {
        self.write(b"l");
        self.count(len);
    }
}
