//! Keeping apart what the branches of an undecided `#if` define, and joining it at the `#endif`.

use std::collections::HashMap;

use super::macros::{Macros, Meaning};

#[derive(Default)]
pub(super) struct Branches<'a> {
    /// The names that the current branch has changed, and what they meant before it.
    changed: HashMap<&'a str, Meaning<'a>>,
    /// What the branches that changed a name left it as, and how many they are.
    outcomes: HashMap<&'a str, (Meaning<'a>, usize)>,
    ended: usize,
}

impl<'a> Branches<'a> {
    pub(super) fn record(&mut self, name: &'a str, before: Meaning<'a>) {
        self.changed.entry(name).or_insert(before);
    }

    /// Undoes the branch's changes, which the next one doesn't see.
    pub(super) fn end_branch(&mut self, macros: &mut Macros<'a>) {
        for (name, before) in std::mem::take(&mut self.changed) {
            let after = macros.set(name, before);
            let (outcome, branches) = self.outcomes.entry(name).or_insert((after.clone(), 0));
            *outcome = outcome.or(&after);
            *branches += 1;
        }
        self.ended += 1;
    }

    /// What each changed name means after the `#endif`. `is_one_taken` if there is an `#else`.
    pub(super) fn join(
        self,
        macros: &Macros<'a>,
        is_one_taken: bool,
    ) -> Vec<(&'a str, Meaning<'a>)> {
        let mut meanings = Vec::new();
        for (name, (outcome, branches)) in self.outcomes {
            let is_always_changed = is_one_taken && branches == self.ended;
            let meaning =
                if is_always_changed { outcome } else { macros.meaning(name).or(&outcome) };
            meanings.push((name, meaning));
        }
        meanings
    }
}
