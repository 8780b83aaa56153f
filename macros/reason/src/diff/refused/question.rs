//! Asking whether a text that was valid now breaks one component's rules, formulas or conflicts.
//!
//! The circuit's inputs describe a text rather than a configuration: a target, a time for each item,
//! and a value for each attribute that is written. Both versions work out their own configuration
//! from those same inputs. So a changed default, preset, list or `implies` shows up as a difference
//! between the two, just as it does for a user.
//!
//! A preset that has not changed is left out, since plain items can write all that it does. Whatever
//! the edit didn't reach is built from the same gates on both sides. A new constraint that is the very
//! bit of an old one needs no solver.

use std::collections::{BTreeMap, HashMap, HashSet};

use attrium_codegen::model::{Assignment, AttributeId, Item, PresetId, Ty};
use attrium_engine::data::Data;
use attrium_report::catalog::Catalog;
use attrium_solve::{
    Answer, Bit, Circuit, Component, Effort, Model, Reader, Solver, Space, State, Undecided,
};

use super::sets::{SetItems, SetPlan};
use super::starts::Starts;
use super::timeline::{Position, Rank, Time};
use super::values::ValueItem;
use super::{NEW, OLD, Search, is_writable};
use crate::diff::presets::PresetChanges;
use crate::diff::report::Refusal;

/// With more changed presets than this, an example can still be found, but not ruled out.
const MAX_PRESETS: usize = 128;
/// How many of the solver's texts are replayed for one constraint.
const MAX_REPLAYS: usize = 32;

/// An attribute that text can write, by its id in each version that has it here.
pub(super) type Pair = [Option<AttributeId>; 2];

/// What a preset writes to each attribute, in order.
type Writes<'c> = BTreeMap<AttributeId, Vec<&'c Data>>;

pub(super) struct ChangedPreset<'c> {
    old_id: PresetId,
    writes: [Writes<'c>; 2],
    pub(super) time: Time,
}

impl<'c> ChangedPreset<'c> {
    pub(super) fn writes(&self, pair: Pair, version: usize) -> &[&'c Data] {
        pair[version].and_then(|id| self.writes[version].get(&id)).map_or(&[], Vec::as_slice)
    }
}

/// What the items of every attribute are encoded from.
pub(super) struct Context<'c> {
    pub(super) catalogs: [&'c Catalog; 2],
    pub(super) starts: Starts,
    pub(super) presets: Vec<ChangedPreset<'c>>,
}

pub(super) struct Question<'c> {
    context: Context<'c>,
    values: Vec<ValueItem>,
    sets: Vec<SetItems>,
}

impl<'c> Question<'c> {
    pub(super) fn ask(
        search: &Search<'_, 'c>,
        new_part: &Component,
        changes: &mut PresetChanges<'_, '_>,
    ) -> Answer<Option<Refusal>> {
        let pairing = search.pairing;
        let catalogs @ [old, new] = [pairing.old.catalog, pairing.new.catalog];
        let partners =
            new_part.attributes.iter().filter_map(|&id| pairing.new.partner_attribute(id));
        let old_part = search.old_components.around(partners);
        let pairs = pairs(search, &old_part, new_part)?;
        let attributes =
            [OLD, NEW].map(|it| Vec::from_iter(pairs.iter().filter_map(|pair| pair[it])));

        let mut circuit = Circuit::default();
        let starts = Starts::new(search, &attributes, &mut circuit);
        if starts.is_first().is_none() {
            return Ok(None);
        }
        let (presets, has_all_presets) = changed_presets(search, &attributes, changes);
        let mut question = Self::new(Context { catalogs, starts, presets }, &pairs, &mut circuit);

        let states = question.states(OLD);
        let before =
            Space::given(old, &old.analysis.tables, &old_part, &mut circuit, &mut |_, id| {
                states[&id].clone()
            });
        for value in &mut question.values {
            value.define_list(&before, OLD, &question.context, &mut circuit);
        }
        let states = question.states(NEW);
        let after =
            Space::given(new, &new.analysis.tables, new_part, &mut circuit, &mut |_, id| {
                states[&id].clone()
            });
        for value in &mut question.values {
            value.define_list(&after, NEW, &question.context, &mut circuit);
        }

        let valid = before.validity();
        let mut asked = HashSet::<_>::from_iter(valid.iter().copied().chain([Bit::TRUE]));
        let solver = &mut Solver::new(circuit, Effort::Command);
        let mut answer = if has_all_presets { Ok(None) } else { Err(Undecided) };
        for holds in after.validity().into_iter().filter(|&bit| asked.insert(bit)) {
            match question.example(search, solver, &[&valid[..], &[!holds]].concat()) {
                Ok(None) => {}
                Ok(Some(refusal)) => return Ok(Some(refusal)),
                Err(Undecided) => answer = Err(Undecided),
            }
        }
        answer
    }

    fn new(mut context: Context<'c>, pairs: &[Pair], circuit: &mut Circuit) -> Self {
        let is_set = |pair: &Pair| {
            let version = if pair[OLD].is_some() { OLD } else { NEW };
            pair[version]
                .is_some_and(|id| matches!(context.catalogs[version].attributes[id].ty, Ty::Set(_)))
        };
        let (sets, values): (Vec<Pair>, Vec<Pair>) = pairs.iter().partition(|pair| is_set(pair));
        let plans = Vec::from_iter(sets.into_iter().map(|pair| SetPlan::new(pair, &context)));
        // There are enough times to put all the ordered items in any order that makes a difference.
        let last =
            context.presets.len() + 1 + plans.iter().map(SetPlan::ordered_items).sum::<usize>();
        for preset in &mut context.presets {
            preset.time = Time::any(circuit, Some(last));
        }
        Self {
            values: values
                .into_iter()
                .map(|it| ValueItem::new(it, &context, last, circuit))
                .collect(),
            sets: plans.into_iter().map(|it| it.encode(&context, last, circuit)).collect(),
            context,
        }
    }

    fn states(&self, version: usize) -> HashMap<AttributeId, State> {
        let values = self.values.iter().map(|it| &it.states[version]);
        values.chain(self.sets.iter().map(|it| &it.states[version])).flatten().cloned().collect()
    }

    /// A short text that makes all of `needed` true, and that the engines confirm.
    fn example(
        &self,
        search: &Search<'_, '_>,
        solver: &mut Solver,
        needed: &[Bit],
    ) -> Answer<Option<Refusal>> {
        if !solver.solve(needed)? {
            return Ok(None);
        }
        let mut present = Vec::from_iter(self.context.presets.iter().map(|it| it.time.is_present));
        present.extend(self.values.iter().map(|it| it.time.is_present));
        present.extend(self.sets.iter().flat_map(SetItems::presences));

        let mut needed = needed.to_vec();
        for _ in 0..MAX_REPLAYS {
            let mut wanted = Vec::from_iter(self.sets.iter().flat_map(|it| it.likely.clone()));
            wanted.extend(self.context.starts.is_first());
            wanted.extend(present.iter().map(|&bit| !bit));
            if !solver.solve_preferring(&needed, &mut wanted)? {
                break;
            }
            let mut model = solver.model();
            let mut small = Vec::from_iter(self.values.iter().flat_map(|it| it.smallness(&model)));
            if solver.solve_preferring(&[&needed[..], &wanted].concat(), &mut small) == Ok(true) {
                model = solver.model();
            }
            if let Ok(items) = self.text(&solver.circuit, &model)
                && let Some(refusal) = search.example(self.context.starts.target(&model), items)
            {
                return Ok(Some(refusal));
            }
            // The circuit allows a little more than the engine does, so other items may yet work.
            let differs = present.iter().map(|&bit| bit.is(!model.get(bit)));
            needed.push(solver.circuit.any(differs));
        }
        Err(Undecided)
    }

    fn text(&self, circuit: &Circuit, model: &Model) -> Answer<Vec<String>> {
        let old = self.context.catalogs[OLD];
        let (mut items, mut reader) =
            (Vec::<(Position, String)>::new(), Reader::new(old, circuit, model));
        for ChangedPreset { old_id, time, .. } in &self.context.presets {
            let name = old.name(Item::Preset(*old_id));
            items.extend(time.position(Rank::Preset, model).map(|at| (at, name.into())));
        }
        for set in &self.sets {
            items.append(&mut set.items(old, model));
        }
        for value in &self.values {
            if let Some(at) = value.time.position(Rank::Write, model) {
                items.push((at, value.item(old, &mut reader)?));
            }
        }
        items.sort_by_key(|&(at, _)| at);
        Ok(items.into_iter().map(|(_, item)| item).collect())
    }
}

/// The attributes of both parts that can be written. It fails if one has a type of another kind.
fn pairs(search: &Search<'_, '_>, old_part: &Component, new_part: &Component) -> Answer<Vec<Pair>> {
    let (old, new) = (search.pairing.old.catalog, search.pairing.new.catalog);
    let mut unpaired = new_part.attributes.clone();
    unpaired.retain(|&id| is_writable(new, id));
    let (mut pairs, mut paired) = (Vec::new(), HashSet::new());
    for &was in old_part.attributes.iter().filter(|&&id| is_writable(old, id)) {
        let is = search
            .pairing
            .old
            .partner_attribute(was)
            .filter(|id| unpaired.binary_search(id).is_ok());
        let kinds = is.map(|is| {
            [old.attributes[was].ty, new.attributes[is].ty].map(|it| std::mem::discriminant(&it))
        });
        if kinds.is_some_and(|[was, is]| was != is) {
            return Err(Undecided);
        }
        paired.extend(is);
        pairs.push([Some(was), is]);
    }
    pairs.extend(unpaired.into_iter().filter(|id| !paired.contains(id)).map(|id| [None, Some(id)]));
    Ok(pairs)
}

/// The presets that now write some of these attributes differently, of which no two write the same,
/// and whether those are all.
fn changed_presets<'c>(
    search: &Search<'_, 'c>,
    attributes: &[Vec<AttributeId>; 2],
    changes: &mut PresetChanges<'_, '_>,
) -> (Vec<ChangedPreset<'c>>, bool) {
    let (old, new) = (search.pairing.old.catalog, search.pairing.new.catalog);
    let attributes = attributes.each_ref().map(|ids| HashSet::from_iter(ids.iter().copied()));
    let mut presets = Vec::<ChangedPreset<'_>>::new();
    for old_id in old.presets.ids() {
        let Some(Item::Preset(id)) = search.pairing.old.partner(Item::Preset(old_id)) else {
            continue;
        };
        if !changes.of(id).keys().any(|id| attributes[NEW].contains(id)) {
            continue;
        }
        let writes = [writes(old, old_id, &attributes[OLD]), writes(new, id, &attributes[NEW])];
        if presets.iter().all(|other| other.writes != writes) {
            if presets.len() == MAX_PRESETS {
                return (presets, false);
            }
            presets.push(ChangedPreset { old_id, writes, time: Time::absent() });
        }
    }
    (presets, true)
}

fn writes<'c>(catalog: &'c Catalog, preset: PresetId, wanted: &HashSet<AttributeId>) -> Writes<'c> {
    let mut writes = Writes::new();
    for ancestor in catalog.preset_lineage(preset) {
        for Assignment { attribute, data, .. } in catalog.assignments(Item::Preset(ancestor)) {
            if wanted.contains(attribute) {
                let all = writes.entry(*attribute).or_default();
                if !matches!(data, Data::Members { replace: false, .. }) {
                    all.clear();
                }
                all.push(data);
            }
        }
    }
    writes
}

/// For each member that defines the old type, the position of the new member that its name names.
pub(super) fn renumbering(catalogs: [&Catalog; 2], pair: Pair) -> Vec<Option<usize>> {
    let members = |version: usize| {
        let catalog = catalogs[version];
        let ty = pair[version].and_then(|id| catalog.attributes[id].ty.type_id());
        ty.into_iter().flat_map(move |ty| catalog.types[catalog.definer(ty)].members.iter())
    };
    let mut positions = HashMap::new();
    for (at, member) in members(NEW).enumerate() {
        positions.extend(member.header.spellings().map(|spelling| (spelling, at)));
    }
    members(OLD).map(|member| positions.get(member.header.name.as_str()).copied()).collect()
}
