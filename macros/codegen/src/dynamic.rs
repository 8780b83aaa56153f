//! Stores and configurations of a registry that was read at run time.
//!
//! Generated code has a type for each of these, whose size is known. The checker and the command use
//! the ones here, and the engine treats both alike.

use attrium_engine::Value;
use attrium_engine::changed::Changed;
use attrium_engine::scope::ScopeSet;
use attrium_engine::store::StoreRef;
use attrium_engine::stores::{self, ConfigStores, Stores};
use attrium_engine::tables::{Columns, Tables};
use attrium_engine::write::StoreMut;

/// A store of a registry that was read at run time.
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

/// A configuration of a registry that was read at run time.
#[derive(Clone)]
pub struct DynamicConfig<'t> {
    tables: &'t Tables,
    target: Option<u16>,
    stores: Vec<Store>,
}

impl<'t> DynamicConfig<'t> {
    pub fn new(tables: &'t Tables, target: Option<u16>) -> Self {
        let scopes = ScopeSet::configuration(tables).iter();
        let mut config = Self {
            tables,
            target,
            stores: scopes.map(|scope| Store::defaults(tables, scope)).collect(),
        };
        stores::reset(&mut config, target);
        config
    }

    /// The value of an attribute in the first scope that has it.
    pub fn value(&self, id: u16) -> Option<Value> {
        self.stores.iter().find_map(|store| store.view(self.tables).value_of(id))
    }
}

impl Stores for DynamicConfig<'_> {
    fn tables(&self) -> &Tables {
        self.tables
    }

    fn views(&self) -> impl AsRef<[StoreRef<'_>]> {
        self.stores.iter().map(|store| store.view(self.tables)).collect::<Vec<_>>()
    }

    fn views_mut(&mut self) -> impl AsMut<[StoreMut<'_>]> {
        self.stores.iter_mut().map(|store| store.view_mut(self.tables)).collect::<Vec<_>>()
    }
}

impl ConfigStores for DynamicConfig<'_> {
    fn target_id(&self) -> Option<u16> {
        self.target
    }

    fn target_id_mut(&mut self) -> &mut Option<u16> {
        &mut self.target
    }
}
