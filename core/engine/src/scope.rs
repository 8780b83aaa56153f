//! Scopes, and sets of them.

use crate::bits;
use crate::tables::{Tables, root};

/// Some scopes, such as those that a text may write to. It has one bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ScopeSet(u64);

impl ScopeSet {
    pub const ALL: Self = Self(u64::MAX);

    #[inline]
    pub fn only(scope: u8) -> Self {
        Self(1 << scope)
    }

    #[inline]
    pub fn of_bits(bits: u64) -> Self {
        Self(bits)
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
