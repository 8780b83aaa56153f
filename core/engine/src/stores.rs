//! What one store and a whole configuration have in common.

use alloc::vec::Vec;

use crate::data::{Change, Edit};
use crate::report::Report;
use crate::scope::ScopeSet;
use crate::store::{Store, StoreRef};
use crate::tables::{Tables, root};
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
    stores.iter().map(|store| store.scope).collect()
}

/// Writes each value, and marks it as set, in each of `stores` that has the attribute.
pub fn write(stores: &mut [StoreMut<'_>], edits: &[Edit]) {
    for store in &mut *stores {
        store.apply(edits, Source::Explicit);
    }
    adopt(stores);
}

/// As [`write()`], with each preset's values in its place.
pub fn write_changes(stores: &mut [StoreMut<'_>], changes: impl IntoIterator<Item = Change>) {
    let Some(tables) = stores.first().map(|store| store.tables) else { return };
    let mut edits = Vec::new();
    for change in changes {
        match change {
            Change::Edit(edit) => edits.push(edit),
            Change::Preset(id) => {
                edits.append(&mut tables.preset_edits(id));
                write(stores, &core::mem::take(&mut edits));
            }
        }
    }
    write(stores, &edits);
}

/// Brings the outer values that each of `stores` remembers up to date with the others.
#[inline]
pub fn adopt(stores: &mut [StoreMut<'_>]) {
    if let [first, _, ..] = stores
        && !first.tables.get(root::ADOPTING_SCOPES).is_empty()
    {
        adopt_in_order(first.tables, stores);
    }
}

fn adopt_in_order(tables: &Tables, stores: &mut [StoreMut<'_>]) {
    for scope in tables.iter(tables.get(root::ADOPTING_SCOPES)) {
        let Some(at) = stores.iter().position(|store| store.scope == scope) else {
            continue;
        };
        let (before, [inner, after @ ..]) = stores.split_at_mut(at) else { continue };
        for outer in before.iter().chain(&*after) {
            if tables.scope(outer.scope).adopters >> scope & 1 != 0 {
                inner.adopt(outer.view());
            }
        }
    }
}

pub fn apply(
    tables: &Tables,
    stores: &mut [StoreMut<'_>],
    text: &str,
) -> Result<Vec<Warning>, Error> {
    let mut report = Report::default();
    let changes = text::changes(tables, scopes(stores), text, &mut report);
    let warnings = report.finish()?;
    write_changes(stores, changes);
    Ok(warnings)
}

pub fn set_text(
    tables: &Tables,
    stores: &mut [StoreMut<'_>],
    name: &str,
    text: &str,
) -> Result<Vec<Warning>, Error> {
    let mut report = Report::default();
    if let Some(setting) =
        tables.resolve_setting(scopes(stores), name.trim_ascii(), &None, &mut report)
        && let Some(change) = text::lone_value(tables, setting, text, &mut report)
    {
        write_changes(stores, [change]);
    }
    report.finish()
}

pub fn set_value(
    tables: &Tables,
    stores: &mut [StoreMut<'_>],
    id: u16,
    value: &Value,
) -> Result<(), Error> {
    let edit = Report::expect(|report| {
        tables.attribute(id).require_in(scopes(stores), &None, report)?.check_value(value, report)
    })?;
    write(stores, &[edit]);
    Ok(())
}

/// Unsets an attribute in each of `stores` that has it.
pub fn unset(tables: &Tables, stores: &mut [StoreMut<'_>], id: u16) {
    let attribute = tables.attribute(id);
    for store in &mut *stores {
        if let Some(slot) = attribute.slot(store.scope) {
            store.unset(attribute.row.ty, slot);
        }
    }
    adopt(stores);
}

/// Makes `config` a fresh configuration for `target`.
pub fn reset(config: &mut impl ConfigStores, target: Option<u16>) {
    *config.target_id_mut() = target;
    for store in config.views_mut().as_mut() {
        store.reset(target);
    }
}

pub fn validate(config: &impl ConfigStores) -> Result<(), Error> {
    Error::unless_empty(validate::configuration(config.views().as_ref()))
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
