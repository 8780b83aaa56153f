//! Aligned tables of items.

use attrium_runtime::engine::attribute::Reach;
use attrium_runtime::engine::listing::{self, summary};
use attrium_runtime::tables::Tables;
use attrium_runtime::wording::columns;

use crate::catalog::{Catalog, Item, Key, step_facts, without_empty_columns};

/// The whole registry.
pub(super) fn all(tables: &Tables, catalog: &Catalog) -> String {
    let mut parts = vec![items(tables, "SCOPE", &catalog.scopes, &[Key::Within])];
    if !catalog.attributes.is_empty() {
        parts.push(listing::attributes(tables, Reach(u64::MAX)));
    }
    for &ty in &catalog.types {
        let heading = format!("{} {}", ty.noun(tables).to_uppercase(), ty.name(tables));
        parts.push(match &ty.members(tables)[..] {
            [] => items(tables, "SUBSET", &[ty], &[Key::SubsetOf, Key::Members]),
            own => members(tables, &heading, own),
        });
    }
    parts.extend([
        items(tables, "TARGET", &catalog.targets, &[Key::Abstract, Key::Inherits]),
        items(tables, "RULE", &catalog.rules, &[Key::Check]),
        items(tables, "PASS", &catalog.passes, &[]),
        items(tables, "PIPELINE", &catalog.pipelines, &[]),
    ]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub(super) fn members(tables: &Tables, heading: &str, members: &[Item]) -> String {
    items(tables, heading, members, &[Key::Code, Key::Implies])
}

/// Members of several types, under the names that pick one.
pub(super) fn choices(tables: &Tables, members: &[Item]) -> String {
    let row = |&it: &Item| vec![it.qualified_name(tables), summary(tables, it.entry(tables))];
    table(&["MEMBER (show one for more)", "DOC"], members.iter().map(row))
}

/// The name, the facts with these `keys`, and the doc of each item.
pub(super) fn items(tables: &Tables, heading: &str, items: &[Item], keys: &[Key]) -> String {
    let labels = keys.iter().map(|key| key.label().to_uppercase());
    let headings = [heading.into()].into_iter().chain(labels).chain(["DOC".into()]);
    let rows = items.iter().map(|item| {
        let facts = item.facts(tables);
        let cells = keys.iter().flat_map(|&key| facts.iter().find(|fact| fact.key == key));
        let cells = cells.map(|fact| fact.text(tables));
        let doc = summary(tables, item.entry(tables));
        [item.name(tables).into()].into_iter().chain(cells).chain([doc]).collect()
    });
    table(&headings.collect::<Vec<String>>(), rows)
}

pub(super) fn steps(tables: &Tables, pipeline: u16) -> String {
    let rows = tables.iter(tables.pipeline(pipeline).steps).zip(1_u32..).map(|(step, number)| {
        let [pass, id, when, requires, forbids] = step_facts(tables, step);
        let name = if step.pass.is_some() { pass.text(tables) } else { "(checkpoint)".into() };
        let name =
            if id.terms.is_empty() { name } else { format!("{name} as {}", id.text(tables)) };
        let contract = step.pass.map_or(vec![requires, forbids], |id| Item::Pass(id).facts(tables));
        let contract = contract.iter().filter(|fact| !fact.terms.is_empty());
        let contract = contract.map(|fact| format!("{} {}", fact.key.label(), fact.text(tables)));
        vec![number.to_string(), name, when.text(tables), contract.collect::<Vec<_>>().join("; ")]
    });
    table(&["STEP", "PASS", "WHEN", "CONTRACT"], rows)
}

/// Nothing at all if there are no rows.
pub(super) fn table(headings: &[impl ToString], rows: impl Iterator<Item = Vec<String>>) -> String {
    let headings = headings.iter().map(ToString::to_string).collect();
    let rows: Vec<_> = [headings].into_iter().chain(rows).collect();
    if rows.len() == 1 { String::new() } else { columns(&without_empty_columns(rows)) }
}
