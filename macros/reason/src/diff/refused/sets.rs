//! What a text makes of a set, in each version.
//!
//! `+member` turns on all that the member implies, and `-member` turns off all that implies it. So a
//! member ends up on if the latest `+` among its impliers comes after the latest `-` among what it
//! implies. Those two times are passed along the edges of `implies`, separately for each version.
//!
//! Members that no relation joins don't affect each other, so they fall into clusters. Where a cluster
//! is the same in both versions, any text can be rewritten as all its `-` and then all its `+`, and its
//! items need no order.
//!
//! `implied_by_all` depends on the set as it stands when an item is applied. In a cluster that differs,
//! the circuit lets each version enable such a member at any time it likes. That allows for all that
//! the engine can do and more, so it is safe for ruling a refusal out. To find an example, the solver
//! is first steered to the likely times.

use std::collections::HashSet;

use attrium_codegen::model::{AttributeId, Group, Id, Item, Member, MemberId};
use attrium_engine::bits;
use attrium_engine::data::Data;
use attrium_report::catalog::Catalog;
use attrium_solve::{Bit, Circuit, Model, State, SymbolicValue};

use super::question::{Context, Pair, renumbering};
use super::timeline::{Position, Rank, Time};
use super::{NEW, OLD};

/// The property group of a set, in one version.
struct Side<'c> {
    id: AttributeId,
    group: &'c Group,
    members: Vec<&'c Member>,
    /// For each changed preset and each member, what the preset makes of it, if anything.
    preset_effects: Vec<Vec<Option<bool>>>,
    /// For each member, whether the order of the items that write it matters.
    is_ordered: Vec<bool>,
}

impl<'c> Side<'c> {
    fn new(pair: Pair, version: usize, context: &Context<'c>) -> Option<Self> {
        let (id, catalog) = (pair[version]?, context.catalogs[version]);
        let ty = &catalog.types[catalog.attributes[id].ty.type_id()?];
        let (group, members) = (ty.group()?, Vec::from_iter(ty.members.iter()));
        let effect = |writes| preset_effect(group, members.len(), writes);
        let preset_effects =
            context.presets.iter().map(|it| effect(it.writes(pair, version))).collect();
        Some(Self { id, group, is_ordered: vec![false; members.len()], members, preset_effects })
    }

    /// The members that one member's own relations name, as `renumber` numbers them.
    fn relations(
        &self,
        at: usize,
        renumber: impl Fn(usize) -> Option<usize>,
    ) -> Vec<Vec<Option<usize>>> {
        let Member { implies, implied_by_all, .. } = self.members[at];
        let sorted = |ids: &Vec<MemberId>| {
            let mut numbers = Vec::from_iter(ids.iter().map(|id| renumber(id.index())));
            numbers.sort_unstable();
            numbers
        };
        [implies].into_iter().chain(implied_by_all).map(sorted).collect()
    }
}

fn preset_effect(group: &Group, size: usize, writes: &[&Data]) -> Vec<Option<bool>> {
    let mut effect = vec![None; size];
    for data in writes {
        let Data::Members { replace, switches } = data else {
            unreachable!("a preset lists members")
        };
        if *replace {
            effect.fill(Some(false));
        }
        for switch in switches {
            let id = MemberId(switch.member);
            for member in bits::ones(if switch.on { group.implied(id) } else { group.implying(id) })
            {
                effect[usize::from(member)] = Some(switch.on);
            }
        }
    }
    effect
}

/// A set's two versions, before any of it is encoded.
pub(super) struct SetPlan<'c> {
    pair: Pair,
    sides: [Option<Side<'c>>; 2],
    renumbering: Vec<Option<usize>>,
}

impl<'c> SetPlan<'c> {
    pub(super) fn new(pair: Pair, context: &Context<'c>) -> Self {
        let sides = [OLD, NEW].map(|version| Side::new(pair, version, context));
        let mut plan = Self { pair, sides, renumbering: renumbering(context.catalogs, pair) };
        plan.mark_ordered(plan.differing_members(context));
        plan
    }

    fn size(&self, version: usize) -> usize {
        self.sides[version].as_ref().map_or(0, |side| side.members.len())
    }

    /// The members, each with its version, that the same items may leave differently.
    fn differing_members(&self, context: &Context<'_>) -> Vec<(usize, usize)> {
        let mut differing = Vec::new();
        for (version, side) in self.sides.iter().enumerate() {
            for effect in side.iter().flat_map(|side| &side.preset_effects) {
                differing.extend(
                    (0..effect.len()).filter(|&at| effect[at].is_some()).map(|at| (version, at)),
                );
            }
        }
        let [Some(old), Some(new)] = &self.sides else { return differing };
        let mut unclaimed = HashSet::<_>::from_iter(0..new.members.len());
        for (at, &partner) in self.renumbering.iter().enumerate() {
            let is_same = partner.is_some_and(|partner| {
                unclaimed.remove(&partner)
                    && old.relations(at, |it| self.renumbering[it]) == new.relations(partner, Some)
            });
            if !is_same {
                differing.push((OLD, at));
            }
        }
        differing.extend(unclaimed.into_iter().map(|at| (NEW, at)));

        // What `implied_by_all` does depends on what the set starts with.
        let starts = |version: usize, side: &Side<'_>| {
            let starts = context.starts.values[version][&side.id].iter();
            Vec::from_iter(
                starts.map(|it| (it.is_chosen, context.catalogs[version].value(side.id, &it.data))),
            )
        };
        let concluded =
            (0..new.members.len()).filter(|&at| !new.members[at].implied_by_all.is_empty());
        if concluded.clone().next().is_some() && starts(OLD, old) != starts(NEW, new) {
            differing.extend(concluded.map(|at| (NEW, at)));
        }
        differing
    }

    /// Marks the whole cluster of each of some members, in both versions.
    fn mark_ordered(&mut self, mut pending: Vec<(usize, usize)>) {
        let mut neighbours = [OLD, NEW].map(|version| vec![Vec::new(); self.size(version)]);
        let mut join = |a: (usize, usize), b: (usize, usize)| {
            neighbours[a.0][a.1].push(b);
            neighbours[b.0][b.1].push(a);
        };
        for (version, side) in self.sides.iter().enumerate() {
            for (at, member) in side.iter().flat_map(|side| &side.members).enumerate() {
                for other in member.implies.iter().chain(member.implied_by_all.iter().flatten()) {
                    join((version, at), (version, other.index()));
                }
            }
        }
        for (old, new) in self.renumbering.iter().enumerate() {
            if let Some(new) = *new {
                join((OLD, old), (NEW, new));
            }
        }
        while let Some((version, at)) = pending.pop() {
            if let Some(side) = &mut self.sides[version] {
                side.is_ordered[at] = true;
                pending.append(&mut neighbours[version][at]);
            }
        }
    }

    /// No fewer than the items and conclusions whose order matters.
    pub(super) fn ordered_items(&self) -> usize {
        let ordered = self.sides.iter().flatten().flat_map(|side| &side.is_ordered);
        2 * ordered.filter(|&&is_ordered| is_ordered).count()
    }

    pub(super) fn encode(
        self,
        context: &Context<'_>,
        last: usize,
        circuit: &mut Circuit,
    ) -> SetItems {
        let mut items = SetItems {
            id: self.pair[OLD],
            clear: Time::absent(),
            switches: Vec::new(),
            likely: Vec::new(),
            states: [None, None],
        };
        if let Some(old) = &self.sides[OLD] {
            for &is_ordered in &old.is_ordered {
                items
                    .switches
                    .push([(); 2].map(|()| Time::any(circuit, is_ordered.then_some(last))));
            }
            // Only `Name={}` can turn off a member that the old text has no name for.
            if HashSet::<_>::from_iter(self.renumbering.iter().flatten()).len() < self.size(NEW) {
                items.clear = Time::any(circuit, Some(last));
            }
        }
        for (version, side) in self.sides.iter().enumerate() {
            if let Some(side) = side {
                let state = self.state(version, side, &mut items, context, last, circuit);
                items.states[version] = Some((side.id, state));
            }
        }
        items
    }

    fn state(
        &self,
        version: usize,
        side: &Side<'_>,
        items: &mut SetItems,
        context: &Context<'_>,
        last: usize,
        circuit: &mut Circuit,
    ) -> State {
        let size = side.members.len();
        let (mut off, mut on) = (vec![Time::absent(); size], vec![Time::absent(); size]);
        for (old, [disable, enable]) in items.switches.iter().enumerate() {
            if let Some(at) = if version == OLD { Some(old) } else { self.renumbering[old] } {
                off[at] = off[at].latest(disable, circuit);
                on[at] = on[at].latest(enable, circuit);
            }
        }
        // A preset's later edits can undo a conclusion and leave what that implied, so each such
        // member gets a time of its own.
        let is_concluded =
            |&at: &usize| side.is_ordered[at] && !side.members[at].implied_by_all.is_empty();
        let concluded = side.group.closure((0..size).filter(is_concluded).map(MemberId::new));
        let mut conclusions = Vec::new();
        for at in bits::ones(&concluded).map(usize::from) {
            let time = Time::any(circuit, Some(last));
            on[at] = on[at].latest(&time, circuit);
            conclusions.push((at, time));
        }
        pass_along_implies(side, &mut off, &mut on, circuit);

        let starts = start_bits(side, version, context, circuit);
        let mut set = Vec::new();
        for at in 0..size {
            let clear = if side.is_ordered[at] {
                items.clear.clone()
            } else {
                Time::at_end(items.clear.is_present)
            };
            let mut latest = off[at].latest(&clear, circuit);
            let mut has = circuit.and(starts[at], !latest.is_present);
            let presets = context.presets.iter().zip(&side.preset_effects);
            let presets =
                presets.filter_map(|(preset, effect)| Some((preset.time.clone(), effect[at]?)));
            for (time, is_on) in [(on[at].clone(), true)].into_iter().chain(presets) {
                let overrides = time.overrides(&latest, circuit);
                has = if is_on { circuit.or(has, overrides) } else { circuit.and(has, !overrides) };
                latest = latest.latest(&time, circuit);
                if is_on {
                    on[at] = on[at].latest(&time, circuit);
                }
            }
            set.push(has);
        }

        // It is likely that a member was concluded just if its sources are all there, when the last came.
        for (at, time) in conclusions {
            let mut cases = Vec::new();
            let mut is_due = Bit::FALSE;
            for way in &side.members[at].implied_by_all {
                let came =
                    way.iter().fold(Time::absent(), |it, id| it.latest(&on[id.index()], circuit));
                let is_complete = circuit.all(way.iter().map(|id| set[id.index()]));
                let is_then = time.equals(&came, circuit);
                cases.push(circuit.and(is_complete, is_then));
                is_due = circuit.or(is_due, is_complete);
            }
            cases.push(circuit.and(!is_due, !time.is_present));
            items.likely.push(circuit.any(cases));
        }

        let presets = context.presets.iter().filter(|it| !it.writes(self.pair, version).is_empty());
        let is_set = circuit.any(items.presences().chain(presets.map(|it| it.time.is_present)));
        State { held: SymbolicValue::Set(set), is_set, is_given: Bit::TRUE }
    }
}

/// Turns the times of each member's own `-` and `+` into those of the latest that reach it.
fn pass_along_implies(side: &Side<'_>, off: &mut [Time], on: &mut [Time], circuit: &mut Circuit) {
    // A member implies more members than any that it implies does.
    let mut order = Vec::from_iter(0..side.members.len());
    order.sort_by_cached_key(|&at| bits::count(side.group.implied(MemberId::new(at))));
    for &at in &order {
        for implied in &side.members[at].implies {
            off[at] = off[at].latest(&off[implied.index()], circuit);
        }
    }
    for &at in order.iter().rev() {
        for implied in &side.members[at].implies {
            on[implied.index()] = on[implied.index()].latest(&on[at], circuit);
        }
    }
}

/// For each member, whether the chosen target has it.
fn start_bits(
    side: &Side<'_>,
    version: usize,
    context: &Context<'_>,
    circuit: &mut Circuit,
) -> Vec<Bit> {
    let mut has = vec![Bit::FALSE; side.members.len()];
    for start in &context.starts.values[version][&side.id] {
        let Data::Set(words) = &start.data else { unreachable!("a store gives a set as its bits") };
        for at in bits::ones(words).map(usize::from) {
            has[at] = circuit.or(has[at], start.is_chosen);
        }
    }
    has
}

/// The items that edit one set.
pub(super) struct SetItems {
    /// The old attribute. A new one has no items.
    id: Option<AttributeId>,
    clear: Time,
    /// For each old member, the times of `-member` and of `+member`.
    switches: Vec<[Time; 2]>,
    /// Bits that hold if `implied_by_all` acts as it usually does.
    pub(super) likely: Vec<Bit>,
    pub(super) states: [Option<(AttributeId, State)>; 2],
}

impl SetItems {
    pub(super) fn presences(&self) -> impl Iterator<Item = Bit> {
        [&self.clear].into_iter().chain(self.switches.iter().flatten()).map(|time| time.is_present)
    }

    pub(super) fn items(&self, old: &Catalog, model: &Model) -> Vec<(Position, String)> {
        let Some(attribute) = self.id.map(|id| &old.attributes[id]) else { return Vec::new() };
        let (name, group) = (&attribute.header.name, attribute.ty.type_id().expect("it is a set"));
        let clear = self.clear.position(Rank::Clear, model);
        let mut items = Vec::from_iter(clear.map(|at| (at, format!("{name}={{}}"))));
        for (member, [disable, enable]) in self.switches.iter().enumerate() {
            for (time, rank, sign) in [(disable, Rank::Disable, '-'), (enable, Rank::Write, '+')] {
                let Some(at) = time.position(rank, model) else { continue };
                let edit =
                    format!("{sign}{}", old.name(Item::Member(group, MemberId::new(member))));
                let is_ambiguous = old.parse_texts(std::slice::from_ref(&edit)).is_err();
                items.push((at, if is_ambiguous { format!("{name}={{{edit}}}") } else { edit }));
            }
        }
        items
    }
}
