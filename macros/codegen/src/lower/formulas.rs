//! The rows of formulas, and of the outer values that they read.

use std::collections::HashMap;

use attrium_engine::sort;
use attrium_engine::tables::{self, At, FormulaRow, List, root};

use super::Lowering;
use crate::model::{Arena, AttributeId, ScopeId};

/// Where the rows of the formulas are.
#[derive(Default)]
pub(super) struct Formulas {
    pub(super) of_scope: Arena<ScopeId, List<FormulaRow>>,
    pub(super) of_attribute: HashMap<AttributeId, At<FormulaRow>>,
}

impl Lowering<'_> {
    pub(super) fn formulas(&mut self) -> Formulas {
        let (definitions, layout) = (self.definitions, self.layout);
        let mut formulas = Formulas::default();
        for (id, scope) in definitions.scopes.entries() {
            let list = self.tables.reserve(scope.formulas.len());
            for (position, &attribute) in scope.formulas.iter().enumerate() {
                let definition = &definitions.attributes[attribute];
                let formula = definition.formula.as_ref().expect("a scope lists only its formulas");
                let locate =
                    |read| layout.slot(id, read).unwrap_or_else(|| layout.copies[&(id, read)]);
                let row = FormulaRow {
                    attribute: attribute.0,
                    ty: definition.ty.lowered(),
                    slot: locate(attribute),
                    given: layout.given.get(&attribute).copied(),
                    expression: self.expression(&formula.expression, &locate),
                };
                self.tables.set(list.at(position), row);
                formulas.of_attribute.insert(attribute, list.at(position));
            }
            formulas.of_scope.push(list);
        }

        let mut adopting: Vec<_> = definitions
            .scopes
            .ids()
            .filter(|&id| !definitions.scopes[id].inputs.is_empty())
            .collect();
        sort::by_key(&mut adopting, |&id| definitions.scope_chain(id).count());
        self.tables
            .set_list(root::ADOPTING_SCOPES, &Vec::from_iter(adopting.iter().map(|id| id.0)));
        formulas
    }

    pub(super) fn inputs(&mut self, scope: ScopeId) -> List<tables::Input> {
        let mut rows = Vec::new();
        for input in &self.definitions.scopes[scope].inputs {
            rows.push(tables::Input {
                attribute: input.attribute.0,
                ty: self.definitions.attributes[input.attribute].ty.lowered(),
                outer: self
                    .layout
                    .slot(input.outer, input.attribute)
                    .expect("its outer scope has it"),
                copy: self.layout.copies[&(scope, input.attribute)],
                has_flag: input.has_flag,
            });
        }
        self.tables.push_list(&rows)
    }
}
