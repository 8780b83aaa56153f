//! Finding a name through a perfect hash: one displacement, one slot, one comparison.

use super::encoding::rows;
use super::{Encode, Entry, List, Namespace, Tables};

rows! {
    /// A perfect hash table. Both lists are a power of two long, or empty.
    pub struct Lookup {
        pub seed: u64,
        pub displacements: List<u32>,
        /// A spare slot repeats another, so it needs no test of its own.
        pub slots: List<Spelling>,
    }

    /// A name or an alias.
    pub struct Spelling {
        pub start: u32,
        pub len: u8,
        /// Whether the alias, or what it names, is deprecated.
        pub warns: bool,
        pub index: u16,
    }
}

impl Lookup {
    #[inline]
    pub fn bucket(hash: u64, buckets: usize) -> usize {
        (hash >> 32) as usize & (buckets - 1)
    }

    #[inline]
    pub fn slot(hash: u64, displacement: u32, slots: usize) -> usize {
        (hash as u32 ^ displacement) as usize & (slots - 1)
    }
}

impl Tables {
    #[inline]
    pub fn find(&self, lookup: Lookup, name: &str) -> Option<Spelling> {
        if lookup.slots.is_empty() {
            return None;
        }
        let hash = name_hash(lookup.seed, name);
        let bucket = Lookup::bucket(hash, lookup.displacements.len());
        let displacement = self.item(lookup.displacements, bucket);
        let slot = Lookup::slot(hash, displacement, lookup.slots.len());
        let found = self.item(lookup.slots, slot);
        let spelt = &self.text.as_bytes()[found.start as usize..][..found.len.into()];
        (spelt == name.as_bytes()).then_some(found)
    }

    #[inline]
    pub fn entry(&self, names: Namespace, index: impl Into<usize>) -> Entry {
        self.item(names.entries, index)
    }

    #[inline]
    pub fn name(&self, names: Namespace, index: impl Into<usize>) -> &str {
        self.str(self.entry(names, index).name)
    }

    /// The member whose code is `code`.
    pub fn find_code(&self, names: Namespace, code: i64) -> Option<u16> {
        self.search(names.by_code, code, |index| self.item(names.codes, index))
    }
}

/// Hashes every byte of `name`. No two names collide under all seeds.
#[inline]
pub fn name_hash(seed: u64, name: &str) -> u64 {
    let bytes = name.as_bytes();
    let len = bytes.len();
    let word = |at: usize| u64::read(&bytes[at..]);
    let sized = seed.wrapping_mul(2 * len as u64 + 3);
    if len < 8 {
        return mix(short_word(bytes) ^ seed, sized);
    }
    let mut hash = mix(word(0) ^ seed, word((len - 8).min(8)) ^ sized);
    let mut at = 16;
    while at + 16 < len {
        hash = mix(word(at) ^ hash, word(at + 8) ^ seed);
        at += 16;
    }
    let tail = word(len.saturating_sub(16)) ^ seed.rotate_left(21);
    hash ^ mix(tail, word(len - 8) ^ seed.rotate_left(43))
}

/// All of a name of fewer than eight bytes, in one word.
#[inline]
fn short_word(bytes: &[u8]) -> u64 {
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&head), Some(&tail)) => {
            u64::from(u32::from_le_bytes(head)) << 32 | u64::from(u32::from_le_bytes(tail))
        }
        _ => bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[inline]
fn mix(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    (product >> 64) as u64 ^ product as u64
}
