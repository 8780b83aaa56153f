//! What one store and a whole configuration have in common.

use alloc::vec::Vec;

use crate::data::Edit;
use crate::report::Report;
use crate::scope::ScopeSet;
use crate::store::{Store, StoreRef};
use crate::tables::Tables;
use crate::write::{Source, StoreMut};
use crate::{Error, Value, Warning};
use crate::{fingerprint, text, validate};

/// One store, or one for each scope of a configuration.
pub trait Stores: Clone {
    fn tables(&self) -> &Tables;
    fn views(&self) -> impl AsRef<[StoreRef<'_>]>;
    fn views_mut(&mut self) -> impl AsMut<[StoreMut<'_>]>;
}

/// The stores of every scope but those of columns.
pub trait ConfigStores: Stores {
    fn target_id(&self) -> Option<u16>;
    fn target_id_mut(&mut self) -> &mut Option<u16>;
}

#[inline]
pub fn scopes(stores: &[StoreMut<'_>]) -> ScopeSet {
    stores.iter().map(|store| store.header.scope).collect()
}

/// Writes each value, and marks it as set, in each of `stores` that has the attribute.
pub fn write(stores: &mut [StoreMut<'_>], edits: &[Edit]) {
    for store in stores {
        store.apply(edits, Source::Explicit);
    }
}

pub fn apply(
    tables: &Tables,
    stores: &mut [StoreMut<'_>],
    text: &str,
) -> Result<Vec<Warning>, Error> {
    let mut report = Report::default();
    let edits = text::edits(tables, scopes(stores), text, &mut report);
    let warnings = report.finish()?;
    write(stores, &edits);
    Ok(warnings)
}

pub fn set_text(
    tables: &Tables,
    stores: &mut [StoreMut<'_>],
    name: &str,
    text: &str,
) -> Result<Vec<Warning>, Error> {
    let mut report = Report::default();
    if let Some(attribute) =
        tables.resolve_attribute(scopes(stores), name.trim_ascii(), &None, &mut report)
        && let Some(edit) = text::lone_value(attribute, text, &mut report)
    {
        write(stores, &[edit]);
    }
    report.finish()
}

pub fn set_value(store: StoreMut<'_>, id: u16, value: &Value) -> Result<(), Error> {
    let edit = Report::expect(|report| {
        let attribute = store.tables.attribute(id).require_in(
            ScopeSet::only(store.header.scope),
            &None,
            report,
        )?;
        attribute.check_value(value, report)
    })?;
    write(&mut [store], &[edit]);
    Ok(())
}

/// Makes `config` a fresh configuration for `target`.
pub fn reset(config: &mut impl ConfigStores, target: Option<u16>) {
    *config.target_id_mut() = target;
    for store in config.views_mut().as_mut() {
        store.reset(target);
    }
}

pub fn validate(config: &impl ConfigStores) -> Result<(), Error> {
    Error::unless_empty(validate::all_faults(config.views().as_ref()))
}

pub fn fingerprint(config: &impl ConfigStores) -> u128 {
    let target = config.target_id().map(|id| config.tables().target_name(id));
    fingerprint::configuration(target, config.views().as_ref())
}

/// A configuration of a registry that was read at run time.
#[derive(Clone)]
pub struct DynamicConfig<'t> {
    tables: &'t Tables,
    target: Option<u16>,
    stores: Vec<Store<Vec<u64>>>,
}

impl<'t> DynamicConfig<'t> {
    pub fn new(tables: &'t Tables, target: Option<u16>) -> Self {
        let scopes = ScopeSet::configuration(tables).iter();
        let mut config = Self {
            tables,
            target,
            stores: scopes.map(|scope| Store::defaults(tables, scope)).collect(),
        };
        reset(&mut config, target);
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
