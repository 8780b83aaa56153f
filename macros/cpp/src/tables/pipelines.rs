//! The tables of passes and pipelines.

use attrium_codegen::model::{Contract, Id};

use super::{Array, Writer, braces, row};

impl Writer<'_> {
    /// The contracts, of which those of passes come first, and the pipelines.
    pub(super) fn pipelines(&mut self) -> [String; 2] {
        let names = self.names;
        let mut contracts = Array::new("Contract", "kContracts");
        let mut conditions = Array::new("std::uint32_t", "kStepConditions");
        let (mut steps, mut rows) = (Array::new("StepRow", "kSteps"), Vec::new());
        contracts.add(names.passes.iter().map(|pass| self.contract(&pass.contract)));
        for id in names.runnable_pipelines() {
            let pipeline = &names.pipelines[id];
            let mut own = Vec::new();
            for step in &pipeline.steps {
                let contract = match step.pass {
                    Some(pass) => contracts.pointer(pass.index()),
                    None => contracts.add([self.contract(names.contract(step))]),
                };
                own.push(row![
                    self.text(step.id.as_deref().unwrap_or_default()),
                    step.pass.map_or(0, |pass| pass.index() + 1),
                    contract,
                    conditions.add_span(step.when.iter().map(|id| id.index())),
                ]);
            }
            rows.push(row![
                steps.add_span(own),
                self.ids(pipeline.has.iter().map(|it| it.value)),
                self.ids(pipeline.has.iter().chain(&pipeline.may_have).map(|it| it.value)),
            ]);
        }
        self.out.extend([&contracts, &conditions, &steps].map(Array::definition));
        [contracts.pointer(0), self.array("PipelineRow", "kPipelines", rows).pointer(0)]
    }

    fn contract(&mut self, contract: &Contract) -> String {
        let Contract { requires, forbids, removes, adds, may_add } = contract;
        braces([requires, forbids, removes, adds, may_add].map(|members| self.ids(members.clone())))
    }
}
