//! Checking a store's formulas and sets, and the rules that hold in its scope.
//!
//! A rule reads its own store and those that it is within. For a lone store, the caller hands those
//! in, so they must first be checked to belong together. The stores of a configuration always do.
//!
//! Each check is a short test that is inlined, and a cold function that words what it finds. In
//! generated code the tables are constants, so a test of something that a scope lacks costs nothing.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::expression::Frame;
use crate::store::StoreRef;
use crate::tables::{ConstrainedSet, Tables, root};
use crate::wording::abridged;
use crate::{Error, Fault, FaultKind, Warning, bits};

/// Validates the first store of `chain`. The others are those that it is within, nearest first.
#[inline(always)]
pub fn store(chain: &[StoreRef<'_>]) -> Result<(), Error> {
    let (store, outers) = (chain[0], &chain[1..]);
    // All else would be judged on values that are out of date, or that don't belong together.
    if lacks_target(store) || !are_fit(&chain[0], outers) || !has_adopted(&chain[0], outers) {
        Error::unless_empty(unfit_chain(chain))?;
    }
    let mut faults = Vec::new();
    if store.tables.get(root::CAN_BE_INVALID) {
        add_faults(store, chain, &mut faults);
    }
    Error::unless_empty(faults)
}

#[cold]
fn unfit_chain(chain: &[StoreRef<'_>]) -> Vec<Fault> {
    let (store, outers) = (chain[0], &chain[1..]);
    if lacks_target(store) {
        return [missing_target(store.tables)].into();
    }
    let faults = unfit_outers(store, outers);
    if faults.is_empty() { stale_inputs(store, outers) } else { faults }
}

/// Whether [`unfit_outers`] would find nothing.
#[inline(always)]
pub fn are_fit(store: &StoreRef<'_>, outers: &[StoreRef<'_>]) -> bool {
    for outer in outers {
        if outer.target() != store.target()
            || !has_adopted(outer, outers)
            || outer.may_have_failures() && !outer.failing_formulas().is_empty()
        {
            return false;
        }
    }
    true
}

#[inline(always)]
fn has_adopted(store: &StoreRef<'_>, outers: &[StoreRef<'_>]) -> bool {
    for outer in outers {
        if !store.has_adopted(outer) {
            return false;
        }
    }
    true
}

/// What keeps `store` from relying on `outers`: one is for another target, is itself stale, or has
/// a formula that fails.
#[cold]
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
#[inline(always)]
pub fn configuration(stores: &[StoreRef<'_>]) -> Vec<Fault> {
    match stores.first() {
        Some(&store) if lacks_target(store) => [missing_target(store.tables)].into(),
        Some(store) if store.tables.get(root::CAN_BE_INVALID) => all_faults(stores),
        _ => Vec::new(),
    }
}

/// As [`configuration`], whether or not they have a target.
#[inline(always)]
pub fn all_faults(stores: &[StoreRef<'_>]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for &store in stores {
        add_faults(store, stores, &mut faults);
    }
    faults
}

/// A fault for each formula of `stores` that is followed, and fails.
#[inline]
pub fn failing_formulas(stores: &[StoreRef<'_>]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for &store in stores {
        add_failing_formulas(store, &mut faults);
    }
    faults
}

/// The rules of level `warn` that `store` breaks, and its set values that a force overrules. The
/// stores that it is within are among `stores`.
pub fn warnings(store: StoreRef<'_>, stores: &[StoreRef<'_>]) -> Vec<Warning> {
    if lacks_target(store) {
        return Vec::new();
    }
    let mut faults = broken_rules(store, stores, Level::Warn);
    faults.append(&mut store.overruled_settings());
    faults.into_iter().map(Warning).collect()
}

pub fn all_warnings(stores: &[StoreRef<'_>]) -> Vec<Warning> {
    stores.iter().flat_map(|&store| warnings(store, stores)).collect()
}

#[inline(always)]
fn add_faults(store: StoreRef<'_>, stores: &[StoreRef<'_>], faults: &mut Vec<Fault>) {
    add_failing_formulas(store, faults);
    add_invalid_sets(store, stores, faults);
    add_broken_rules(store, stores, Level::Error, faults);
}

#[inline(always)]
fn add_failing_formulas(store: StoreRef<'_>, faults: &mut Vec<Fault>) {
    if store.may_have_failures() {
        faults.append(&mut store.failing_formulas());
    }
}

#[inline]
fn lacks_target(store: StoreRef<'_>) -> bool {
    let tables = store.tables;
    tables.get(root::REQUIRES_TARGET)
        && !tables.scope(store.scope).is_column
        && store.target().is_none()
}

#[cold]
fn missing_target(tables: &Tables) -> Fault {
    let targets =
        abridged(tables.targets().map(|id| format!("`{}`", tables.target_name(id))), ", ");
    let choices = if targets.is_empty() {
        "the registry has none".into()
    } else {
        format!("select one of {targets}")
    };
    Fault::new(FaultKind::MissingTarget, format!("a target is required: {choices}"))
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

#[inline(always)]
fn add_invalid_sets(store: StoreRef<'_>, stores: &[StoreRef<'_>], faults: &mut Vec<Fault>) {
    let tables = store.tables;
    for row in tables.iter(tables.scope(store.scope).constrained_sets) {
        let is_valid = match row.mask {
            Some(function) => Frame::new(tables, stores).failing(function) == Some(0),
            None => {
                let group = tables.group(row.group);
                group.is_valid(store.members(row.value, group.words()))
            }
        };
        if !is_valid {
            add_problems(store, row, faults);
        }
    }
}

#[cold]
fn add_problems(store: StoreRef<'_>, row: ConstrainedSet, faults: &mut Vec<Fault>) {
    let (attribute, group) = (store.tables.attribute(row.attribute), store.tables.group(row.group));
    for problem in group.problems(store.members(row.value, group.words())) {
        let place = in_scope(store, attribute.row.slots.len() > 1);
        let message = format!("`{}` is invalid{place}: {problem}", attribute.name());
        faults.push(attribute.fault(FaultKind::Set, message));
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Error,
    Warn,
}

/// The rules of one level that `store` breaks. The stores that it is within are among `stores`.
pub fn broken_rules(store: StoreRef<'_>, stores: &[StoreRef<'_>], level: Level) -> Vec<Fault> {
    let mut faults = Vec::new();
    add_broken_rules(store, stores, level, &mut faults);
    faults
}

#[inline(always)]
fn add_broken_rules(
    store: StoreRef<'_>,
    stores: &[StoreRef<'_>],
    level: Level,
    faults: &mut Vec<Fault>,
) {
    let (tables, scope) = (store.tables, store.tables.scope(store.scope));
    for (chunk, function) in tables.iter(scope.rule_masks).enumerate() {
        let frame = Frame::new(tables, stores);
        // If one is undefined, each is evaluated again to find which.
        let suspects = bits::ones([frame.failing(function).unwrap_or(u64::MAX)]);
        let positions = suspects.map(|bit| 64 * chunk + usize::from(bit));
        for position in positions.take_while(|&position| position < scope.rules.len()) {
            if tables.item(scope.rules, position).is_warning == (level == Level::Warn) {
                faults.extend(broken_rule(store, &frame, position));
            }
        }
    }
}

/// A fault, unless the rule at this position holds.
#[cold]
fn broken_rule(store: StoreRef<'_>, frame: &Frame<'_>, position: usize) -> Option<Fault> {
    let tables = store.tables;
    let rule = tables.item(tables.scope(store.scope).rules, position);
    let cause = match frame.holds(rule.check) {
        Ok(true) => return None,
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
    Some(fault)
}
