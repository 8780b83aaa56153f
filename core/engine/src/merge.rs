//! Merging a callee's attributes into its caller's, and asking whether a host covers a request.
//!
//! Most attributes are the same on both sides, or differ in a way that their policy ignores. So
//! lowering prepares masks of the bits whose difference matters, and a merge looks only at the
//! attributes that own such a bit.
//!
//! Every policy compares the values from before the merge. The writes can then change what a
//! `default_formula` reads. Its attribute's policy decides whether it goes on following the formula
//! or keeps its value: see `keeps_value`. The same goes for a force that the merge ends. A force
//! that holds can't give way, so the merge is refused if the policy and the force disagree.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::attribute::AttributeRef;
use crate::data::Data;
use crate::group::Group;
use crate::store::StoreRef;
use crate::stores::{self, Stores};
use crate::tables::{Differences, FormulaRow, Merge, ScopeRow, Slot, Switch, Type};
use crate::wording::abridged;
use crate::write::{Source, StoreMut};
use crate::{Error, Fault, FaultKind, bits};

/// Merges every attribute by its policy, or none.
pub fn merge<S: Stores>(caller: &mut S, callee: &S) -> Result<(), Error> {
    let callee = callee.views();
    let writes = planned_writes(caller.views().as_ref(), callee.as_ref())?;
    if writes.is_empty() {
        return Ok(());
    }
    let before = caller.tables().has_forces().then(|| caller.clone());
    stores::transact(caller, |caller| write(caller, callee.as_ref(), &writes))?;
    let Some(before) = before else { return Ok(()) };
    let judged = refuse_overruled(caller.views().as_ref());
    judged.inspect_err(|_| *caller = before)
}

/// Fails for each attribute that has kept its policy's value against a force.
fn refuse_overruled(merged: &[StoreRef<'_>]) -> Result<(), Error> {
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
    refuse(faults)
}

/// Fails unless merging `request` into `host` would be accepted and would change no value, and each
/// difference between the two has a policy.
pub fn covers<S: Stores>(host: &S, request: &S) -> Result<(), Error> {
    let sets_a_flag = check_policies(host.views().as_ref(), request.views().as_ref())?;
    if !sets_a_flag {
        return Ok(());
    }
    // A formula may ask whether that attribute is set.
    let mut merged = host.clone();
    merge(&mut merged, request)?;
    refuse_changes(host.views().as_ref(), merged.views().as_ref())
}

/// A value that a policy gives the caller.
struct Write {
    ty: Type,
    slot: Slot,
    data: Data,
    /// Whether the attribute may go on following its formula, if that gives the same value.
    may_follow: bool,
}

fn planned_writes(callers: &[StoreRef<'_>], callees: &[StoreRef<'_>]) -> Result<Vec<Write>, Error> {
    let (mut writes, mut faults) = (Vec::new(), Vec::new());
    for pair in differing_pairs(callers, callees, |scope| scope.merged) {
        let Pair { attribute, slot, caller, .. } = pair;
        match pair.merged() {
            Ok(None) => {}
            Ok(Some(data)) => {
                let may_follow =
                    gives_a_value(attribute.row.merge) && caller.follows_formula(attribute);
                writes.push(Write { ty: attribute.row.ty, slot, data, may_follow });
            }
            Err(why) => {
                faults.push(pair.fault(format!("`{}` can't be merged: {why}", attribute.name())));
            }
        }
    }
    refuse(faults).map(|()| writes)
}

fn write(callers: &mut [StoreMut<'_>], callees: &[StoreRef<'_>], writes: &[Write]) {
    stores::write_each(callers, &mut |writer| {
        let scope = writer.store.scope;
        for write in writes.iter().filter(|write| write.slot.scope == scope) {
            writer.store.put(write.ty, write.slot.value, &write.data);
            if write.may_follow {
                writer.outdate(write.slot);
            } else {
                writer.wrote(write.slot, Source::Explicit);
            }
        }
        let callee = callees.iter().find(|callee| callee.scope == scope);
        let callee = *callee.expect("both sides have the same scopes");
        writer.finish_holding(Some(&|caller, formula, result| {
            keeps_value(formula, result, caller, callee)
        }));
    });
}

/// Whether a policy says what the value is after a merge, whichever side is set.
fn gives_a_value(policy: Merge) -> bool {
    matches!(policy, Merge::And | Merge::Or | Merge::Min | Merge::Max | Merge::Equal)
}

/// Whether an attribute keeps its value, though after a merge its formula or its forces give
/// another `result`.
fn keeps_value(
    formula: &FormulaRow,
    result: Option<&Data>,
    caller: StoreRef<'_>,
    callee: StoreRef<'_>,
) -> bool {
    let policy = callee.tables.attribute(formula.attribute).row.merge;
    if let Merge::Agree | Merge::Fill = policy {
        return caller.is_set(formula.slot);
    }
    let Some(&Data::Field(bits)) = result else { return gives_a_value(policy) };
    let ours = formula.ty.int().map_or(bits.into(), |int| int.widen(bits));
    match policy {
        Merge::AtMost => callee.number(formula.ty, formula.slot) > ours,
        Merge::AtLeast => callee.number(formula.ty, formula.slot) < ours,
        _ => gives_a_value(policy),
    }
}

/// Fails for each attribute that is not covered. Otherwise it says whether a merge would set one.
fn check_policies(hosts: &[StoreRef<'_>], requests: &[StoreRef<'_>]) -> Result<bool, Error> {
    let (mut sets_a_flag, mut faults) = (false, Vec::new());
    for pair in differing_pairs(hosts, requests, |scope| scope.covered) {
        let Pair { attribute, slot, caller: host, callee: request } = pair;
        if !attribute.row.has_merge_key {
            let both_follow = [host, request]
                .iter()
                .all(|it| it.follows_formula(attribute) && it.holding_force(slot).is_none());
            if !both_follow && !pair.is_equal() {
                faults.push(pair.uncovered(
                    "; give it a `merge` policy, which is `keep` if the difference doesn't matter",
                ));
            }
            continue;
        }
        match pair.merged() {
            Ok(None) => {}
            Ok(Some(data)) if host.holds(attribute.row.ty, slot, &data) => sets_a_flag = true,
            Ok(Some(_)) | Err(_) => faults.push(pair.uncovered("")),
        }
    }
    refuse(faults).map(|()| sets_a_flag)
}

/// Fails for each value of `hosts` that is another in `merged`.
fn refuse_changes(hosts: &[StoreRef<'_>], merged: &[StoreRef<'_>]) -> Result<(), Error> {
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
    refuse(faults)
}

/// An attribute of several scopes may be refused alike in each.
#[inline]
fn refuse(mut faults: Vec<Fault>) -> Result<(), Error> {
    if faults.len() > 1 {
        faults.sort_by_key(|fault| fault.details.attribute_ids().next());
        faults.dedup();
    }
    Error::unless_empty(faults)
}

/// One attribute of one scope, on both sides.
#[derive(Clone, Copy)]
struct Pair<'a> {
    attribute: AttributeRef<'a>,
    slot: Slot,
    caller: StoreRef<'a>,
    callee: StoreRef<'a>,
}

/// The attributes that may differ in a way that the `masks` of their scope say matters.
fn differing_pairs<'a>(
    callers: &[StoreRef<'a>],
    callees: &[StoreRef<'a>],
    masks: fn(ScopeRow) -> Differences,
) -> Vec<Pair<'a>> {
    let mut pairs = Vec::<Pair<'a>>::new();
    for (&caller, &callee) in callers.iter().zip(callees) {
        let tables = caller.tables;
        let Differences { gained, lost } = masks(tables.scope(caller.scope));
        if gained.is_empty() {
            continue;
        }
        let first = pairs.len();
        let mut add_owner_of = |bit| {
            let (attribute, slot) = caller.owner_of(bit);
            if pairs[first..].last().is_none_or(|last| last.attribute.id != attribute.id) {
                pairs.push(Pair { attribute, slot, caller, callee });
            }
        };
        let words = caller.words.iter().zip(callee.words);
        let masks = tables.iter(gained).zip(tables.iter(lost));
        for (word, ((ours, theirs), (gained, lost))) in words.zip(masks).enumerate() {
            for bit in bits::ones([theirs & !ours & gained | ours & !theirs & lost]) {
                add_owner_of(64 * word as u32 + u32::from(bit));
            }
        }
        // A string or a list that a store owns doesn't show in its words.
        for &(bit, _) in caller.changed.as_slice().iter().chain(callee.changed.as_slice()) {
            if tables.item(lost, bit as usize / 64) >> (bit % 64) & 1 != 0 {
                add_owner_of(bit);
            }
        }
    }
    pairs
}

impl Pair<'_> {
    fn is_equal(&self) -> bool {
        self.caller.has_same_value(self.attribute.row.ty, self.slot, self.callee, self.slot)
    }

    fn fault(&self, message: String) -> Fault {
        self.attribute.fault(FaultKind::Merge, message)
    }

    fn uncovered(&self, advice: &str) -> Fault {
        let [host, request] =
            [self.caller, self.callee].map(|it| it.value(self.attribute.row.ty, self.slot));
        self.fault(format!(
            "`{}` is not covered: the host has {host}, and the request has {request}{advice}",
            self.attribute.name()
        ))
    }

    fn refusal(&self, rule: &str) -> String {
        let [ours, theirs] =
            [self.caller, self.callee].map(|it| it.value(self.attribute.row.ty, self.slot));
        format!("the caller has {ours} and the callee {theirs}, and {rule}")
    }

    /// The value that the caller is given, if any, or why the merge is refused.
    fn merged(&self) -> Result<Option<Data>, String> {
        let &Self { attribute, slot, caller, callee } = self;
        let (ty, policy) = (attribute.row.ty, attribute.row.merge);
        let order = || callee.number(ty, slot).cmp(&caller.number(ty, slot));
        let takes_theirs = match (policy, ty) {
            (Merge::Keep, _) => false,
            (Merge::Agree, _) if caller.is_set(slot) && callee.is_set(slot) && !self.is_equal() => {
                return Err(self.refusal("they must agree when both are set"));
            }
            (Merge::Agree | Merge::Fill, _) => callee.is_set(slot) && !caller.is_set(slot),
            (_, Type::Set(id)) => {
                let group = attribute.tables.group(id);
                let [ours, theirs] =
                    [caller, callee].map(|it| it.members(slot.value, group.words()));
                return match policy {
                    Merge::And | Merge::Or => combine_sets(group, policy, ours, theirs),
                    _ => compare_sets(group, policy, ours, theirs).map(|()| None),
                };
            }
            (Merge::Equal, _) if !self.is_equal() => return Err(self.refusal("they must be equal")),
            (Merge::AtMost, _) if order().is_gt() => {
                return Err(self.refusal("the callee's must be at most the caller's"));
            }
            (Merge::AtLeast, _) if order().is_lt() => {
                return Err(self.refusal("the callee's must be at least the caller's"));
            }
            (Merge::Min | Merge::And, _) => order().is_lt(),
            (Merge::Max | Merge::Or, _) => order().is_gt(),
            (
                Merge::Equal | Merge::AtMost | Merge::AtLeast | Merge::Subset | Merge::Superset,
                _,
            ) => false,
        };
        Ok(takes_theirs.then(|| callee.data(ty, slot)))
    }
}

/// `equal`, `subset` or `superset`. A member's own policy takes the place of the attribute's.
fn compare_sets(
    group: Group<'_>,
    policy: Merge,
    ours: &[u64],
    theirs: &[u64],
) -> Result<(), String> {
    let mut problems = Vec::new();
    for (has, lacks, holder, other, refusing) in [
        (theirs, ours, "callee", "caller", Merge::Subset),
        (ours, theirs, "caller", "callee", Merge::Superset),
    ] {
        let at_fault = bits::outside(has, lacks).filter(|&member| {
            [Merge::Equal, refusing].contains(&group.relations(member).merge.unwrap_or(policy))
        });
        let names = abridged(at_fault.map(|member| group.name(member)), "`, `");
        if !names.is_empty() {
            problems.push(format!("the {holder} has `{names}`, which the {other} lacks"));
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.join("; ")) }
}

/// `and` or `or`.
fn combine_sets(
    group: Group<'_>,
    policy: Merge,
    ours: &[u64],
    theirs: &[u64],
) -> Result<Option<Data>, String> {
    let switches: Vec<_> = match policy {
        Merge::And => {
            bits::outside(ours, theirs).map(|member| Switch { member, on: false }).collect()
        }
        _ => bits::outside(theirs, ours).map(|member| Switch { member, on: true }).collect(),
    };
    if switches.is_empty() {
        return Ok(None);
    }
    let mut result = ours.to_vec();
    for switch in switches {
        group.switch(&mut result, switch);
    }
    let problems = group.problems(&result);
    if problems.is_empty() { Ok(Some(Data::Set(result))) } else { Err(problems.join("; ")) }
}
