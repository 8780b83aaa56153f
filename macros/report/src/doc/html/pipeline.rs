//! A pipeline's steps, with what each says of the IR's properties and what it leaves of them.

use attrium_codegen::model::{Item, MemberId, PipelineId};
use attrium_solve::{Presence, presence_changes};
use serde_json::{Value as Json, json};

use super::terms::Index;

pub(super) fn add_steps(index: &Index<'_>, id: PipelineId, json: &mut Json) {
    let catalog = index.catalog;
    let changes = presence_changes(catalog, &catalog.analysis.tables, id);
    let steps = catalog.pipelines[id].steps.iter().zip(&changes[1..]).map(|(step, changes)| {
        let [_, _, when, ..] = catalog.step_facts(step);
        let mut contract = Vec::new();
        for fact in catalog.contract_facts(catalog.contract(step)) {
            if !fact.terms.is_empty() {
                let members = Json::from_iter(fact.terms.iter().map(|it| index.term(it)));
                contract.push((fact.label, members));
            }
        }
        json!({
            "id": step.id,
            "pass": step.pass.and_then(|pass| index.position(Item::Pass(pass))),
            "when": Json::from_iter(when.terms.iter().map(|term| index.term(term))),
            "contract": contract,
            "changes": presences(index, changes),
        })
    });
    json["entry"] = presences(index, &changes[0]);
    json["steps"] = steps.collect();
}

fn presences(index: &Index<'_>, changes: &[(MemberId, Presence)]) -> Json {
    let changes = changes.iter().filter_map(|&(member, presence)| {
        let word = match presence {
            Presence::Absent => "absent",
            Presence::Possible => "possible",
            Presence::Certain => "certain",
        };
        Some(json!([index.position(Item::Member(index.catalog.ir_group?, member))?, word]))
    });
    changes.collect()
}
