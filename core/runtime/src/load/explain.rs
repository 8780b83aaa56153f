//! Why an attribute has its value: the target's lineage and the journal, replayed.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use super::session::Record;
use crate::Error;
use attrium_engine::attribute::Attribute;
use attrium_engine::bits;
use attrium_engine::data::{Change, Data, Edit};
use attrium_engine::group::Group;
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::store::StoreRef;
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

/// What one target, preset or item of a layer wrote to the attribute.
struct Write {
    origin: String,
    data: Data,
    scopes: ScopeSet,
}

struct Writes<'t> {
    attribute: Attribute<'t>,
    all: Vec<Write>,
}

impl Writes<'_> {
    fn add(&mut self, origin: &str, scopes: ScopeSet, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits.into_iter().filter(|edit| edit.attribute == self.attribute.id) {
            self.all.push(Write { origin: origin.into(), data: edit.data, scopes });
        }
    }

    fn add_preset(&mut self, origin: &str, scopes: ScopeSet, preset: u16) {
        let tables = self.attribute.tables;
        for id in tables.preset_lineage(preset) {
            let origin = format!("{origin}, preset `{}`", tables.preset_name(id));
            self.add(&origin, scopes, tables.edits(tables.preset(id).edits));
        }
    }
}

pub(super) fn explain(
    tables: &Tables,
    stores: &[StoreRef<'_>],
    target: Option<u16>,
    journal: &[Record],
    name: &str,
) -> Result<Explanation, Error> {
    let scopes = ScopeSet::configuration(tables);
    let attribute = Report::expect(|report| tables.resolve_attribute(scopes, name, &None, report))?;
    let mut writes = Writes { attribute, all: Vec::new() };
    for id in target.map_or_else(Vec::new, |target| tables.target_lineage(target)) {
        let origin = format!("target `{}`", tables.target_name(id));
        for preset in tables.iter(tables.target(id).presets) {
            writes.add_preset(&origin, scopes, preset);
        }
        writes.add(&origin, scopes, tables.edits(tables.target(id).edits));
    }
    for Record { origin, change, scopes } in journal {
        match change {
            Change::Edit(edit) => writes.add(origin, *scopes, [edit.clone()]),
            &Change::Preset(id) => writes.add_preset(origin, *scopes, id),
        }
    }

    let mut histories = Vec::new();
    for &store in stores {
        if let Some(slot) = attribute.slot(store.header.scope) {
            histories.push((store.scope_name(), history(attribute, slot, store, &writes.all)));
        }
    }
    Ok(Explanation(if histories.iter().all(|(_, history)| *history == histories[0].1) {
        histories[0].1.clone()
    } else {
        joined(
            histories.iter().map(|(scope, history)| format!("in scope `{scope}`, {history}")),
            "\n",
        )
    }))
}

fn history(attribute: Attribute<'_>, slot: Slot, store: StoreRef<'_>, writes: &[Write]) -> String {
    let (tables, ty) = (attribute.tables, attribute.row.ty);
    let writes: Vec<_> = writes.iter().filter(|write| write.scopes.has(slot.scope)).collect();
    let default = tables.base_data(ty, slot, None);
    let mut layers = vec![match attribute.formula_text() {
        Some(formula) => {
            let key = if attribute.row.is_read_only { "  formula" } else { "  default formula" };
            [key.into(), joined(formula.lines().map(str::trim), " ")]
        }
        None => ["  default".into(), default.to_value(tables, ty).to_string()],
    }];
    for write in &writes {
        layers.push([format!("  {}", write.origin), write.data.to_value(tables, ty).to_string()]);
    }
    if let Some(formula) = attribute.formula()
        && store.follows(&formula)
        && !formula.expression.reads.is_empty()
    {
        layers.push(["  the formula read".into(), store.values_read(&formula)]);
    }

    let state = if store.is_set(slot) { "set" } else { "not set" };
    let mut text =
        format!("{} = {} ({state})\n{}", attribute.name(), store.value(ty, slot), columns(&layers));
    if let Type::Set(id) = ty {
        let edits = writes.iter().map(|write| (&*write.origin, &write.data));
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
