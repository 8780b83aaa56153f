//! The strings and lists that a store owns.

use alloc::vec::Vec;

use crate::tables::Heap;

// Some small processors have no atomics, and so no `Arc`. There a clone copies.
#[cfg(not(target_has_atomic = "ptr"))]
use alloc::boxed::Box as Shared;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc as Shared;

/// The values that differ from the constant that their slot names, sorted by slot. Equal stores
/// thus have equal fields, a fresh store allocates nothing, and clones share until one is written.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Changed(Option<Shared<Vec<(u32, Heap)>>>);

impl Changed {
    pub const NONE: Self = Self(None);

    #[inline]
    pub fn as_slice(&self) -> &[(u32, Heap)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    #[inline]
    fn position(&self, at: u32) -> Result<usize, usize> {
        self.as_slice().binary_search_by_key(&at, |(at, _)| *at)
    }

    #[inline]
    pub fn get(&self, at: u32) -> Option<&Heap> {
        Some(&self.as_slice()[self.position(at).ok()?].1)
    }

    /// With `None`, the slot at `at` holds its constant again.
    pub fn put(&mut self, at: u32, value: Option<Heap>) {
        match (self.position(at), value) {
            (Ok(index), Some(value)) => self.values_mut()[index].1 = value,
            (Ok(_), None) if self.as_slice().len() == 1 => *self = Self::NONE,
            (Ok(index), None) => drop(self.values_mut().remove(index)),
            (Err(index), Some(value)) => self.values_mut().insert(index, (at, value)),
            (Err(_), None) => {}
        }
    }

    /// Moves out the value of the slot at `at`. The caller must then [`put`](Self::put) one back.
    pub fn take(&mut self, at: u32) -> Option<Heap> {
        let index = self.position(at).ok()?;
        Some(core::mem::replace(&mut self.values_mut()[index].1, Heap::String("".into())))
    }

    fn values_mut(&mut self) -> &mut Vec<(u32, Heap)> {
        // Most stores that change a string change only one.
        let values = self.0.get_or_insert_with(|| Shared::new(Vec::with_capacity(1)));
        #[cfg(target_has_atomic = "ptr")]
        let values = Shared::make_mut(values);
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &'static str) -> Option<Heap> {
        Some(Heap::String(text.into()))
    }

    #[test]
    fn a_write_to_a_clone_leaves_the_original_alone() {
        let mut original = Changed::NONE;
        original.put(32, text("old"));
        let mut clone = original.clone();
        clone.put(32, text("new"));
        assert_eq!(original.get(32), text("old").as_ref());
        assert_eq!(clone.get(32), text("new").as_ref());
    }

    #[test]
    fn undoing_every_change_gives_a_fresh_value() {
        let mut changed = Changed::NONE;
        changed.put(32, text("second"));
        changed.put(0, text("first"));
        changed.put(32, None);
        changed.put(0, None);
        assert!(changed == Changed::NONE);
    }
}
