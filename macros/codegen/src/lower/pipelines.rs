//! The rows of passes and pipelines.

use attrium_engine::tables::{ContractMasks, ContractRow, List, PipelineRow, StepRow, root};

use super::Lowering;
use crate::model::{Arena, ConditionId, Contract, Id, Item, MemberId, raw_ids};

impl Lowering<'_> {
    pub(super) fn pipelines(&mut self) {
        let definitions = self.definitions;
        let pass_names =
            self.namespace("pass", &Vec::from_iter(definitions.passes.ids().map(Item::Pass)));
        let contracts: Vec<_> =
            definitions.passes.iter().map(|pass| self.contract(&pass.contract)).collect();
        self.tables.set(root::PASS_NAMES, pass_names);
        self.tables.set_list(root::PASSES, &contracts);
        let masks =
            Vec::from_iter(definitions.passes.iter().map(|it| self.contract_masks(&it.contract)));
        self.tables.set_list(root::PASS_MASKS, &masks);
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
            let (mut conditioned, mut all_conditions) = (Vec::new(), Vec::new());
            for (step, position) in pipeline.steps.iter().zip(0..=u16::MAX) {
                conditioned.extend(step.when.iter().map(|_| position));
                all_conditions.extend(step.when.iter().map(|&id| self.tables.get(conditions[id])));
                steps.push(StepRow {
                    id: step.id.as_deref().map(|id| self.tables.push_str(id)),
                    pass: step.pass.map(|pass| pass.0),
                    contract: match step.pass {
                        Some(pass) => contracts[pass.index()],
                        None => self.contract(definitions.contract(step)),
                    },
                    masks: match step.pass {
                        Some(pass) => masks[pass.index()],
                        None => self.contract_masks(definitions.contract(step)),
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
                conditioned: self.tables.push_list(&conditioned),
                condition_masks: self.masks(&all_conditions),
            });
        }
        let names = self.namespace(
            "pipeline",
            &Vec::from_iter(definitions.runnable_pipelines().map(Item::Pipeline)),
        );
        self.tables.set(root::PIPELINE_NAMES, names);
        self.tables.set_list(root::PIPELINES, &rows);
    }

    /// With `implied_by_all`, what a contract adds depends on the module, so no mask can say it.
    fn contract_masks(&self, contract: &Contract) -> Option<ContractMasks> {
        let ty = &self.definitions.types[self.definitions.ir_group?];
        let group = ty.group().filter(|group| group.words == 1)?;
        let listed = |members: &[MemberId]| members.iter().fold(0, |mask, it| mask | 1 << it.0);
        let implied = |members: &[MemberId]| group.closure(members.iter().copied())[0];
        ty.members.iter().all(|member| member.implied_by_all.is_empty()).then(|| ContractMasks {
            requires: listed(&contract.requires),
            forbids: listed(&contract.forbids),
            removes: contract.removes.iter().fold(0, |mask, &it| mask | group.implying(it)[0]),
            adds: implied(&contract.adds),
            may_add: implied(&contract.may_add),
        })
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
