//! Stores and configurations of a registry that was read at run time.
//!
//! Generated code has a type for each of these, whose size is known. The checker and the command use
//! the ones here, and the engine treats both alike.

use attrium_engine::Value;
pub use attrium_engine::dynamic::Store;
use attrium_engine::scope::ScopeSet;
use attrium_engine::store::StoreRef;
use attrium_engine::stores::{self, ConfigStores, Stores};
use attrium_engine::tables::Tables;
use attrium_engine::write::StoreMut;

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
