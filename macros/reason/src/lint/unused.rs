//! Definitions that nothing uses, and values that change nothing.

use std::collections::HashSet;

use attrium_codegen::diagnostic::Code;
use attrium_codegen::model::{Item, TargetId};
use attrium_report::catalog::Catalog;
use attrium_solve::Initial;

use super::{About, Findings};

pub(super) fn find(catalog: &Catalog, findings: &mut Findings<'_>) {
    let steps = catalog.pipelines.iter().flat_map(|pipeline| &pipeline.steps);
    let run = HashSet::<_>::from_iter(steps.filter_map(|step| step.pass));
    for id in catalog.passes.ids().filter(|id| !run.contains(id)) {
        findings.add(Code::Unused, About::Item(Item::Pass(id)), "is in no pipeline");
    }
    for (id, _) in catalog.forces.entries().filter(|(_, force)| force.attributes.is_empty()) {
        findings.add(Code::Unused, About::Item(Item::Force(id)), "has no `values`");
    }
    let inherited =
        HashSet::<_>::from_iter(catalog.targets.iter().flat_map(|target| &target.parents));
    for (id, target) in catalog.targets.entries() {
        if target.is_abstract && !inherited.contains(&id) {
            findings.add(
                Code::Unused,
                About::Item(Item::Target(id)),
                "is abstract, and no target inherits from it",
            );
        }
        idle_values(catalog, id, findings);
    }
}

fn idle_values(catalog: &Catalog, id: TargetId, findings: &mut Findings<'_>) {
    let target = &catalog.targets[id];
    let parent = target.parents.first();
    let mut config = catalog.configuration(parent.copied());
    if target.parents.len() > 1 || !target.presets.is_empty() {
        let layers = catalog.target_layers(id);
        let inherited = parent.map_or(0, |&parent| catalog.target_layers(parent).len());
        for &layer in &layers[inherited..layers.len() - 1] {
            catalog.assignments(layer).iter().for_each(|assignment| config.assign(assignment));
        }
    }
    for assignment in catalog.assignments(Item::Target(id)) {
        let before = Initial::of(config.engine(), assignment.attribute);
        config.assign(assignment);
        // A value that takes the place of a formula stays when the formula's inputs change.
        if !before.follows_formula
            && before.data == Initial::of(config.engine(), assignment.attribute).data
        {
            let name = catalog.name(Item::Attribute(assignment.attribute));
            let predicate = format!("gives `{name}` the value that it has already");
            if let Some(finding) =
                findings.add(Code::IdleValue, About::Item(Item::Target(id)), &predicate)
            {
                finding.labels[0].place = assignment.place;
            }
        }
    }
}
