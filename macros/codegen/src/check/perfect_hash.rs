//! Building the perfect hash that the runtime reads, by hashing and displacing.

use attrium_runtime::tables::{List, Lookup, Spelling, Tables, name_hash};

/// Builds the lookup of some distinct names. The same names always give the same tables.
pub(super) fn build(tables: &mut Tables, names: &[(&str, Spelling)]) -> Lookup {
    if names.is_empty() {
        return Lookup { seed: 0, displacements: List::default(), slots: List::default() };
    }
    // At most four fifths full, about every second seed works.
    let slots = (names.len() + names.len() / 4).next_power_of_two().max(2);
    let mut seed = 0_u64;
    loop {
        seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xd134_2543_de82_ef95) | 1;
        let hashes: Vec<u64> = names.iter().map(|(name, _)| name_hash(seed, name)).collect();
        if let Some((displacements, holders)) = displace(&hashes, slots) {
            let slots: Vec<_> = holders.iter().map(|holder| names[holder.unwrap_or(0)].1).collect();
            return Lookup {
                seed,
                displacements: tables.push_list(&displacements),
                slots: tables.push_list(&slots),
            };
        }
    }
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
            bucket.iter().for_each(|&index| holders[slot(index, *displacement)] = Some(index));
        }
    }
    Some((displacements, holders))
}
