//! Targets side by side: the members of their sets, and their other values.

use std::collections::{BTreeSet, HashSet};

use attrium_runtime::Value;
use attrium_runtime::tables::{Tables, Type};

use super::markdown::{Blocks, code};
use crate::catalog::TargetValues;

/// More columns than this don't fit a page.
const TARGETS_PER_TABLE: usize = 10;

pub(super) fn write(tables: &Tables, blocks: &mut Blocks) {
    let (resolver, targets) = (TargetValues::new(tables), tables.targets().collect::<Vec<_>>());
    for some in targets.chunks(TARGETS_PER_TABLE) {
        let changes: Vec<_> = some.iter().map(|&target| resolver.of(target)).collect();
        let changed: BTreeSet<u16> = changes.iter().flat_map(|it| it.keys().copied()).collect();
        if changed.is_empty() {
            continue;
        }
        let names: Vec<_> = some.iter().map(|&target| code(tables.target_name(target))).collect();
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
        for attribute in changed.into_iter().map(|id| tables.attribute(id)) {
            let default = attribute.default_value();
            let values = changes.iter().map(|it| it.get(&attribute.id).unwrap_or(&default));
            let values = [&default].into_iter().chain(values);
            if let Type::Set(ty) = attribute.row.ty {
                let group = tables.group(ty);
                let members = (0..group.size() as u16).map(|member| group.name(member));
                let mut rows = ticks(members, values);
                rows.insert(0, headings(code(attribute.name())));
                blocks.grid(rows);
            } else {
                let cells = values.map(|value| code(&value.to_string()));
                others.push([code(attribute.name())].into_iter().chain(cells).collect());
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
