//! The words that a target gives a store, and the order of its ancestors.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::attribute::Reach;
use super::edit::Edit;
use super::report::Report;
use super::text;
use crate::tables::{List, Patch, Tables, TargetRow, root};
use crate::{Fault, FaultKind};

pub(crate) fn abstract_target(name: &str) -> Fault {
    Fault::new(
        FaultKind::Name,
        format!("`{name}` is an abstract target: select one that inherits from it"),
    )
}

impl Tables {
    pub fn target(&self, id: u16) -> TargetRow {
        self.row(root::TARGETS, id)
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

    /// The values that a target gives itself.
    pub fn own_edits(&self, id: u16) -> Vec<Edit> {
        let values = self.str(self.target(id).values);
        text::edits(self, Reach::configuration(self), values, &mut Report::default())
    }

    /// The ancestors of a target and then itself, in the order in which they apply.
    /// It leaves out those that `is_new` refuses, which it asks once on each arrival.
    pub fn lineage_where(&self, target: u16, mut is_new: impl FnMut(u16) -> bool) -> Vec<u16> {
        let parents = |id| self.iter(self.target(id).parents);
        let mut order = Vec::new();
        let mut path = vec![(target, parents(target))];
        while let Some((id, unvisited)) = path.last_mut() {
            if let Some(parent) = unvisited.find(|&parent| is_new(parent)) {
                path.push((parent, parents(parent)));
            } else {
                order.push(*id);
                path.pop();
            }
        }
        order
    }

    pub fn lineage(&self, target: u16) -> Vec<u16> {
        let mut seen = vec![false; self.get(root::TARGETS).len()];
        self.lineage_where(target, |id| !core::mem::replace(&mut seen[usize::from(id)], true))
    }

    /// The patches of a target, its first parent, that one's first parent and so on.
    fn patches(&self, target: Option<u16>) -> impl Iterator<Item = List<Patch>> {
        let first_parent =
            |row: &TargetRow| self.iter(row.parents).next().map(|id| self.target(id));
        core::iter::successors(target.map(|id| self.target(id)), first_parent)
            .map(|row| row.patches)
    }

    pub(super) fn fill_words(&self, scope: u8, target: Option<u16>, words: &mut [u64]) {
        for (word, default) in words.iter_mut().zip(self.iter(self.scope(scope).defaults)) {
            *word = default;
        }
        let patches = self.patches(target).flat_map(|patches| self.iter(patches));
        for patch in patches.filter(|patch| patch.scope == scope) {
            words[patch.word as usize] ^= patch.flip;
        }
    }

    pub(super) fn base_word(&self, scope: u8, target: Option<u16>, word: u32) -> u64 {
        let place = |patch: Patch| (patch.scope, patch.word);
        let patches =
            self.patches(target).filter_map(|patches| self.search(patches, (scope, word), place));
        let default = self.item(self.scope(scope).defaults, word as usize);
        patches.fold(default, |word, patch| word ^ patch.flip)
    }
}
