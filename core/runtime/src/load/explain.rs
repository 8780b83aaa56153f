//! Why an attribute has its value: the target's lineage and the journal, replayed.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use super::session::Change;
use crate::Error;
use crate::engine::attribute::{Attribute, Reach};
use crate::engine::bits;
use crate::engine::edit::Data;
use crate::engine::group::Group;
use crate::engine::report::Report;
use crate::engine::store::Store;
use crate::tables::{Slot, Tables, Type};
use crate::wording::{columns, joined};

/// The history of one attribute, for people to read. Its wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation(String);

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) fn explain(
    tables: &Tables,
    target: Option<u16>,
    journal: &[Change],
    name: &str,
) -> Result<Explanation, Error> {
    let reach = Reach::configuration(tables);
    let attribute = Report::expect(|report| tables.resolve_attribute(reach, name, &None, report))?;
    let lineage = target.map_or_else(Vec::new, |target| tables.lineage(target));
    let inherited = lineage.into_iter().flat_map(|id| {
        let origin = format!("target `{}`", tables.target_name(id));
        tables.own_edits(id).into_iter().map(move |edit| Change {
            origin: origin.clone(),
            edit,
            reach,
            is_set: false,
        })
    });
    let changes = inherited.chain(journal.iter().cloned());
    let changes: Vec<_> = changes.filter(|change| change.edit.attribute == attribute.id).collect();

    let slots = attribute.slots().filter(|slot| reach.has(slot.scope));
    let histories: Vec<_> = slots
        .map(|slot| (tables.scope_name(slot.scope), history(attribute, slot, &changes)))
        .collect();
    Ok(Explanation(if histories.iter().all(|(_, history)| *history == histories[0].1) {
        histories[0].1.clone()
    } else {
        joined(
            histories.iter().map(|(scope, history)| format!("in scope `{scope}`, {history}")),
            "\n",
        )
    }))
}

fn history(attribute: Attribute<'_>, slot: Slot, changes: &[Change]) -> String {
    let (tables, ty) = (attribute.tables, attribute.row.ty);
    let changes: Vec<_> = changes.iter().filter(|change| change.reach.has(slot.scope)).collect();
    let mut store = Store::defaults(tables, slot.scope);
    let default = store.view(tables).data(ty, slot);
    let mut layers = vec![["  default".into(), default.to_value(tables, ty).to_string()]];
    for change in &changes {
        store.view_mut(tables).write(ty, slot.value, &change.edit.data);
        layers.push([
            format!("  {}", change.origin),
            change.edit.data.to_value(tables, ty).to_string(),
        ]);
    }
    let state = if changes.last().is_some_and(|change| change.is_set) { "set" } else { "not set" };
    let mut text = format!(
        "{} = {} ({state})\n{}",
        attribute.name(),
        store.view(tables).value(ty, slot),
        columns(&layers)
    );
    if let Type::Set(id) = ty {
        let edits = changes.iter().map(|change| (&*change.origin, &change.edit.data));
        let members = bringers(tables.group(id), [("default", &default)].into_iter().chain(edits));
        if !members.is_empty() {
            text = format!("{text}members:\n{}", columns(&members));
        }
    }
    text.trim_end().into()
}

/// Each member that the edits leave in the set, and the edit that brought it in.
fn bringers<'a>(
    group: Group<'_>,
    edits: impl Iterator<Item = (&'a str, &'a Data)>,
) -> Vec<[String; 2]> {
    let mut set = group.closure([]);
    let mut bringers = vec![("", 0); group.size()];
    for (origin, data) in edits {
        let Data::Members { replace, switches } = data else { continue };
        if *replace {
            set.fill(0);
        }
        for &(named, on) in switches {
            let before = set.clone();
            group.switch(&mut set, named, on);
            bits::outside(&set, &before)
                .for_each(|member| bringers[usize::from(member)] = (origin, named));
        }
    }
    let row = |member| {
        let (origin, named) = bringers[usize::from(member)];
        let through = if named == member {
            String::new()
        } else {
            format!(", through `{}`", group.name(named))
        };
        [format!("  {}", group.name(member)), format!("{origin}{through}")]
    };
    bits::ones(&set).map(row).collect()
}
