//! The `values` of targets and of tables' members.

use attrium_runtime::Fault;
use attrium_runtime::engine::attribute::Reach;
use attrium_runtime::engine::edit::{Data, Edit};
use attrium_runtime::engine::report::subjects;
use attrium_runtime::engine::text::MAX_BYTES;
use attrium_runtime::engine::toml::for_each_value;
use attrium_runtime::engine::validate::Breach;
use attrium_runtime::tables::Str;
use attrium_runtime::wording::joined;

use super::Checker;
use crate::model::{Header, Located, Values};
use crate::source::Place;

/// The values that one owner gives.
#[derive(Default)]
pub(super) struct Given {
    pub(super) edits: Vec<Located<Edit>>,
    /// The edits in the text syntax.
    pub(super) text: Str,
    /// Whether any was refused, so that a broken rule might be an echo of that.
    pub(super) is_partial: bool,
}

impl Checker<'_, '_> {
    pub(super) fn values(
        &mut self,
        values: Option<Values<'_>>,
        reach: Reach,
        owner: &Header<'_>,
    ) -> Given {
        let mut given = Given { is_partial: owner.is_malformed, ..Given::default() };
        let Some(Values { table, source, place }) = values else { return given };
        let tables = &self.tables;
        for_each_value(
            tables,
            reach,
            table,
            source.text.as_str(),
            &mut self.log.report,
            |key, edit, _| {
                given.is_partial |= edit.is_none();
                given.edits.extend(edit.map(|value| Located { value, place: source.place(key) }));
            },
        );
        let is_echo = |fault: &Fault| {
            subjects(fault).iter().any(|&id| tables.attribute(id).row.slots.is_empty())
        };
        self.log.absorb(place, || owner.title(), is_echo);

        let text = joined(given.edits.iter().map(|edit| edit.value.to_text(tables)), ", ");
        if text.len() > MAX_BYTES {
            self.log.error(
                place,
                format!(
                    "the values of {} are over the limit of {} MiB",
                    owner.title(),
                    MAX_BYTES >> 20
                ),
            );
        }
        given.text = self.tables.push_str(&text);
        given
    }

    /// Turns a string or list into the position of a constant, which a store's words can hold.
    pub(super) fn freeze(&mut self, data: &Data) -> Data {
        let Data::Heap(value) = data else { return data.clone() };
        let constants = self.tables.constants.to_mut();
        let position = *self.constants.entry(value.clone()).or_insert_with(|| {
            constants.push(value.clone());
            constants.len() as u32 - 1
        });
        Data::Field(position.into())
    }

    /// Reports that `who` is invalid, at the last of its `edits` that bears on the breach.
    pub(super) fn breach(
        &mut self,
        (fault, rule): &Breach,
        who: &str,
        edits: &[Located<Edit>],
        otherwise: Option<Place>,
    ) {
        let subjects = subjects(fault);
        if subjects.iter().any(|&id| self.is_doubtful[usize::from(id)]) {
            return;
        }
        let edit = edits
            .iter()
            .rfind(|edit| subjects.contains(&edit.value.attribute))
            .map(|edit| edit.place);
        let definition = match rule {
            Some(rule) => self.model.rules[usize::from(*rule)].check.map(|check| check.place),
            None => self.model.attributes[usize::from(subjects[0])]
                .default
                .map(|default| default.place()),
        };
        let place = edit.or(otherwise);
        let error = self.log.error(place.or(definition), format!("in {who}: {}", fault.message()));
        if let (Some(_), Some(_), Some(definition)) = (place, rule, definition) {
            error.also(definition, "the rule");
        }
    }
}
