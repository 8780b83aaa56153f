//! Editing and validating the bits of a set.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::bits;
use crate::tables::{GroupRow, List, Relations, Switch, Tables};
use crate::wording::{abridged, joined};

/// A property group. Each of its sets is a slice of [`words`](Self::words) words.
#[derive(Clone, Copy)]
pub struct Group<'t> {
    pub tables: &'t Tables,
    pub row: GroupRow,
}

impl<'t> Group<'t> {
    /// A set can hold millions of conflicts, and a few dozen show what is wrong.
    const MAX_PROBLEMS: usize = 64;

    #[inline]
    pub fn size(self) -> usize {
        self.row.relations.len()
    }

    #[inline]
    pub fn words(self) -> usize {
        self.size().div_ceil(64)
    }

    pub fn name(self, member: u16) -> &'t str {
        self.tables.name(self.row.members, member)
    }

    pub fn names(self, set: &[u64]) -> impl Iterator<Item = &'t str> {
        bits::ones(set).map(move |member| self.name(member))
    }

    #[inline(always)]
    pub fn relations(self, member: u16) -> Relations {
        self.tables.item(self.row.relations, member)
    }

    /// The member and all that it implies.
    #[inline]
    pub fn implied(self, member: u16) -> impl Iterator<Item = u64> + 't {
        self.tables.iter(self.row.enables.chunk(member.into(), self.words()))
    }

    /// The member and all that imply it.
    #[inline]
    pub fn implying(self, member: u16) -> impl Iterator<Item = u64> + 't {
        self.tables.iter(self.row.disables.chunk(member.into(), self.words()))
    }

    /// An empty set with each of `members` enabled.
    pub fn closure(self, members: impl IntoIterator<Item = u16>) -> Vec<u64> {
        let mut set = vec![0; self.words()];
        for member in members {
            self.enable(&mut set, member);
        }
        set
    }

    /// Adds all that the members of `set` imply. Unlike `enable`, it applies no `implied_by_all`.
    pub fn add_implied(self, set: &mut [u64]) {
        for member in bits::ones(set.to_vec()) {
            for (word, implied) in set.iter_mut().zip(self.implied(member)) {
                *word |= implied;
            }
        }
    }

    #[inline]
    pub fn enable(self, set: &mut [u64], member: u16) {
        if self.row.has_implied_by_all {
            return self.enable_and_conclude(set, member);
        }
        for (word, implied) in set.iter_mut().zip(self.implied(member)) {
            *word |= implied;
        }
    }

    /// Also enables each `implied_by_all` member whose last source this adds.
    fn enable_and_conclude(self, set: &mut [u64], member: u16) {
        let mut pending = Vec::new();
        let mut next = Some(member);
        while let Some(member) = next {
            for (index, implied) in self.implied(member).enumerate() {
                let added = implied & !set[index];
                set[index] |= implied;
                for bit in bits::ones([added]) {
                    let source = self.relations(index as u16 * 64 + bit);
                    let concluded = self.tables.iter(source.helps_imply);
                    pending.extend(concluded.filter(|&other| self.is_due(set, other)));
                }
            }
            next = pending.pop();
        }
    }

    #[inline]
    pub fn disable(self, set: &mut [u64], member: u16) {
        for (word, implying) in set.iter_mut().zip(self.implying(member)) {
            *word &= !implying;
        }
    }

    pub fn switch(self, set: &mut [u64], Switch { member, on }: Switch) {
        if on { self.enable(set, member) } else { self.disable(set, member) }
    }

    /// The first list of the member's `implied_by_all` that the set has all of.
    fn complete_sources(self, set: &[u64], member: u16) -> Option<List<u16>> {
        let mut ways = self.tables.iter(self.relations(member).implied_by_all);
        ways.find(|&sources| self.tables.iter(sources).all(|source| bits::get(set, source.into())))
    }

    fn is_due(self, set: &[u64], member: u16) -> bool {
        !bits::get(set, member.into()) && self.complete_sources(set, member).is_some()
    }

    /// What the set lacks of what its members imply. Only `insert` and `remove` can cause this.
    pub fn gaps(self, set: &[u64]) -> impl Iterator<Item = String> {
        let pairs = bits::ones(set).flat_map(move |member| {
            let implied = self.tables.iter(self.relations(member).implies);
            implied.map(move |implied| (member, implied))
        });
        let gaps = pairs.filter(|&(_, implied)| !bits::get(set, implied.into()));
        gaps.take(Self::MAX_PROBLEMS).map(move |(member, implied)| {
            format!("`{}` implies `{}`, which is missing", self.name(member), self.name(implied))
        })
    }

    /// The pairs of members in the set that conflict.
    #[inline]
    fn conflicts(self, set: &[u64]) -> impl Iterator<Item = (u16, u16)> {
        let words = self.tables.iter(self.row.conflicting).zip(set);
        bits::ones_of(words.map(|(conflicting, has)| conflicting & has)).flat_map(move |member| {
            let others = self.tables.iter(self.relations(member).conflicts);
            let others =
                others.filter(move |&other| member <= other && bits::get(set, other.into()));
            others.map(move |other| (member, other))
        })
    }

    /// The members that the set lacks, though it has all of a list of their `implied_by_all`.
    #[inline]
    fn missing(self, set: &[u64]) -> impl Iterator<Item = u16> {
        let words = self.tables.iter(self.row.concluded).zip(set);
        let absent = bits::ones_of(words.map(|(concluded, has)| concluded & !has));
        absent.filter(move |&member| self.complete_sources(set, member).is_some())
    }

    pub fn is_valid(self, set: &[u64]) -> bool {
        (!self.row.has_conflicts || self.conflicts(set).next().is_none())
            && (!self.row.has_implied_by_all || self.missing(set).next().is_none())
    }

    /// What makes the set invalid.
    pub fn problems(self, set: &[u64]) -> Vec<String> {
        let conflicts = Vec::from_iter(self.conflicts(set).take(Self::MAX_PROBLEMS));
        let missing = Vec::from_iter(self.missing(set).take(Self::MAX_PROBLEMS));
        let mut problems = Vec::new();
        if conflicts.is_empty() && missing.is_empty() {
            return problems;
        }

        let impliers = self.impliers(set);
        let chain = |member| self.chain(set, &impliers, member);
        for &(member, other) in &conflicts {
            problems.push(format!("{} conflicts with {}", chain(member), chain(other)));
        }
        for &member in &missing {
            let sources = self.tables.iter(self.complete_sources(set, member).unwrap_or_default());
            let (name, sources) = (self.name(member), abridged(sources.map(chain), " and "));
            problems.push(format!("`{name}` is missing, though it follows from {sources}"));
        }
        problems
    }

    /// For each member, one in the set that implies it directly.
    fn impliers(self, set: &[u64]) -> Vec<Option<u16>> {
        let mut impliers = vec![None; self.size()];
        for member in bits::ones(set) {
            for implied in self.tables.iter(self.relations(member).implies) {
                impliers[usize::from(implied)].get_or_insert(member);
            }
        }
        impliers
    }

    /// A member, and how it came to be in the set.
    fn chain(self, set: &[u64], impliers: &[Option<u16>], member: u16) -> String {
        let (mut links, mut top) = (vec![String::from(self.name(member))], member);
        while let Some(implier) = impliers[usize::from(top)] {
            links.push(self.name(implier).into());
            top = implier;
        }
        links.reverse();
        if let Some(sources) = self.complete_sources(set, top) {
            let sources = self.tables.iter(sources);
            links.insert(0, joined(sources.map(|source| self.name(source)), " + "));
        }
        match links.len() {
            1 => format!("`{}`", self.name(member)),
            _ => format!("`{}` ({})", self.name(member), abridged(links, " -> ")),
        }
    }
}
