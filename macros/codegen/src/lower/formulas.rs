//! The rows of formulas, of the outer values that they read, and of what a write must update.

use std::collections::{BTreeSet, HashMap, HashSet};

use attrium_engine::tables::{self, At, FormulaRow, List, Watch, root};

use super::Lowering;
use super::expression::always_fits;
use crate::model::{Arena, AttributeId, ScopeId};

/// Where the rows of the formulas are.
#[derive(Default)]
pub(super) struct Formulas {
    pub(super) of_scope: Arena<ScopeId, List<FormulaRow>>,
    /// The positions in each scope of those that can fail.
    pub(super) fallible: Arena<ScopeId, List<u16>>,
    pub(super) of_attribute: HashMap<AttributeId, At<FormulaRow>>,
}

/// The formulas that a write to an attribute bears on, by their positions in its scope.
#[derive(Default)]
struct Watchers {
    own: Option<u16>,
    readers: Vec<u16>,
}

impl Lowering<'_> {
    /// This comes before any other row, since each slot says what a write to it must update.
    pub(super) fn formulas(&mut self) -> Formulas {
        let definitions = self.definitions;
        let (mut functions, mut fallible) = (HashMap::new(), HashSet::new());
        for (id, attribute) in definitions.attributes.entries() {
            let Some(formula) = &attribute.formula else { continue };
            let function = self.function(&formula.expression, &|_| attribute.scopes[0]);
            let term = &self.terms[function as usize];
            if term.may_be_undefined || !always_fits(term, attribute, definitions) {
                fallible.insert(id);
            }
            functions.insert(id, function);
        }
        let mut forces = self.force_functions();
        fallible.extend(
            definitions.attributes.ids().filter(|&id| self.has_fallible_force(&forces, id)),
        );
        self.watch_slots(&fallible);

        let mut formulas = Formulas::default();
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
            formulas.fallible.push(self.tables.push_list(&fallible_here));
        }
        let has_inputs = definitions.scopes.iter().any(|scope| !scope.inputs.is_empty());
        self.tables.set(root::HAS_INPUTS, has_inputs);
        self.tables.set(root::HAS_FALLIBLE_FORMULAS, !fallible.is_empty());
        formulas
    }

    /// Gives a [`Watch`] to each slot that has a formula or a force, or that one of those reads.
    fn watch_slots(&mut self, fallible: &HashSet<AttributeId>) {
        let definitions = self.definitions;
        let reads = |id| BTreeSet::from_iter(definitions.deciding_reads(id));
        let (mut reaches_fallible, mut pending) =
            (HashSet::new(), Vec::from_iter(fallible.clone()));
        while let Some(id) = pending.pop() {
            if reaches_fallible.insert(id) {
                pending.extend(reads(id));
            }
        }

        let mut watchers = HashMap::<_, Watchers>::new();
        for (id, scope) in definitions.scopes.entries() {
            for (&attribute, position) in scope.formulas.iter().zip(0..=u16::MAX) {
                watchers.entry((id, attribute)).or_default().own = Some(position);
                for read in reads(attribute) {
                    watchers.entry((id, read)).or_default().readers.push(position);
                }
            }
            // A write to one of these must reach this scope, though no formula beside it may read it.
            for input in &scope.inputs {
                watchers.entry((input.outer, input.attribute)).or_default();
            }
        }
        // The same definitions must give the same bytes, so the map's own order won't do.
        for (id, scope) in definitions.scopes.entries() {
            let inputs = scope.inputs.iter().map(|input| &input.attribute);
            for &attribute in scope.attributes.iter().chain(inputs) {
                if let Some(Watchers { own, readers }) = watchers.remove(&(id, attribute)) {
                    let readers = self.tables.push_list(&readers);
                    let can_fail = reaches_fallible.contains(&attribute);
                    let watch = self.tables.push(Watch { own, readers, can_fail });
                    self.watches.insert((id, attribute), watch);
                }
            }
        }
    }

    pub(super) fn inputs(&mut self, scope: ScopeId) -> List<tables::Input> {
        let mut rows = Vec::new();
        for input in &self.definitions.scopes[scope].inputs {
            rows.push(tables::Input {
                attribute: input.attribute.0,
                ty: self.definitions.attributes[input.attribute].ty.lowered(),
                outer: self.slot(input.outer, input.attribute),
                copy: self.slot(scope, input.attribute),
                has_flag: input.has_flag,
            });
        }
        self.tables.push_list(&rows)
    }
}
