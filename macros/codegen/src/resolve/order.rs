//! The ids of a pipeline's steps, and what `after` and `before` say of them.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use attrium_engine::wording::{Quoted, unknown};

use super::Resolver;
use super::names::check_name;
use crate::diagnostic::{Code, Severity, Subject};
use crate::keys::Key;
use crate::model::Step;
use crate::read::Table;

impl Resolver<'_, '_> {
    /// `written` has the position and the table of each step that the pipeline itself lists.
    pub(super) fn check_order(
        &mut self,
        pipeline: Subject<'_>,
        steps: &[Step],
        written: &[(usize, &Table<'_>)],
    ) {
        let positions = self.step_positions(pipeline, steps);
        for &(position, table) in written {
            if let Some(id) = table.text(Key::Id) {
                check_name(id, pipeline, self.log);
            }
            for (key, wanted) in [(Key::After, Ordering::Less), (Key::Before, Ordering::Greater)] {
                let mut seen = HashSet::new();
                for &name in table.texts(key) {
                    let Some(&other) = positions.get(name.value) else {
                        let ids = steps.iter().filter_map(|step| step.id.as_deref());
                        self.report_unknown(
                            name,
                            pipeline,
                            &unknown("step", name.value, None),
                            ids,
                        );
                        continue;
                    };
                    if !seen.insert(other) {
                        self.warn_repeated(name, pipeline);
                    } else if other.cmp(&position) != wanted {
                        let (own, key) =
                            (Quoted(steps[position].id.as_deref().unwrap_or_default()), key.name());
                        let message = format!(
                            "in {pipeline}: step {own} must come {key} `{}`, but does not",
                            name.value
                        );
                        // The steps are still whole, so the proof may go on.
                        self.log
                            .push(
                                Severity::Error,
                                Code::StepOrder,
                                pipeline,
                                Some(name.place),
                                message,
                            )
                            .also(steps[other].place, "the other step")
                            .help(&format!("`{key}` reorders nothing: move one of the steps"));
                    }
                }
            }
        }
    }

    fn step_positions<'s>(
        &mut self,
        pipeline: Subject<'_>,
        steps: &'s [Step],
    ) -> HashMap<&'s str, usize> {
        let mut positions = HashMap::with_capacity(steps.len());
        for (position, step) in steps.iter().enumerate() {
            let Some(id) = step.id.as_deref() else { continue };
            let first = *positions.entry(id).or_insert(position);
            if first != position {
                let message = format!("in {pipeline}: two steps have the id {}", Quoted(id));
                self.log
                    .push(
                        Severity::Error,
                        Code::DuplicateDefinition,
                        pipeline,
                        Some(step.place),
                        message,
                    )
                    .also(steps[first].place, "the first is here")
                    .help("give this one another with `id = \"...\"`");
            }
        }
        positions
    }
}
