//! Merging a callee's attributes into its caller's, and asking whether a host covers a request.
//!
//! Most attributes are the same on both sides, or differ in a way that their policy ignores. So
//! lowering prepares masks of the bits whose difference matters. Some masks decide the answer alone.
//! For the others, a merge finds the attribute that owns each such bit, and asks its policy: see
//! `pair`. It looks at all that may refuse before it writes anything.
//!
//! Every policy compares the values from before the merge. The writes can then change what a
//! `default_formula` reads. Its attribute's policy decides whether it goes on following the formula
//! or keeps its value: see `keeps_value`. The same goes for a force that the merge ends. A force
//! that holds can't give way, so the merge is refused if the policy and the force disagree.

mod pair;
mod refusals;

use core::cell::Cell;

use crate::Error;
use crate::data::Data;
use crate::store::StoreRef;
use crate::stores::{self, Stores};
use crate::tables::{Difference, FormulaRow, List, Merge, PolicyMasks};
use crate::write::{Source, StoreMut, Writer};
use pair::{Coverage, Pair, Verdict};

/// Merges every attribute by its policy, or none.
pub fn merge<S: Stores>(caller: &mut S, callee: &S) -> Result<(), Error> {
    if is_refused(caller, callee) {
        return Error::unless_empty(refusals::of_merge(caller, callee));
    }
    take_values(caller, callee)
}

/// As [`merge`]. An inliner is often refused and seldom asks why, so the error holds a copy of both
/// sides, and is worded only if it is read.
#[inline(always)]
pub fn merge_static<S: Stores + Send + Sync + 'static>(
    caller: &mut S,
    callee: &S,
) -> Result<(), Error> {
    if is_refused(caller, callee) {
        let (caller, callee) = (caller.clone(), callee.clone());
        return Err(Error::deferred(move || refusals::of_merge(&caller, &callee)));
    }
    take_values(caller, callee)
}

/// Fails unless merging `request` into `host` would be accepted and would change no value, and each
/// difference between the two has a policy.
pub fn covers<S: Stores>(host: &S, request: &S) -> Result<(), Error> {
    covers_or(host, request, || Error::unless_empty(refusals::of_covers(host, request)))
}

/// As [`covers`], with an error like that of [`merge_static`].
#[inline(always)]
pub fn covers_static<S: Stores + Send + Sync + 'static>(
    host: &S,
    request: &S,
) -> Result<(), Error> {
    covers_or(host, request, || {
        let (host, request) = (host.clone(), request.clone());
        Err(Error::deferred(move || refusals::of_covers(&host, &request)))
    })
}

#[inline(always)]
fn covers_or<S: Stores>(
    host: &S,
    request: &S,
    refuse: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    if differ(host, request, |masks| masks.uncovered) {
        return refuse();
    }
    let mut worst = Coverage::Covered;
    for_each_pair(host, request, |masks| masks.doubtful, |pair| worst = worst.max(pair.coverage()));
    match worst {
        Coverage::Covered => Ok(()),
        Coverage::SetsFlag => covers_after_merge(host, request),
        Coverage::Uncovered => refuse(),
    }
}

/// A merge would set an attribute to the value that it has, and a formula may ask whether it is set.
#[inline(never)]
fn covers_after_merge<S: Stores>(host: &S, request: &S) -> Result<(), Error> {
    let mut merged = host.clone();
    merge(&mut merged, request)?;
    Error::unless_empty(refusals::of_changes(host.views().as_ref(), merged.views().as_ref()))
}

#[inline(always)]
fn is_refused<S: Stores>(caller: &S, callee: &S) -> bool {
    let mut is_refused = differ(caller, callee, |masks| masks.refused);
    if !is_refused {
        let judge = |pair: &Pair<'_>| is_refused |= matches!(pair.verdict(), Verdict::Refuse(_));
        for_each_pair(caller, callee, |masks| masks.checked, judge);
    }
    is_refused
}

impl Difference {
    /// Those of its bits that differ, or that may.
    #[inline(always)]
    fn between(self, caller: StoreRef<'_>, callee: StoreRef<'_>) -> u64 {
        let [ours, theirs] = [caller.words[self.word as usize], callee.words[self.word as usize]];
        let owned =
            if self.owned != 0 && caller.changed != callee.changed { self.owned } else { 0 };
        theirs & !ours & self.gained | ours & !theirs & self.lost | owned
    }
}

/// Whether the two sides differ under the mask that `select` picks for some scope.
#[inline(always)]
fn differ<S: Stores>(
    caller: &S,
    callee: &S,
    select: impl Fn(PolicyMasks) -> List<Difference>,
) -> bool {
    let (callers, callees, mut bits) = (caller.views(), callee.views(), 0);
    for (&caller, &callee) in callers.as_ref().iter().zip(callees.as_ref()) {
        for row in caller.tables.iter(select(caller.tables.scope(caller.scope).policies)) {
            bits |= row.between(caller, callee);
        }
    }
    bits != 0
}

/// Visits each attribute that differs under the mask that `select` picks for its scope.
#[inline(always)]
fn for_each_pair<S: Stores>(
    caller: &S,
    callee: &S,
    select: impl Fn(PolicyMasks) -> List<Difference>,
    mut visit: impl FnMut(&Pair<'_>),
) {
    let (callers, callees) = (caller.views(), callee.views());
    for (&caller, &callee) in callers.as_ref().iter().zip(callees.as_ref()) {
        for row in caller.tables.iter(select(caller.tables.scope(caller.scope).policies)) {
            let mut bits = row.between(caller, callee);
            while bits != 0 {
                visit(&Pair::take_first(caller, callee, row.word, &mut bits));
            }
        }
    }
}

/// The writes of a merge that no policy refuses.
#[inline(always)]
fn take_values<S: Stores>(caller: &mut S, callee: &S) -> Result<(), Error> {
    if !differ(caller, callee, |masks| masks.taken) {
        return Ok(());
    }
    let (before, mut has_held) = (caller.tables().has_forces().then(|| caller.clone()), false);
    stores::transact(caller, |callers| has_held = write(callers, callee.views().as_ref()))?;
    // Only a value that was held can be at odds with a force.
    let Some(before) = before.filter(|_| has_held) else { return Ok(()) };
    let faults = refusals::of_forces(caller.views().as_ref());
    Error::unless_empty(faults).inspect_err(|_| *caller = before)
}

/// Says whether some attribute kept its value against its formula or its forces.
#[inline(always)]
fn write(callers: &mut [StoreMut<'_>], callees: &[StoreRef<'_>]) -> bool {
    let has_held = Cell::new(false);
    stores::write_each(callers, |writer| {
        let (tables, scope) = (writer.store.tables, writer.store.scope);
        let callee = callees.iter().find(|callee| callee.scope == scope);
        let callee = *callee.expect("both sides have the same scopes");
        for row in tables.iter(tables.scope(scope).policies.taken) {
            let mut bits = row.between(writer.store.view(), callee);
            while bits != 0 {
                take_first(writer, callee, row.word, &mut bits);
            }
        }
        if writer.outdated.first().is_some() {
            writer.finish_holding(Some(&|caller, formula, result| {
                let is_held = keeps_value(formula, result, caller, callee);
                has_held.set(has_held.get() || is_held);
                is_held
            }));
        }
    });
    has_held.get()
}

/// Gives the attribute that owns the first of `bits` whatever value its policy says.
#[inline(always)]
fn take_first(writer: &mut Writer<'_, '_>, callee: StoreRef<'_>, word: u32, bits: &mut u64) {
    let pair = Pair::take_first(writer.store.view(), callee, word, bits);
    let Pair { attribute, slot, caller, .. } = pair;
    let data = match pair.verdict() {
        Verdict::Keep | Verdict::Refuse(_) => return,
        Verdict::Take => callee.data(attribute.row.ty, slot),
        Verdict::Combine(set) => Data::Set(set),
    };
    // It may go on following its formula, if that gives the same value.
    let may_follow = slot.watch.is_some()
        && gives_a_value(attribute.row.merge)
        && caller.follows_formula(attribute);
    writer.store.put(attribute.row.ty, slot.value, &data);
    if may_follow {
        writer.outdate(slot);
    } else {
        writer.wrote(slot, Source::Explicit);
    }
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
