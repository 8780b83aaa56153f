//! The values that forces give.

use attrium_engine::data::Data;
use attrium_engine::tables::root;

use super::Evaluation;
use crate::model::{Assignment, Item};

impl Evaluation<'_> {
    /// Checks each value, and adds it to the tables, since a force may hold in the defaults.
    pub(super) fn forces(&mut self) {
        let definitions = self.definitions;
        for (id, force) in definitions.forces.entries() {
            let (subject, mut assignments) = (definitions.subject(Item::Force(id)), Vec::new());
            for (&attribute, raw) in force.attributes.iter().zip(&self.raw.forced[id]) {
                let data = self.check_value(attribute, raw.value, subject);
                let data = data.unwrap_or_else(|| self.zero(definitions.attributes[attribute].ty));
                let Data::Field(bits) = self.words.constants.in_words(&data, &mut self.tables)
                else {
                    unreachable!("no force names a set")
                };
                // A negative integer has bits on that its slot has no room for.
                let width = self.tables.width(definitions.attributes[attribute].ty.lowered());
                self.words.forced.push(bits & u64::MAX >> (64 - width));
                assignments.push(Assignment { attribute, data, place: raw.place });
            }
            self.values.assignments.insert(Item::Force(id), assignments);
        }
        self.tables.set_list(root::FORCED_VALUES, &self.words.forced);
    }
}
