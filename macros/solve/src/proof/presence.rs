//! Where in a pipeline each property is sure to be present, may be, or is sure to be absent.
//!
//! For each member, this keeps the conditions under which a module may have it and may lack it.
//! A step with no `when` settles them. After any other, the solver says whether each can still
//! hold in a valid configuration. So a property that one step adds, and a later one removes under
//! the same condition, is known to be gone.

use std::collections::{BTreeSet, HashMap};

use attrium_codegen::model::{Id, MemberId, PipelineId, Registry};
use attrium_engine::bits;
use attrium_engine::tables::Tables;

use super::{Effect, effects};
use crate::{Bit, Circuit, Components, Effort, Solver, Space};

/// A question takes time in proportion to the pipeline. Past this many, anything is held possible.
const MAX_QUESTIONS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Absent,
    /// It depends on the input, the configuration or a pass's choice, or the solver can't tell.
    Possible,
    Certain,
}

/// The members whose presence changes: on entry, where all others are absent, and then at each step.
pub fn presence_changes(
    registry: &Registry,
    tables: &Tables,
    id: PipelineId,
) -> Vec<Vec<(MemberId, Presence)>> {
    let pipeline = &registry.pipelines[id];
    let Some(ty) = registry.ir_group else { return vec![Vec::new(); pipeline.steps.len() + 1] };
    let group = registry.types[ty].group().expect("contracts speak of a group");
    let (mut questions, runs) = Questions::new(registry, tables, id);

    let (certain, possible) = (pipeline.certain_on_entry(group), pipeline.possible_on_entry(group));
    let on_entry = |member: MemberId| Conditions {
        may_have: bits::get(&possible, member.index()).into(),
        may_lack: (!bits::get(&certain, member.index())).into(),
    };
    let mut members = Vec::from_iter(registry.types[ty].members.ids().map(on_entry));
    let mut presences = Vec::from_iter(members.iter().map(|it| it.presence()));
    let present = bits::ones(&possible).map(MemberId);
    let mut changes = vec![Vec::from_iter(present.map(|it| (it, presences[it.index()])))];

    for (step, runs) in pipeline.steps.iter().zip(runs) {
        let mut touched = BTreeSet::new();
        for (member, effect) in effects(group, registry.contract(step)) {
            let Conditions { may_have, may_lack } = &mut members[member.index()];
            *may_have = questions.after(runs, effect != Effect::Removes, *may_have);
            if effect != Effect::MayAdd {
                *may_lack = questions.after(runs, effect == Effect::Removes, *may_lack);
            }
            touched.insert(member);
        }
        let mut changed = Vec::new();
        for member in touched {
            let presence = members[member.index()].presence();
            if std::mem::replace(&mut presences[member.index()], presence) != presence {
                changed.push((member, presence));
            }
        }
        changes.push(changed);
    }
    changes
}

/// Each is [`Bit::FALSE`] if it is known never to hold.
struct Conditions {
    may_have: Bit,
    may_lack: Bit,
}

impl Conditions {
    fn presence(&self) -> Presence {
        match (self.may_have, self.may_lack) {
            (Bit::FALSE, _) => Presence::Absent,
            (_, Bit::FALSE) => Presence::Certain,
            _ => Presence::Possible,
        }
    }
}

struct Questions {
    solver: Solver,
    /// What holds whenever the pipeline runs.
    given: Vec<Bit>,
    answers: HashMap<Bit, bool>,
}

impl Questions {
    /// Also gives the condition under which each step runs.
    fn new(registry: &Registry, tables: &Tables, id: PipelineId) -> (Self, Vec<Bit>) {
        let steps = &registry.pipelines[id].steps;
        let conditions = steps.iter().flat_map(|step| &step.when);
        let reads = conditions.flat_map(|&it| registry.conditions[it].reads.clone());
        let component = Components::new(registry, &[]).around(reads);
        let mut circuit = Circuit::default();
        let mut space = Space::new(registry, tables, &component, &mut circuit);
        let (mut given, mut runs, mut known) = (space.validity(), Vec::new(), HashMap::new());
        for step in steps {
            let bits = space.step(&mut circuit, step, &mut known);
            runs.push(bits.runs);
            given.push(!bits.is_undefined);
        }
        given.retain(|&bit| bit != Bit::TRUE);
        let answers = HashMap::from([(Bit::FALSE, false), (Bit::TRUE, true)]);
        (Self { solver: Solver::new(circuit, Effort::Build), given, answers }, runs)
    }

    /// A condition after a step that makes it `value` if it `runs`.
    fn after(&mut self, runs: Bit, value: bool, before: Bit) -> Bit {
        let condition = self.solver.circuit.choose(runs, value.into(), before);
        let can_hold = match value {
            true => before != Bit::FALSE || self.can_hold(runs),
            false => self.can_hold(condition),
        };
        if can_hold { condition } else { Bit::FALSE }
    }

    fn can_hold(&mut self, bit: Bit) -> bool {
        if let Some(&answer) = self.answers.get(&bit) {
            return answer;
        }
        if self.answers.len() > MAX_QUESTIONS {
            return true;
        }
        let answer = self.solver.solve(&[&[bit], &self.given[..]].concat()) != Ok(false);
        self.answers.insert(bit, answer);
        answer
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use attrium_codegen::OneFile;

    use super::Presence::*;
    use super::*;

    #[test]
    fn conditions_and_rules_decide_what_may_be_present() {
        let text = r#"
            attributes = { A.type = "bool", B.type = "bool" }
            rules.both.check = "!A || B"
            properties.Form.members.x = {}
            passes = { add.adds = ["x"], remove.removes = ["x"], maybe.may_add = ["x"] }
            pipelines.p.steps = [
                { pass = "add", when = "A" },
                { pass = "remove", when = "B" },
                { pass = "add", id = "never", when = "A && !B" },
                { pass = "add", id = "with", when = "B" },
                { pass = "add", id = "without", when = "!B" },
                "maybe",
                { pass = "remove", id = "some", when = "A" },
            ]"#;
        let analysis = crate::analyze(Path::new("a.toml"), &OneFile(text));
        assert!(analysis.is_valid());
        let changes = presence_changes(&analysis.registry, &analysis.tables, PipelineId(0));
        let changes = Vec::from_iter(changes.iter().map(|it| it.first().map(|it| it.1)));
        let (possible, certain) = (Some(Possible), Some(Certain));
        assert_eq!(
            changes,
            [None, possible, Some(Absent), None, possible, certain, None, possible]
        );
    }
}
