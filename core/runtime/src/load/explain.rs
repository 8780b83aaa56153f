//! Why an attribute has its value: the target's lineage and the journal, replayed.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use super::session::Change;
use crate::Error;
use attrium_engine::attribute::Attribute;
use attrium_engine::bits;
use attrium_engine::data::Data;
use attrium_engine::group::Group;
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::store::Store;
use attrium_engine::tables::{Slot, Tables, Type};
use attrium_engine::wording::{columns, joined};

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
    let scopes = ScopeSet::configuration(tables);
    let attribute = Report::expect(|report| tables.resolve_attribute(scopes, name, &None, report))?;
    let lineage = target.map_or_else(Vec::new, |target| tables.target_lineage(target));
    let inherited = lineage.into_iter().flat_map(|id| {
        let origin = format!("target `{}`", tables.target_name(id));
        tables.edits(tables.target(id).edits).map(move |edit| Change {
            origin: origin.clone(),
            edit,
            scopes,
            is_set: false,
        })
    });
    let changes = inherited.chain(journal.iter().cloned());
    let changes: Vec<_> = changes.filter(|change| change.edit.attribute == attribute.id).collect();

    let slots = attribute.slots().filter(|slot| scopes.has(slot.scope));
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
    let changes: Vec<_> = changes.iter().filter(|change| change.scopes.has(slot.scope)).collect();
    let mut store = Store::defaults(tables, slot.scope);
    let default = store.view(tables).data(ty, slot);
    let mut layers = vec![["  default".into(), default.to_value(tables, ty).to_string()]];
    for change in &changes {
        store.view_mut(tables).put(ty, slot.value, &change.edit.data);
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
        let members = member_origins(tables.group(id), &default, edits);
        if !members.is_empty() {
            text = format!("{text}members:\n{}", columns(&members));
        }
    }
    text.trim_end().into()
}

/// Each member that the edits leave in the set, and the edit that enabled it.
fn member_origins<'a>(
    group: Group<'_>,
    default: &Data,
    edits: impl Iterator<Item = (&'a str, &'a Data)>,
) -> Vec<[String; 2]> {
    let Data::Set(default) = default else { return Vec::new() };
    let mut set = default.clone();
    let mut origins: Vec<_> = (0..group.size() as u16).map(|member| ("default", member)).collect();
    for (origin, data) in edits {
        let Data::Members { replace, switches } = data else { continue };
        if *replace {
            set.fill(0);
        }
        for &switch in switches {
            let before = set.clone();
            group.switch(&mut set, switch);
            for member in bits::outside(&set, &before) {
                origins[usize::from(member)] = (origin, switch.member);
            }
        }
    }
    let row = |member| {
        let origin = match origins[usize::from(member)] {
            (origin, named) if named == member => origin.into(),
            (origin, named) => format!("{origin}, through `{}`", group.name(named)),
        };
        [format!("  {}", group.name(member)), origin]
    };
    bits::ones(&set).map(row).collect()
}
