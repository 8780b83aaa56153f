//! Passes, their contracts, and the steps of pipelines.

use std::collections::HashMap;

use attrium_runtime::tables::{
    ContractRow, Expression, List, Namespace, PipelineRow, StepRow, root,
};
use attrium_runtime::wording::{Quoted, joined};

use super::names::check_name;
use super::{Checker, graph, proof};
use crate::model::{self, Contract, Header, Located, Pipeline, Shape, Step, Text};
use crate::source::Place;

/// The group that contracts speak of.
struct Ir {
    ty: Option<u16>,
    /// Where it was first marked or used.
    used_at: Option<Place>,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn pipelines(&mut self) {
        let mut ir = self.ir_group();
        self.tables.set(root::IR_GROUP, ir.ty);

        let passes = self.variants("pass", self.model.passes.iter().map(|pass| &pass.header));
        let contracts: Vec<_> = self
            .model
            .passes
            .iter()
            .map(|pass| {
                let errors = self.log.errors();
                let contract = self.contract(&pass.contract, &pass.header, &mut ir);
                (contract, self.log.errors() == errors && !pass.header.is_malformed)
            })
            .collect();
        let rows =
            self.tables.push_list(&contracts.iter().map(|contract| contract.0).collect::<Vec<_>>());
        self.tables.set(root::PASS_NAMES, passes);
        self.tables.set(root::PASSES, rows);

        let names =
            self.variants("pipeline", self.model.pipelines.iter().map(|pipeline| &pipeline.header));
        let rows: Vec<_> = self
            .model
            .pipelines
            .iter()
            .map(|pipeline| {
                let errors = self.log.errors();
                let row = self.pipeline(pipeline, passes, &mut ir);
                let mut passes = self.tables.iter(row.steps).filter_map(|step| step.pass);
                let is_whole = self.log.errors() == errors
                    && !pipeline.header.is_malformed
                    && passes.all(|pass| contracts[usize::from(pass)].1);
                drop(passes);
                self.order(pipeline);
                (row, is_whole)
            })
            .collect();
        let list = self.tables.push_list(&rows.iter().map(|row| row.0).collect::<Vec<_>>());
        self.tables.set(root::PIPELINE_NAMES, names);
        self.tables.set(root::PIPELINES, list);

        let (Some(ty), Some(used_at)) = (ir.ty, ir.used_at) else { return };
        if self.admit_ir(&self.model.types[usize::from(ty)], used_at) {
            for (pipeline, &(row, _)) in
                self.model.pipelines.iter().zip(&rows).filter(|(_, row)| row.1)
            {
                proof::prove(self.tables.group(ty), pipeline, row, self.log);
            }
        }
    }

    fn groups(
        &self,
    ) -> impl Iterator<Item = (u16, &'a model::Type<'a>, Option<Place>)> + Clone + use<'a> {
        self.model.types.iter().zip(0..).filter_map(|(ty, id)| match ty.shape {
            Shape::Group { ir } => Some((id, ty, ir)),
            _ => None,
        })
    }

    fn ir_group(&mut self) -> Ir {
        let mut marked = self.groups().filter_map(|(id, ty, ir)| Some((id, ty, ir?)));
        let Some((id, first, place)) = marked.next() else {
            let only = self.groups().next().filter(|_| self.groups().count() == 1);
            return Ir { ty: only.map(|group| group.0), used_at: None };
        };
        for (_, other, other_place) in marked {
            let message = format!(
                "{} and {} both have `ir = true`",
                first.header.title(),
                other.header.title()
            );
            self.log.error(other_place, message).also(place, "the other is here");
        }
        Ir { ty: Some(id), used_at: Some(place) }
    }

    /// The proof follows each member alone, which only `implies` allows.
    fn admit_ir(&mut self, ty: &model::Type<'_>, used_at: Place) -> bool {
        let errors = self.log.errors();
        for member in &ty.members {
            for (key, list) in
                [("conflicts", &member.conflicts), ("implied_by_all", &member.premises)]
            {
                if let Some(name) = list.first() {
                    let message = format!(
                        "{} can't use `{key}`: contracts speak of {}",
                        member.header.title(),
                        ty.header.title()
                    );
                    self.log
                        .error(name.place, message)
                        .also(used_at, "this makes it the IR's group");
                }
            }
        }
        self.log.errors() == errors && !ty.members.is_empty()
    }

    fn properties(&mut self, list: &[Text<'_>], owner: &Header<'_>, ir: &mut Ir) -> List<u16> {
        let Some(first) = list.first() else { return List::default() };
        let is_first_use = ir.used_at.is_none();
        ir.used_at.get_or_insert(first.place);
        if let Some(ty) = ir.ty {
            let members = self.resolve_all(self.members_of(ty), list, owner);
            return self.tables.push_list(&graph::ids(&members));
        }
        if is_first_use {
            let groups = joined(self.groups().map(|(_, ty, _)| ty.header.name.value), "`, `");
            let why = match &*groups {
                "" => "there is no property group".into(),
                _ => format!("none of the groups `{groups}` has `ir = true`"),
            };
            self.log.error(
                first.place,
                format!("{} names {}, but {why}", owner.title(), Quoted(first.value)),
            );
        }
        List::default()
    }

    fn contract(
        &mut self,
        contract: &Contract<'_>,
        owner: &Header<'_>,
        ir: &mut Ir,
    ) -> ContractRow {
        let Contract { requires, forbids, removes, adds, may_add } = contract;
        let [requires, forbids, removes, adds, may_add] =
            [requires, forbids, removes, adds, may_add]
                .map(|list| self.properties(list, owner, ir));
        ContractRow { requires, forbids, removes, adds, may_add }
    }

    fn pipeline(&mut self, pipeline: &Pipeline<'_>, passes: Namespace, ir: &mut Ir) -> PipelineRow {
        let owner = &pipeline.header;
        let [has, may_have] =
            [&pipeline.has, &pipeline.may_have].map(|list| self.properties(list, owner, ir));
        let steps: Vec<_> = pipeline
            .steps
            .iter()
            .map(|step| {
                let pass = step
                    .pass
                    .and_then(|name| self.resolve(passes, name, owner))
                    .map(|pass| pass.value);
                let pass_name = pass.map(|pass| self.tables.entry(passes, pass).name);
                StepRow {
                    id: step.id.map(|id| self.tables.push_str(id.value)).or(pass_name),
                    pass,
                    contract: match pass {
                        Some(pass) => self.tables.row(root::PASSES, pass),
                        None => self.contract(&step.contract, owner, ir),
                    },
                    when: step.when.and_then(|text| self.condition(text, owner)),
                }
            })
            .collect();
        PipelineRow { has, may_have, steps: self.tables.push_list(&steps) }
    }

    fn condition(&mut self, text: Text<'_>, owner: &Header<'_>) -> Option<Expression> {
        let when = self.expression(text, owner)?;
        for attribute in self.tables.iter(when.attributes).map(|id| self.tables.attribute(id)) {
            let why = if attribute.row.slots.len() > 1 {
                "has a value in each of several scopes"
            } else if attribute.slots().any(|slot| self.tables.scope(slot.scope).is_column) {
                "is a column, and no part of a configuration"
            } else {
                continue;
            };
            self.log.error(
                text.place,
                format!(
                    "in {}: `when` can't name `{}`, which {why}",
                    owner.title(),
                    attribute.name()
                ),
            );
        }
        Some(when)
    }

    /// Checks the steps' ids, and what `after` and `before` say of them.
    fn order(&mut self, pipeline: &'a Pipeline<'a>) {
        let (owner, steps) = (&pipeline.header, &pipeline.steps);
        let id = |step: &Step<'a>| step.id.or(step.pass);
        let mut positions = HashMap::with_capacity(steps.len());
        for (position, step) in steps.iter().enumerate() {
            step.id.inspect(|&id| check_name(id, self.log));
            let Some(id) = id(step) else { continue };
            let first =
                *positions.entry(id.value).or_insert(Located { value: position, place: id.place });
            if first.value != position {
                self.log
                    .error(
                        id.place,
                        format!("in {}: two steps have the id {}", owner.title(), Quoted(id.value)),
                    )
                    .also(first.place, "the first is here")
                    .help("give this one another with `id = \"...\"`");
            }
        }
        for (position, step) in steps.iter().enumerate() {
            for (key, list, wanted) in [
                ("after", &step.after, std::cmp::Ordering::Less),
                ("before", &step.before, std::cmp::Ordering::Greater),
            ] {
                self.distinct(list, owner, |this, name| {
                    let Some(&other) = positions.get(name.value) else {
                        let suggestion = this
                            .log
                            .report
                            .suggestion(name.value, steps.iter().filter_map(id).map(|id| id.value));
                        return this.log.refuse(
                            name.place,
                            format!(
                                "{} is no step of {}{suggestion}",
                                Quoted(name.value),
                                owner.title()
                            ),
                        );
                    };
                    if other.value.cmp(&position) != wanted {
                        let own = Quoted(id(step).unwrap_or_default().value);
                        this.log
                            .error(
                                name.place,
                                format!(
                                    "in {}: step {own} must come {key} `{}`, but does not",
                                    owner.title(),
                                    name.value
                                ),
                            )
                            .also(other.place, "the other step")
                            .help(format!("`{key}` reorders nothing: move one of the steps"));
                    }
                    Some(other)
                });
            }
        }
    }
}
