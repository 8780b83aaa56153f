//! Checking a store's formulas and sets, and the rules that hold in its scope.
//!
//! A rule reads its own store and those that it is within. For a lone store, the caller hands those
//! in, so they must first be checked to belong together. The stores of a configuration always do.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::expression::Frame;
use crate::store::StoreRef;
use crate::tables::{Type, root};
use crate::wording::abridged;
use crate::{Error, Fault, FaultKind, Warning};

/// Validates the first store of `chain`. The others are those that it is within, nearest first.
pub fn store(chain: &[StoreRef<'_>]) -> Result<(), Error> {
    let (store, outers) = (chain[0], &chain[1..]);
    if let Some(fault) = missing_target(store) {
        return Err(fault.into());
    }
    // All else would be judged on values that are out of date, or that don't belong together.
    Error::unless_empty(unfit_outers(store, outers))?;
    Error::unless_empty(stale_inputs(store, outers))?;
    let mut faults = Vec::new();
    add_faults(store, chain, &mut faults);
    Error::unless_empty(faults)
}

/// What keeps `store` from relying on `outers`: one is for another target, is itself stale, or has
/// a formula that fails.
pub fn unfit_outers(store: StoreRef<'_>, outers: &[StoreRef<'_>]) -> Vec<Fault> {
    let mut faults = Vec::from_iter(outers.iter().filter_map(|&it| other_target(it, store)));
    if faults.is_empty() {
        for &outer in outers {
            faults.append(&mut stale_inputs(outer, outers));
            faults.append(&mut outer.failing_formulas());
        }
    }
    faults
}

/// A fault if `store` was made for another target than `expected` was.
#[inline]
pub fn other_target(store: StoreRef<'_>, expected: StoreRef<'_>) -> Option<Fault> {
    let target = |store: StoreRef<'_>| match store.target() {
        Some(id) => format!("target `{}`", store.tables.stored_target_name(id)),
        None => "no target".into(),
    };
    (store.target() != expected.target()).then(|| {
        let (scope, found, expected) = (store.scope_name(), target(store), target(expected));
        let message =
            format!("the `{scope}` store is for {found}, but is used with one for {expected}");
        Fault::new(FaultKind::Target, message)
    })
}

/// What is wrong with the stores of a configuration.
pub fn configuration(stores: &[StoreRef<'_>]) -> Vec<Fault> {
    match stores.first().copied().and_then(missing_target) {
        Some(fault) => [fault].into(),
        None => all_faults(stores),
    }
}

/// As [`configuration`], whether or not they have a target.
pub fn all_faults(stores: &[StoreRef<'_>]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for &store in stores {
        add_faults(store, stores, &mut faults);
    }
    faults
}

/// A fault for each formula of `stores` that is followed, and fails.
pub fn failing_formulas(stores: &[StoreRef<'_>]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for store in stores {
        faults.append(&mut store.failing_formulas());
    }
    faults
}

/// The rules of level `warn` that `store` breaks, and its set values that a force overrules. The
/// stores that it is within are among `stores`.
pub fn warnings(store: StoreRef<'_>, stores: &[StoreRef<'_>]) -> Vec<Warning> {
    if missing_target(store).is_some() {
        return Vec::new();
    }
    let mut faults = broken_rules(store, stores, Level::Warn);
    faults.append(&mut store.overruled_settings());
    faults.into_iter().map(Warning).collect()
}

pub fn all_warnings(stores: &[StoreRef<'_>]) -> Vec<Warning> {
    stores.iter().flat_map(|&store| warnings(store, stores)).collect()
}

fn add_faults(store: StoreRef<'_>, stores: &[StoreRef<'_>], faults: &mut Vec<Fault>) {
    faults.append(&mut store.failing_formulas());
    faults.append(&mut invalid_sets(store));
    faults.append(&mut broken_rules(store, stores, Level::Error));
}

fn missing_target(store: StoreRef<'_>) -> Option<Fault> {
    let tables = store.tables;
    let is_needed = tables.get(root::REQUIRES_TARGET) && !tables.scope(store.scope).is_column;
    (is_needed && store.target().is_none()).then(|| {
        let targets =
            abridged(tables.targets().map(|id| format!("`{}`", tables.target_name(id))), ", ");
        let choices = if targets.is_empty() {
            "the registry has none".into()
        } else {
            format!("select one of {targets}")
        };
        Fault::new(FaultKind::MissingTarget, format!("a target is required: {choices}"))
    })
}

fn stale_inputs(store: StoreRef<'_>, outers: &[StoreRef<'_>]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for input in store.inputs() {
        if let Some(&outer) = outers.iter().find(|it| it.scope == input.outer.scope)
            && !store.is_current(&input, outer)
        {
            let attribute = store.tables.attribute(input.attribute);
            let state = |store: StoreRef<'_>, slot| {
                let flag = if input.has_flag && store.is_set(slot) { " (set)" } else { "" };
                format!("{}{flag}", store.value(input.ty, slot))
            };
            let message = format!(
                "the `{}` store is stale: its formulas read `{}` as {}, but the `{}` store has {}; call `adopt`",
                store.scope_name(),
                attribute.name(),
                state(store, input.copy),
                outer.scope_name(),
                state(outer, input.outer),
            );
            faults.push(attribute.fault(FaultKind::Stale, message));
        }
    }
    faults
}

/// Names the scope of `store`, if what a message is about has several.
fn in_scope(store: StoreRef<'_>, has_several: bool) -> String {
    if has_several { format!(" in scope `{}`", store.scope_name()) } else { String::new() }
}

fn invalid_sets(store: StoreRef<'_>) -> Vec<Fault> {
    let (tables, mut faults) = (store.tables, Vec::new());
    let sets = tables.iter(tables.scope(store.scope).sets);
    for (attribute, slot) in sets.filter_map(|id| store.locate(id)) {
        let Type::Set(ty) = attribute.row.ty else { continue };
        let group = tables.group(ty);
        for problem in group.problems(store.members(slot.value, group.words())) {
            let place = in_scope(store, attribute.row.slots.len() > 1);
            let message = format!("`{}` is invalid{place}: {problem}", attribute.name());
            faults.push(attribute.fault(FaultKind::Set, message));
        }
    }
    faults
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Error,
    Warn,
}

/// The rules of one level that `store` breaks. The stores that it is within are among `stores`.
pub fn broken_rules(store: StoreRef<'_>, stores: &[StoreRef<'_>], level: Level) -> Vec<Fault> {
    let (tables, mut faults) = (store.tables, Vec::new());
    let frame = Frame::new(tables, stores);
    let rules = tables.iter(tables.scope(store.scope).rules);
    for rule in rules.filter(|rule| rule.is_warning == (level == Level::Warn)) {
        let cause = match frame.holds(rule.check) {
            Ok(true) => continue,
            Ok(false) => String::new(),
            Err(undefined) => format!(" by {undefined}"),
        };
        let (name, place) = (tables.str(rule.name), in_scope(store, rule.has_several_scopes));
        let why = match rule.message {
            Some(message) => tables.str(message).into(),
            None => format!("`{}` must hold", tables.str(rule.check.text)),
        };
        let values = frame.values(rule.check);
        let message = format!("rule `{name}` is broken{place}{cause}: {why} ({values})");
        let mut fault = Fault::new(FaultKind::Rule, message);
        fault.details.rule = Some((rule.id, name.into()));
        frame.blame(rule.check, &mut fault);
        faults.push(fault);
    }
    faults
}
