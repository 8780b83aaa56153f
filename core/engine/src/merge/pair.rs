//! What each policy makes of one attribute's two values.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::attribute::AttributeRef;
use crate::group::Group;
use crate::store::StoreRef;
use crate::tables::{Merge, Slot, Switch, Type};
use crate::wording::abridged;
use crate::{Value, bits};

/// One attribute of one scope, on both sides.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) attribute: AttributeRef<'a>,
    pub(super) slot: Slot,
    pub(super) caller: StoreRef<'a>,
    callee: StoreRef<'a>,
}

pub(super) enum Verdict {
    /// The caller keeps its value.
    Keep,
    /// It takes the callee's.
    Take,
    /// It takes this set.
    Combine(Vec<u64>),
    Refuse(Refusal),
}

pub(super) enum Refusal {
    /// What the two values fail to do.
    Rule(&'static str),
    /// What is wrong with two sets.
    Problems(Vec<String>),
}

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Coverage {
    Covered,
    /// A merge would leave the value as it is, but would mark it as set.
    SetsFlag,
    Uncovered,
}

impl<'a> Pair<'a> {
    /// The owner of the first of `bits`, which are of word `word`. It takes that owner's bits out.
    #[inline(always)]
    pub(super) fn take_first(
        caller: StoreRef<'a>,
        callee: StoreRef<'a>,
        word: u32,
        bits: &mut u64,
    ) -> Self {
        let bit = 64 * word + bits.trailing_zeros();
        let (attribute, slot) = caller.owner_of(bit).expect("a mask has only attributes' bits");
        let end = (slot.value + caller.tables.width(attribute.row.ty)).max(bit + 1);
        *bits &= u64::MAX.unbounded_shl(end - 64 * word);
        Self { attribute, slot, caller, callee }
    }

    pub(super) fn values(&self) -> [Value; 2] {
        [self.caller, self.callee].map(|it| it.value(self.attribute.row.ty, self.slot))
    }

    #[inline(always)]
    fn is_equal(&self) -> bool {
        self.caller.has_same_value(self.attribute.row.ty, self.slot, self.callee, self.slot)
    }

    /// How the callee's bool, integer or member compares with the caller's.
    #[inline(always)]
    fn order(&self) -> Ordering {
        let (ty, slot) = (self.attribute.row.ty, self.slot);
        self.callee.number(ty, slot).cmp(&self.caller.number(ty, slot))
    }

    #[inline(always)]
    pub(super) fn verdict(&self) -> Verdict {
        let &Self { attribute, slot, caller, callee } = self;
        let (ty, policy) = (attribute.row.ty, attribute.row.merge);
        let refuse = |rule| Verdict::Refuse(Refusal::Rule(rule));
        let takes_theirs = match (policy, ty) {
            (Merge::Keep, _) => false,
            (Merge::Agree, _) if caller.is_set(slot) && callee.is_set(slot) && !self.is_equal() => {
                return refuse("they must agree when both are set");
            }
            (Merge::Agree | Merge::Fill, _) => callee.is_set(slot) && !caller.is_set(slot),
            (_, Type::Set(id)) => return judge_sets(id, policy, slot.value, caller, callee),
            (Merge::Equal, _) if !self.is_equal() => return refuse("they must be equal"),
            (Merge::AtMost, _) if self.order().is_gt() => {
                return refuse("the callee's must be at most the caller's");
            }
            (Merge::AtLeast, _) if self.order().is_lt() => {
                return refuse("the callee's must be at least the caller's");
            }
            (Merge::Min | Merge::And, _) => self.order().is_lt(),
            (Merge::Max | Merge::Or, _) => self.order().is_gt(),
            (
                Merge::Equal | Merge::AtMost | Merge::AtLeast | Merge::Subset | Merge::Superset,
                _,
            ) => false,
        };
        if takes_theirs { Verdict::Take } else { Verdict::Keep }
    }

    /// The caller is the host here, and the callee the request.
    #[inline(always)]
    pub(super) fn coverage(&self) -> Coverage {
        let &Self { attribute, slot, caller, callee } = self;
        if !attribute.row.has_merge_key {
            let follows = |it: StoreRef<'_>| {
                it.follows_formula(attribute) && it.holding_force(slot).is_none()
            };
            let is_covered = self.is_equal() || follows(caller) && follows(callee);
            return if is_covered { Coverage::Covered } else { Coverage::Uncovered };
        }
        match self.verdict() {
            Verdict::Keep => Coverage::Covered,
            Verdict::Take if self.is_equal() => Coverage::SetsFlag,
            Verdict::Take | Verdict::Combine(_) | Verdict::Refuse(_) => Coverage::Uncovered,
        }
    }
}

fn judge_sets(
    group: u16,
    policy: Merge,
    at: u32,
    caller: StoreRef<'_>,
    callee: StoreRef<'_>,
) -> Verdict {
    let group = caller.tables.group(group);
    let [ours, theirs] = [caller, callee].map(|it| it.members(at, group.words()));
    let (verdict, problems) = match policy {
        Merge::And | Merge::Or => {
            let combined = combine_sets(group, policy, ours, theirs);
            if combined == ours {
                return Verdict::Keep;
            }
            let problems = group.problems(&combined);
            (Verdict::Combine(combined), problems)
        }
        _ => (Verdict::Keep, compare_sets(group, policy, ours, theirs)),
    };
    if problems.is_empty() { verdict } else { Verdict::Refuse(Refusal::Problems(problems)) }
}

/// `equal`, `subset` or `superset`. A member's own policy takes the place of the attribute's.
fn compare_sets(group: Group<'_>, policy: Merge, ours: &[u64], theirs: &[u64]) -> Vec<String> {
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
    problems
}

/// `and` or `or`.
fn combine_sets(group: Group<'_>, policy: Merge, ours: &[u64], theirs: &[u64]) -> Vec<u64> {
    let (on, mut combined) = (policy == Merge::Or, ours.to_vec());
    let (has, lacks) = if on { (theirs, ours) } else { (ours, theirs) };
    for member in bits::outside(has, lacks) {
        group.switch(&mut combined, Switch { member, on });
    }
    combined
}
