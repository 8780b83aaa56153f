//! The words that a target gives a store, and the order of its ancestors.
//!
//! A target is stored as patches: the words in which it differs from its first parent, or from the
//! defaults. A patch flips bits, so those of a whole line of parents can be applied in any order.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use crate::bits;
use crate::data::Data;
use crate::report::Report;
use crate::tables::{Patch, Slot, Tables, Type, root};
use crate::{Fault, FaultKind};

pub fn abstract_target(name: &str) -> Fault {
    Fault::new(
        FaultKind::Name,
        format!("`{name}` is an abstract target: select one that inherits from it"),
    )
}

/// Finds a target that a user selected, or reports why they can't.
pub fn select(tables: &Tables, name: &str, report: &mut Report) -> Option<u16> {
    let id = report.resolve(tables, tables.get(root::TARGET_NAMES), name, &None)?;
    if tables.target(id).is_abstract {
        report.faults.push(abstract_target(name));
        return None;
    }
    Some(id)
}

/// What a slot holds in a fresh store for `target`.
pub fn base_data(tables: &Tables, ty: Type, slot: Slot, target: Option<u16>) -> Data {
    if let Some(file) = tables.target_file(target) {
        return file.store(tables, slot.scope).data(ty, slot);
    }
    let (first, width) = (slot.value / 64, tables.width(ty));
    let word = |word| base_word(tables, slot.scope, target, word);
    if let Type::Set(_) = ty {
        return Data::Set((first..first + width / 64).map(word).collect());
    }
    let bits = bits::field(&[word(first)], slot.value as usize % 64, width);
    if ty.is_on_heap() { Data::Heap(tables.constant(ty, bits)) } else { Data::Field(bits) }
}

/// A target, its first parent, that one's first parent and so on.
#[inline]
fn first_parents(tables: &Tables, target: Option<u16>) -> impl Iterator<Item = u16> {
    core::iter::successors(target, |&id| tables.iter(tables.target(id).parents).next())
}

/// Gives `words` those of a fresh store for a built-in target, or for none.
#[inline]
pub fn fill_words(tables: &Tables, scope: u8, target: Option<u16>, words: &mut [u64]) {
    for (word, default) in words.iter_mut().zip(tables.iter(tables.defaults(scope))) {
        *word = default;
    }
    for id in first_parents(tables, target) {
        flip_patches(tables, scope, id, words);
    }
}

/// Turns the words of a target's first parent into its own, or back.
pub fn flip_patches(tables: &Tables, scope: u8, target: u16, words: &mut [u64]) {
    let all = tables.iter(tables.target_values(target).patches);
    for patch in all.filter(|patch| patch.scope == scope) {
        words[patch.word as usize] ^= patch.flip;
    }
}

/// One word of a fresh store for `target`.
#[inline]
pub fn base_word(tables: &Tables, scope: u8, target: Option<u16>, word: u32) -> u64 {
    let default = tables.item(tables.defaults(scope), word as usize);
    if target.is_none() { default } else { patched_word(tables, scope, target, word, default) }
}

fn patched_word(tables: &Tables, scope: u8, target: Option<u16>, word: u32, default: u64) -> u64 {
    if let Some(file) = tables.target_file(target) {
        return file.store(tables, scope).words[word as usize];
    }
    let place = |patch: Patch| (patch.scope, patch.word);
    let lists = first_parents(tables, target).map(|id| tables.target_values(id).patches);
    let all = lists.filter_map(|list| tables.search(list, (scope, word), place));
    all.fold(default, |word, patch| word ^ patch.flip)
}

/// A depth-first ordering: all that can be reached from `start`, each after its own `parents`, which
/// are followed from left to right. It leaves out what is marked in `is_visited`, and marks the rest.
pub fn lineage(start: u16, is_visited: &mut [bool], parents: &dyn Fn(u16) -> Vec<u16>) -> Vec<u16> {
    let mut order = Vec::new();
    if core::mem::replace(&mut is_visited[usize::from(start)], true) {
        return order;
    }
    let mut path = vec![(start, parents(start).into_iter())];
    while let Some((id, unvisited)) = path.last_mut() {
        if let Some(parent) = unvisited.find(|&parent| !is_visited[usize::from(parent)]) {
            is_visited[usize::from(parent)] = true;
            path.push((parent, parents(parent).into_iter()));
        } else {
            order.push(*id);
            path.pop();
        }
    }
    order
}
