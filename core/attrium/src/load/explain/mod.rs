//! Why an attribute has its value: the target's lineage and the journal, replayed.

mod member;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use attrium_engine::attribute::AttributeRef;
use attrium_engine::bits;
use attrium_engine::data::{Change, Data, Edit};
use attrium_engine::group::Group;
use attrium_engine::lookup::spellings;
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::store::StoreRef;
use attrium_engine::tables::{Slot, Tables, Type, root};
use attrium_engine::target;
use attrium_engine::wording::{abridged, columns, joined, unknown};

use super::session::Record;
use crate::{Error, Fault, FaultKind};

/// The history of one attribute or member, for people to read. Its wording may change.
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
    attribute: AttributeRef<'t>,
    all: Vec<Write>,
}

impl<'t> Writes<'t> {
    fn new(attribute: AttributeRef<'t>, target: Option<u16>, journal: &[Record]) -> Self {
        let (tables, mut writes) = (attribute.tables, Self { attribute, all: Vec::new() });
        let scopes = ScopeSet::configuration(tables);
        let file = tables.target_file(target);
        let built_in = file.map_or(target, |file| file.parent);
        for id in built_in.map_or_else(Vec::new, |target| tables.target_lineage(target)) {
            let origin = format!("target `{}`", tables.target_name(id));
            for preset in tables.iter(tables.target(id).presets) {
                writes.add_preset(&origin, scopes, preset);
            }
            writes.add(&origin, scopes, tables.edits(tables.target_values(id).edits));
        }
        if let Some(file) = file {
            let origin = format!("target `{}`", file.name);
            for &preset in &file.presets {
                writes.add_preset(&origin, scopes, preset);
            }
            writes.add(&origin, scopes, file.edits.iter().cloned());
        }
        for Record { origin, change, scopes } in journal {
            match change {
                Change::Edit(edit) => writes.add(origin, *scopes, [edit.clone()]),
                Change::Append(edit) => {
                    writes.add(&format!("{origin}, which adds"), *scopes, [edit.clone()])
                }
                &Change::Preset(id) => writes.add_preset(origin, *scopes, id),
            }
        }
        writes
    }

    /// What `history` tells of each store that has the attribute, or just once if all are alike.
    fn tell(
        &self,
        stores: &[StoreRef<'_>],
        history: impl Fn(Slot, StoreRef<'_>, &[&Write]) -> String,
    ) -> String {
        let mut histories = Vec::new();
        for &store in stores {
            if let Some(slot) = self.attribute.slot(store.scope) {
                let writes = Vec::from_iter(self.all.iter().filter(|it| it.scopes.has(slot.scope)));
                histories.push((store.scope_name(), history(slot, store, &writes)));
            }
        }
        if histories.iter().all(|(_, history)| *history == histories[0].1) {
            return histories[0].1.clone();
        }
        joined(
            histories.iter().map(|(scope, history)| format!("in scope `{scope}`, {history}")),
            "\n",
        )
    }

    fn add(&mut self, origin: &str, scopes: ScopeSet, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits.into_iter().filter(|edit| edit.attribute == self.attribute.id) {
            self.all.push(Write { origin: origin.into(), data: edit.data, scopes });
        }
    }

    fn add_preset(&mut self, origin: &str, scopes: ScopeSet, preset: u16) {
        let tables = self.attribute.tables;
        for id in tables.preset_lineage(preset) {
            let origin = format!("{origin}, preset `{}`", tables.preset_name(id));
            self.add(&origin, scopes, tables.edits(tables.preset_values(id).edits));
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
    let named = tables.find(tables.get(root::ATTRIBUTE_NAMES).lookup, name);
    let members = member::find(tables, name);
    if !members.is_empty() && !named.is_some_and(|it| tables.attribute(it.index).is_in(scopes)) {
        let histories = members.into_iter().map(|member| {
            Writes::new(member.set, target, journal).tell(stores, |slot, store, writes| {
                member.history(slot, store, writes.iter().map(|it| (&*it.origin, &it.data)))
            })
        });
        return Ok(Explanation(joined(histories, "\n")));
    }
    let attribute = Report::expect(|report| {
        if named.is_some() {
            return report.resolve_attribute(tables, scopes, name, &None);
        }
        let fault = nothing_to_explain(tables, name, report);
        report.fail(fault, &None)
    })?;
    let writes = Writes::new(attribute, target, journal);
    Ok(Explanation(writes.tell(stores, |slot, store, all| history(attribute, slot, store, all))))
}

/// The fault for a name that is no attribute, and no member of a set.
fn nothing_to_explain(tables: &Tables, name: &str, report: &mut Report) -> Fault {
    let Some(preset) = tables.find(tables.get(root::PRESET_NAMES).lookup, name) else {
        let mut message = unknown("attribute", name, None);
        if member::names(tables).next().is_some() {
            message += ", and no set has such a member";
        }
        let attributes = spellings(tables, tables.get(root::ATTRIBUTE_NAMES));
        return report.misspelt(message, name, attributes.chain(member::names(tables)));
    };
    let mut written =
        Vec::from_iter(tables.preset_edits(preset.index).iter().map(|it| it.attribute));
    written.retain(|&id| !tables.attribute(id).row.is_frozen);
    written.sort_unstable();
    written.dedup();
    let mut message = format!("`{name}` is a preset, which has no value to explain");
    if !written.is_empty() {
        let names = abridged(written.iter().map(|&id| tables.attribute(id).name()), "`, `");
        message += &format!("; it writes `{names}`");
    }
    Fault::new(FaultKind::Name, message)
}

fn history(
    attribute: AttributeRef<'_>,
    slot: Slot,
    store: StoreRef<'_>,
    writes: &[&Write],
) -> String {
    let (tables, ty) = (attribute.tables, attribute.row.ty);
    let default = target::base_data(tables, ty, tables.remembered_slot(slot), None);
    let mut layers = vec![match attribute.formula_text() {
        Some(formula) => {
            let key = if attribute.row.is_read_only { "  formula" } else { "  default formula" };
            [key.into(), joined(formula.lines().map(str::trim), " ")]
        }
        None => ["  default".into(), default.to_value(tables, ty).to_string()],
    }];
    for write in writes {
        layers.push([format!("  {}", write.origin), write.data.to_value(tables, ty).to_string()]);
    }
    if let Some(formula) = attribute.formula()
        && store.follows(&formula)
        && attribute.formula_reads().next().is_some()
    {
        layers.push(["  the formula read".into(), store.values_read(&formula)]);
    }
    if let Some(force) = store.holding_force(slot) {
        let origin = format!("  force `{}`", tables.str(force.name));
        layers.push([origin, store.value(ty, slot).to_string()]);
        if !force.when.reads.is_empty() {
            layers.push(["  the force read".into(), store.values_read_by(&force)]);
        }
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
