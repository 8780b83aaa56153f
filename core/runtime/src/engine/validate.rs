//! Checking a store's sets, and the rules that hold in its scope.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::expression::Evaluator;
use super::store::StoreRef;
use crate::tables::{Type, root};
use crate::{Error, Fault, FaultKind};

/// A fault, and the rule that it breaks if it isn't about a set.
pub type Breach = (Fault, Option<u16>);

/// Validates the first of `chain`. The rest are the stores that it is within, nearest first.
pub fn store(chain: &[StoreRef<'_>]) -> Result<(), Error> {
    into_result(breaches(chain))
}

/// Validates every store of a configuration.
pub fn all_breaches(stores: &[StoreRef<'_>]) -> Vec<Breach> {
    let outer = |store: &StoreRef<'_>| {
        let within = store.tables.scope(store.side.scope).within?;
        stores.iter().copied().find(|other| other.side.scope == within)
    };
    let chains = stores.iter().map(|&store| core::iter::successors(Some(store), outer));
    chains.flat_map(|chain| breaches(&chain.collect::<Vec<_>>())).collect()
}

pub(crate) fn into_result(breaches: Vec<Breach>) -> Result<(), Error> {
    Error::unless_empty(breaches.into_iter().map(|breach| breach.0).collect())
}

fn breaches(chain: &[StoreRef<'_>]) -> Vec<Breach> {
    let (store, tables) = (chain[0], chain[0].tables);
    let scope = tables.scope(store.side.scope);
    let in_scope = |scopes: usize| match scopes {
        1 => String::new(),
        _ => format!(" in scope `{}`", store.scope_name()),
    };
    let mut breaches = Vec::new();

    for (attribute, slot) in tables.iter(scope.sets).filter_map(|id| store.locate(id)) {
        let Type::Set(ty) = attribute.row.ty else { continue };
        let group = tables.group(ty);
        for problem in group.problems(store.set(slot.value, group.words())) {
            let place = in_scope(attribute.row.slots.len());
            let message = format!("`{}` is invalid{place}: {problem}", attribute.name());
            breaches.push((Fault::new(FaultKind::Set, message).about([attribute.id]), None));
        }
    }

    let mut evaluator = Evaluator::new(tables, chain);
    for id in tables.iter(scope.rules) {
        let rule = tables.row(root::RULES, id);
        let cause = match evaluator.holds(rule.check) {
            Ok(true) => continue,
            Ok(false) => String::new(),
            Err(undefined) => format!(" by {undefined}"),
        };
        let (name, place) = (tables.str(tables.get(rule.entry).name), in_scope(rule.scopes.len()));
        let why = match rule.message {
            Some(message) => tables.str(message).into(),
            None => format!("`{}` must hold", tables.str(rule.check.text)),
        };
        let values = evaluator.values(rule.check);
        let message = format!("rule `{name}` is broken{place}{cause}: {why} ({values})");
        let fault = Fault::new(FaultKind::Rule, message).about(tables.iter(rule.check.attributes));
        breaches.push((fault, Some(id)));
    }
    breaches
}
