//! Formulas: what each reads, and the order in which they are evaluated.

use std::collections::HashMap;

use attrium_engine::target::lineage;

use super::rules::{SCOPE_HELP, whereabouts};
use super::{Resolver, graph};
use crate::diagnostic::{Code, Subject};
use crate::keys::Key;
use crate::model::{
    AttributeId, Definitions, ExprKind, Expression, Formula, Id, Input, Item, ScopeId, Ty,
};
use crate::read::Table;
use crate::source::{Located, Place};

impl Resolver<'_, '_> {
    /// Gives attributes their formulas.
    pub(super) fn formulas(&mut self, declared: &mut Definitions) {
        for (id, table) in declared.attributes.ids().zip(&self.syntax.attributes) {
            declared.attributes[id].formula = self.formula(id, table, declared);
        }
    }

    /// Gives each scope its inputs, and the order in which its formulas and forces are evaluated.
    pub(super) fn order_formulas(&mut self, declared: &mut Definitions) {
        if !declared.has_formulas() {
            return;
        }

        // An expression that reads only the set flag of an attribute doesn't depend on its value, so
        // only values can make a cycle.
        let tables = &self.syntax.attributes;
        let mut value_reads = vec![Vec::new(); tables.len()];
        for (id, reads) in declared.attributes.ids().zip(&mut value_reads) {
            for expression in declared.deciding_expressions(id) {
                let located = |value| Located { value, place: expression.place };
                reads.extend(expression.value_reads().into_iter().map(located));
            }
        }
        let lengths = Vec::from_iter(value_reads.iter().map(Vec::len));
        let relation = if declared.forces.is_empty() { "a formula" } else { "a formula or force" };
        graph::order(relation, &mut value_reads, tables, self.log);
        for id in evaluation_order(declared, &value_reads) {
            let attribute = &mut declared.attributes[id];
            if !attribute.is_derived() {
                continue;
            }
            if value_reads[id.index()].len() < lengths[id.index()] {
                attribute.formula.iter_mut().for_each(|formula| formula.expression.poison());
                for &force in &attribute.forces {
                    declared.forces[force].when.poison();
                }
            }
            declared.scopes[attribute.scopes[0]].formulas.push(id);
        }
        for scope in declared.scopes.ids() {
            declared.scopes[scope].inputs = inputs(scope, declared);
        }
    }

    fn formula(
        &mut self,
        id: AttributeId,
        table: &Table<'_>,
        declared: &Definitions,
    ) -> Option<Formula> {
        let key = [Key::Formula, Key::DefaultFormula]
            .into_iter()
            .find(|&key| table.place_of(key).is_some())?;
        let (attribute, place, name) = (&declared.attributes[id], table.place_of(key)?, key.name());
        let rivals: &[_] = match key {
            Key::Formula => &[Key::Default, Key::DefaultFormula, Key::Merge],
            _ => &[Key::Default],
        };
        for &rival in rivals {
            if let Some(other) = table.place_of(rival) {
                let message = format!("an attribute with a `{name}` takes no `{}`", rival.name());
                self.log
                    .error_in(Code::MisplacedKey, table.subject, other, &message)
                    .also(place, "the formula");
            }
        }
        match (attribute.ty, &attribute.scopes[..]) {
            (Ty::Error, _) => return None,
            (Ty::Bool | Ty::Int(_) | Ty::String | Ty::Member(_), [_]) => {}
            (_, [_]) => {
                self.report_unsuited(
                    table,
                    &format!("`{name}`"),
                    place,
                    "bools, integers, strings and enums",
                );
                return None;
            }
            _ => {
                let message = format!("an attribute with a `{name}` must have a single scope");
                self.log.error_in(Code::WrongScope, table.subject, place, &message);
                return None;
            }
        }

        let scope = attribute.scopes[0];
        let mut expression = self.formula_expression(table, key, attribute.ty, declared);
        if !self.check_reads(scope, &expression, table.subject, place, declared)
            || declared.scopes[scope].holds_columns
                && self.refuse_derived_columns(&expression, table.subject, declared)
        {
            expression.poison();
        }
        Some(Formula { expression, is_default: key == Key::DefaultFormula })
    }

    /// Says whether `expression` is valid and `scope` can read all that it names, and reports each
    /// attribute that it can't.
    pub(super) fn check_reads(
        &mut self,
        scope: ScopeId,
        expression: &Expression,
        owner: Subject<'_>,
        place: Place,
        declared: &Definitions,
    ) -> bool {
        let mut is_valid = expression.is_valid();
        for &read in
            expression.reads.iter().filter(|&&it| declared.nearest_scope(scope, it).is_none())
        {
            is_valid = false;
            if self.has_unknown_outer(scope, declared) {
                self.log.mark_faulty(owner);
                continue;
            }
            let message = format!(
                "{}, which scope `{}` can't read",
                whereabouts(read, declared),
                declared.name(Item::Scope(scope))
            );
            self.log.error_in(Code::WrongScope, owner, place, &message).help(SCOPE_HELP);
        }
        is_valid
    }
}

/// Orders the attributes so that each follows those whose values it reads. It also follows those whose
/// set flags it reads, unless that would make a cycle, since a merge may set them.
fn evaluation_order(
    declared: &Definitions,
    value_reads: &[Vec<Located<AttributeId>>],
) -> Vec<AttributeId> {
    let order = |roots: Vec<u16>, reads: &dyn Fn(u16) -> Vec<u16>| {
        let mut is_visited = vec![false; roots.len()];
        Vec::from_iter(roots.into_iter().flat_map(|root| lineage(root, &mut is_visited, reads)))
    };
    let preferred = order(declared.attributes.ids().map(|id| id.0).collect(), &|id| {
        declared.deciding_reads(AttributeId(id)).map(|read| read.0).collect()
    });
    let values = |id: u16| value_reads[usize::from(id)].iter().map(|read| read.value.0).collect();
    order(preferred, &values).into_iter().map(AttributeId).collect()
}

/// The outer attributes that the formulas and forces of `scope` read.
fn inputs(scope: ScopeId, declared: &Definitions) -> Vec<Input> {
    let mut inputs = HashMap::new();
    for expression in
        declared.scopes[scope].formulas.iter().flat_map(|&id| declared.deciding_expressions(id))
    {
        for &attribute in &expression.reads {
            if let Some(outer) = declared.nearest_scope(scope, attribute).filter(|&it| it != scope)
            {
                inputs.entry(attribute).or_insert(Input { attribute, outer, has_flag: false });
            }
        }
        for expr in expression.root.descendants() {
            if let ExprKind::IsSet(attribute) = expr.kind {
                inputs.entry(attribute).and_modify(|input| input.has_flag = true);
            }
        }
    }
    let mut inputs = Vec::from_iter(inputs.into_values());
    inputs.sort_by_key(|input| input.attribute);
    inputs
}
