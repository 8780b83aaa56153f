//! Formulas: what each reads, and the order in which they are evaluated.

use std::collections::HashMap;

use attrium_engine::target::lineage;

use super::rules::{SCOPE_HELP, whereabouts};
use super::{Resolver, graph};
use crate::diagnostic::Code;
use crate::keys::Key;
use crate::model::{
    AttributeId, Definitions, ExprKind, Formula, Id, Input, Item, ScopeId, Ty, raw_ids,
};
use crate::read::Table;
use crate::source::Located;

impl Resolver<'_, '_> {
    /// Gives attributes their formulas, and scopes their order of formulas and their inputs.
    pub(super) fn formulas(&mut self, declared: &mut Definitions) {
        let tables = &self.syntax.attributes;
        for (id, table) in declared.attributes.ids().zip(tables) {
            declared.attributes[id].formula = self.formula(id, table, declared);
        }
        if !declared.has_formulas() {
            return;
        }

        // A formula that reads only the set flag of an attribute doesn't depend on its value, so
        // only values can make a cycle.
        let mut value_reads = vec![Vec::new(); tables.len()];
        for (attribute, reads) in declared.attributes.iter().zip(&mut value_reads) {
            if let Some(Formula { expression, .. }) = &attribute.formula {
                let located = |value| Located { value, place: expression.place };
                reads.extend(expression.value_reads().into_iter().map(located));
            }
        }
        let lengths = Vec::from_iter(value_reads.iter().map(Vec::len));
        graph::order("a formula", &mut value_reads, tables, self.log);
        for id in evaluation_order(declared, &value_reads) {
            let attribute = &mut declared.attributes[id];
            let Some(formula) = &mut attribute.formula else { continue };
            if value_reads[id.index()].len() < lengths[id.index()] {
                formula.expression.poison();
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
        let mut is_valid = expression.is_valid();
        for &read in
            expression.reads.iter().filter(|&&it| declared.nearest_scope(scope, it).is_none())
        {
            is_valid = false;
            if self.has_unknown_outer(scope, declared) {
                self.log.mark_faulty(table.subject);
                continue;
            }
            let message = format!(
                "{}, which scope `{}` can't read",
                whereabouts(read, declared),
                declared.name(Item::Scope(scope))
            );
            self.log.error_in(Code::WrongScope, table.subject, place, &message).help(SCOPE_HELP);
        }
        if !is_valid
            || declared.scopes[scope].holds_columns
                && self.refuse_derived_columns(&expression, table.subject, declared)
        {
            expression.poison();
        }
        Some(Formula { expression, is_default: key == Key::DefaultFormula })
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
        let formula = &declared.attributes[AttributeId(id)].formula;
        formula.as_ref().map_or_else(Vec::new, |formula| raw_ids(&formula.expression.reads))
    });
    let values = |id: u16| value_reads[usize::from(id)].iter().map(|read| read.value.0).collect();
    order(preferred, &values).into_iter().map(AttributeId).collect()
}

/// The outer attributes that the formulas of `scope` read.
fn inputs(scope: ScopeId, declared: &Definitions) -> Vec<Input> {
    let mut inputs = HashMap::new();
    for formula in
        declared.scopes[scope].formulas.iter().flat_map(|&id| &declared.attributes[id].formula)
    {
        for &attribute in &formula.expression.reads {
            if let Some(outer) = declared.nearest_scope(scope, attribute).filter(|&it| it != scope)
            {
                inputs.entry(attribute).or_insert(Input { attribute, outer, has_flag: false });
            }
        }
        for expr in formula.expression.root.descendants() {
            if let ExprKind::IsSet(attribute) = expr.kind {
                inputs.entry(attribute).and_modify(|input| input.has_flag = true);
            }
        }
    }
    let mut inputs = Vec::from_iter(inputs.into_values());
    inputs.sort_by_key(|input| input.attribute);
    inputs
}
