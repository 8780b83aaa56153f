//! Checking the values that a definition writes.

use std::collections::{HashMap, HashSet};

use attrium_engine::data::Data;
use attrium_engine::lookup::Setting;
use attrium_engine::raw::{Form, RawValue};
use attrium_engine::scope::ScopeSet;
use attrium_engine::tables::{Heap, Type};
use attrium_toml::{Keys, in_order};

use super::Evaluation;
use crate::diagnostic::{Code, Subject};
use crate::model::{Assignment, AttributeId, Item, MemberId, Reference, Ty};
use crate::read::{Raw, ValuesTable};
use crate::resolve::RawTables;
use crate::source::Place;

impl Evaluation<'_> {
    /// The checked edits of a table of values that may write to `scopes`, and of those that extend it.
    /// A value that a later one replaces is not judged.
    pub(super) fn assignments(
        &mut self,
        values: RawTables<'_>,
        scopes: ScopeSet,
        owner: Subject<'_>,
    ) -> Vec<Assignment> {
        let (mut written, mut last_replacement) = (Vec::new(), HashMap::new());
        for (layer, &ValuesTable { table, source }) in values.iter().enumerate() {
            let mut keys = Keys::new(&self.tables, scopes, source.text.as_str());
            for (key, node) in in_order(table) {
                let place = source.place(key.span());
                match keys.setting(key, node, &mut self.report) {
                    Some(Setting::Attribute(attribute)) => {
                        let (id, raw) = (AttributeId(attribute.id), Raw { node, source });
                        self.references.push(Reference { item: Item::Attribute(id), place });
                        let edits_a_set =
                            matches!(attribute.row.ty, Type::Set(_)) && is_list_of_edits(raw);
                        // A table names an attribute once, so the first has nothing to replace.
                        if layer > 0 && !edits_a_set {
                            last_replacement.insert(id, written.len());
                        }
                        written.push((id, place, raw));
                    }
                    Some(Setting::Preset(_)) => {
                        let message = format!(
                            "`{}` is a preset, which a table of values can't name",
                            key.get_ref()
                        );
                        self.log.error_in(Code::MisplacedKey, owner, place, &message).help(
                            "a target lists presets in `presets`, and a preset in `inherits`",
                        );
                    }
                    None => {}
                }
                let has_failed = |id| self.definitions.attributes[AttributeId(id)].ty == Ty::Error;
                if let Some(fault) = self.report.faults.last()
                    && (fault.details.attribute_ids().any(has_failed)
                        || self.raw.lost_files.may_mention(key.get_ref()))
                {
                    self.report.faults.clear();
                    self.log.mark_faulty(owner);
                }
                self.log.absorb(&mut self.report, owner, place);
            }
        }

        let mut assignments = Vec::with_capacity(written.len());
        for (position, (attribute, place, raw)) in written.into_iter().enumerate() {
            if last_replacement.get(&attribute).is_none_or(|&last| last <= position)
                && let Some(data) = self.check_value(attribute, raw, owner)
            {
                assignments.push(Assignment { attribute, data, place });
            }
        }
        assignments
    }

    pub(super) fn check_value(
        &mut self,
        id: AttributeId,
        raw: Raw<'_>,
        owner: Subject<'_>,
    ) -> Option<Data> {
        let written = raw.written();
        let edit = self.tables.attribute(id.0).check(&written, &mut self.report);
        self.log.absorb(&mut self.report, owner, raw.place());
        let data = edit?.data;
        self.note_members(id, &data, &written, raw.place(), owner);
        Some(data)
    }

    /// Records the members that a checked value names, and warns of a set's repeated ones.
    fn note_members(
        &mut self,
        id: AttributeId,
        data: &Data,
        written: &RawValue<'_>,
        place: Place,
        owner: Subject<'_>,
    ) {
        let attribute = &self.definitions.attributes[id];
        let Some(ty) = attribute.ty.type_id().map(|ty| self.definitions.definer(ty)) else {
            return;
        };
        let items = match &written.form {
            Form::List(items) => items,
            _ => std::slice::from_ref(written),
        };
        let mut seen = HashSet::new();
        for (at, item) in items.iter().enumerate() {
            let place = item.span.clone().map_or(place, |span| place.moved(span));
            let member = match data {
                &Data::Field(member) => member as u16,
                Data::Heap(Heap::U16(members)) => members[at],
                Data::Members { switches, .. } => {
                    if items.len() > 1 && !seen.insert((switches[at].member, switches[at].on)) {
                        let name = item.as_str().unwrap_or_default();
                        let message =
                            format!("in `{}`, `{name}` is repeated", attribute.header.name);
                        self.log.warning_in(Code::RepeatedName, owner, place, &message);
                    }
                    switches[at].member
                }
                Data::Heap(_) | Data::Set(_) => return,
            };
            self.references.push(Reference { item: Item::Member(ty, MemberId(member)), place });
        }
    }
}

/// Whether it is a list such as `["+a", "-b"]`, which keeps what came before.
fn is_list_of_edits(raw: Raw<'_>) -> bool {
    let first = raw.node.get_ref().as_array().and_then(|items| items.first());
    first.and_then(|item| item.get_ref().as_str()).is_some_and(|name| name.starts_with(['+', '-']))
}
