//! Merging a callee's attributes into its caller's, and asking whether a host covers a request.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::attribute::Attribute;
use crate::data::{Data, Edit};
use crate::group::Group;
use crate::sort;
use crate::store::StoreRef;
use crate::stores::{self, Stores};
use crate::tables::{Merge, Slot, Switch, Type};
use crate::wording::abridged;
use crate::write::Source;
use crate::{Error, Fault, FaultKind, bits};

/// Merges every attribute by its policy, or none.
pub fn merge<S: Stores>(caller: &mut S, callee: &S) -> Result<(), Error> {
    let (mut edits, mut faults) = (Vec::new(), Vec::new());
    for pair in pairs(caller, callee) {
        match pair.merged() {
            Ok(None) => {}
            Ok(Some(data)) => {
                edits.push((pair.slot.scope, Edit { attribute: pair.attribute.id, data }))
            }
            Err(why) => faults
                .push(pair.fault(format!("`{}` can't be merged: {why}", pair.attribute.name()))),
        }
    }
    refuse(faults)?;
    let mut stores = caller.views_mut();
    for store in stores.as_mut() {
        let own = edits.extract_if(.., |(scope, _)| *scope == store.scope);
        store.apply(&Vec::from_iter(own.map(|(_, edit)| edit)), Source::Explicit);
    }
    stores::adopt(stores.as_mut());
    Ok(())
}

/// Fails unless merging `request` into `host` would be accepted and would change no value.
pub fn covers<S: Stores>(host: &S, request: &S) -> Result<(), Error> {
    let mut faults = Vec::new();
    for pair in pairs(host, request) {
        let is_covered = match pair.merged() {
            Ok(None) => true,
            Ok(Some(data)) => data == pair.caller.data(pair.attribute.row.ty, pair.slot),
            Err(_) => false,
        };
        if !is_covered {
            faults.push(pair.uncovered());
        }
    }
    refuse(faults)?;
    // The merge may still set an attribute, and a formula may ask whether that is set.
    let (mut current, mut merged) = (host.clone(), host.clone());
    stores::adopt(current.views_mut().as_mut());
    merge(&mut merged, request)?;
    refuse(
        pairs(&current, &merged)
            .iter()
            .filter(|pair| !pair.is_equal())
            .map(Pair::changed)
            .collect(),
    )
}

/// An attribute of several scopes may be refused alike in each.
fn refuse(mut faults: Vec<Fault>) -> Result<(), Error> {
    sort::by_key(&mut faults, |fault| fault.details.attribute_ids().next());
    faults.dedup();
    Error::unless_empty(faults)
}

/// One attribute of one scope, on both sides.
struct Pair<'a> {
    attribute: Attribute<'a>,
    slot: Slot,
    caller: StoreRef<'a>,
    callee: StoreRef<'a>,
}

fn pairs<'a, S: Stores>(caller: &'a S, callee: &'a S) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    for (&caller, &callee) in caller.views().as_ref().iter().zip(callee.views().as_ref()) {
        for (attribute, slot) in caller.attributes() {
            if attribute.row.merge != Merge::Keep || attribute.row.formula.is_some() {
                pairs.push(Pair { attribute, slot, caller, callee });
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

    fn uncovered(&self) -> Fault {
        let [host, request] =
            [self.caller, self.callee].map(|it| it.value(self.attribute.row.ty, self.slot));
        self.fault(format!(
            "`{}` is not covered: the host has {host}, and the request has {request}",
            self.attribute.name()
        ))
    }

    /// The callee here is the host after the merge.
    fn changed(&self) -> Fault {
        let [old, new] =
            [self.caller, self.callee].map(|it| it.value(self.attribute.row.ty, self.slot));
        self.fault(format!(
            "`{}` is not covered: the host's {old} would become {new}",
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
