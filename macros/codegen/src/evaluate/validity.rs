//! Reporting what the engine finds wrong with the defaults, a target or a row.

use attrium_engine::formula;
use attrium_engine::validate::{self, Level};
use attrium_engine::{Fault, FaultKind};

use super::Evaluation;
use crate::diagnostic::{Code, Severity, Subject};
use crate::dynamic::Store;
use crate::model::{
    Assignment, AttributeId, Expr, ExprKind, ExprTy, Expression, ForceId, Item, RuleId, TypeId,
};
use crate::read::Raw;

impl Evaluation<'_> {
    /// All that is wrong with some stores, and the warning rules that they break. A formula that
    /// fails just as it does in the defaults has been reported there.
    pub(super) fn faults(&self, stores: &[Store]) -> Vec<Fault> {
        let stores: Vec<_> = stores.iter().map(|store| store.view(&self.tables)).collect();
        let mut faults = validate::all_faults(&stores);
        faults.retain(|fault| !self.default_failures.contains(fault.message()));
        for &store in &stores {
            faults.extend(validate::broken_rules(store, &stores, Level::Warn));
        }
        faults
    }

    /// Reports `fault` in `owner`, at the last of its `assignments` that bears on it.
    pub(super) fn report_invalid(
        &mut self,
        fault: &Fault,
        owner: Subject<'_>,
        assignments: &[Assignment],
    ) {
        let attributes: Vec<_> = fault.details.attribute_ids().map(AttributeId).collect();
        if attributes.iter().any(|&id| self.is_unknown[id]) {
            return;
        }
        let (code, definition, at_fault) = match (&fault.details.rule, fault.details.force) {
            (&Some((rule, _)), _) => {
                (Code::BrokenRule, self.raw.check_places[RuleId(rule)], Item::Rule(RuleId(rule)))
            }
            (None, Some(force)) => {
                let place = self.definitions.forces[ForceId(force)].when.place;
                (Code::InvalidFormula, Some(place), Item::Force(ForceId(force)))
            }
            _ if fault.kind() == FaultKind::Formula => {
                let place = self.raw.formula_places[attributes[0]];
                (Code::InvalidFormula, place, Item::Attribute(attributes[0]))
            }
            _ => {
                let place = self.raw.defaults[attributes[0]].map(Raw::place);
                (Code::InvalidSet, place, Item::Attribute(attributes[0]))
            }
        };
        let severity = match at_fault {
            Item::Rule(id) if self.is_in_doubt(&self.definitions.rules[id].check) => return,
            Item::Rule(id) if self.definitions.rules[id].is_warning => Severity::Warning,
            _ => Severity::Error,
        };
        let at_fault = self.definitions.subject(at_fault);
        if self.log.is_faulty(at_fault) {
            return;
        }
        let sources = formula::with_sources(&self.tables, fault.details.attribute_ids(), &|_| true);
        let is_own = |&id: &u16| fault.kind() == FaultKind::Formula && id == attributes[0].0;
        if sources.intersection(&self.failing_in_defaults).any(|id| !is_own(id)) {
            return;
        }
        let assignment = assignments.iter().rfind(|it| sources.contains(&it.attribute.0));
        let place = assignment.map(|it| it.place).or(owner.place());
        let subject = if owner.name.is_some() { owner } else { at_fault };
        let message = format!("in {owner}: {}", fault.message());
        let diagnostic = self.log.push(severity, code, subject, place.or(definition), message);
        match (place.and(definition), code) {
            (Some(definition), Code::BrokenRule) => _ = diagnostic.also(definition, "the rule"),
            (Some(definition), Code::InvalidFormula) if fault.details.force.is_some() => {
                _ = diagnostic.also(definition, "the force")
            }
            (Some(definition), Code::InvalidFormula) => {
                _ = diagnostic.also(definition, "the formula")
            }
            _ => {}
        }
    }

    /// Whether an error keeps the result of an expression from meaning anything.
    pub(super) fn is_in_doubt(&self, expression: &Expression) -> bool {
        let is_unknown = |expr: &&Expr| match expr.kind {
            ExprKind::IsIn(_, subset) | ExprKind::Count(_, subset) => {
                self.has_unknown_members(subset)
            }
            ExprKind::Column(ref member, column) => {
                self.is_unknown[column]
                    || matches!(member.ty, ExprTy::Member(ty) if self.has_unknown_members(ty))
            }
            ExprKind::Error => true,
            _ => false,
        };
        self.log.has_errors()
            && (expression.reads.iter().any(|&id| self.is_unknown[id])
                || expression.root.descendants().iter().any(is_unknown))
    }

    /// Whether an error keeps it from being known which members a type has, or what they say.
    pub(super) fn has_unknown_members(&self, ty: TypeId) -> bool {
        [ty, self.definitions.definer(ty)]
            .iter()
            .any(|&id| self.log.is_faulty(self.definitions.subject(Item::Type(id))))
    }
}
