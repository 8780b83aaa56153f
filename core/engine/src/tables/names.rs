//! Finding a name through a perfect hash: one displacement, one slot, one comparison.
//!
//! Branches on a name's length are what make lookups slow. So a table takes the same number of
//! words from most of its names, overlapping where a name is shorter, and hashes and compares those.

use core::hint::select_unpredictable;

use super::encoding::rows;
use super::{Encode, List, Tables};

rows! {
    /// A perfect hash table. Both lists are a power of two long, or empty.
    pub struct Lookup {
        pub seed: u64,
        /// How many words are taken from each name that they cover.
        pub words: u8,
        /// Whether so many names are under eight bytes that a branch on that would be mispredicted.
        pub has_many_short_names: bool,
        pub displacements: List<u32>,
        /// A spare slot repeats another, so it needs no test of its own.
        pub slots: List<Spelling>,
    }

    /// A name or an alias.
    pub struct Spelling {
        /// Where its words are in the data or, if it is too long for those, its bytes in the text.
        pub start: u32,
        pub len: u8,
        pub found: Found,
    }

    /// What a name stands for.
    pub struct Found {
        /// Whether the alias, or what it names, is deprecated.
        pub warns: bool,
        pub index: u16,
    }
}

impl Lookup {
    pub const MAX_WORDS: u8 = 8;

    /// For a generated enum `self` is a constant, which leaves straight code once this is inlined.
    #[inline(always)]
    pub fn find(self, tables: &Tables, name: &str) -> Option<Found> {
        if self.slots.is_empty() {
            return None;
        }
        let (name, buffer) = (name.as_bytes(), &mut [0; _]);
        let Some(words) = self.take_words(name, buffer) else {
            let Spelling { start, found, .. } =
                self.candidate(tables, name, self.hash_bytes(name))?;
            return tables.text.as_bytes()[start as usize..].starts_with(name).then_some(found);
        };
        let Spelling { start, found, .. } =
            self.candidate(tables, name, self.hash_words(name, words))?;
        let stored = &tables.data[start as usize..start as usize + 8 * words.len()];
        let mut differences = 0;
        for (at, word) in words.iter().enumerate() {
            differences |= word ^ u64::read(&stored[8 * at..]);
        }
        (differences == 0).then_some(found)
    }

    /// The one spelling that `name` can be, if it is as long.
    #[inline(always)]
    fn candidate(self, tables: &Tables, name: &[u8], hash: u64) -> Option<Spelling> {
        let bucket = Self::bucket(hash, self.displacements.len());
        let slot = Self::slot(hash, tables.item(self.displacements, bucket), self.slots.len());
        let spelling = tables.item(self.slots, slot);
        (usize::from(spelling.len) == name.len()).then_some(spelling)
    }

    /// The words of a name, unless it is too long. With its length, they tell it from any other.
    #[inline(always)]
    pub fn take_words<'b>(
        self,
        name: &[u8],
        buffer: &'b mut [u64; Self::MAX_WORDS as usize],
    ) -> Option<&'b [u64]> {
        let words = &mut buffer[..self.words.into()];
        if name.len() > 8 * words.len() {
            return None;
        }
        let branch_below = if self.has_many_short_names { 4 } else { 8 };
        if name.len() < branch_below {
            words[0] = short_word(name);
            return Some(words);
        }
        // A short name that took no branch reads its words from zeros, and then gets the same word.
        let is_short = name.len() < 8;
        let whole = select_unpredictable(is_short, &[0; 8][..], name);
        for (at, word) in words.iter_mut().enumerate() {
            *word = u64::read(&whole[(name.len().max(8) - 8).min(8 * at)..]);
        }
        words[0] |= select_unpredictable(is_short, short_word(name), 0);
        Some(words)
    }

    pub fn hash(self, name: &[u8]) -> u64 {
        match self.take_words(name, &mut [0; _]) {
            Some(words) => self.hash_words(name, words),
            None => self.hash_bytes(name),
        }
    }

    /// If there are several words, some names collide under every seed.
    #[inline(always)]
    fn hash_words(self, name: &[u8], words: &[u64]) -> u64 {
        let mut folded = 0_u64;
        for word in words {
            folded = folded.rotate_left(5) ^ word;
        }
        mix(folded, self.seed.wrapping_add(name.len() as u64))
    }

    /// Hashes a name of more than eight bytes. No two collide under every seed.
    #[inline]
    fn hash_bytes(self, name: &[u8]) -> u64 {
        let (seed, len) = (self.seed, name.len());
        let word = |at: usize| u64::read(&name[at..]);
        let mut hash = seed.wrapping_mul(2 * len as u64 + 3);
        for pair in name[..len - 1].as_chunks::<16>().0 {
            hash = mix(u64::read(pair) ^ hash, u64::read(&pair[8..]) ^ seed);
        }
        mix(word(len.saturating_sub(16)) ^ hash, word(len - 8) ^ seed.rotate_left(21))
    }

    #[inline]
    pub fn bucket(hash: u64, buckets: usize) -> usize {
        (hash >> 32) as usize & (buckets - 1)
    }

    #[inline]
    pub fn slot(hash: u64, displacement: u32, slots: usize) -> usize {
        (hash as u32 ^ displacement) as usize & (slots - 1)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_the_same_words_with_or_without_the_branch() {
        let text = b"EnableLoadStoreVectorizer";
        let words = |has_many_short_names, name| {
            let (displacements, slots) = (List::default(), List::default());
            let lookup = Lookup { seed: 1, words: 3, has_many_short_names, displacements, slots };
            lookup.take_words(name, &mut [0; _]).map(<[u64]>::to_vec)
        };
        for len in 0..=text.len() {
            let name = &text[..len];
            assert_eq!(words(true, name), words(false, name), "{len} bytes");
            assert_eq!(words(true, name).is_some(), len <= 24, "{len} bytes");
        }
    }
}
