//! Putting the value of each constant into the expressions that name it.

use attrium_engine::bits;
use attrium_engine::data::Data;
use attrium_engine::tables::Heap;

use super::Freeze;
use crate::diagnostic::{Log, Subject};
use crate::limits::{Budget, OverLimit};
use crate::model::{
    AttributeId, Definitions, Expr, ExprKind, ExprTy, Expression, Id, MemberId, Ty,
};
use crate::operators::Operator;

impl Freeze<'_> {
    pub(super) fn replace_constants(
        &self,
        definitions: &mut Definitions,
        budget: &mut Budget,
        log: &mut Log,
    ) -> Result<(), OverLimit> {
        let mut replacer = Replacer { freeze: self, budget, log };
        for id in definitions.attributes.ids() {
            if let Some(formula) = &mut definitions.attributes[id].formula {
                replacer.expression(&mut formula.expression)?;
            }
        }
        for id in definitions.rules.ids() {
            replacer.expression(&mut definitions.rules[id].check)?;
        }
        for id in definitions.forces.ids() {
            replacer.expression(&mut definitions.forces[id].when)?;
        }
        for id in definitions.conditions.ids() {
            replacer.expression(&mut definitions.conditions[id])?;
        }
        Ok(())
    }
}

struct Replacer<'r> {
    freeze: &'r Freeze<'r>,
    budget: &'r mut Budget,
    log: &'r mut Log,
}

impl<'r> Replacer<'r> {
    fn constant(&self, id: AttributeId) -> Option<&'r Data> {
        self.freeze.constants.get(&id).copied()
    }

    fn expression(&mut self, expression: &mut Expression) -> Result<(), OverLimit> {
        if expression.reads.iter().all(|&id| self.constant(id).is_none()) {
            return Ok(());
        }
        expression.reads.retain(|&id| self.constant(id).is_none());
        expression.text = Expression::HIDDEN_TEXT.into();
        self.expr(&mut expression.root)
    }

    fn expr(&mut self, expr: &mut Expr) -> Result<(), OverLimit> {
        if let Some(literal) = self.literal(expr) {
            expr.kind = literal;
            return Ok(());
        }
        for child in expr.children_mut() {
            self.expr(child)?;
        }
        if let ExprKind::HasItem(id, item) = &expr.kind
            && let Some(Data::Heap(list)) = self.constant(*id)
        {
            let items = list_items(list, self.freeze.whole.attributes[*id].ty, item);
            let words = items.len() * item.descendants().len() * size_of::<Expr>();
            self.budget.reserve(words, Subject::REGISTRY, self.log)?;
            *expr = is_among(item, &items);
        }
        Ok(())
    }

    /// What `expr` always gives, if it asks only about a constant.
    fn literal(&self, expr: &Expr) -> Option<ExprKind> {
        let count = |count: usize| ExprKind::Int(count as i128);
        Some(match expr.kind {
            ExprKind::IsSet(id) => self.constant(id).map(|_| ExprKind::Bool(false))?,
            ExprKind::Attribute(id) => {
                match (self.constant(id)?, self.freeze.whole.attributes[id].ty) {
                    (&Data::Field(bits), Ty::Int(int)) => ExprKind::Int(int.widen(bits)),
                    (&Data::Field(bits), Ty::Member(_)) => ExprKind::Member(MemberId(bits as u16)),
                    (&Data::Field(bits), _) => ExprKind::Bool(bits != 0),
                    (Data::Heap(Heap::String(text)), _) => ExprKind::String(text.to_string()),
                    _ => unreachable!("a set or a list is read only through a method"),
                }
            }
            ExprKind::HasMember(id, member) => {
                ExprKind::Bool(bits::get(self.constant_set(id)?, member.index()))
            }
            ExprKind::Count(id, subset) => {
                let (set, members) = (self.constant_set(id)?, self.freeze.whole.members(subset));
                count(members.iter().filter(|member| bits::get(set, member.index())).count())
            }
            ExprKind::Len(ref inner) => {
                let ExprKind::Attribute(id) = inner.kind else { return None };
                match self.constant(id)? {
                    Data::Heap(value) => count(value.size()),
                    _ => count(bits::count(self.constant_set(id)?)),
                }
            }
            _ => return None,
        })
    }

    fn constant_set(&self, id: AttributeId) -> Option<&'r [u64]> {
        let Data::Set(set) = self.constant(id)? else { unreachable!("a default is a whole set") };
        Some(set)
    }
}

/// The items of a list of type `ty`, as literals to compare with `item`.
fn list_items(list: &Heap, ty: Ty, item: &Expr) -> Vec<Expr> {
    let literal = |kind, ty| Expr { kind, ty, span: item.span.clone() };
    if let Heap::Strings(texts) = list {
        let literals = texts.iter().map(|text| ExprKind::String(text.to_string()));
        return literals.map(|kind| literal(kind, ExprTy::String)).collect();
    }
    let (_, numbers) = list.ints().expect("any other list holds integers");
    let literals = numbers.into_iter().map(|number| match ty {
        Ty::Members(ty) => literal(ExprKind::Member(MemberId(number as u16)), ExprTy::Member(ty)),
        _ => literal(ExprKind::Int(number), ExprTy::Int),
    });
    literals.collect()
}

/// Whether `item` equals one of `literals`, as a balanced tree, so that a long list nests little.
fn is_among(item: &Expr, literals: &[Expr]) -> Expr {
    let compare = |operator, other: &Expr| {
        ExprKind::Binary(operator, item.clone().into(), other.clone().into())
    };
    let kind = match literals {
        // The item is still evaluated, since it may be undefined.
        [] => compare(Operator::NotEqual, item),
        [only] => compare(Operator::Equal, only),
        _ => {
            let (left, right) = literals.split_at(literals.len() / 2);
            ExprKind::Or(is_among(item, left).into(), is_among(item, right).into())
        }
    };
    Expr { kind, ty: ExprTy::Bool, span: item.span.clone() }
}
