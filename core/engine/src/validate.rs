//! Checking a store's formulas and sets, and the rules that hold in its scope.
//!
//! A chain is a store and then those that it is within, nearest first.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::expression::Evaluator;
use crate::store::StoreRef;
use crate::tables::{Type, root};
use crate::wording::abridged;
use crate::{Error, Fault, FaultKind, Warning};

/// Validates the first store of a chain.
pub fn store(chain: &[StoreRef<'_>]) -> Result<(), Error> {
    Error::unless_empty(
        missing_target(chain[0]).map_or_else(|| faults(chain), |fault| [fault].into()),
    )
}

/// What is wrong with the stores of a configuration.
pub fn configuration(stores: &[StoreRef<'_>]) -> Vec<Fault> {
    match stores.iter().copied().find_map(missing_target) {
        Some(fault) => [fault].into(),
        None => all_faults(stores),
    }
}

/// As [`configuration`], whether or not they have a target.
pub fn all_faults(stores: &[StoreRef<'_>]) -> Vec<Fault> {
    let mut all = Vec::new();
    for &store in stores {
        all.append(&mut faults(&chain(store, stores)));
    }
    all
}

/// The rules of level `warn` that the first store of a chain breaks.
pub fn warnings(chain: &[StoreRef<'_>]) -> Vec<Warning> {
    if missing_target(chain[0]).is_some() {
        return Vec::new();
    }
    broken_rules(chain, Level::Warn).into_iter().map(Warning).collect()
}

pub fn all_warnings(stores: &[StoreRef<'_>]) -> Vec<Warning> {
    let mut all = Vec::new();
    for &store in stores {
        all.append(&mut warnings(&chain(store, stores)));
    }
    all
}

/// Fails if a store of a configuration remembers a value that its outer store no longer has.
pub fn refuse_stale(stores: &[StoreRef<'_>]) -> Result<(), Error> {
    let mut all = Vec::new();
    for &store in stores {
        all.append(&mut stale_inputs(store, stores));
    }
    Error::unless_empty(all)
}

/// The chain of `store` among `stores`.
pub fn chain<'a>(store: StoreRef<'a>, stores: &[StoreRef<'a>]) -> Vec<StoreRef<'a>> {
    let outer = |store: &StoreRef<'_>| {
        let within = store.tables.scope(store.scope).within?;
        stores.iter().copied().find(|other| other.scope == within)
    };
    core::iter::successors(Some(store), outer).collect()
}

fn faults(chain: &[StoreRef<'_>]) -> Vec<Fault> {
    let stale = stale_inputs(chain[0], chain);
    if !stale.is_empty() {
        // All else would be judged on results that are out of date.
        return stale;
    }
    [chain[0].failing_formulas(), invalid_sets(chain[0]), broken_rules(chain, Level::Error)]
        .concat()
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

pub fn broken_rules(chain: &[StoreRef<'_>], level: Level) -> Vec<Fault> {
    let (tables, mut faults) = (chain[0].tables, Vec::new());
    let mut evaluator = Evaluator::new(tables, chain);
    let rules = tables.iter(tables.scope(chain[0].scope).rules);
    for rule in rules.filter(|rule| rule.is_warning == (level == Level::Warn)) {
        let cause = match evaluator.holds(rule.check) {
            Ok(true) => continue,
            Ok(false) => String::new(),
            Err(undefined) => format!(" by {undefined}"),
        };
        let (name, place) = (tables.str(rule.name), in_scope(chain[0], rule.has_several_scopes));
        let why = match rule.message {
            Some(message) => tables.str(message).into(),
            None => format!("`{}` must hold", tables.str(rule.check.text)),
        };
        let values = evaluator.values(rule.check);
        let message = format!("rule `{name}` is broken{place}{cause}: {why} ({values})");
        let mut fault = Fault::new(FaultKind::Rule, message);
        fault.details.rule = Some((rule.id, name.into()));
        evaluator.blame(rule.check, &mut fault);
        faults.push(fault);
    }
    faults
}
