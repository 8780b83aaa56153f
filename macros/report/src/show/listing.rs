//! Aligned tables of items.

use attrium_codegen::keys::Key;
use attrium_codegen::model::{Item, Pipeline};
use attrium_engine::listing;
use attrium_engine::scope::ScopeSet;
use attrium_engine::wording::{columns, joined};

use crate::catalog::{Catalog, items, label, without_empty_columns};

/// The whole registry.
pub fn all(catalog: &Catalog) -> String {
    let mut parts = vec![summaries(
        catalog,
        "SCOPE",
        &items(catalog.scopes.ids(), Item::Scope),
        &[Key::Within],
    )];
    if !catalog.attributes.is_empty() {
        parts.push(attributes(catalog, ScopeSet::ALL));
    }
    for ty in catalog.types.ids().map(Item::Type) {
        let heading = format!("{} {}", catalog.kind(ty).noun().to_uppercase(), catalog.name(ty));
        parts.push(match &catalog.member_items(ty)[..] {
            [] => summaries(catalog, "SUBSET", &[ty], &[Key::Subsets, Key::SubsetMembers]),
            own => members(catalog, &heading, own),
        });
    }
    parts.extend([
        summaries(
            catalog,
            "TARGET",
            &items(catalog.targets.ids(), Item::Target),
            &[Key::Abstract, Key::Inherits],
        ),
        summaries(catalog, "PRESET", &items(catalog.presets.ids(), Item::Preset), &[Key::Inherits]),
        summaries(catalog, "RULE", &items(catalog.rules.ids(), Item::Rule), &[Key::Check]),
        summaries(catalog, "FORCE", &items(catalog.forces.ids(), Item::Force), &[Key::ForceWhen]),
        summaries(catalog, "PASS", &items(catalog.passes.ids(), Item::Pass), &[]),
        summaries(
            catalog,
            "PIPELINE",
            &items(catalog.pipelines.ids(), Item::Pipeline),
            &[Key::Abstract],
        ),
    ]);
    parts.push(super::flags::table(catalog, &catalog.flags().all));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// The table that a compiler's `--list-attributes` prints.
pub(super) fn attributes(catalog: &Catalog, scopes: ScopeSet) -> String {
    listing::attributes(&catalog.analysis.tables, scopes)
}

pub(super) fn members(catalog: &Catalog, heading: &str, members: &[Item]) -> String {
    summaries(catalog, heading, members, &[Key::Code, Key::Implies])
}

/// Members of several types, under the names that pick one.
pub(super) fn choices(catalog: &Catalog, members: &[Item]) -> String {
    let row = |&item: &Item| vec![catalog.qualified_name(item), catalog.summary(item)];
    table(&["MEMBER (show one for more)", "DOC"], members.iter().map(row))
}

/// The name, the facts with these `keys`, and the doc of each item.
pub(super) fn summaries(catalog: &Catalog, heading: &str, items: &[Item], keys: &[Key]) -> String {
    let labels = keys.iter().map(|&key| label(key).to_uppercase());
    let headings = [heading.into()].into_iter().chain(labels).chain(["DOC".into()]);
    let rows = items.iter().map(|&item| {
        let facts = catalog.facts(item);
        let cells = keys.iter().flat_map(|&key| facts.iter().find(|fact| fact.key == key));
        let cells = cells.map(|fact| fact.text(catalog));
        [catalog.name(item).into()]
            .into_iter()
            .chain(cells)
            .chain([catalog.summary(item)])
            .collect()
    });
    table(&headings.collect::<Vec<String>>(), rows)
}

pub(super) fn steps(catalog: &Catalog, pipeline: &Pipeline) -> String {
    let rows = pipeline.steps.iter().zip(1_u32..).map(|(step, number)| {
        let [pass, id, when, ..] = catalog.step_facts(step);
        let mut name = if step.pass.is_some() { pass.text(catalog) } else { "(checkpoint)".into() };
        if !id.terms.is_empty() {
            name += &format!(" as {}", id.text(catalog));
        }
        let contract = catalog.contract_facts(catalog.contract(step));
        let contract = contract.iter().filter(|fact| !fact.terms.is_empty());
        let contract = contract.map(|fact| format!("{} {}", fact.label, fact.text(catalog)));
        vec![number.to_string(), name, when.text(catalog), joined(contract, "; ")]
    });
    table(&["STEP", "PASS", "WHEN", "CONTRACT"], rows)
}

/// Nothing at all if there are no rows.
pub(super) fn table(headings: &[impl ToString], rows: impl Iterator<Item = Vec<String>>) -> String {
    let headings = headings.iter().map(ToString::to_string).collect();
    let rows: Vec<_> = [headings].into_iter().chain(rows).collect();
    if rows.len() == 1 { String::new() } else { columns(&without_empty_columns(rows)) }
}
