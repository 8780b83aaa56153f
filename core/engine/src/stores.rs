//! The calls that write to one store or to a whole configuration.
//!
//! Each checks all that it is given before it touches a store, and then writes through [`transact`].
//! So a call that fails changes nothing, and one that succeeds leaves every formula with its result.

use alloc::vec::Vec;

use crate::data::Change;
use crate::report::Report;
use crate::scope::ScopeSet;
use crate::store::StoreRef;
use crate::tables::{Tables, root};
use crate::write::{Source, StoreMut, Writer};
use crate::{Error, Value, Warning};
use crate::{fingerprint, plain, text, validate};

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
pub fn scopes(stores: &impl Stores) -> ScopeSet {
    stores.views().as_ref().iter().map(|store| store.scope).collect()
}

/// Runs `write`, and undoes it if it leaves a formula without a result.
#[inline]
pub fn transact<S: Stores>(
    stores: &mut S,
    write: impl FnOnce(&mut [StoreMut<'_>]),
) -> Result<(), Error> {
    if !stores.tables().get(root::HAS_FALLIBLE_FORMULAS) {
        write(stores.views_mut().as_mut());
        return Ok(());
    }
    let before = stores.clone();
    let judged = {
        let mut views = stores.views_mut();
        write(views.as_mut());
        refuse_failures(views.as_mut())
    };
    judged.inspect_err(|_| *stores = before)
}

/// Fails if a formula that failed during a write still does.
#[inline]
fn refuse_failures(stores: &[StoreMut<'_>]) -> Result<(), Error> {
    let mut faults = Vec::new();
    for store in stores.iter().filter(|store| store.has_met_failure) {
        faults.append(&mut store.view().failing_formulas());
    }
    Error::unless_empty(faults)
}

/// Lets `write` write to each store, from the outermost inwards. The writer that it is given has
/// already taken in the new values of the outer stores, and `write` must finish it.
#[inline(always)]
pub fn write_each(stores: &mut [StoreMut<'_>], mut write: impl FnMut(&mut Writer<'_, '_>)) {
    match stores {
        [only] => write(&mut only.writer()),
        _ => write_several(stores, &mut write),
    }
}

fn write_several(stores: &mut [StoreMut<'_>], write: &mut dyn FnMut(&mut Writer<'_, '_>)) {
    let Some(tables) = stores.first().map(|store| store.tables) else { return };
    for scope in tables.iter(tables.get(root::SCOPES_OUTERMOST_FIRST)) {
        let Some(at) = stores.iter().position(|store| store.scope == scope) else { continue };
        let (before, [inner, after @ ..]) = stores.split_at_mut(at) else { continue };
        let mut writer = inner.writer();
        for outer in before.iter().chain(&*after) {
            if tables.scope(outer.scope).adopters >> scope & 1 != 0 {
                writer.adopt(outer.view());
            }
        }
        write(&mut writer);
    }
}

/// Writes each change, and marks it as set, in each of `stores` that has the attribute. A formula
/// may be left failing, so the caller must judge the result.
pub fn write_changes(stores: &mut [StoreMut<'_>], changes: &[Change]) {
    write_each(stores, |writer| {
        for change in changes {
            match change {
                Change::Edit(edit) => writer.apply(edit, Source::Explicit),
                Change::Append(edit) => writer.append(edit),
                &Change::Preset(id) => writer.apply_preset(id),
            }
        }
        writer.finish();
    });
}

/// Brings the outer values that each of `stores` remembers up to date with the others.
#[inline]
pub fn adopt_all(stores: &mut [StoreMut<'_>]) {
    if let [first, _, ..] = stores
        && first.tables.get(root::HAS_INPUTS)
    {
        write_each(stores, |writer| writer.finish());
    }
}

/// Brings a lone store up to date with the stores that it is within, which come nearest first.
#[inline]
pub fn adopt(store: &mut impl Stores, outers: &[StoreRef<'_>]) -> Result<(), Error> {
    if !validate::are_fit(&store.views().as_ref()[0], outers) {
        return Error::unless_empty(validate::unfit_outers(store.views().as_ref()[0], outers));
    }
    transact(store, |stores| {
        let mut writer = stores[0].writer();
        for &outer in outers {
            writer.adopt(outer);
        }
        writer.finish();
    })
}

pub fn apply(stores: &mut impl Stores, text: &str) -> Result<Vec<Warning>, Error> {
    let mut report = Report::default();
    let changes = text::changes(stores.tables(), scopes(stores), text, &mut report);
    commit(stores, &changes, report)
}

/// As [`apply`], but it leaves a formula that fails for `validate` to find. A search that tries many
/// texts needs to tell that from a text that is malformed.
pub fn apply_unjudged(stores: &mut impl Stores, text: &str) -> Result<Vec<Warning>, Error> {
    let mut report = Report::default();
    let changes = text::changes(stores.tables(), scopes(stores), text, &mut report);
    let warnings = report.finish()?;
    write_changes(stores.views_mut().as_mut(), &changes);
    Ok(warnings)
}

pub fn set_text(stores: &mut impl Stores, name: &str, text: &str) -> Result<Vec<Warning>, Error> {
    let (tables, mut report) = (stores.tables(), Report::default());
    let setting = report.resolve_setting(tables, scopes(stores), name.trim_ascii(), &None);
    let change = setting.and_then(|setting| text::lone_value(tables, setting, text, &mut report));
    commit(stores, change.as_slice(), report)
}

#[inline]
pub fn set_value(stores: &mut impl Stores, id: u16, value: &Value) -> Result<(), Error> {
    if plain::set_value(stores.views_mut().as_mut(), id, value) {
        return Ok(());
    }
    let attribute = stores.tables().attribute(id);
    attribute.refuse_if_frozen()?;
    let edit = Report::expect(|report| {
        attribute.require_in(scopes(stores), &None, report)?.check_value(value, report)
    })?;
    transact(stores, |stores| write_changes(stores, &[Change::Edit(edit)]))
}

#[inline]
pub fn apply_preset(stores: &mut impl Stores, preset: u16) -> Result<(), Error> {
    if let Some(fills) = stores.tables().plain_fills(preset) {
        for store in stores.views_mut().as_mut() {
            store.fill(fills);
        }
        return Ok(());
    }
    transact(stores, |stores| write_changes(stores, &[Change::Preset(preset)]))
}

/// Writes `changes`, unless `report` has a fault.
fn commit(
    stores: &mut impl Stores,
    changes: &[Change],
    report: Report,
) -> Result<Vec<Warning>, Error> {
    let warnings = report.finish()?;
    transact(stores, |stores| write_changes(stores, changes))?;
    Ok(warnings)
}

/// Unsets an attribute in each of `stores` that has it.
pub fn unset(stores: &mut impl Stores, id: u16) -> Result<(), Error> {
    stores.tables().attribute(id).refuse_if_frozen()?;
    transact(stores, |stores| {
        for store in &mut *stores {
            if let Some((attribute, slot)) = store.view().locate(id) {
                store.unset(attribute.row.ty, slot);
            }
        }
        adopt_all(stores);
    })
}

/// Makes `config` a fresh configuration for `target`.
pub fn reset(config: &mut impl ConfigStores, target: Option<u16>) {
    *config.target_id_mut() = target;
    for store in config.views_mut().as_mut() {
        store.reset(target);
    }
}

#[inline]
pub fn validate(config: &impl ConfigStores) -> Result<(), Error> {
    Error::unless_empty(validate::configuration(config.views().as_ref()))
}

pub fn fingerprint(config: &impl ConfigStores) -> u128 {
    let target = config.target_id().map(|id| config.tables().target_name(id));
    fingerprint::configuration(target, config.views().as_ref())
}
