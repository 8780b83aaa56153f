//! Putting the steps of each spliced pipeline in its place.

use super::{Resolver, graph};
use crate::diagnostic::Code;
use crate::keys::Key;
use crate::limits::{MAX_ITEMS, OverLimit};
use crate::model::{Arena, Id, Pipeline, PipelineId, Step};
use crate::source::Located;

const MAX_DEPTH: usize = 32;

/// A step as its pipeline lists it. Of a splice, `step` holds the place, the id and the `when`.
pub(super) struct WrittenStep {
    pub(super) step: Step,
    pub(super) splice: Option<PipelineId>,
}

impl Resolver<'_, '_> {
    /// Gives each pipeline its steps, and checks their ids and their order.
    pub(super) fn expand_splices(
        &mut self,
        written: &Arena<PipelineId, Vec<WrittenStep>>,
        pipelines: &mut Arena<PipelineId, Pipeline>,
    ) -> Result<(), OverLimit> {
        let tables = &self.syntax.pipelines;
        let edge = |it: &WrittenStep| Some(Located { value: it.splice?, place: it.step.place });
        let mut edges: Vec<Vec<_>> =
            written.iter().map(|steps| steps.iter().filter_map(edge).collect()).collect();
        let order = graph::order("splicing", &mut edges, tables, self.log);
        self.measure(written, &order)?;

        for id in order {
            let table = &tables[id.index()];
            let (mut steps, mut starts) = (Vec::new(), Vec::new());
            for (WrittenStep { step, splice }, step_table) in
                written[id].iter().zip(table.tables(Key::Steps))
            {
                starts.push(steps.len());
                match *splice {
                    Some(inner) => {
                        if self.log.is_faulty(tables[inner.index()].subject) {
                            self.log.mark_faulty(table.subject);
                        }
                        for inner in &pipelines[inner].steps {
                            let spliced = spliced(inner, step);
                            let bytes =
                                size_of::<Step>() + spliced.id.as_ref().map_or(0, String::len);
                            self.budget.reserve(bytes / 4, table.subject, self.log)?;
                            steps.push(spliced);
                        }
                    }
                    None if step_table.place_of(Key::Splice).is_some() => {}
                    None => steps.push(step.clone()),
                }
            }
            self.check_order(table, &steps, &starts);
            pipelines[id].steps = steps;
        }
        Ok(())
    }

    /// Checks the limits before any step is copied, since each level of splices can double them.
    fn measure(
        &mut self,
        written: &Arena<PipelineId, Vec<WrittenStep>>,
        order: &[PipelineId],
    ) -> Result<(), OverLimit> {
        let (mut lens, mut depths) = (vec![0; written.len()], vec![0; written.len()]);
        for &id in order {
            let (mut len, mut depth) = (0, 0);
            for WrittenStep { step, splice } in &written[id] {
                len += splice.map_or(1, |inner| lens[inner.index()]);
                depth = splice.map_or(depth, |inner| depth.max(depths[inner.index()] + 1));
                let message = if len > MAX_ITEMS {
                    format!("with its splices, it has more steps than the limit of {MAX_ITEMS}")
                } else if depth > MAX_DEPTH {
                    format!("splices are nested over the limit of {MAX_DEPTH} deep")
                } else {
                    continue;
                };
                self.log.error_in(
                    Code::Limit,
                    self.syntax.pipelines[id.index()].subject,
                    step.place,
                    &message,
                );
                return Err(OverLimit);
            }
            (lens[id.index()], depths[id.index()]) = (len, depth);
        }
        Ok(())
    }
}

fn spliced(inner: &Step, splice: &Step) -> Step {
    Step {
        id: splice
            .id
            .as_ref()
            .zip(inner.id.as_ref())
            .map(|(outer, inner)| format!("{outer}.{inner}")),
        when: [&splice.when[..], &inner.when].concat(),
        allows: [&splice.allows[..], &inner.allows].concat(),
        ..inner.clone()
    }
}
