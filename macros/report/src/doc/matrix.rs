//! Targets side by side: the members of their sets, and their other values.

use std::collections::{BTreeSet, HashSet};

use attrium_codegen::model::{Item, Ty};
use attrium_engine::Value;

use super::markdown::{Blocks, code};
use super::selection::Selection;
use crate::catalog::Catalog;

/// More columns than this don't fit a page.
const TARGETS_PER_TABLE: usize = 10;

pub(super) fn write(catalog: &Catalog, selection: &Selection, blocks: &mut Blocks) {
    let targets: Vec<_> = catalog.selectable_targets().collect();
    for some in targets.chunks(TARGETS_PER_TABLE) {
        let changes: Vec<_> = some.iter().map(|&target| catalog.target_values(target)).collect();
        let mut changed: BTreeSet<_> = changes.iter().flat_map(|it| it.keys().copied()).collect();
        changed.retain(|&id| selection.keeps_attribute(id));
        if changed.is_empty() {
            continue;
        }
        let names: Vec<_> =
            some.iter().map(|&target| code(catalog.name(Item::Target(target)))).collect();
        let headings = |first: String| [&[first, "No target".into()], &names[..]].concat();
        blocks.heading(
            3,
            &match &names[..] {
                [first, .., last] if some.len() < targets.len() => {
                    format!("What {first} to {last} change")
                }
                [only] => format!("What {only} changes"),
                _ => "What the targets change".into(),
            },
        );

        let mut others = vec![headings("Attribute".into())];
        for id in changed {
            let (attribute, default) = (&catalog.attributes[id], catalog.default_value(id));
            let values = changes.iter().map(|it| it.get(&id).unwrap_or(&default));
            let values = [&default].into_iter().chain(values);
            if let Ty::Set(ty) = attribute.ty {
                let members =
                    catalog.types[ty].members.iter().map(|member| member.header.name.as_str());
                let mut rows = ticks(members, values);
                rows.insert(0, headings(code(&attribute.header.name)));
                blocks.grid(rows);
            } else {
                let cells = values.map(|value| code(&value.to_string()));
                others.push([code(&attribute.header.name)].into_iter().chain(cells).collect());
            }
        }
        blocks.grid(others);
    }
}

/// A row for each of `members` that is in any of `sets`.
fn ticks<'a>(
    members: impl Iterator<Item = &'a str>,
    sets: impl Iterator<Item = &'a Value>,
) -> Vec<Vec<String>> {
    let sets = sets.map(|set| match set {
        Value::Set(names) => names.iter().map(String::as_str).collect(),
        _ => HashSet::new(),
    });
    let sets: Vec<_> = sets.collect();
    let held = members.filter(|member| sets.iter().any(|set| set.contains(member)));
    let rows = held.map(|member| {
        let ticks = sets.iter().map(|set| if set.contains(member) { "✓" } else { "" }.into());
        [code(member)].into_iter().chain(ticks).collect()
    });
    rows.collect()
}
