//! Choosing a pipeline's steps, and holding a module's properties to their contracts.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::bits::{self, outside};
use crate::expression::Frame;
use crate::group::Group;
use crate::store::StoreRef;
use crate::tables::{ContractRow, Tables};
use crate::{Error, Fault, FaultKind, validate};

/// What a message calls the step with this pass and id, at this position from 0.
pub fn describe_step(pass: Option<&str>, id: Option<&str>, position: usize) -> String {
    match (pass, id) {
        (Some(pass), Some(id)) if pass != id => format!("step `{id}` (pass `{pass}`)"),
        (Some(pass), _) => format!("pass `{pass}`"),
        (None, Some(id)) => format!("checkpoint `{id}`"),
        (None, None) => format!("the checkpoint at step {}", position + 1),
    }
}

/// The positions of the steps that run under a configuration.
pub fn running_steps(
    tables: &Tables,
    pipeline: u16,
    stores: &[StoreRef<'_>],
) -> Result<Vec<u16>, Error> {
    // The proof of a pipeline covers only valid configurations.
    Error::unless_empty(validate::configuration(stores))?;
    selected_steps(tables, pipeline, stores)
}

/// The positions of the steps whose conditions hold, whether or not the configuration is valid.
pub fn selected_steps(
    tables: &Tables,
    pipeline: u16,
    stores: &[StoreRef<'_>],
) -> Result<Vec<u16>, Error> {
    let frame = Frame::new(tables, stores);
    let (mut running, mut faults) = (Vec::new(), Vec::new());
    'steps: for (step, position) in tables.iter(tables.pipeline(pipeline).steps).zip(0..=u16::MAX) {
        for when in tables.iter(step.when).map(|when| tables.get(when)) {
            match frame.holds(when) {
                Ok(true) => continue,
                Ok(false) => {}
                Err(undefined) => {
                    let message = format!(
                        "in pipeline `{}`, the condition `{}` of {} meets {undefined} ({})",
                        tables.pipeline_name(pipeline),
                        tables.str(when.text),
                        tables.describe_step(step, position),
                        frame.values(when),
                    );
                    let mut fault = Fault::new(FaultKind::Rule, message);
                    frame.blame(when, &mut fault);
                    faults.push(fault);
                }
            }
            continue 'steps;
        }
        running.push(position);
    }
    Error::unless_empty(faults).map(|()| running)
}

/// Checks that a module is one that the pipeline takes.
pub fn check_entry(group: Group<'_>, pipeline: u16, properties: &[u64]) -> Result<(), Error> {
    let (tables, row) = (group.tables, group.tables.pipeline(pipeline));
    let [certain, possible] =
        [row.certain, row.possible].map(|set| Vec::from_iter(tables.iter(set)));
    let missing =
        outside(&certain, properties).map(|member| ("needs", member, ", which the module lacks"));
    let extra = outside(properties, &possible)
        .map(|member| ("does not take", member, ", which the module has: list it in `may_have`"));
    refuse(
        group,
        || format!("on entry, pipeline `{}`", tables.pipeline_name(pipeline)),
        missing.chain(extra),
    )
}

/// Checks `requires` and `forbids`, and then applies `removes` and `adds`.
pub fn enter(
    group: Group<'_>,
    contract: ContractRow,
    who: impl Fn() -> String,
    properties: &mut [u64],
) -> Result<(), Error> {
    let members = |list| group.tables.iter(list);
    let has = |member: &u16| bits::get(properties, (*member).into());
    let missing = members(contract.requires).filter(|member| !has(member));
    let missing = missing.map(|member| ("requires", member, ", which the module lacks"));
    let present = members(contract.forbids).filter(has);
    let present = present.map(|member| ("forbids", member, ", which the module has"));
    refuse(group, who, missing.chain(present))?;
    for member in members(contract.removes) {
        group.disable(properties, member);
    }
    for member in members(contract.adds) {
        group.enable(properties, member);
    }
    Ok(())
}

/// Checks that a pass's body added only what it may, and removed nothing.
pub fn leave(
    group: Group<'_>,
    contract: ContractRow,
    who: impl Fn() -> String,
    before: &[u64],
    after: &[u64],
) -> Result<(), Error> {
    if before == after {
        return Ok(());
    }
    let allowed = group.closure(group.tables.iter(contract.may_add));
    let added = outside(after, before).filter(|&member| !bits::get(&allowed, member.into()));
    let added = added.map(|member| ("added", member, ", which is not in its `may_add`"));
    let removed =
        outside(before, after).map(|member| ("removed", member, ", which is not in its `removes`"));
    refuse(group, who, added.chain(removed))
}

fn refuse<'a>(
    group: Group<'_>,
    who: impl Fn() -> String,
    breaches: impl Iterator<Item = (&'a str, u16, &'a str)>,
) -> Result<(), Error> {
    let messages = breaches
        .map(|(verb, member, rest)| format!("{} {verb} `{}`{rest}", who(), group.name(member)));
    Error::unless_empty(messages.map(|message| Fault::new(FaultKind::Contract, message)).collect())
}
