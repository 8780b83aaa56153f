//! The words that a target gives a store, and the order of its ancestors.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use crate::bits;
use crate::data::Data;
use crate::report::Report;
use crate::tables::{List, Patch, Slot, Tables, TargetRow, TargetValues, Type, root};
use crate::{Fault, FaultKind};

pub fn abstract_target(name: &str) -> Fault {
    Fault::new(
        FaultKind::Name,
        format!("`{name}` is an abstract target: select one that inherits from it"),
    )
}

impl Tables {
    pub fn target(&self, id: u16) -> TargetRow {
        self.row(root::TARGETS, id)
    }

    pub fn target_values(&self, id: u16) -> TargetValues {
        self.row(root::TARGET_VALUES, id)
    }

    pub fn target_name(&self, id: u16) -> &str {
        self.name(self.get(root::TARGET_NAMES), id)
    }

    /// The targets that can be selected.
    pub fn targets(&self) -> impl Iterator<Item = u16> + Clone {
        (0..self.get(root::TARGETS).len() as u16).filter(|&id| !self.target(id).is_abstract)
    }

    /// Finds a target that a user selected, or reports why they can't.
    pub fn select_target(&self, name: &str, report: &mut Report) -> Option<u16> {
        let id = report.resolve(self, self.get(root::TARGET_NAMES), name, &None)?;
        if self.target(id).is_abstract {
            report.faults.push(abstract_target(name));
            return None;
        }
        Some(id)
    }

    /// The ancestors of a target and then itself, in the order in which they apply.
    pub fn target_lineage(&self, target: u16) -> Vec<u16> {
        let mut is_applied = vec![false; self.get(root::TARGETS).len()];
        lineage(target, &mut is_applied, &|id| self.iter(self.target(id).parents).collect())
    }

    /// What a slot holds in a fresh store for `target`.
    pub fn base_data(&self, ty: Type, slot: Slot, target: Option<u16>) -> Data {
        let (first, width) = (slot.value / 64, self.width(ty));
        let word = |word| self.base_word(slot.scope, target, word);
        if let Type::Set(_) = ty {
            return Data::Set((first..first + width / 64).map(word).collect());
        }
        let bits = bits::field(&[word(first)], slot.value as usize % 64, width);
        if ty.is_on_heap() { Data::Heap(self.constant(ty, bits)) } else { Data::Field(bits) }
    }

    /// The patches of a target, its first parent, that one's first parent and so on.
    fn patches(&self, target: Option<u16>) -> impl Iterator<Item = List<Patch>> {
        let first_parent = |&id: &u16| self.iter(self.target(id).parents).next();
        core::iter::successors(target, first_parent).map(|id| self.target_values(id).patches)
    }

    pub fn fill_words(&self, scope: u8, target: Option<u16>, words: &mut [u64]) {
        for (word, default) in words.iter_mut().zip(self.iter(self.defaults(scope))) {
            *word = default;
        }
        let patches = self.patches(target).flat_map(|patches| self.iter(patches));
        for patch in patches.filter(|patch| patch.scope == scope) {
            words[patch.word as usize] ^= patch.flip;
        }
    }

    /// Turns the words of a target's first parent into its own, or back.
    pub fn flip_patches(&self, scope: u8, target: u16, words: &mut [u64]) {
        let patches = self.iter(self.target_values(target).patches);
        for patch in patches.filter(|patch| patch.scope == scope) {
            words[patch.word as usize] ^= patch.flip;
        }
    }

    pub fn base_word(&self, scope: u8, target: Option<u16>, word: u32) -> u64 {
        let place = |patch: Patch| (patch.scope, patch.word);
        let patches =
            self.patches(target).filter_map(|patches| self.search(patches, (scope, word), place));
        let default = self.item(self.defaults(scope), word as usize);
        patches.fold(default, |word, patch| word ^ patch.flip)
    }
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
