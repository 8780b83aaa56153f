//! Pipelines and their steps.

use std::collections::HashSet;

use super::Resolver;
use super::names::{allows, header};
use super::passes::IrGroup;
use super::splices::WrittenStep;
use crate::diagnostic::{Code, Subject};
use crate::keys::{Key, TableKind};
use crate::limits::OverLimit;
use crate::model::{
    Arena, ConditionId, Definitions, Expression, Id, Pass, PassId, Pipeline, PipelineId, Step,
};
use crate::read::Table;
use crate::source::Place;

type Conditions = Arena<ConditionId, Expression>;

impl Resolver<'_, '_> {
    pub(super) fn pipelines(
        &mut self,
        declared: &Definitions,
        passes: &Arena<PassId, Pass>,
        ir: &mut IrGroup,
    ) -> Result<(Arena<PipelineId, Pipeline>, Conditions), OverLimit> {
        let (mut pipelines, mut conditions) = (Arena::default(), Arena::default());
        let mut written = Arena::default();
        for table in &self.syntax.pipelines {
            let is_abstract = table.bool(Key::Abstract) == Some(true);
            for key in [Key::Has, Key::MayHave] {
                if let Some(place) = table.place_of(key).filter(|_| is_abstract) {
                    let message = format!("an abstract pipeline takes no `{}`", key.name());
                    self.log.error_in(Code::MisplacedKey, table.subject, place, &message);
                }
            }
            let has = self.properties(table.texts(Key::Has), table.subject, ir);
            let may_have = self.properties(table.texts(Key::MayHave), table.subject, ir);
            let mut steps = Vec::new();
            for step in table.tables(Key::Steps) {
                let when =
                    self.when(step, table.subject, declared).map(|when| conditions.push(when));
                let splice = step
                    .text(Key::Splice)
                    .and_then(|name| self.find(&self.names.pipelines, name, table.subject));
                steps.push(WrittenStep {
                    step: Step { when: Vec::from_iter(when), ..self.step(step, table.subject, ir) },
                    splice,
                });
            }
            let splices = steps.iter().filter_map(|step| step.splice).collect();
            written.push(steps);
            pipelines.push(Pipeline {
                header: header(table),
                has,
                may_have,
                is_abstract,
                splices,
                steps: Vec::new(),
            });
        }
        self.expand_splices(&written, &mut pipelines)?;
        let mut reported = HashSet::new();
        for (pipeline, table) in pipelines.iter().zip(&self.syntax.pipelines) {
            if !pipeline.is_abstract {
                self.check_pass_order(table.subject, &pipeline.steps, passes, &mut reported);
            }
        }
        Ok((pipelines, conditions))
    }

    /// All of a step but its `when`.
    fn step(&mut self, table: &Table<'_>, pipeline: Subject<'_>, ir: &mut IrGroup) -> Step {
        let pass =
            table.text(Key::Pass).and_then(|name| self.find(&self.names.passes, name, pipeline));
        if pass.is_some_and(|pass| self.log.is_faulty(self.syntax.passes[pass.index()].subject)) {
            // Its contract may be incomplete, so the pipeline can't be proved.
            self.log.mark_faulty(pipeline);
        }
        let is_checkpoint = table.kind == TableKind::Checkpoint;
        Step {
            place: table.place,
            id: table
                .text(Key::Id)
                .or(table.text(Key::Pass))
                .or(table.text(Key::Splice))
                .map(|id| id.value.into()),
            pass,
            when: Vec::new(),
            allows: allows(table),
            checkpoint: is_checkpoint.then(|| Box::new(self.contract(table, pipeline, ir))),
        }
    }

    fn when(
        &mut self,
        step: &Table<'_>,
        pipeline: Subject<'_>,
        declared: &Definitions,
    ) -> Option<Expression> {
        let place = step.place_of(Key::When)?;
        let when = self.condition(step, Key::When, pipeline, declared);
        self.check_configuration_reads(&when, "`when`", place, pipeline, declared);
        Some(when)
    }

    /// Sees that a whole configuration has one value of each attribute that `reader` names.
    pub(super) fn check_configuration_reads(
        &mut self,
        condition: &Expression,
        reader: &str,
        place: Place,
        owner: Subject<'_>,
        declared: &Definitions,
    ) {
        for &id in &condition.reads {
            let attribute = &declared.attributes[id];
            let why = if attribute.scopes.len() > 1 {
                "has a value in each of several scopes"
            } else if !declared.is_configured(id) {
                "is a column, and no part of a configuration"
            } else {
                continue;
            };
            let message = format!("{reader} can't name `{}`, which {why}", attribute.header.name);
            self.log.error_in(Code::WrongScope, owner, place, &message);
        }
    }
}
