//! Scopes, and sets of them.

use crate::bits;
use crate::tables::{Columns, List, ScopeRow, Slot, Tables, root};

/// Some scopes, such as those that a text may write to. It has one bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ScopeSet(u64);

impl ScopeSet {
    pub const ALL: Self = Self(u64::MAX);

    #[inline]
    pub fn only(scope: u8) -> Self {
        Self(1 << scope)
    }

    /// Every scope but those of columns.
    pub fn configuration(tables: &Tables) -> Self {
        (0..tables.get(root::SCOPES).len() as u8)
            .filter(|&id| !tables.scope(id).is_column)
            .collect()
    }

    #[inline]
    pub fn has(self, scope: u8) -> bool {
        self.0 >> scope & 1 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = u8> + Clone {
        bits::ones([self.0]).map(|scope| scope as u8)
    }
}

impl FromIterator<u8> for ScopeSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = u8>>(scopes: I) -> Self {
        Self(scopes.into_iter().fold(0, |set, scope| set | 1 << scope))
    }
}

impl Tables {
    #[inline]
    pub fn scope(&self, id: u8) -> ScopeRow {
        self.row(root::SCOPES, id)
    }

    /// The words of a store with no target.
    #[inline]
    pub fn defaults(&self, scope: u8) -> List<u64> {
        self.row(root::DEFAULTS, scope)
    }

    /// The words of row `position` of some columns.
    #[inline]
    pub fn row_of(&self, columns: Columns, position: usize) -> List<u64> {
        let words = self.scope(columns.scope).words as usize;
        self.row(root::ROWS, columns.table as usize).chunk(position, words)
    }

    /// Whether a write to `slot` may change a value that an inner scope remembers.
    #[inline]
    pub fn is_exported(&self, slot: Slot) -> bool {
        slot.watch.is_some() && self.scope(slot.scope).adopters != 0
    }

    /// Whether a write to `slot` may leave a formula without a result.
    #[inline]
    pub fn can_fail(&self, slot: Slot) -> bool {
        slot.watch.is_some_and(|watch| self.get(watch).can_fail)
    }

    pub fn scope_name(&self, id: u8) -> &str {
        self.str(self.scope(id).name)
    }
}
