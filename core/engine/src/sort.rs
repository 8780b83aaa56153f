//! Stable sorting that is compiled once.
//!
//! The standard sort is thousands of instructions for each closure that it is given. Those copies
//! were a twentieth of a user's cold build, so everything that such a build compiles sorts here.

use alloc::vec::Vec;
use core::cmp::Ordering;

pub fn ascending<T: Ord>(items: &mut [T]) {
    let order = sorted_positions(items.len(), &|a, b| items[a].cmp(&items[b]));
    rearrange(items, order);
}

/// It calls `key` once for each item.
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let mut keys = Vec::with_capacity(items.len());
    for item in &*items {
        keys.push(key(item));
    }
    rearrange(items, sorted_positions(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
}

fn sorted_positions(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..len);
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

/// Moves the item at `sources[n]` to `n`, one cycle of moves at a time.
fn rearrange<T>(items: &mut [T], mut sources: Vec<usize>) {
    for start in 0..items.len() {
        let mut at = start;
        while sources[at] != start {
            let source = core::mem::replace(&mut sources[at], at);
            items.swap(at, source);
            at = source;
        }
        sources[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        for len in 0..40_u32 {
            let mut ours = Vec::from_iter((0..len).map(|at| ((at * at + len) % 7, at)));
            let mut standard = ours.clone();
            by_key(&mut ours, |item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);

            ours.reverse();
            ascending(&mut ours);
            assert_eq!(ours, standard);
        }
    }
}
