//! The rows of formulas, of the outer values that they read, and of what a write must update.

use std::collections::{BTreeSet, HashMap, HashSet};

use attrium_engine::tables::{At, Batch, FormulaRow, List, Watch, root};

use super::Lowering;
use super::batches::{Batches, as_mask};
use crate::functions::Term;
use crate::model::{Arena, AttributeId, Definitions, ScopeId};

/// Where the rows of the formulas are.
#[derive(Default)]
pub(super) struct Formulas {
    pub(super) of_scope: Arena<ScopeId, List<FormulaRow>>,
    /// The positions in each scope of those that can fail.
    pub(super) fallible: Arena<ScopeId, List<u16>>,
    pub(super) batches: Arena<ScopeId, List<Batch>>,
    /// How many terms, from the first on, are never evaluated alone.
    pub(super) only_in_batches: usize,
    pub(super) of_attribute: HashMap<AttributeId, At<FormulaRow>>,
}

/// The formulas that a write to an attribute bears on, by their positions in its scope.
#[derive(Default)]
pub(super) struct Watchers {
    own: Option<u16>,
    pub(super) readers: Vec<u16>,
}

impl Lowering<'_> {
    /// This comes before any other row, since each slot says what a write to it must update.
    pub(super) fn formulas(&mut self) -> Formulas {
        let definitions = self.definitions;
        let (terms, mut fallible) = self.formula_terms();
        let whens = self.when_terms();
        fallible
            .extend(definitions.attributes.ids().filter(|&id| self.has_fallible_force(&whens, id)));
        let batches: Arena<ScopeId, _> =
            definitions.scopes.ids().map(|id| Batches::new(id, definitions, &fallible)).collect();
        let (functions, only_in_batches) = self.add_terms(terms, &batches);
        let mut forces = self.force_functions(whens);
        let watchers = watchers(definitions);
        self.watch_slots(&watchers, &batches, &fallible);

        let mut formulas = Formulas { only_in_batches, ..Formulas::default() };
        for (id, scope) in definitions.scopes.entries() {
            let (mut rows, mut fallible_here) = (Vec::new(), Vec::new());
            for (&attribute, position) in scope.formulas.iter().zip(0..=u16::MAX) {
                let definition = &definitions.attributes[attribute];
                let slot = self.slot(id, attribute);
                let can_fail = fallible.contains(&attribute);
                if can_fail {
                    fallible_here.push(position);
                }
                rows.push(FormulaRow {
                    attribute: attribute.0,
                    ty: definition.ty.lowered(),
                    slot,
                    batch: batches[id].of_formula[usize::from(position)],
                    given: self.layout.given.get(&attribute).copied(),
                    can_fail,
                    expression: definition.formula.as_ref().map(|formula| {
                        self.expression_row(&formula.expression, functions[&attribute], &|_| id)
                    }),
                    forces: self.force_rows(&mut forces, attribute),
                    remembered: *self.layout.remembered.get(&attribute).unwrap_or(&slot.value),
                });
            }
            let list = self.tables.push_list(&rows);
            for (position, &attribute) in scope.formulas.iter().enumerate() {
                if definitions.attributes[attribute].formula.is_some() {
                    formulas.of_attribute.insert(attribute, list.at(position));
                }
            }
            formulas.of_scope.push(list);
            formulas.batches.push(self.batch_rows(id, &batches[id], &rows, &watchers));
            formulas.fallible.push(self.tables.push_list(&fallible_here));
        }
        let has_inputs = definitions.scopes.iter().any(|scope| !scope.inputs.is_empty());
        self.tables.set(root::HAS_INPUTS, has_inputs);
        self.tables.set(root::HAS_FALLIBLE_FORMULAS, !fallible.is_empty());
        formulas
    }

    /// Adds the term of each formula, and gives their positions. Those that need no function of
    /// their own come first, and it also gives their number.
    fn add_terms(
        &mut self,
        mut terms: HashMap<AttributeId, Term>,
        batches: &Arena<ScopeId, Batches>,
    ) -> (HashMap<AttributeId, u32>, usize) {
        let (mut batched, mut alone) = (Vec::new(), Vec::new());
        for (id, scope) in self.definitions.scopes.entries() {
            for (position, &attribute) in scope.formulas.iter().enumerate() {
                let list =
                    if batches[id].is_only_in_batch(position) { &mut batched } else { &mut alone };
                list.extend(terms.remove_entry(&attribute));
            }
        }
        let (mut functions, only_in_batches) = (HashMap::new(), batched.len());
        for (attribute, term) in batched.into_iter().chain(alone) {
            functions.insert(attribute, self.functions.terms.len() as u32);
            self.functions.terms.push(term);
        }
        (functions, only_in_batches)
    }

    /// Gives a [`Watch`] to each slot that has watchers.
    fn watch_slots(
        &mut self,
        watchers: &HashMap<(ScopeId, AttributeId), Watchers>,
        batches: &Arena<ScopeId, Batches>,
        fallible: &HashSet<AttributeId>,
    ) {
        let (mut reaches_fallible, mut pending) =
            (HashSet::new(), Vec::from_iter(fallible.clone()));
        while let Some(id) = pending.pop() {
            if reaches_fallible.insert(id) {
                pending.extend(self.definitions.deciding_reads(id));
            }
        }
        // The same definitions must give the same bytes, so the map's own order won't do.
        for (id, scope) in self.definitions.scopes.entries() {
            let inputs = scope.inputs.iter().map(|input| &input.attribute);
            for &attribute in scope.attributes.iter().chain(inputs) {
                if let Some(Watchers { own, readers }) = watchers.get(&(id, attribute)) {
                    let watch = Watch {
                        own: *own,
                        batches: self.tables.push_list(&batches[id].of(readers)),
                        batch_mask: as_mask(batches[id].of(readers)),
                        can_fail: reaches_fallible.contains(&attribute),
                    };
                    self.watches.insert((id, attribute), self.tables.push(watch));
                }
            }
        }
    }
}

/// The watchers of each slot that has a formula or a force, or that one of those reads.
fn watchers(definitions: &Definitions) -> HashMap<(ScopeId, AttributeId), Watchers> {
    let mut watchers = HashMap::<_, Watchers>::new();
    for (id, scope) in definitions.scopes.entries() {
        for (&attribute, position) in scope.formulas.iter().zip(0..=u16::MAX) {
            watchers.entry((id, attribute)).or_default().own = Some(position);
            for read in BTreeSet::from_iter(definitions.deciding_reads(attribute)) {
                watchers.entry((id, read)).or_default().readers.push(position);
            }
        }
        // A write to one of these must reach this scope, though no formula beside it may read it.
        for input in &scope.inputs {
            watchers.entry((input.outer, input.attribute)).or_default();
        }
    }
    watchers
}
