//! A borrowed list of the members of an enum.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::{fmt, iter, slice};

use super::enums;
use crate::Named;

/// What `get` gives for an attribute of a type such as `Width[]`: members in order, with any repeats.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemberList<'a, E> {
    indices: &'a [u16],
    members: PhantomData<E>,
}

impl<'a, E: Named> MemberList<'a, E> {
    pub(super) fn new(indices: &'a [u16]) -> Self {
        Self { indices, members: PhantomData }
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The item at `position`.
    pub fn get(&self, position: usize) -> Option<E> {
        self.indices.get(position).copied().map(enums::widen)
    }

    /// Whether `member` is an item.
    pub fn contains(&self, member: E) -> bool {
        self.indices.contains(&member.index())
    }

    /// The items, in order.
    pub fn iter(&self) -> <Self as IntoIterator>::IntoIter {
        self.into_iter()
    }

    /// A copy of the items.
    pub fn to_vec(&self) -> Vec<E> {
        self.iter().collect()
    }
}

impl<'a, E: Named> IntoIterator for MemberList<'a, E> {
    type Item = E;
    type IntoIter = iter::Map<slice::Iter<'a, u16>, fn(&u16) -> E>;

    fn into_iter(self) -> Self::IntoIter {
        self.indices.iter().map(|&index| enums::widen(index))
    }
}

impl<E: Named, const N: usize> PartialEq<[E; N]> for MemberList<'_, E> {
    fn eq(&self, other: &[E; N]) -> bool {
        self.iter().eq(*other)
    }
}

impl<E: Named> PartialEq<&[E]> for MemberList<'_, E> {
    fn eq(&self, other: &&[E]) -> bool {
        self.iter().eq(other.iter().copied())
    }
}

impl<E: Named> PartialEq<Vec<E>> for MemberList<'_, E> {
    fn eq(&self, other: &Vec<E>) -> bool {
        *self == other.as_slice()
    }
}

impl<E: Named> fmt::Debug for MemberList<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
