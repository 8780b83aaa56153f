//! Building the perfect hash that the runtime reads, by hashing and displacing.

use attrium_engine::tables::{List, Lookup, Spelling, Tables};

/// After this many seeds, two names' words are taken to collide, and the table makes do with one.
const QUICK_SEEDS: usize = 16;

/// Builds the lookup of some distinct names. The same names always give the same tables.
pub(super) fn build(tables: &mut Tables, names: &[(&str, Spelling)]) -> Lookup {
    let mut lookup =
        Lookup { seed: 0, words: 1, displacements: List::default(), slots: List::default() };
    if names.is_empty() {
        return lookup;
    }
    // At most four fifths full, about every second seed works.
    let slots = (names.len() + names.len() / 4).next_power_of_two().max(2);
    let mut quick = std::iter::repeat_n(words(names), QUICK_SEEDS);
    loop {
        lookup.seed =
            lookup.seed.wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xd134_2543_de82_ef95) | 1;
        lookup.words = quick.next().unwrap_or(1);
        let hashes: Vec<u64> = names.iter().map(|(name, _)| lookup.hash(name.as_bytes())).collect();
        if let Some((displacements, holders)) = displace(&hashes, slots) {
            let spellings: Vec<_> =
                names.iter().map(|name| store_words(tables, lookup, name)).collect();
            let slots: Vec<_> =
                holders.iter().map(|holder| spellings[holder.unwrap_or(0)]).collect();
            lookup.displacements = tables.push_list(&displacements);
            lookup.slots = tables.push_list(&slots);
            return lookup;
        }
    }
}

fn store_words(
    tables: &mut Tables,
    lookup: Lookup,
    &(name, spelling): &(&str, Spelling),
) -> Spelling {
    let start = tables.data.len() as u32;
    lookup.take_words(name.as_bytes(), &mut [0; _]).map_or(spelling, |words| {
        tables.push_list(words);
        Spelling { start, ..spelling }
    })
}

/// Enough words for seven names in eight. One more would cost each lookup more than it saves.
fn words(names: &[(&str, Spelling)]) -> u8 {
    let is_enough = |&words: &u8| {
        8 * names.iter().filter(|(_, name)| name.len > 8 * words).count() <= names.len()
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
