//! A store whose size is known only at run time.

use alloc::vec::Vec;

use crate::changed::Changed;
use crate::store::StoreRef;
use crate::tables::{Columns, Tables};
use crate::write::StoreMut;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Store {
    pub scope: u8,
    pub words: Vec<u64>,
    pub changed: Changed,
}

impl Store {
    #[inline]
    pub fn view<'a>(&'a self, tables: &'a Tables) -> StoreRef<'a> {
        StoreRef { tables, scope: self.scope, words: &self.words, changed: &self.changed }
    }

    /// Row `position` of some columns.
    pub fn of_columns(tables: &Tables, columns: Columns, position: usize) -> Self {
        let words = tables.row_of(columns, position);
        Self { scope: columns.scope, words: tables.iter(words).collect(), changed: Changed::NONE }
    }

    pub fn defaults(tables: &Tables, scope: u8) -> Self {
        let words = tables.iter(tables.defaults(scope)).collect();
        Self { scope, words, changed: Changed::NONE }
    }

    #[inline]
    pub fn view_mut<'a>(&'a mut self, tables: &'a Tables) -> StoreMut<'a> {
        StoreMut {
            tables,
            scope: self.scope,
            words: &mut self.words,
            changed: Some(&mut self.changed),
            has_met_failure: false,
        }
    }
}
