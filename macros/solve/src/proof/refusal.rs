//! Telling a maintainer why a pipeline is not proved.

use attrium_codegen::Place;
use attrium_codegen::diagnostic::{Code, Diagnostic, Log};
use attrium_codegen::model::{Contract, MemberId};
use attrium_engine::wording::{Quoted, abridged};

use super::{Demand, Effect, Event, Proof, Question};
use crate::Reach;

impl Demand {
    /// What a step does that makes it, and what one does that meets it.
    fn verbs(self) -> (&'static str, &'static str) {
        match self {
            Self::Requires => ("requires", "adds"),
            Self::Forbids => ("forbids", "removes"),
        }
    }
}

impl Proof<'_> {
    fn describe(&self, step: u16) -> String {
        self.registry.describe_step(&self.pipeline.steps[usize::from(step)], step.into())
    }

    fn contract(&self, step: u16) -> &Contract {
        self.registry.contract(&self.pipeline.steps[usize::from(step)])
    }

    fn name(&self, member: MemberId) -> &str {
        &self.registry.member(self.ty, member).header.name
    }

    /// Reports an error about one step, which is its subject.
    fn error<'l>(
        &self,
        code: Code,
        step: u16,
        message: &str,
        log: &'l mut Log,
    ) -> &'l mut Diagnostic {
        let error = log.error_in(code, self.subject, self.place(step), message);
        error.subject = Some(self.pipeline.qualified_step(step.into()));
        error
    }

    fn place(&self, step: u16) -> Place {
        self.pipeline.steps[usize::from(step)].place
    }

    pub(super) fn give_up(
        &self,
        Question { step, member, demand, .. }: Question<'_>,
        log: &mut Log,
    ) {
        let (who, name, (asks, mend)) = (self.describe(step), self.name(member), demand.verbs());
        let message = format!(
            "{who} {asks} `{name}`, and the solver could not decide whether that always holds"
        );
        self.error(Code::Undecided, step, &message, log).help(&format!(
        "give narrower limits to the integers that decide it, or put a step that {mend} `{name}` before this one, under the same `when`"
    ));
    }

    /// Reports that a step's demand is broken when just the `running` steps run.
    pub(super) fn refuse(
        &mut self,
        question: Question<'_>,
        reach: Reach<'_>,
        running: &[bool],
        log: &mut Log,
    ) {
        let Question { step, member, demand, history } = question;
        self.refusals += 1;
        let last_run = history.events.iter().rposition(|event| running[usize::from(event.step)]);
        let culprit = last_run.map(|at| history.events[at]).or(history.origin);
        let skipped = history.events[last_run.map_or(0, |at| at + 1)..]
            .iter()
            .filter(|event| !event.endangers(demand));
        let skipped: Vec<u16> = skipped.map(|event| event.step).collect();

        let name = self.name(member);
        let (asks, mend) = demand.verbs();
        let (cause, cause_place) = self.cause(member, demand, culprit);
        let message = format!("{} {asks} `{name}`, but {cause}", self.describe(step));
        let error = self.error(Code::Contract, step, &message, log);
        if let Some(place) = cause_place {
            error.also(
                place,
                &format!(
                    "`{name}` {} here",
                    if demand == Demand::Forbids { "comes in" } else { "goes" }
                ),
            );
        }
        for &step in skipped.iter().take(3) {
            error.also(
                self.place(step),
                &format!("{} {mend} it, but may be skipped", self.describe(step)),
            );
        }

        let running =
            culprit.map(|event| event.step).into_iter().chain([step]).map(|step| (step, true));
        let mut conditions: Vec<String> = running
            .chain(skipped.iter().map(|&step| (step, false)))
            .filter_map(|(step, value)| {
                let when = self.pipeline.steps[usize::from(step)].when.iter();
                let when: Vec<_> = when
                    .map(|&id| Quoted(self.registry.conditions[id].text.trim()).to_string())
                    .collect();
                (!when.is_empty()).then(|| format!("{} is {value}", when.join(" && ")))
            })
            .collect();
        conditions.dedup();
        if !conditions.is_empty() {
            error.note(&format!("this happens when {}", abridged(&conditions, " and ")));
        }
        reach.illustrate(error);
        let later = (step..self.pipeline.steps.len() as u16)
            .skip(1)
            .find(|&later| self.mends(later, member, demand));
        error.help(&match later {
            Some(later) if skipped.is_empty() => {
                format!("{} {mend} `{name}`, but comes later: move it up", self.describe(later))
            }
            _ => {
                format!("before this step, run a pass that {mend} `{name}` whenever this step runs")
            }
        });
    }

    fn mends(&self, step: u16, member: MemberId, demand: Demand) -> bool {
        let mut effects = super::effects(self.group, self.contract(step));
        effects.any(|(touched, effect)| {
            touched == member
                && effect != Effect::MayAdd
                && !Event { step, effect }.endangers(demand)
        })
    }

    /// What leaves the member in the wrong state, and where that is written.
    fn cause(
        &self,
        member: MemberId,
        demand: Demand,
        culprit: Option<Event>,
    ) -> (String, Option<Place>) {
        let implies = |one, other| self.group.implies(one, other);
        let through = |named: Option<MemberId>| match named {
            Some(named) if named != member => format!(" through `{}`", self.name(named)),
            _ => String::new(),
        };
        let Some(Event { step, effect }) = culprit else {
            if demand == Demand::Requires {
                return ("the module may lack it on entry".into(), None);
            }
            let listed = self.pipeline.has.iter().chain(&self.pipeline.may_have);
            let source = listed
                .filter(|named| implies(named.value, member))
                .min_by_key(|named| named.value != member);
            let cause =
                format!("the module may have it on entry{}", through(source.map(|it| it.value)));
            return (cause, source.map(|it| it.place));
        };
        let contract = self.contract(step);
        let (verb, list) = match effect {
            Effect::Removes => ("removes", &contract.removes),
            Effect::Adds => ("adds", &contract.adds),
            Effect::MayAdd => ("may add", &contract.may_add),
        };
        let bears = |&named: &MemberId| {
            if effect == Effect::Removes { implies(member, named) } else { implies(named, member) }
        };
        let named = list.iter().copied().filter(bears).min_by_key(|&named| named != member);
        (format!("{} {verb} it{}", self.describe(step), through(named)), Some(self.place(step)))
    }
}
