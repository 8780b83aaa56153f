//! Checking a store's sets, and the rules that hold in its scope.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::expression::Evaluator;
use crate::store::StoreRef;
use crate::tables::{List, Type, root};
use crate::{Error, Fault, FaultKind};

/// Validates the first of `chain`. The rest are the stores that it is within, nearest first.
pub fn store(chain: &[StoreRef<'_>]) -> Result<(), Error> {
    Error::unless_empty(faults(chain))
}

/// What is wrong with the stores of a configuration.
pub fn all_faults(stores: &[StoreRef<'_>]) -> Vec<Fault> {
    stores.iter().flat_map(|&store| faults(&chain(store, stores))).collect()
}

/// `store`, and then those of `stores` that it is within, nearest first.
pub fn chain<'a>(store: StoreRef<'a>, stores: &[StoreRef<'a>]) -> Vec<StoreRef<'a>> {
    let outer = |store: &StoreRef<'_>| {
        let within = store.tables.scope(store.header.scope).within?;
        stores.iter().copied().find(|other| other.header.scope == within)
    };
    core::iter::successors(Some(store), outer).collect()
}

fn faults(chain: &[StoreRef<'_>]) -> Vec<Fault> {
    let (store, tables) = (chain[0], chain[0].tables);
    let mut faults = invalid_sets(store);
    faults.extend(broken_rules(chain, tables.scope(store.header.scope).rules));
    faults
}

/// Names the scope of `store`, if what a message is about has several.
fn in_scope(store: StoreRef<'_>, has_several: bool) -> String {
    if has_several { format!(" in scope `{}`", store.scope_name()) } else { String::new() }
}

fn invalid_sets(store: StoreRef<'_>) -> Vec<Fault> {
    let (tables, mut faults) = (store.tables, Vec::new());
    let sets = tables.iter(tables.scope(store.header.scope).sets);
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

fn broken_rules(chain: &[StoreRef<'_>], rules: List<u16>) -> Vec<Fault> {
    let (tables, mut faults) = (chain[0].tables, Vec::new());
    let mut evaluator = Evaluator::new(tables, chain);
    for id in tables.iter(rules) {
        let rule = tables.row(root::RULES, id);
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
        fault.details.rule = Some((id, name.into()));
        for attribute in tables.iter(rule.check.attributes) {
            tables.attribute(attribute).blame(&mut fault);
        }
        faults.push(fault);
    }
    faults
}
