//! The term of each formula, and which formulas can fail.
//!
//! A formula that may be undefined, or give what its attribute refuses, is costly: it is evaluated
//! alone, each write that reaches it keeps a copy to undo, and `validate` evaluates it again. So it
//! pays to prove that one can't fail. Types and limits show that for most.
//!
//! The rest get a second try, which also knows that an attribute with a `formula` has only the
//! results of that formula. If `Width` is `if Wide { 64 } else { 32 }`, then `Size / Width` is
//! defined. A lone store from old data may still remember another `Width`, until it adopts its outer
//! store. So the term of a second try clamps what it reads, and is safe whatever a store holds.

use std::collections::{HashMap, HashSet};

use super::Lowering;
use super::expression::{Results, always_fits};
use crate::functions::Term;
use crate::model::{AttributeId, Ty};

impl Lowering<'_> {
    pub(super) fn formula_terms(&mut self) -> (HashMap<AttributeId, Term>, HashSet<AttributeId>) {
        let definitions = self.definitions;
        let (mut terms, mut fallible) = (HashMap::new(), HashSet::new());
        let mut results = Results::new();
        let scopes = definitions.scopes_outermost_first().into_iter();
        // Each comes after the formulas whose values it reads.
        for &id in scopes.flat_map(|scope| &definitions.scopes[scope].formulas) {
            let attribute = &definitions.attributes[id];
            let Some(formula) = &attribute.formula else { continue };
            let (expression, locate) = (&formula.expression, &|_| attribute.scopes[0]);
            let is_safe =
                |term: &Term| !term.may_be_undefined && always_fits(term, attribute, definitions);

            let mut term = self.term(expression, locate);
            let mut range = is_safe(&term).then(|| term.range());
            let gives_integer = attribute.is_read_only() && matches!(attribute.ty, Ty::Int(_));
            if (range.is_none() || gives_integer)
                && expression.reads.iter().any(|read| results.contains_key(read))
            {
                let clamped = self.clamped_term(expression, locate, &results);
                if is_safe(&clamped) {
                    let was_fallible = range.is_none();
                    range = Some(clamped.range());
                    if was_fallible {
                        term = clamped;
                    }
                }
            }
            if range.is_none() {
                fallible.insert(id);
            }
            if gives_integer && let Some(range) = range {
                results.insert(id, range);
            }
            terms.insert(id, term);
        }
        (terms, fallible)
    }
}
