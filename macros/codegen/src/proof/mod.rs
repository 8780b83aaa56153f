//! The proof that no configuration and no input breaks a contract of a pipeline.
//!
//! Under `implies` alone, what a step does to one member depends on no other. So for each member
//! that a step requires or forbids, the proof keeps the conditions under which it may be in the
//! wrong state, and shows that they exclude that step's own.

mod bdd;
mod conditions;
mod refusal;

use attrium_engine::bits;

use crate::diagnostic::{Log, Subject};
use crate::model::{Contract, Group, Id, Item, MemberId, Pipeline, PipelineId, Registry, TypeId};
use bdd::{Diagrams, Function};
use conditions::{Conditions, Formula};

/// The most bools and comparisons that may decide one member at one step.
const MAX_ATOMS: usize = 20;
/// One misplaced pass can break every later step.
const MAX_REFUSALS: usize = 64;
/// Diagrams are rebuilt when they pass this size, which bounds memory.
const MAX_DIAGRAMS: usize = 4 << 20;

/// What a step asks of a member.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    Requires,
    Forbids,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Removes,
    Adds,
    MayAdd,
}

#[derive(Clone, Copy)]
struct Event {
    step: u16,
    effect: Effect,
}

impl Event {
    fn endangers(self, demand: Demand) -> bool {
        (self.effect == Effect::Removes) == (demand == Demand::Requires)
    }
}

/// What bears on one demand for one member, at the step that the proof has reached.
#[derive(Clone)]
struct History {
    /// The last step that always decides the member, or `None` for the entry.
    origin: Option<Event>,
    /// Whether that can leave it in the wrong state.
    starts_wrong: bool,
    /// The conditional steps since.
    events: Vec<Event>,
    /// How many of them `atoms` and `danger` take in. They are folded only when a step asks.
    folded: usize,
    atoms: Vec<u32>,
    /// When the member may be in the wrong state.
    danger: Function,
}

impl History {
    fn new(origin: Option<Event>, starts_wrong: bool) -> Self {
        Self {
            origin,
            starts_wrong,
            events: Vec::new(),
            folded: 0,
            atoms: Vec::new(),
            danger: starts_wrong.into(),
        }
    }
}

struct Proof<'a> {
    registry: &'a Registry,
    ty: TypeId,
    group: &'a Group,
    pipeline: &'a Pipeline,
    subject: Subject<'a>,
    refusals: usize,
    conditions: Conditions<'a>,
    formulas: Vec<Option<Formula>>,
    /// Each step's condition, once it has been needed.
    functions: Vec<Option<Function>>,
    diagrams: Diagrams,
}

/// Proves each pipeline that has no other error.
pub(crate) fn prove_pipelines(registry: &Registry, log: &mut Log) {
    let Some(ty) = registry.ir_group else { return };
    let is_faulty = |item, log: &Log| log.is_faulty(registry.subject(item));
    for id in registry.runnable_pipelines() {
        if !is_faulty(Item::Type(ty), log) && !is_faulty(Item::Pipeline(id), log) {
            prove(registry, ty, id, log);
        }
    }
}

fn demands(contract: &Contract) -> impl Iterator<Item = (MemberId, Demand)> {
    let requires = contract.requires.iter().map(|&member| (member, Demand::Requires));
    requires.chain(contract.forbids.iter().map(|&member| (member, Demand::Forbids)))
}

fn prove(registry: &Registry, ty: TypeId, id: PipelineId, log: &mut Log) {
    let pipeline = &registry.pipelines[id];
    let group = registry.types[ty].group().expect("contracts speak of a group");
    let contracts = pipeline.steps.iter().map(|step| registry.contract(step));
    let mut conditions = Conditions::new(registry);
    let mut proof = Proof {
        registry,
        ty,
        group,
        pipeline,
        subject: registry.subject(Item::Pipeline(id)),
        refusals: 0,
        formulas: pipeline.steps.iter().map(|step| conditions.formula(&step.when)).collect(),
        conditions,
        functions: vec![None; pipeline.steps.len()],
        diagrams: Diagrams::new(),
    };

    let (certain, possible) = (pipeline.certain_on_entry(group), pipeline.possible_on_entry(group));
    let on_entry = |member: MemberId, demand| match demand {
        Demand::Requires => !bits::get(&certain, member.index()),
        Demand::Forbids => bits::get(&possible, member.index()),
    };
    // For each member, a history for each demand that some step makes of it.
    let mut histories = vec![[None, None]; registry.types[ty].members.len()];
    for (member, demand) in contracts.clone().flat_map(demands) {
        histories[member.index()][demand as usize] =
            Some(History::new(None, on_entry(member, demand)));
    }

    for (contract, position) in contracts.zip(0..=u16::MAX) {
        for (member, demand) in demands(contract) {
            if proof.refusals == MAX_REFUSALS {
                return;
            }
            if proof.diagrams.size() > MAX_DIAGRAMS {
                proof.forget(histories.iter_mut().flatten().flatten());
            }
            let history = histories[member.index()][demand as usize].as_mut();
            let history = history.expect("each demand has a history");
            proof.check(position, member, demand, history, log);
        }
        for (member, effect) in effects(group, contract) {
            let event = Event { step: position, effect };
            for demand in [Demand::Requires, Demand::Forbids] {
                let Some(history) = &mut histories[member.index()][demand as usize] else {
                    continue;
                };
                if effect == Effect::MayAdd && demand == Demand::Requires {
                    continue;
                }
                if proof.formulas[usize::from(position)].is_some() {
                    history.events.push(event);
                } else {
                    *history = History::new(Some(event), event.endangers(demand));
                }
            }
        }
    }
}

/// What a step does to each member that it touches, in the order in which it does so.
fn effects(group: &Group, contract: &Contract) -> impl Iterator<Item = (MemberId, Effect)> + use<> {
    let mut removed = group.closure([]);
    for &member in &contract.removes {
        bits::add_all(&mut removed, group.implying(member));
    }
    let [added, maybe] =
        [&contract.adds, &contract.may_add].map(|list| group.closure(list.iter().copied()));
    let each = |set, effect| bits::ones(set).map(move |member| (MemberId(member), effect));
    each(removed, Effect::Removes)
        .chain(each(added, Effect::Adds))
        .chain(each(maybe, Effect::MayAdd))
}

impl Proof<'_> {
    fn check(
        &mut self,
        step: u16,
        member: MemberId,
        demand: Demand,
        history: &mut History,
        log: &mut Log,
    ) {
        while let Some(&event) = history.events.get(history.folded) {
            if !self.take_atoms(event.step, &mut history.atoms) {
                return self.too_tangled(step, member, log);
            }
            let runs = self.runs(event.step);
            history.danger =
                self.diagrams.choose(runs, event.endangers(demand).into(), history.danger);
            history.folded += 1;
        }
        let mut atoms = history.atoms.clone();
        if !self.take_atoms(step, &mut atoms) {
            return self.too_tangled(step, member, log);
        }
        if history.danger == Function::FALSE {
            return;
        }
        let runs = self.runs(step);
        let facts = self.conditions.facts(&atoms, &mut self.diagrams);
        let possible = self.diagrams.and(runs, facts);
        let broken = self.diagrams.and(possible, history.danger);
        if let Some(true_atoms) = self.diagrams.witness(broken) {
            self.refuse(step, member, demand, history, &true_atoms, log);
        }
    }

    /// Adds the atoms of a step's condition, and says whether they are within the limit.
    fn take_atoms(&self, step: u16, atoms: &mut Vec<u32>) -> bool {
        atoms.extend(self.formulas[usize::from(step)].iter().flat_map(|formula| &formula.atoms));
        atoms.sort_unstable();
        atoms.dedup();
        atoms.len() <= MAX_ATOMS
    }

    /// When a step runs.
    fn runs(&mut self, step: u16) -> Function {
        let Some(formula) = &self.formulas[usize::from(step)] else { return Function::TRUE };
        *self.functions[usize::from(step)]
            .get_or_insert_with(|| self.conditions.function(formula, &mut self.diagrams))
    }

    fn forget<'h>(&mut self, histories: impl Iterator<Item = &'h mut History>) {
        self.diagrams = Diagrams::new();
        self.functions.fill(None);
        for history in histories {
            (history.folded, history.danger) = (0, history.starts_wrong.into());
        }
    }
}
