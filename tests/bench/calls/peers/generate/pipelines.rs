//! The steps of a table's first pipeline.

use attrium_codegen::model::{Group, Id, MemberId, Pipeline};

use crate::expression::Within;
use crate::{Table, each, mask};

impl Table<'_> {
    /// The first pipeline, and the group that its contracts speak of.
    pub fn pipeline(&self) -> Option<(&Pipeline, &Group)> {
        let pipeline = self.registry.runnable_pipelines().next()?;
        let group = self.registry.types[self.registry.ir_group?].group()?;
        assert_eq!(group.words, 1, "a peer's module has at most 64 properties");
        Some((&self.registry.pipelines[pipeline], group))
    }

    pub fn pipelines(&self) -> String {
        let Some((pipeline, group)) = self.pipeline() else { return String::new() };
        let listed = |members: &[MemberId]| mask(1, members.iter().map(|it| it.index()))[0];
        let implied = |members: &[MemberId]| group.closure(members.iter().copied())[0];
        let rows = each(&pipeline.steps, |step| {
            let contract = self.registry.contract(step);
            format!(
                "Step {{ pass: {:?}, requires: {}, forbids: {}, removes: {}, adds: {}, may_add: {} }},\n",
                step.pass.map(|pass| &self.registry.passes[pass].header.name),
                listed(&contract.requires),
                listed(&contract.forbids),
                contract.removes.iter().fold(0, |all, &it| all | group.implying(it)[0]),
                implied(&contract.adds),
                implied(&contract.may_add),
            )
        });
        let pushes = each(pipeline.steps.iter().enumerate(), |(at, step)| {
            let when = each(&step.when, |&id| {
                format!(
                    " && {}",
                    self.expression(&self.registry.conditions[id].root, Within::Config)
                )
            });
            format!("if true{when} {{ steps.push(&STEPS[{at}]); }}\n")
        });
        format!(
            "static STEPS: &[Step] = &[{rows}];
            pub const ON_ENTRY: u64 = {};
            impl Config {{
                pub fn steps(&self) -> Result<Vec<&'static Step>, Refusal> {{
                    self.validate()?;
                    let mut steps = Vec::with_capacity(STEPS.len());
                    {pushes} Ok(steps)
                }}
            }}\n",
            pipeline.certain_on_entry(group)[0],
        )
    }
}
