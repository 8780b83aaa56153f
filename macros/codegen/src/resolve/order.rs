//! The ids of a pipeline's steps, and what `after` and `before` say of them.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use attrium_engine::wording::{Quoted, unknown};

use super::Resolver;
use super::names::check_name;
use crate::diagnostic::{Code, Severity, Subject};
use crate::keys::{Key, TableKind};
use crate::model::{Arena, Pass, PassId, Step};
use crate::read::Table;
use crate::source::Place;

impl Resolver<'_, '_> {
    /// `starts` has the position among `steps` of each step that `written` itself lists.
    pub(super) fn check_order(&mut self, written: &Table<'_>, steps: &[Step], starts: &[usize]) {
        let (pipeline, tables) = (written.subject, written.tables(Key::Steps));
        let positions = self.step_positions(written, steps, starts);
        // After an error, the steps of a splice may be missing.
        let may_lack_steps =
            self.log.is_faulty(pipeline) && tables.iter().any(|it| it.kind == TableKind::Splice);
        for (&position, table) in starts.iter().zip(tables) {
            if let Some(id) = table.text(Key::Id) {
                check_name(id, pipeline, self.log);
            }
            for (key, wanted) in [(Key::After, Ordering::Less), (Key::Before, Ordering::Greater)] {
                let mut seen = HashSet::new();
                for &name in table.texts(key) {
                    let Some(&other) = positions.get(name.value) else {
                        if may_lack_steps && name.value.contains('.') {
                            continue;
                        }
                        let own = steps.get(position).and_then(|step| step.id.as_deref());
                        let ids = steps
                            .iter()
                            .filter_map(|step| step.id.as_deref())
                            .filter(|&id| Some(id) != own);
                        let inner = format!("{}.", name.value);
                        if let Some(inner) = ids.clone().find(|id| id.starts_with(&inner)) {
                            let message = format!(
                                "`{}` is a splice: name one of its steps, such as `{inner}`",
                                name.value
                            );
                            self.log.error_in(Code::UnknownName, pipeline, name.place, &message);
                            continue;
                        }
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

    /// Checks each pass's own `after` and `before`. Two steps are `reported` once, however
    /// many pipelines splice them in.
    pub(super) fn check_pass_order(
        &mut self,
        pipeline: Subject<'_>,
        steps: &[Step],
        passes: &Arena<PassId, Pass>,
        reported: &mut HashSet<[Place; 2]>,
    ) {
        let mut runs = HashMap::<PassId, Vec<usize>>::new();
        for (position, step) in steps.iter().enumerate() {
            if let Some(pass) = step.pass {
                runs.entry(pass).or_default().push(position);
            }
        }
        let mut running = Vec::from_iter(runs.keys().copied());
        running.sort_unstable();
        for pass in running {
            let own = &runs[&pass];
            for (key, others) in [("after", &passes[pass].after), ("before", &passes[pass].before)]
            {
                for other in others {
                    let Some(theirs) = runs.get(&other.value) else { continue };
                    let (ours, theirs) = match key {
                        "after" => (own[0], theirs[0]),
                        _ => (own[own.len() - 1], theirs[theirs.len() - 1]),
                    };
                    if (theirs < ours) != (key == "after")
                        && reported.insert([steps[ours].place, steps[theirs].place])
                    {
                        let [name, other_name] =
                            [pass, other.value].map(|id| &passes[id].header.name);
                        let message = format!(
                            "in {pipeline}: pass `{name}` must come {key} `{other_name}`, but does not"
                        );
                        self.log
                            .push(
                                Severity::Error,
                                Code::StepOrder,
                                pipeline,
                                Some(steps[ours].place),
                                message,
                            )
                            .also(steps[theirs].place, "the other step")
                            .also(other.place, "the pass asks for it here");
                    }
                }
            }
        }
    }

    fn step_positions<'s>(
        &mut self,
        written: &Table<'_>,
        steps: &'s [Step],
        starts: &[usize],
    ) -> HashMap<&'s str, usize> {
        let pipeline = written.subject;
        let place = |position| {
            written.tables(Key::Steps)[starts.partition_point(|&start| start <= position) - 1].place
        };
        let mut positions = HashMap::with_capacity(steps.len());
        for (position, step) in steps.iter().enumerate() {
            let Some(id) = step.id.as_deref() else { continue };
            let first = *positions.entry(id).or_insert(position);
            // Two steps of one splice have been reported in their own pipeline.
            if place(first) != place(position) {
                let message = format!("in {pipeline}: two steps have the id {}", Quoted(id));
                self.log
                    .push(
                        Severity::Error,
                        Code::DuplicateDefinition,
                        pipeline,
                        Some(place(position)),
                        message,
                    )
                    .also(place(first), "the first is here")
                    .help("give this one another with `id = \"...\"`");
            }
        }
        positions
    }
}
