//! From a typed expression to a [`Term`], and to the row that names it.
//!
//! Each attribute becomes an address, and each number gets the range that the attributes' types and
//! limits allow. The ranges show which operations are always defined, and which fit in 64 bits.

use std::collections::HashMap;

use attrium_engine::Value;
use attrium_engine::tables::{self, AskedMembers, At, Heap, List, Read, Tables, Type};

use super::Lowering;
use super::layout::{Layout, Position};
use crate::functions::{Address, Encoding, Term, TermKind, TermTy};
use crate::model::{
    Attribute, AttributeId, Definitions, Expr, ExprKind, ExprTy, Expression, ScopeId, Ty,
};
use crate::operators::{Operator, Range, Signature};

/// Says which scope's store an expression reads each attribute from.
pub(super) type Locate<'l> = &'l dyn Fn(AttributeId) -> ScopeId;

/// The range of the results of some attributes that have a `formula`.
pub(super) type Results = HashMap<AttributeId, Range>;

impl Lowering<'_> {
    pub(super) fn term(&mut self, expression: &Expression, locate: Locate<'_>) -> Term {
        self.clamped_term(expression, locate, &Results::new())
    }

    /// As [`term`](Self::term), but each read of one of `results` is clamped to its range.
    pub(super) fn clamped_term(
        &mut self,
        expression: &Expression,
        locate: Locate<'_>,
        results: &Results,
    ) -> Term {
        let (definitions, layout, tables) = (self.definitions, &self.layout, &mut self.tables);
        TermBuilder { definitions, layout, tables, locate, results }.term(&expression.root)
    }

    /// Adds the function of an expression, and gives its position.
    pub(super) fn function(&mut self, expression: &Expression, locate: Locate<'_>) -> u32 {
        let term = self.term(expression, locate);
        self.functions.terms.push(term);
        self.functions.terms.len() as u32 - 1
    }

    /// Adds a mask function for each 64 of `conditions`, and gives their positions.
    pub(super) fn masks(&mut self, conditions: &[tables::Expression]) -> List<u32> {
        let mut positions = Vec::new();
        for chunk in conditions.chunks(64) {
            positions.push(self.functions.masks.len() as u32);
            self.functions.masks.push(chunk.iter().map(|it| it.function).collect());
        }
        self.tables.push_list(&positions)
    }

    pub(super) fn expression(&mut self, it: &Expression, locate: Locate<'_>) -> tables::Expression {
        let function = self.function(it, locate);
        self.expression_row(it, function, locate)
    }

    pub(super) fn expression_row(
        &mut self,
        expression: &Expression,
        function: u32,
        locate: Locate<'_>,
    ) -> tables::Expression {
        let mut reads = Vec::with_capacity(expression.reads.len());
        let kinds = expression.root.descendants().into_iter().map(|expr| &expr.kind);
        let flags = Vec::from_iter(kinds.filter(|kind| matches!(kind, ExprKind::IsSet(_))));
        for &id in &expression.reads {
            let asked = self.asked_members(expression, id);
            let has_flag = flags.contains(&&ExprKind::IsSet(id));
            reads.push(Read { attribute: id.0, slot: self.slot(locate(id), id), asked, has_flag });
        }
        tables::Expression {
            text: self.tables.push_str(expression.text.trim()),
            function,
            reads: self.tables.push_list(&reads),
        }
    }

    /// What an expression asks about `set`, unless that is no set or it is read as a whole.
    fn asked_members(&mut self, of: &Expression, set: AttributeId) -> Option<At<AskedMembers>> {
        let Ty::Set(_) = self.definitions.attributes[set].ty else { return None };
        let (mut members, mut subsets) = (Vec::new(), Vec::new());
        for expr in of.root.descendants() {
            match expr.kind {
                ExprKind::Attribute(id) if id == set => return None,
                ExprKind::HasMember(id, member) if id == set => members.push(member.0),
                ExprKind::Count(id, subset) if id == set => subsets.push(subset.0),
                _ => {}
            }
        }
        let (members, subsets) = (self.tables.push_list(&members), self.tables.push_list(&subsets));
        Some(self.tables.push(AskedMembers { members, subsets }))
    }
}

/// Whether every result that `term` may give is one that `attribute` takes.
pub(super) fn always_fits(term: &Term, attribute: &Attribute, definitions: &Definitions) -> bool {
    let one_of = &attribute.limits.one_of;
    match (&term.kind, attribute.ty) {
        (TermKind::If(parts), _) => {
            parts[1..].iter().all(|arm| always_fits(arm, attribute, definitions))
        }
        (_, Ty::Member(ty)) => definitions.types[ty].subset().is_none(),
        (kind, Ty::Int(_)) => {
            let (range, limits) = (term.range(), attribute.range().expect("it is an integer"));
            let is_listed =
                matches!(*kind, TermKind::Literal(it) if one_of.contains(&Value::Int(it)));
            limits.contains(range.start())
                && limits.contains(range.end())
                && (one_of.is_empty() || is_listed)
        }
        _ => one_of.is_empty(),
    }
}

struct TermBuilder<'b> {
    definitions: &'b Definitions,
    layout: &'b Layout,
    tables: &'b mut Tables,
    locate: Locate<'b>,
    results: &'b Results,
}

/// No string or list is longer than this.
const LENGTH: TermTy = TermTy::Number(0..=i64::MAX as i128);

impl TermBuilder<'_> {
    fn position(&self, id: AttributeId) -> Position {
        self.layout.position((self.locate)(id), id)
    }

    /// Where bit `offset` of an attribute's value is.
    fn address(&self, id: AttributeId, offset: u16) -> Address {
        let Position { scope, value, .. } = self.position(id);
        Address { scope: scope.0, bit: value + u32::from(offset) }
    }

    fn term(&mut self, expr: &Expr) -> Term {
        match &expr.kind {
            &ExprKind::Bool(value) => term(TermKind::Literal(value.into()), TermTy::Bool),
            ExprKind::Int(_) | ExprKind::Member(_) | ExprKind::Error => {
                number(expr.constant().unwrap_or(0))
            }
            ExprKind::String(text) => {
                let position = self.tables.push_constant(&Heap::String(text.clone().into()));
                term(TermKind::Constant(number(position.into()).into()), TermTy::Text)
            }
            &ExprKind::Attribute(id) => self.attribute(id),
            &ExprKind::IsSet(id) => {
                let flag = Address { bit: self.position(id).flag, ..self.address(id, 0) };
                term(TermKind::Bit(flag), TermTy::Bool)
            }
            &ExprKind::HasMember(id, member) => {
                term(TermKind::Bit(self.address(id, member.0)), TermTy::Bool)
            }
            ExprKind::Len(inner) => self.len(inner),
            ExprKind::HasItem(id, item) => {
                term(TermKind::Has(self.address(*id, 0), self.term(item).into()), TermTy::Bool)
            }
            &ExprKind::Count(id, subset) => {
                let size = self.definitions.types[self.definitions.definer(subset)].members.len();
                term(
                    TermKind::Count(self.address(id, 0), subset.0),
                    TermTy::Number(0..=size as i128),
                )
            }
            ExprKind::IsIn(member, subset) => {
                term(TermKind::IsIn(subset.0, self.term(member).into()), TermTy::Bool)
            }
            ExprKind::Column(member, column) => self.column(member, *column),
            ExprKind::If(parts) => conditional(parts.each_ref().map(|part| self.term(part))),
            ExprKind::Unary(operator, operand) => apply(*operator, vec![self.term(operand)]),
            ExprKind::And(a, b) => apply(Operator::And, vec![self.term(a), self.term(b)]),
            ExprKind::Or(a, b) => apply(Operator::Or, vec![self.term(a), self.term(b)]),
            ExprKind::Binary(operator, a, b) => apply(*operator, vec![self.term(a), self.term(b)]),
        }
    }

    fn attribute(&self, id: AttributeId) -> Term {
        let (attribute, at) = (&self.definitions.attributes[id], self.address(id, 0));
        match attribute.ty {
            Ty::Bool => term(TermKind::Bit(at), TermTy::Bool),
            Ty::String => term(TermKind::Text(at), TermTy::Text),
            _ => {
                let (encoding, ty) = field_of(attribute);
                let field = term(TermKind::Field(at, encoding), ty);
                let Some(range) = self.results.get(&id) else { return field };
                let raised = apply(Operator::Max, vec![field, number(*range.start())]);
                apply(Operator::Min, vec![raised, number(*range.end())])
            }
        }
    }

    fn len(&mut self, of: &Expr) -> Term {
        match (&of.kind, of.ty) {
            (&ExprKind::Attribute(id), ExprTy::Set(group)) => {
                let size = self.definitions.types[group].members.len();
                let kind = TermKind::SetLen(self.address(id, 0), size.div_ceil(64));
                term(kind, TermTy::Number(0..=size as i128))
            }
            (&ExprKind::Attribute(id), ty) if ty != ExprTy::String => {
                term(TermKind::ListLen(self.address(id, 0)), LENGTH)
            }
            _ => term(TermKind::TextLen(self.term(of).into()), LENGTH),
        }
    }

    fn column(&mut self, member: &Expr, column: AttributeId) -> Term {
        let ExprTy::Member(ty) = member.ty else { unreachable!("only a member has columns") };
        let (definitions, attribute) = (self.definitions, &self.definitions.attributes[column]);
        let scope = definitions.types[definitions.definer(ty)].column_scope;
        let bit = self.layout.position(scope.expect("only a table has columns"), column).value;
        let ((encoding, range), member) = (field_of(attribute), self.term(member).into());
        let field = term(TermKind::Column { ty: ty.0, bit, encoding, member }, range);
        match attribute.ty {
            Ty::Bool => apply(Operator::NotEqual, vec![field, number(0)]),
            Ty::String => term(TermKind::Constant(field.into()), TermTy::Text),
            _ => field,
        }
    }
}

/// How the slot of an attribute that is no set is read as a number, and the range of that.
fn field_of(attribute: &Attribute) -> (Encoding, TermTy) {
    let ty = attribute.ty.lowered();
    let width = ty.width(|_| 0);
    let encoding = Encoding { width, is_signed: matches!(ty, Type::Int(int) if int.is_signed()) };
    // Limits that allow nothing are an error, which has been reported.
    let limits = attribute.range().filter(|range| !range.is_empty());
    (encoding, TermTy::Number(limits.unwrap_or(0..=(1 << width) - 1)))
}

pub(super) fn term(kind: TermKind, ty: TermTy) -> Term {
    let may_be_undefined = match &kind {
        TermKind::Column { member: part, .. }
        | TermKind::Constant(part)
        | TermKind::TextLen(part)
        | TermKind::Has(_, part)
        | TermKind::IsIn(_, part) => part.may_be_undefined,
        TermKind::If(parts) => parts.iter().any(|part| part.may_be_undefined),
        TermKind::Apply(_, parts) => parts.iter().any(|part| part.may_be_undefined),
        _ => false,
    };
    Term { kind, ty, may_be_undefined }
}

fn number(value: i128) -> Term {
    term(TermKind::Literal(value), TermTy::Number(value..=value))
}

fn conditional(parts: [Term; 3]) -> Term {
    let ty = match (&parts[1].ty, &parts[2].ty) {
        (TermTy::Number(a), TermTy::Number(b)) => {
            TermTy::Number(*a.start().min(b.start())..=*a.end().max(b.end()))
        }
        (ty, _) => ty.clone(),
    };
    term(TermKind::If(parts.into()), ty)
}

pub(super) fn apply(operator: Operator, operands: Vec<Term>) -> Term {
    let Signature::Arithmetic(_) = operator.signature() else {
        return term(TermKind::Apply(operator, operands), TermTy::Bool);
    };
    let range = operator.range(&operands[0].range(), &operands.get(1).map_or(0..=0, Term::range));
    let kind = TermKind::Apply(operator, operands);
    match range {
        Some(range) => term(kind, TermTy::Number(range)),
        None => Term { kind, ty: TermTy::Number(i128::MIN..=i128::MAX), may_be_undefined: true },
    }
}
