//! The rows of passes and pipelines.

use attrium_engine::tables::{ContractRow, List, PipelineRow, StepRow, root};

use super::Lowering;
use crate::model::{Arena, ConditionId, Contract, Id, Item, raw_ids};

impl Lowering<'_> {
    pub(super) fn pipelines(&mut self) {
        let definitions = self.definitions;
        let pass_names =
            self.namespace("pass", &Vec::from_iter(definitions.passes.ids().map(Item::Pass)));
        let contracts: Vec<_> =
            definitions.passes.iter().map(|pass| self.contract(&pass.contract)).collect();
        self.tables.set(root::PASS_NAMES, pass_names);
        self.tables.set_list(root::PASSES, &contracts);
        self.tables.set(root::IR_GROUP, definitions.ir_group.map(|id| id.0));

        let mut conditions = Arena::<ConditionId, _>::default();
        for condition in definitions.conditions.iter() {
            let row = self.expression(condition, &|read| definitions.attributes[read].scopes[0]);
            conditions.push(self.tables.push(row));
        }
        let ir = definitions.ir_group.and_then(|id| definitions.types[id].group());
        let mut rows = Vec::new();
        for pipeline in definitions.runnable_pipelines().map(|id| &definitions.pipelines[id]) {
            let mut steps = Vec::with_capacity(pipeline.steps.len());
            for step in &pipeline.steps {
                steps.push(StepRow {
                    id: step.id.as_deref().map(|id| self.tables.push_str(id)),
                    pass: step.pass.map(|pass| pass.0),
                    contract: match step.pass {
                        Some(pass) => contracts[pass.index()],
                        None => self.contract(definitions.contract(step)),
                    },
                    when: self
                        .tables
                        .push_list(&Vec::from_iter(step.when.iter().map(|&id| conditions[id]))),
                });
            }
            rows.push(PipelineRow {
                certain: ir.map_or_else(List::default, |ir| {
                    self.tables.push_list(&pipeline.certain_on_entry(ir))
                }),
                possible: ir.map_or_else(List::default, |ir| {
                    self.tables.push_list(&pipeline.possible_on_entry(ir))
                }),
                steps: self.tables.push_list(&steps),
            });
        }
        let names = self.namespace(
            "pipeline",
            &Vec::from_iter(definitions.runnable_pipelines().map(Item::Pipeline)),
        );
        self.tables.set(root::PIPELINE_NAMES, names);
        self.tables.set_list(root::PIPELINES, &rows);
    }

    fn contract(&mut self, contract: &Contract) -> ContractRow {
        let mut list = |members| self.tables.push_list(&raw_ids(members));
        ContractRow {
            requires: list(&contract.requires),
            forbids: list(&contract.forbids),
            removes: list(&contract.removes),
            adds: list(&contract.adds),
            may_add: list(&contract.may_add),
        }
    }
}
