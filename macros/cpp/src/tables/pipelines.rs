//! The rows of passes and pipelines.

use std::collections::HashMap;

use attrium_engine::tables::{ContractRow, root};

use super::{Array, Writer, braces, row, text};

impl Writer<'_> {
    /// The contracts of the passes, and the first `runnable` pipelines. The rest are abstract.
    pub(super) fn pipelines(&mut self, runnable: usize) -> (String, String) {
        let tables = self.tables;
        let mut contracts = Array::new("Contract", "kContracts");
        contracts.add(tables.iter(tables.get(root::PASSES)).map(|pass| self.contract(pass)));
        // A spliced pipeline repeats its conditions, and each is printed once.
        let (mut conditions, mut printed) =
            (Array::new("Expression", "kConditions"), HashMap::new());
        let mut step_conditions = Array::new("const Expression*", "kStepConditions");
        let (mut steps, mut rows) = (Array::new("StepRow", "kSteps"), Vec::new());
        let mut masks = Array::new("ContractMasks", "kContractMasks");
        for (at, pipeline) in tables.iter(tables.get(root::PIPELINES)).take(runnable).enumerate() {
            let mut own = Vec::new();
            for (position, step) in tables.iter(pipeline.steps).enumerate() {
                let contract = match step.pass {
                    Some(pass) => contracts.pointer(pass.into()),
                    None => contracts.add([self.contract(step.contract)]),
                };
                let mut when = Vec::new();
                for condition in tables.iter(step.when).map(|at| tables.get(at)) {
                    let pointer = printed
                        .entry(condition.function)
                        .or_insert_with(|| conditions.add([self.expression(condition)]));
                    when.push(pointer.clone());
                }
                let own_masks = step.masks.map(|it| {
                    braces(
                        [it.requires, it.forbids, it.removes, it.adds, it.may_add].map(text::bits),
                    )
                });
                let pass = step.pass.map_or(0, |pass| u32::from(pass) + 1);
                own.push(row![
                    row![row![at, position], pass, masks.add(own_masks)],
                    self.text(step.id.map_or("", |id| tables.str(id))),
                    contract,
                    step_conditions.add_span(when),
                ]);
            }
            rows.push(row![
                steps.add_span(own),
                self.shared.numbers.add(tables.iter(pipeline.certain).map(text::bits)),
                self.shared.numbers.add(tables.iter(pipeline.possible).map(text::bits)),
                self.ids(pipeline.conditioned),
                self.mask_functions(&format!("kConditionMasks{at}"), pipeline.condition_masks),
            ]);
        }
        self.out.extend(
            [&contracts, &masks, &conditions, &step_conditions, &steps].map(Array::definition),
        );
        (contracts.pointer(0), self.array("PipelineRow", "kPipelines", rows).pointer(0))
    }

    fn contract(&mut self, contract: ContractRow) -> String {
        let ContractRow { requires, forbids, removes, adds, may_add } = contract;
        braces([requires, forbids, removes, adds, may_add].map(|members| self.ids(members)))
    }
}
