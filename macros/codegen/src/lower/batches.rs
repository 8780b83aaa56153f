//! Splitting each scope's formulas into the runs that are evaluated together.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use attrium_engine::tables::{Batch, FormulaRow, List, Merge};

use super::Lowering;
use super::formulas::Watchers;
use crate::functions::{Address, Statement};
use crate::model::{AttributeId, Definitions, ScopeId};

/// The batches of one scope.
#[derive(Default)]
pub(super) struct Batches {
    runs: Vec<Run>,
    /// The position of each formula's batch.
    pub(super) of_formula: Vec<u16>,
}

struct Run {
    formulas: Range<usize>,
    has_function: bool,
    can_be_held: bool,
}

impl Batches {
    pub(super) fn new(
        scope: ScopeId,
        definitions: &Definitions,
        fallible: &HashSet<AttributeId>,
    ) -> Self {
        let mut batches = Self::default();
        for (position, id) in definitions.scopes[scope].formulas.iter().enumerate() {
            let attribute = &definitions.attributes[*id];
            let has_function = !attribute.ty.lowered().is_on_heap() && !fallible.contains(id);
            let can_be_held = attribute.merge != Merge::Keep;
            match batches.runs.last_mut() {
                Some(run)
                    if has_function && run.has_function && run.formulas.len() < Batch::MAX_LEN =>
                {
                    run.formulas.end += 1;
                    run.can_be_held |= can_be_held;
                }
                _ => {
                    let formulas = position..position + 1;
                    batches.runs.push(Run { formulas, has_function, can_be_held });
                }
            }
            batches.of_formula.push((batches.runs.len() - 1) as u16);
        }
        batches
    }

    fn run_of(&self, formula: usize) -> &Run {
        &self.runs[usize::from(self.of_formula[formula])]
    }

    /// Whether the formula at this position is never evaluated alone.
    pub(super) fn is_only_in_batch(&self, formula: usize) -> bool {
        self.run_of(formula).has_function && !self.run_of(formula).can_be_held
    }

    /// The batches that some formulas are in. Both are in order.
    pub(super) fn of(&self, formulas: &[u16]) -> Vec<u16> {
        let mut batches =
            Vec::from_iter(formulas.iter().map(|&it| self.of_formula[usize::from(it)]));
        batches.dedup();
        batches
    }
}

/// Some batches as bits, if all are among the first 64.
pub(super) fn as_mask(batches: impl IntoIterator<Item = u16>) -> Option<u64> {
    batches.into_iter().try_fold(0, |mask, batch| Some(mask | 1_u64.checked_shl(batch.into())?))
}

impl Lowering<'_> {
    pub(super) fn batch_rows(
        &mut self,
        scope: ScopeId,
        batches: &Batches,
        formulas: &[FormulaRow],
        watchers: &HashMap<(ScopeId, AttributeId), Watchers>,
    ) -> List<Batch> {
        let (attributes, mut rows) = (&self.definitions.scopes[scope].formulas, Vec::new());
        for run in &batches.runs {
            let (mut statements, mut readers, mut watched) =
                (Vec::new(), BTreeSet::new(), Vec::new());
            for position in run.formulas.clone() {
                let id = attributes[position];
                if run.has_function {
                    self.add_statements(&formulas[position], &mut statements);
                }
                let all = watchers[&(scope, id)].readers.iter().map(|&it| usize::from(it));
                for reader in all.filter(|&reader| reader >= run.formulas.end) {
                    if !run.has_function || batches.run_of(reader).has_function {
                        readers.insert(batches.of_formula[reader]);
                    } else {
                        watched.push(position as u16);
                    }
                }
            }
            watched.dedup();
            rows.push(Batch {
                first: run.formulas.start as u16,
                len: run.formulas.len() as u8,
                function: run.has_function.then_some(self.functions.batches.len() as u32),
                can_be_held: run.can_be_held,
                reader_mask: as_mask(readers.iter().copied()),
                readers: self.tables.push_list(&Vec::from_iter(readers)),
                watched: self.tables.push_list(&watched),
            });
            if run.has_function {
                self.functions.batches.push(statements);
            }
        }
        self.tables.push_list(&rows)
    }

    /// With forces, a formula gives the remembered value. The slot takes that, and then the value
    /// of each force that holds, from the last to the first, which thus decides.
    fn add_statements(&self, formula: &FormulaRow, statements: &mut Vec<Statement>) {
        let &FormulaRow { slot, given, remembered, .. } = formula;
        let (at, width) = (slot.value, formula.ty.width(|_| 0));
        if let Some(expression) = formula.expression {
            let term = expression.function;
            statements.push(Statement::Formula { term, at: remembered, width, given });
        }
        if !formula.forces.is_empty() {
            let from = Address { scope: slot.scope, bit: remembered };
            statements.push(Statement::Copy { from, at, width });
        }
        for force in self.tables.iter(formula.forces).rev() {
            let (when, value) = (force.when.function, force.value);
            statements.push(Statement::Force { when, at, width, value });
        }
    }
}
