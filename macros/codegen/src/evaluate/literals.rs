//! Seeing that a member which an expression names is in the subset that its place takes.

use super::Evaluation;
use crate::diagnostic::Code;
use crate::model::{ExprKind, ExprTy, Expression, Item};

impl Evaluation<'_> {
    pub(super) fn check_literals(&mut self) {
        let definitions = self.definitions;
        if definitions.types.iter().all(|ty| ty.subset().is_none()) {
            return;
        }
        for (id, rule) in definitions.rules.entries() {
            self.check_literals_of(&rule.check, Item::Rule(id));
        }
        for (id, force) in definitions.forces.entries() {
            self.check_literals_of(&force.when, Item::Force(id));
        }
        for (id, attribute) in definitions.attributes.entries() {
            if let Some(formula) = &attribute.formula {
                self.check_literals_of(&formula.expression, Item::Attribute(id));
            }
        }
        for (id, ty) in definitions.types.entries() {
            if let Some(condition) = ty.subset().and_then(|subset| subset.condition.as_ref()) {
                self.check_literals_of(condition, Item::Type(id));
            }
        }
        let mut is_checked = vec![false; definitions.conditions.len()];
        for (id, pipeline) in definitions.pipelines.entries() {
            for &when in pipeline.steps.iter().flat_map(|step| &step.when) {
                if !std::mem::replace(&mut is_checked[when.0 as usize], true) {
                    self.check_literals_of(&definitions.conditions[when], Item::Pipeline(id));
                }
            }
        }
    }

    fn check_literals_of(&mut self, expression: &Expression, owner: Item) {
        let definitions = self.definitions;

        for expr in expression.root.descendants() {
            if let (&ExprKind::Member(member), ExprTy::Member(ty)) = (&expr.kind, expr.ty)
                && !self.log.is_faulty(definitions.subject(Item::Type(ty)))
                && self.values.members[ty].binary_search(&member).is_err()
            {
                let name = &definitions.member(ty, member).header.name;
                let message =
                    format!("`{name}` is not in the subset `{}`", definitions.name(Item::Type(ty)));
                self.log.error_in(
                    Code::TypeMismatch,
                    definitions.subject(owner),
                    expression.place_of(&expr.span),
                    &message,
                );
            }
        }
    }
}
