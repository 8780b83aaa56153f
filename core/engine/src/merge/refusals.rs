//! Saying why a merge is refused, or why a host doesn't cover a request.

use alloc::format;
use alloc::vec::Vec;

use super::for_each_pair;
use super::pair::{Coverage, Pair, Refusal, Verdict};
use crate::store::StoreRef;
use crate::stores::Stores;
use crate::tables::{FormulaRow, PolicyMasks};
use crate::{Fault, FaultKind};

/// A fault for each attribute whose policy refuses.
#[cold]
pub(super) fn of_merge<S: Stores>(caller: &S, callee: &S) -> Vec<Fault> {
    let mut faults = Vec::new();
    for is_exact in [true, false] {
        let select = |masks: PolicyMasks| if is_exact { masks.refused } else { masks.checked };
        for_each_pair(caller, callee, select, |pair| faults.extend(unmerged(pair)));
    }
    in_order(faults)
}

/// A fault for each attribute that is not covered.
#[cold]
pub(super) fn of_covers<S: Stores>(host: &S, request: &S) -> Vec<Fault> {
    let mut faults = Vec::new();
    for is_exact in [true, false] {
        let select = |masks: PolicyMasks| if is_exact { masks.uncovered } else { masks.doubtful };
        for_each_pair(host, request, select, |pair| faults.extend(uncovered(pair)));
    }
    in_order(faults)
}

fn unmerged(pair: &Pair<'_>) -> Option<Fault> {
    let Verdict::Refuse(refusal) = pair.verdict() else { return None };
    let why = match refusal {
        Refusal::Rule(rule) => {
            let [ours, theirs] = pair.values();
            format!("the caller has {ours} and the callee {theirs}, and {rule}")
        }
        Refusal::Problems(problems) => problems.join("; "),
    };
    let message = format!("`{}` can't be merged: {why}", pair.attribute.name());
    Some(pair.attribute.fault(FaultKind::Merge, message))
}

fn uncovered(pair: &Pair<'_>) -> Option<Fault> {
    if pair.coverage() != Coverage::Uncovered {
        return None;
    }
    let (name, [host, request]) = (pair.attribute.name(), pair.values());
    let mut message =
        format!("`{name}` is not covered: the host has {host}, and the request has {request}");
    if !pair.attribute.row.has_merge_key {
        message += "; give it a `merge` policy, which is `keep` if the difference doesn't matter";
    }
    Some(pair.attribute.fault(FaultKind::Merge, message))
}

/// A fault for each attribute that has kept its policy's value against a force.
pub(super) fn of_forces(merged: &[StoreRef<'_>]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for &store in merged {
        for FormulaRow { attribute, ty, slot, .. } in store.forced_rows() {
            let (tables, Some(force)) = (store.tables, store.holding_force(slot)) else { continue };
            let forced = tables.forced_data(ty, &force);
            if !store.holds(ty, slot, &forced) {
                let attribute = tables.attribute(attribute);
                let message = format!(
                    "`{}` can't be merged: its policy gives {}, but force `{}` would make it {}",
                    attribute.name(),
                    store.value(ty, slot),
                    tables.str(force.name),
                    forced.to_value(tables, ty),
                );
                faults.push(attribute.fault(FaultKind::Merge, message));
            }
        }
    }
    in_order(faults)
}

/// A fault for each value of `hosts` that is another in `merged`.
pub(super) fn of_changes(hosts: &[StoreRef<'_>], merged: &[StoreRef<'_>]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (&host, &merged) in hosts.iter().zip(merged) {
        for (attribute, slot) in host.attributes() {
            if !host.has_same_value(attribute.row.ty, slot, merged, slot) {
                let [old, new] = [host, merged].map(|it| it.value(attribute.row.ty, slot));
                let name = attribute.name();
                let message =
                    format!("`{name}` is not covered: the host's {old} would become {new}");
                faults.push(attribute.fault(FaultKind::Merge, message));
            }
        }
    }
    in_order(faults)
}

/// An attribute may be refused alike in several words, and in each of its scopes.
fn in_order(mut faults: Vec<Fault>) -> Vec<Fault> {
    faults.sort_by_key(|fault| fault.details.attribute_ids().next());
    faults.dedup();
    faults
}
