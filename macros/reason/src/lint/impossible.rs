//! The findings that the solver makes: what no valid configuration does, and what one does wrongly.
//!
//! Each component of attributes that rules, formulas and steps tie together gets its own circuit.
//! Every question has the form "can this bit be true?". The solver's models are spread at random and
//! kept, so most questions are answered by a model that has been seen. When the answer is no, the
//! solver's core names the rules and conflicts that are to blame.

use std::collections::{BTreeMap, HashMap};

use attrium_codegen::diagnostic::Code;
use attrium_codegen::model::{AttributeId, ForceId, Id, Item, MemberId, PipelineId, Ty, TypeId};
use attrium_engine::wording::abridged;
use attrium_report::catalog::{Catalog, Configuration};
use attrium_solve::*;

use super::{About, Findings, UndecidedQuestion};

/// After this many hard questions about one component, the rest are taken to be hard too.
const MAX_UNDECIDED: usize = 3;

/// For each member of a group that some attribute holds, what keeps it out of each so far, or `None`
/// once one may have it.
type DeadMembers = BTreeMap<(TypeId, MemberId), Option<Vec<Constraint>>>;

pub(super) fn find(catalog: &Catalog, findings: &mut Findings<'_>) {
    let (mut steps, mut reads) = (Vec::new(), Vec::new());
    for id in catalog.runnable_pipelines() {
        for (at, step) in
            catalog.pipelines[id].steps.iter().enumerate().filter(|(_, it)| !it.when.is_empty())
        {
            steps.push((id, at));
            reads.push(Vec::from_iter(
                step.when.iter().flat_map(|&it| catalog.conditions[it].reads.clone()),
            ));
        }
    }
    let components = Components::new(catalog, &reads);
    // Each component goes by its first attribute.
    let mut work = BTreeMap::from_iter(
        components.iter().map(|it| (it.attributes.first().copied(), (it, Vec::new()))),
    );
    let empty = Component::default();
    for (step, reads) in steps.into_iter().zip(&reads) {
        let key = reads.first().map(|&id| components.first_of(id));
        work.entry(key).or_insert((&empty, Vec::new())).1.push(step);
    }

    let mut dead_members = DeadMembers::new();
    for (component, steps) in work.into_values() {
        let is_free = |&id: &AttributeId| {
            !catalog.attributes[id].is_derived() && !matches!(catalog.attributes[id].ty, Ty::Set(_))
        };
        if component.rules.is_empty()
            && steps.is_empty()
            && component.attributes.iter().all(is_free)
        {
            continue;
        }
        let mut circuit = Circuit::default();
        let mut space = Space::new(catalog, &catalog.analysis.tables, component, &mut circuit);
        let mut known = HashMap::new();
        let steps = steps.into_iter().map(|(id, at)| {
            (id, at, space.step(&mut circuit, &catalog.pipelines[id].steps[at], &mut known))
        });
        let steps = Vec::from_iter(steps);
        let solver = Solver::sampling(circuit, Effort::Command);
        let mut questions = Questions {
            space: &space,
            solver,
            findings,
            assumed: Vec::new(),
            models: Vec::new(),
            undecided: 0,
        };
        questions.assume(|_| true);
        questions.attributes(&component.attributes, &mut dead_members);
        questions.steps(&steps);
        questions.dead_forces();
        questions.assume(|constraint| !constraint.is_kept_by_writes());
        questions.failing_formulas();
        questions.undefined_forces();
        questions.assume(Constraint::is_kept_by_writes);
        questions.idle_rules();
    }
    for ((group, member), culprits) in dead_members {
        if let Some(culprits) = culprits {
            findings.add_forbidden(
                Code::DeadMember,
                About::Item(Item::Member(group, member)),
                "is in no valid configuration",
                culprits,
            );
        }
    }
}

impl Findings<'_> {
    fn add_forbidden(
        &mut self,
        code: Code,
        about: About,
        predicate: &str,
        mut culprits: Vec<Constraint>,
    ) {
        culprits.sort_unstable();
        culprits.dedup();
        let culprits = Vec::from_iter(culprits.iter().map(|it| it.describe(self.registry)));
        let names = abridged(culprits.iter().map(|(name, _)| name), " and ");
        let because =
            if culprits.is_empty() { String::new() } else { format!(", because of {names}") };
        if let Some(finding) = self.add(code, about, &format!("{predicate}{because}")) {
            let own = finding.place();
            for (name, place) in culprits.iter().filter(|(_, place)| Some(*place) != own).take(3) {
                finding.also(*place, name);
            }
        }
    }
}

/// What the solver says of some bit.
enum Verdict {
    Possible,
    Forbidden(Vec<Constraint>),
    Undecided,
}

/// The questions about one component.
struct Questions<'l, 'r> {
    space: &'l Space<'l>,
    solver: Solver,
    findings: &'l mut Findings<'r>,
    assumed: Vec<(Constraint, Bit)>,
    /// Each meets what is assumed. Most questions are answered by one that has been seen.
    models: Vec<Model>,
    undecided: usize,
}

impl Questions<'_, '_> {
    /// Enough to answer most questions, and few enough to keep for a large circuit.
    const MAX_MODELS: usize = 64;

    fn assume(&mut self, is_assumed: fn(Constraint) -> bool) {
        self.assumed =
            self.space.constraints.iter().copied().filter(|&(it, _)| is_assumed(it)).collect();
        self.models.clear();
    }

    fn with_assumed(&self, bit: Bit) -> Vec<Bit> {
        self.assumed.iter().map(|&(_, bit)| bit).chain([bit]).collect()
    }

    fn ask(&mut self, about: About, bit: Bit) -> Verdict {
        if bit == Bit::FALSE {
            return Verdict::Forbidden(Vec::new());
        }
        if self.models.iter_mut().any(|model| self.solver.circuit.value_in(model, bit)) {
            return Verdict::Possible;
        }
        let answer = if self.undecided < MAX_UNDECIDED {
            self.solver.solve(&self.with_assumed(bit))
        } else {
            Err(Undecided)
        };
        match answer {
            Ok(true) => {
                self.models.truncate(Self::MAX_MODELS - 1);
                self.models.insert(0, self.solver.model());
                Verdict::Possible
            }
            Ok(false) => Verdict::Forbidden(self.solver.blame(&[bit], &self.assumed)),
            Err(Undecided) => {
                self.give_up(about);
                Verdict::Undecided
            }
        }
    }

    fn give_up(&mut self, about: About) {
        self.undecided += 1;
        if self.undecided <= MAX_UNDECIDED {
            self.findings.undecided.push(UndecidedQuestion {
                about: about.title(self.space.registry),
                is_last: self.undecided == MAX_UNDECIDED,
            });
        }
    }

    fn attributes(&mut self, attributes: &[AttributeId], dead_members: &mut DeadMembers) {
        let registry = self.space.registry;
        // A model is random only in what the solver has been given.
        for state in self.space.states.values() {
            state.held.bits().into_iter().for_each(|bit| self.solver.watch(bit));
        }
        for &id in attributes {
            let (attribute, about) = (&registry.attributes[id], About::Item(Item::Attribute(id)));
            match attribute.ty {
                Ty::Set(group) => self.members(id, group, dead_members),
                _ if attribute.is_read_only()
                    && !self.findings.allows(Code::ConstantFormula, about) =>
                {
                    self.formula(id)
                }
                _ if !attribute.is_read_only() && !self.findings.allows(Code::DeadValue, about) => {
                    self.values(id)
                }
                _ => {}
            }
        }
    }

    fn members(&mut self, id: AttributeId, group: TypeId, dead_members: &mut DeadMembers) {
        for &member in self.space.registry.members(group) {
            let entry = dead_members.entry((group, member)).or_insert(Some(Vec::new()));
            let Some(culprits) = entry else { continue };
            let has = self
                .solver
                .circuit
                .any(self.space.states_of(id).map(|state| state.held.member(member.index())));
            match self.ask(About::Item(Item::Member(group, member)), has) {
                Verdict::Forbidden(mut more) => culprits.append(&mut more),
                Verdict::Possible | Verdict::Undecided => *entry = None,
            }
        }
    }

    /// Whether the attribute has `value` in some scope.
    fn has(&mut self, id: AttributeId, value: &Scalar) -> Bit {
        let circuit = &mut self.solver.circuit;
        let scalars = self.space.states_of(id).filter_map(|state| state.held.scalar());
        let matches = Vec::from_iter(scalars.map(|held| circuit.are_equal(held, value)));
        circuit.any(matches)
    }

    fn show(&self, id: AttributeId, constant: &Scalar) -> String {
        let (registry, model) = (self.space.registry, self.solver.model());
        let value = Reader::new(registry, &self.solver.circuit, &model)
            .scalar(registry.attributes[id].ty, constant);
        value.map_or_else(|_| "one long string".into(), |value| value.to_string())
    }

    fn values(&mut self, id: AttributeId) {
        let (registry, about) = (self.space.registry, About::Item(Item::Attribute(id)));
        if self.space.states_of(id).any(|state| state.held.scalar().is_none()) {
            return;
        }
        let (mut dead, mut culprits) = (Vec::new(), Vec::new());
        for choice in
            self.solver.circuit.choices(registry, &registry.attributes[id]).unwrap_or_default()
        {
            let has = self.has(id, &choice);
            if let Verdict::Forbidden(mut more) = self.ask(about, has) {
                dead.push(self.show(id, &choice));
                culprits.append(&mut more);
            }
        }
        if !dead.is_empty() {
            let predicate = format!("is never {} in a valid configuration", abridged(dead, " or "));
            self.findings.add_forbidden(Code::DeadValue, about, &predicate, culprits);
        }
    }

    fn formula(&mut self, id: AttributeId) {
        let about = About::Item(Item::Attribute(id));
        let held = self.space.states_of(id).find_map(|state| state.held.scalar());
        let (Verdict::Possible, Some(held)) = (self.ask(about, Bit::TRUE), held) else { return };
        let value = held.in_model(&self.models[0]);
        let has = self.has(id, &value);
        if let Verdict::Forbidden(culprits) = self.ask(about, !has) {
            let predicate = format!("is {} in every valid configuration", self.show(id, &value));
            self.findings.add_forbidden(Code::ConstantFormula, about, &predicate, culprits);
        }
    }

    fn steps(&mut self, steps: &[(PipelineId, usize, StepBits)]) {
        let space = self.space;
        for &(id, at, StepBits { runs, is_undefined }) in steps {
            let about = About::Step(id, at);
            if let Verdict::Forbidden(culprits) = self.ask(about, runs) {
                self.findings.add_forbidden(
                    Code::DeadStep,
                    about,
                    "runs in no valid configuration",
                    culprits,
                );
            }
            let predicate = "has a `when` that is undefined in some valid configuration";
            self.show_possible(
                Code::UndefinedCondition,
                about,
                predicate,
                is_undefined,
                &|config| config.is_step_undefined(id, at) && space.accepts(config.engine()),
            );
        }
    }

    fn dead_forces(&mut self) {
        let holding = self.space.forces.iter().map(|(&(id, _), &holds)| (id, holds));
        for (id, holds) in self.in_any_scope(holding) {
            let about = About::Item(Item::Force(id));
            if let Verdict::Forbidden(culprits) = self.ask(about, holds) {
                let predicate = "holds in no valid configuration";
                self.findings.add_forbidden(Code::DeadForce, about, predicate, culprits);
            }
        }
    }

    fn undefined_forces(&mut self) {
        let undefined = self.space.constraints.iter().filter_map(|&(it, is_defined)| match it {
            Constraint::Force(id) => Some((id, !is_defined)),
            _ => None,
        });
        for (id, is_undefined) in self.in_any_scope(undefined) {
            self.show_possible(
                Code::UndefinedCondition,
                About::Item(Item::Force(id)),
                "has a `when` that is undefined in a configuration which breaks no rule",
                is_undefined,
                &|config| config.fails_only_in_force(id),
            );
        }
    }

    /// Joins the bits that each force has for its scopes into one, which is true if any is.
    fn in_any_scope(
        &mut self,
        bits: impl Iterator<Item = (ForceId, Bit)>,
    ) -> BTreeMap<ForceId, Bit> {
        let mut joined = BTreeMap::new();
        for (id, bit) in bits {
            let any = joined.entry(id).or_insert(Bit::FALSE);
            *any = self.solver.circuit.or(*any, bit);
        }
        joined
    }

    fn failing_formulas(&mut self) {
        for &(constraint, succeeds) in &self.space.constraints {
            let Constraint::Formula(id) = constraint else { continue };
            let predicate = "has a formula that fails in a configuration which breaks no rule";
            self.show_possible(
                Code::FailingFormula,
                About::Item(Item::Attribute(id)),
                predicate,
                !succeeds,
                &|config| config.fails_only_in_formulas(id),
            );
        }
    }

    /// Adds a finding, with an example that passes `check`, if `bit` can be true.
    fn show_possible(
        &mut self,
        code: Code,
        about: About,
        predicate: &str,
        bit: Bit,
        check: &dyn Fn(&Configuration<'_>) -> bool,
    ) {
        if self.findings.allows(code, about) || !matches!(self.ask(about, bit), Verdict::Possible) {
            return;
        }
        let needed = self.with_assumed(bit);
        match self.space.example(&mut self.solver, &needed, &|config| check(&config.clone().into()))
        {
            Ok(reach) => {
                if let Some(finding) = self.findings.add(code, about, predicate) {
                    reach.illustrate(finding);
                }
            }
            Err(Undecided) => self.give_up(about),
        }
    }

    fn idle_rules(&mut self) {
        let errors =
            self.space.constraints.iter().filter_map(|&(constraint, holds)| match constraint {
                Constraint::Rule(id) => Some((id, holds)),
                _ => None,
            });
        for (id, holds) in errors.chain(self.space.warning_rules.iter().copied()) {
            let (registry, about) = (self.space.registry, About::Item(Item::Rule(id)));
            // A row of columns may still break it.
            let judges_rows =
                registry.rules[id].scopes.iter().any(|&scope| registry.scopes[scope].holds_columns);
            if !judges_rows && let Verdict::Forbidden(_) = self.ask(about, !holds) {
                self.findings.add(
                    Code::IdleRule,
                    about,
                    "can't be broken: types, limits, `implies` and formulas keep it",
                );
            }
        }
    }
}
