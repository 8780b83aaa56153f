//! Choosing a pipeline's steps, and holding a module's properties to their contracts.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::bits::{self, outside};
use crate::expression::Frame;
use crate::group::Group;
use crate::store::StoreRef;
use crate::tables::{ContractMasks, ContractRow, Tables};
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
    running_steps_as(tables, pipeline, stores, |position| position)
}

/// As [`running_steps`], where `step` makes something of each position.
#[inline(always)]
pub fn running_steps_as<T>(
    tables: &Tables,
    pipeline: u16,
    stores: &[StoreRef<'_>],
    step: impl Fn(u16) -> T,
) -> Result<Vec<T>, Error> {
    // The proof of a pipeline covers only valid configurations.
    Error::unless_empty(validate::configuration(stores))?;
    let (row, frame) = (tables.pipeline(pipeline), Frame::new(tables, stores));
    let steps = |positions: Range<usize>| positions.map(|position| step(position as u16));
    let (mut running, mut next) = (Vec::with_capacity(row.steps.len()), 0);
    for (chunk, function) in tables.iter(row.condition_masks).enumerate() {
        let Some(failing) = frame.failing(function) else {
            // That is no fault if an earlier condition of the same step fails.
            return Ok(selected_steps(tables, pipeline, stores)?.into_iter().map(step).collect());
        };
        for bit in bits::ones([failing]) {
            let skipped = usize::from(tables.item(row.conditioned, 64 * chunk + usize::from(bit)));
            running.extend(steps(next..skipped));
            next = skipped + 1;
        }
    }
    running.extend(steps(next..row.steps.len()));
    Ok(running)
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
    let mut bounds = tables.iter(row.certain).zip(tables.iter(row.possible)).zip(properties);
    if bounds.all(|((certain, possible), has)| certain & !has | has & !possible == 0) {
        return Ok(());
    }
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

/// Short cuts for a module that keeps its contract. Where one declines, its namesake says why.
impl ContractMasks {
    /// Does what [`enter`] does, and says whether it did.
    #[inline]
    pub fn enter(self, properties: &mut [u64]) -> bool {
        let [has] = properties else { return false };
        let is_fit = self.requires & !*has | self.forbids & *has == 0;
        if is_fit {
            *has = *has & !self.removes | self.adds;
        }
        is_fit
    }

    /// Whether [`leave`] would succeed.
    #[inline]
    pub fn leave(self, before: &[u64], after: &[u64]) -> bool {
        let ([before], [after]) = (before, after) else { return false };
        before & !after | after & !before & !self.may_add == 0
    }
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
