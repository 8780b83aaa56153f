//! Reporting what the engine finds wrong with the defaults, a target or a row.

use attrium_engine::Fault;

use super::Evaluation;
use crate::diagnostic::{Code, Severity, Subject};
use crate::keys::Key;
use crate::model::{Assignment, AttributeId, Item, RuleId};

impl Evaluation<'_> {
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
        let (code, definition, at_fault) = match fault.details.rule {
            Some((rule, _)) => {
                let table = &self.syntax.rules[usize::from(rule)];
                (Code::BrokenRule, table.place_of(Key::Check), Item::Rule(RuleId(rule)))
            }
            None => {
                let table = &self.syntax.attributes[usize::from(attributes[0].0)];
                (Code::InvalidSet, table.place_of(Key::Default), Item::Attribute(attributes[0]))
            }
        };
        let at_fault = self.definitions.subject(at_fault);
        if self.log.is_faulty(at_fault) {
            return;
        }
        let assignment = assignments.iter().rfind(|it| attributes.contains(&it.attribute));
        let place = assignment.map(|it| it.place).or(owner.place());
        let subject = if owner.name.is_some() { owner } else { at_fault };
        let message = format!("in {owner}: {}", fault.message());
        let diagnostic =
            self.log.push(Severity::Error, code, subject, place.or(definition), message);
        if let (Some(_), Some(definition), Code::BrokenRule) = (place, definition, code) {
            diagnostic.also(definition, "the rule");
        }
    }
}
