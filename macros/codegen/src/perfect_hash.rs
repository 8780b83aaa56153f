//! Finding a perfect hash of some names, by hashing and displacing.

use attrium_engine::tables::Lookup;

/// After this many seeds, two names' words are taken to collide, and the table makes do with one.
const QUICK_SEEDS: usize = 16;

pub(crate) struct PerfectHash {
    pub(crate) seed: u64,
    /// How many words are taken from each name that they cover.
    pub(crate) words: u8,
    pub(crate) displacements: Vec<u32>,
    /// The position of the name in each slot. A spare slot repeats the first name.
    pub(crate) slots: Vec<usize>,
}

impl PerfectHash {
    /// The names are distinct. `hash` takes a seed, a number of words and a name.
    pub(crate) fn find(names: &[&str], hash: impl Fn(u64, u8, &[u8]) -> u64) -> Self {
        if names.is_empty() {
            return Self { seed: 0, words: 1, displacements: Vec::new(), slots: Vec::new() };
        }
        // At most four fifths full, about every second seed works.
        let slots = (names.len() + names.len() / 4).next_power_of_two().max(2);
        let (mut seed, mut quick) = (0_u64, std::iter::repeat_n(words(names), QUICK_SEEDS));
        loop {
            seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xd134_2543_de82_ef95) | 1;
            let words = quick.next().unwrap_or(1);
            let hashes: Vec<u64> =
                names.iter().map(|name| hash(seed, words, name.as_bytes())).collect();
            if let Some((displacements, holders)) = displace(&hashes, slots) {
                let slots = holders.iter().map(|holder| holder.unwrap_or(0)).collect();
                return Self { seed, words, displacements, slots };
            }
        }
    }
}

/// Enough words for seven names in eight. One more would cost each lookup more than it saves.
fn words(names: &[&str]) -> u8 {
    let is_enough = |&words: &u8| {
        8 * names.iter().filter(|name| name.len() > 8 * usize::from(words)).count() <= names.len()
    };
    (1..Lookup::MAX_WORDS).find(is_enough).unwrap_or(Lookup::MAX_WORDS)
}

/// A displacement for each bucket, and which hash then lands in each slot.
fn displace(hashes: &[u64], slots: usize) -> Option<(Vec<u32>, Vec<Option<usize>>)> {
    let mut buckets = vec![Vec::new(); slots / 2];
    for (index, &hash) in hashes.iter().enumerate() {
        let bucket = &mut buckets[Lookup::bucket(hash, slots / 2)];
        // No displacement parts two hashes that start in one slot.
        if bucket.iter().any(|&other| Lookup::slot(hashes[other] ^ hash, 0, slots) == 0) {
            return None;
        }
        bucket.push(index);
    }

    let mut displacements = vec![0; buckets.len()];
    let mut holders = vec![None; slots];
    let largest = buckets.iter().map(Vec::len).max()?;
    for size in (1..=largest).rev() {
        for (bucket, displacement) in
            buckets.iter().zip(&mut displacements).filter(|(bucket, _)| bucket.len() == size)
        {
            let slot =
                |index: usize, displacement| Lookup::slot(hashes[index], displacement, slots);
            let fits = |&displacement: &u32| {
                bucket.iter().all(|&index| holders[slot(index, displacement)].is_none())
            };
            *displacement = (0..slots as u32).find(fits)?;
            for &index in bucket {
                holders[slot(index, *displacement)] = Some(index);
            }
        }
    }
    Some((displacements, holders))
}
