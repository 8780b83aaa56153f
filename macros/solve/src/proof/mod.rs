//! The proof that no valid configuration and no input breaks a contract of a pipeline.
//!
//! Under `implies` alone, what a step does to one member depends on no other. So for each member
//! that a step requires or forbids, the proof keeps the condition under which it may be in the
//! wrong state, and asks the solver whether that can hold together with the step's own.

mod forces;
mod presence;
mod refusal;

use std::collections::{HashMap, HashSet};

use attrium_codegen::diagnostic::{Log, Subject};
use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::model::*;
use attrium_engine::bits;
use attrium_engine::pipeline::selected_steps;
use attrium_engine::stores::Stores;
use attrium_engine::tables::Tables;

use crate::{Answer, Bit, Circuit, Component, Components, Effort, Reach, Solver, Space};
pub(crate) use forces::prove_forces;
pub use presence::{Presence, presence_changes};

/// One misplaced pass can break every later step.
const MAX_REFUSALS: usize = 64;

/// Most demands are met by one of the last few steps that touch the member.
const RECENT_EVENTS: usize = 8;
const RECENT_GATES: u32 = 4096;

/// What a step asks of a member.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
    /// How many of them `danger` takes in. They are folded only when a step asks.
    folded: usize,
    /// When the member may be in the wrong state.
    danger: Bit,
}

impl History {
    fn new(origin: Option<Event>, starts_wrong: bool) -> Self {
        Self { origin, starts_wrong, events: Vec::new(), folded: 0, danger: starts_wrong.into() }
    }
}

/// One demand of one step.
#[derive(Clone, Copy)]
struct Question<'h> {
    step: u16,
    member: MemberId,
    demand: Demand,
    history: &'h History,
}

struct Proof<'a> {
    registry: &'a Registry,
    ty: TypeId,
    group: &'a Group,
    id: PipelineId,
    pipeline: &'a Pipeline,
    subject: Subject<'a>,
    space: &'a Space<'a>,
    solver: Solver,
    /// When each step runs.
    runs: Vec<Bit>,
    /// When no condition that is reached is undefined. Otherwise no step runs at all.
    is_runnable: Bit,
    /// The breaches that have been ruled out.
    proved: HashSet<Bit>,
    refusals: usize,
}

/// Proves each pipeline that has no other error.
pub(crate) fn prove_pipelines(registry: &Registry, tables: &Tables, log: &mut Log) {
    let Some(ty) = registry.ir_group else { return };
    let components = Components::new(registry, &[]);
    for id in registry.runnable_pipelines() {
        let conditions = registry.pipelines[id].steps.iter().flat_map(|step| &step.when);
        let component =
            components.around(conditions.flat_map(|&it| registry.conditions[it].reads.clone()));
        if log.has_errors()
            && rests_on_an_error(registry, &[Item::Type(ty), Item::Pipeline(id)], &component, log)
        {
            continue;
        }
        let mut circuit = Circuit::default();
        let mut space = Space::new(registry, tables, &component, &mut circuit);
        let mut known = HashMap::new();
        let steps = registry.pipelines[id]
            .steps
            .iter()
            .map(|step| space.step(&mut circuit, step, &mut known));
        let (runs, undefined): (_, Vec<_>) = steps.map(|it| (it.runs, it.is_undefined)).unzip();
        let mut proof = Proof {
            registry,
            ty,
            group: registry.types[ty].group().expect("contracts speak of a group"),
            id,
            pipeline: &registry.pipelines[id],
            subject: registry.subject(Item::Pipeline(id)),
            space: &space,
            runs,
            is_runnable: !circuit.any(undefined),
            solver: Solver::new(circuit, Effort::Build),
            proved: HashSet::new(),
            refusals: 0,
        };
        proof.prove(log);
    }
}

/// Whether one of `items`, or a definition that `component` has or reads, has an error.
fn rests_on_an_error(
    registry: &Registry,
    items: &[Item],
    component: &Component,
    log: &Log,
) -> bool {
    let mut items = Vec::from(items);
    let mut expressions = Vec::from_iter(registry.conditions.iter());
    for &id in &component.rules {
        items.push(Item::Rule(id));
        expressions.push(&registry.rules[id].check);
    }
    for &id in &component.attributes {
        items.push(Item::Attribute(id));
        items.extend(registry.attributes[id].ty.type_id().map(Item::Type));
        items.extend(registry.attributes[id].forces.iter().copied().map(Item::Force));
        expressions.extend(registry.deciding_expressions(id));
    }
    for expr in expressions.iter().flat_map(|it| it.root.descendants()) {
        match expr.kind {
            ExprKind::IsIn(_, ty) | ExprKind::Count(_, ty) => items.push(Item::Type(ty)),
            ExprKind::Column(_, column) => items.push(Item::Attribute(column)),
            _ => {}
        }
    }
    items.iter().any(|&item| log.is_faulty(registry.subject(item)))
}

fn demands(contract: &Contract) -> impl Iterator<Item = (MemberId, Demand)> {
    let requires = contract.requires.iter().map(|&member| (member, Demand::Requires));
    requires.chain(contract.forbids.iter().map(|&member| (member, Demand::Forbids)))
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

impl<'a> Proof<'a> {
    fn prove(&mut self, log: &mut Log) {
        let (registry, group, pipeline) = (self.registry, self.group, self.pipeline);
        let contracts = pipeline.steps.iter().map(|step| registry.contract(step));
        let (certain, possible) =
            (pipeline.certain_on_entry(group), pipeline.possible_on_entry(group));
        let mut histories = HashMap::new();
        for (member, demand) in contracts.clone().flat_map(demands) {
            let starts_wrong = match demand {
                Demand::Requires => !bits::get(&certain, member.index()),
                Demand::Forbids => bits::get(&possible, member.index()),
            };
            histories.insert((member, demand), History::new(None, starts_wrong));
        }

        for (contract, step) in contracts.zip(0..=u16::MAX) {
            for (member, demand) in demands(contract) {
                let history =
                    histories.get_mut(&(member, demand)).expect("each demand has a history");
                self.fold(history, demand);
                let question = Question { step, member, demand, history };
                match self.counterexample(question) {
                    Ok(None) => {}
                    Ok(Some((reach, running))) => self.refuse(question, reach, &running, log),
                    // Each later question could take as long.
                    Err(_) => return self.give_up(question, log),
                }
                if self.refusals == MAX_REFUSALS {
                    return;
                }
            }
            for (member, effect) in effects(group, contract) {
                let event = Event { step, effect };
                for demand in [Demand::Requires, Demand::Forbids] {
                    let Some(history) = histories.get_mut(&(member, demand)) else { continue };
                    if effect == Effect::MayAdd && demand == Demand::Requires {
                        continue;
                    }
                    if pipeline.steps[usize::from(step)].when.is_empty() {
                        *history = History::new(Some(event), event.endangers(demand));
                    } else {
                        history.events.push(event);
                    }
                }
            }
        }
    }

    fn fold(&mut self, history: &mut History, demand: Demand) {
        for event in &history.events[history.folded..] {
            let runs = self.runs[usize::from(event.step)];
            history.danger =
                self.solver.circuit.choose(runs, event.endangers(demand).into(), history.danger);
        }
        history.folded = history.events.len();
    }

    /// Whether a demand with a long history is met whatever came before the last few steps.
    fn is_met_by_recent_steps(
        &mut self,
        Question { step, demand, history, .. }: Question<'_>,
    ) -> bool {
        let Some(recent) = history.events.last_chunk::<RECENT_EVENTS>() else { return false };
        let mut history = History { events: recent.to_vec(), ..History::new(None, true) };
        self.fold(&mut history, demand);
        self.solver.forget_past(RECENT_GATES);
        self.solver.solve(&[self.runs[usize::from(step)], history.danger]) == Ok(false)
    }

    /// A configuration in which the demand is not met, and whether each step runs in it.
    fn counterexample(&mut self, question: Question<'_>) -> Answer<Option<(Reach<'a>, Vec<bool>)>> {
        if self.is_met_by_recent_steps(question) {
            return Ok(None);
        }
        let Question { step, demand, history, .. } = question;
        let (space, solver) = (self.space, &mut self.solver);
        let breach = solver.circuit.and(self.runs[usize::from(step)], history.danger);
        if breach == Bit::FALSE || self.proved.contains(&breach) {
            return Ok(None);
        }
        // Most pipelines are safe whatever the rules say, and that is quicker to show.
        let goal = [breach, self.is_runnable];
        let needed = [&goal[..], &space.validity()].concat();
        if solver.solve(&goal) != Ok(false) && solver.solve(&needed)? {
            let model = solver.model();
            let running = |config: &DynamicConfig<'_>| {
                let mut running = vec![false; self.runs.len()];
                for step in selected_steps(space.tables, self.id.0, config.views().as_ref())
                    .unwrap_or_default()
                {
                    running[usize::from(step)] = true;
                }
                running
            };
            let reach = space.example(solver, &needed, &|config| {
                let running = running(config);
                let last = history.events.iter().rfind(|event| running[usize::from(event.step)]);
                running[usize::from(step)]
                    && last.map_or(history.starts_wrong, |event| event.endangers(demand))
                    && space.accepts(config)
            })?;
            let running = match &reach {
                Reach::Text(_, config) => running(config),
                Reach::OnlyCode => self.runs.iter().map(|&bit| model.get(bit)).collect(),
            };
            return Ok(Some((reach, running)));
        }
        self.proved.insert(breach);
        Ok(None)
    }
}
