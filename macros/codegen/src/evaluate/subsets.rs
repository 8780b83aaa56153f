//! The members that each `where` picks.

use attrium_engine::expression::Frame;

use super::Evaluation;
use crate::diagnostic::Code;
use crate::dynamic::Store;
use crate::limits::OverLimit;
use crate::model::{Id, Item};

impl Evaluation<'_> {
    pub(super) fn pick_subsets(&mut self) -> Result<(), OverLimit> {
        let definitions = self.definitions;
        for (id, ty) in definitions.types.entries() {
            let Some(condition) = ty.subset().and_then(|subset| subset.condition.as_ref()) else {
                continue;
            };
            let (row, subject) = (self.tables.ty(id.0), definitions.subject(Item::Type(id)));
            let all = &definitions.types[definitions.definer(id)].members;
            let mut members = Vec::new();
            match (row.columns, row.condition) {
                (Some(columns), Some(code))
                    if !self.has_unknown_members(id) && !self.is_in_doubt(condition) =>
                {
                    for (member, definition) in all.entries() {
                        let store = Store::of_columns(&self.tables, columns, member.index());
                        let stores = [store.view(&self.tables)];
                        let frame = Frame::new(&self.tables, &stores);
                        match frame.holds(self.tables.get(code)) {
                            Ok(true) => members.push(member),
                            Ok(false) => {}
                            Err(undefined) => {
                                let (name, values) =
                                    (&definition.header.name, frame.values(self.tables.get(code)));
                                let message = format!(
                                    "`where` meets {undefined} for the member `{name}` ({values})"
                                );
                                self.log.error_in(
                                    Code::InvalidValue,
                                    subject,
                                    condition.place,
                                    &message,
                                );
                                break;
                            }
                        }
                    }
                }
                _ => self.log.mark_faulty(subject),
            }
            if members.is_empty() && !self.log.is_faulty(subject) {
                let message =
                    format!("{subject} needs at least one member, but its `where` holds for none");
                self.log.error(Code::EmptyType, subject, Some(condition.place), message);
            }
            if self.log.is_faulty(subject) {
                // No value of it then seems wrong.
                members = all.ids().collect();
            }
            self.budget.reserve(4 * members.len(), subject, self.log)?;
            self.values.members[id] = members;
        }
        self.write_subsets();
        Ok(())
    }
}
