//! Telling a maintainer why a pipeline is not proved.

use attrium_runtime::engine::bits;
use attrium_runtime::wording::{Quoted, abridged};

use super::{Demand, Effect, Event, History, MAX_ATOMS, Proof};
use crate::diagnostic::Log;
use crate::source::Place;

impl Proof<'_> {
    fn describe(&self, step: u16) -> String {
        self.group.tables.describe_step(self.steps[usize::from(step)], step)
    }

    fn place(&self, step: u16) -> Place {
        self.pipeline.steps[usize::from(step)].place
    }

    pub(super) fn too_tangled(&self, step: u16, member: u16, log: &mut Log) {
        let (pipeline, who, name) =
            (self.pipeline.header.title(), self.describe(step), self.group.name(member));
        let message = format!(
            "in {pipeline}: more bools and comparisons than the limit of {MAX_ATOMS} decide `{name}` at {who}"
        );
        log.error(self.place(step), message).help("simplify the conditions, or put a step with no `when` before it that adds or removes the member");
    }

    /// Reports that a step's demand is broken when just `true_atoms` hold.
    pub(super) fn refuse(
        &mut self,
        step: u16,
        member: u16,
        demand: Demand,
        history: &History,
        true_atoms: &[u32],
        log: &mut Log,
    ) {
        let last_run = history.events.iter().rposition(|event| {
            let runs = self.runs(event.step);
            self.diagrams.holds(runs, true_atoms)
        });
        let culprit = last_run.map(|at| history.events[at]).or(history.origin);
        let skipped = history.events[last_run.map_or(0, |at| at + 1)..]
            .iter()
            .filter(|event| !event.endangers(demand));
        let skipped: Vec<u16> = skipped.map(|event| event.step).collect();

        let name = self.group.name(member);
        let (asks, mend) = match demand {
            Demand::Requires => ("requires", "adds"),
            Demand::Forbids => ("forbids", "removes"),
        };
        let (cause, cause_place) = self.cause(member, demand, culprit);
        let message = format!(
            "in {}: {} {asks} `{name}`, but {cause}",
            self.pipeline.header.title(),
            self.describe(step)
        );
        let error = log.error(self.place(step), message);
        if let Some(place) = cause_place {
            error.also(
                place,
                format!(
                    "`{name}` {} here",
                    if demand == Demand::Forbids { "comes in" } else { "goes" }
                ),
            );
        }
        for &step in skipped.iter().take(3) {
            error.also(
                self.place(step),
                format!("{} {mend} it, but may be skipped", self.describe(step)),
            );
        }

        let running =
            culprit.map(|event| event.step).into_iter().chain([step]).map(|step| (step, true));
        let mut conditions: Vec<String> = running
            .chain(skipped.iter().map(|&step| (step, false)))
            .filter_map(|(step, value)| {
                let when = self.steps[usize::from(step)].when?;
                Some(format!("{} is {value}", Quoted(self.group.tables.str(when.text))))
            })
            .collect();
        conditions.dedup();
        if conditions.is_empty() {
            error.note("this happens in every configuration");
        } else {
            error.note(format!("this happens when {}", abridged(conditions, " and ")));
        }
        let later = (step..self.steps.len() as u16)
            .skip(1)
            .find(|&later| self.mends(later, member, demand));
        error.help(match later {
            Some(later) if skipped.is_empty() => {
                format!("{} {mend} `{name}`, but comes later: move it up", self.describe(later))
            }
            _ => {
                format!("before this step, run a pass that {mend} `{name}` whenever this step runs")
            }
        });
    }

    fn mends(&self, step: u16, member: u16, demand: Demand) -> bool {
        let mut effects = super::effects(self.group, &self.steps[usize::from(step)]);
        effects.any(|(touched, effect)| {
            touched == member
                && effect != Effect::MayAdd
                && !Event { step, effect }.endangers(demand)
        })
    }

    /// What leaves the member in the wrong state, and where that is written.
    fn cause(
        &self,
        member: u16,
        demand: Demand,
        culprit: Option<Event>,
    ) -> (String, Option<Place>) {
        let (group, tables) = (self.group, self.group.tables);
        let implies = |one: u16, other: u16| bits::get(&group.closure([one]), other.into());
        let through = |named: Option<u16>| match named {
            Some(named) if named != member => format!(" through `{}`", group.name(named)),
            _ => String::new(),
        };
        let Some(Event { step, effect }) = culprit else {
            if demand == Demand::Requires {
                return ("the module may lack it on entry".into(), None);
            }
            let listed = self.pipeline.has.iter().chain(&self.pipeline.may_have);
            let listed = listed.filter_map(|name| {
                Some((tables.find(group.row.members.lookup, name.value)?.index, name.place))
            });
            let bringer = listed
                .filter(|&(named, _)| implies(named, member))
                .min_by_key(|&(named, _)| named != member);
            return (
                format!("the module may have it on entry{}", through(bringer.map(|found| found.0))),
                bringer.map(|found| found.1),
            );
        };
        let contract = self.steps[usize::from(step)].contract;
        let (verb, list) = match effect {
            Effect::Removes => ("removes", contract.removes),
            Effect::Adds => ("adds", contract.adds),
            Effect::MayAdd => ("may add", contract.may_add),
        };
        let bears = |&named: &u16| {
            if effect == Effect::Removes { implies(member, named) } else { implies(named, member) }
        };
        let named = tables.iter(list).filter(bears).min_by_key(|&named| named != member);
        (format!("{} {verb} it{}", self.describe(step), through(named)), Some(self.place(step)))
    }
}
