//! Merging a callee's attributes into its caller's.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::attribute::Attribute;
use crate::bits;
use crate::data::{Data, Edit};
use crate::group::Group;
use crate::store::StoreRef;
use crate::tables::{Merge, Slot, Switch, Type};
use crate::wording::abridged;
use crate::write::{Source, StoreMut};
use crate::{Error, FaultKind};

/// Merges every attribute by its policy, or none.
pub fn merge(mut caller: StoreMut<'_>, callee: StoreRef<'_>) -> Result<(), Error> {
    let mut changes = Vec::new();
    let mut faults = Vec::new();
    for (attribute, slot) in callee.attributes() {
        match merged(attribute, slot, caller.view(), callee) {
            Ok(None) => {}
            Ok(Some(data)) => changes.push(Edit { attribute: attribute.id, data }),
            Err(why) => {
                let message = format!("`{}` can't be merged: {why}", attribute.name());
                faults.push(attribute.fault(FaultKind::Merge, message));
            }
        }
    }
    Error::unless_empty(faults)?;
    caller.apply(&changes, Source::Explicit);
    Ok(())
}

/// The caller's new value, if it changes.
fn merged(
    attribute: Attribute<'_>,
    slot: Slot,
    caller: StoreRef<'_>,
    callee: StoreRef<'_>,
) -> Result<Option<Data>, String> {
    let ty = attribute.row.ty;
    match (attribute.row.merge, ty) {
        (Merge::Keep, _) => Ok(None),
        (Merge::Equal, _) if caller.data(ty, slot) == callee.data(ty, slot) => Ok(None),
        (Merge::Equal, _) => {
            let (ours, theirs) = (caller.value(ty, slot), callee.value(ty, slot));
            Err(format!("the caller has {ours} and the callee {theirs}, and they must be equal"))
        }
        (policy, Type::Set(id)) => {
            let group = attribute.tables.group(id);
            let [ours, theirs] =
                [caller, callee].map(|store| store.members(slot.value, group.words()));
            merged_set(group, policy, ours, theirs)
        }
        (policy, _) => {
            let (ours, theirs) = (caller.number(ty, slot), callee.number(ty, slot));
            let takes_theirs =
                if let Merge::Min | Merge::And = policy { theirs < ours } else { theirs > ours };
            Ok(takes_theirs.then(|| callee.data(ty, slot)))
        }
    }
}

fn merged_set(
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
    if policy == Merge::Subset {
        let names = abridged(switches.iter().map(|switch| group.name(switch.member)), "`, `");
        return Err(format!("the callee has `{names}`, which the caller lacks"));
    }
    let mut result = ours.to_vec();
    for &switch in &switches {
        group.switch(&mut result, switch);
    }
    let problems = group.problems(&result);
    if !problems.is_empty() {
        return Err(problems.join("; "));
    }
    Ok(Some(Data::Members { replace: false, switches }))
}
