//! A table with an entry for each value of a module.

use std::ops::{Index, IndexMut};

use super::{Module, ValueId};

/// It has no room for values that are added after it is made.
pub(crate) struct PerValue<T>(Vec<T>);

impl<T: Clone> PerValue<T> {
    pub(crate) fn new(module: &Module, initial: T) -> Self {
        Self(vec![initial; module.values.len()])
    }
}

impl<T> Index<ValueId> for PerValue<T> {
    type Output = T;

    fn index(&self, value: ValueId) -> &T {
        &self.0[value.into_raw().into_u32() as usize]
    }
}

impl<T> IndexMut<ValueId> for PerValue<T> {
    fn index_mut(&mut self, value: ValueId) -> &mut T {
        &mut self.0[value.into_raw().into_u32() as usize]
    }
}
