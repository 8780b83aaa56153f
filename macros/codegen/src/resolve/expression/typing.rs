//! The types of attributes and operators in an expression.

use std::ops::Range;

use attrium_engine::wording::Quoted;

use crate::diagnostic::{Code, Subject};
use crate::model::{
    AttributeId, Definitions, Expr, ExprKind, ExprTy, Expression, Item, Ty, TypeId,
};
use crate::operators::{Operator, Signature};
use crate::read::Text;
use crate::resolve::Resolver;
use crate::source::Located;

pub(super) struct Typer<'t, 'a, 'r> {
    pub(super) resolver: &'t mut Resolver<'a, 'r>,
    pub(super) declared: &'t Definitions,
    source: Text<'t>,
    pub(super) owner: Subject<'t>,
    reads: Vec<AttributeId>,
    has_error: bool,
    /// After one, what the parser stumbles on is probably the same mistake.
    pub(super) has_syntax_error: bool,
}

impl<'t, 'a, 'r> Typer<'t, 'a, 'r> {
    pub(super) fn new(
        resolver: &'t mut Resolver<'a, 'r>,
        source: Text<'t>,
        owner: Subject<'t>,
        declared: &'t Definitions,
    ) -> Self {
        Self {
            resolver,
            declared,
            source,
            owner,
            reads: Vec::new(),
            has_error: false,
            has_syntax_error: false,
        }
    }

    pub(super) fn finish(mut self, mut root: Expr) -> Expression {
        if self.has_error {
            root = self.silent_error(root.span);
        }
        Expression {
            text: self.source.value.into(),
            place: self.source.place,
            root,
            reads: self.reads,
        }
    }

    pub(super) fn quote(&self, span: &Range<usize>) -> String {
        Quoted(&self.source.value[span.clone()]).to_string()
    }

    /// A name that is written at `span`.
    pub(super) fn name_at<'n>(&self, name: &'n str, span: &Range<usize>) -> Text<'n> {
        Located { value: name, place: self.source.place.part(self.source.value, span) }
    }

    pub(super) fn error(&mut self, code: Code, span: Range<usize>, message: &str) -> Expr {
        let place = self.name_at("", &span).place;
        self.resolver.log.error_in(code, self.owner, place, message);
        self.has_syntax_error |= code == Code::ExpressionSyntax;
        self.silent_error(span)
    }

    /// A part that is wrong for a reason that has its own error.
    pub(super) fn silent_error(&mut self, span: Range<usize>) -> Expr {
        self.has_error = true;
        self.resolver.log.mark_faulty(self.owner);
        Expr { kind: ExprKind::Error, ty: ExprTy::Error, span }
    }

    pub(super) fn describe(&self, ty: ExprTy) -> String {
        match ty {
            ExprTy::Bool => "a bool".into(),
            ExprTy::Int => "an integer".into(),
            ExprTy::String => "a string".into(),
            ExprTy::Member(ty) => format!("a member of `{}`", self.declared.name(Item::Type(ty))),
            ExprTy::Set(_) => "a set".into(),
            ExprTy::Ints | ExprTy::Strings | ExprTy::Members(_) => "a list".into(),
            ExprTy::Error => "unknown".into(),
        }
    }

    /// Reports "`x` is a bool, but ...", unless `operand` is an error already.
    pub(super) fn mismatch(&mut self, operand: &Expr, but: &str) -> Expr {
        if operand.ty == ExprTy::Error {
            return self.silent_error(operand.span.clone());
        }
        let message =
            format!("{} is {}, but {but}", self.quote(&operand.span), self.describe(operand.ty));
        self.error(Code::TypeMismatch, operand.span.clone(), &message)
    }

    /// Sees that `operand` has the type `ty`, which `user` takes.
    pub(super) fn require(&mut self, operand: &mut Expr, ty: ExprTy, user: &str) {
        if !self.unify(operand, ty) {
            *operand = self.mismatch(operand, &format!("{user} {}", self.describe(ty)));
        }
    }

    /// Whether `operand` can stand for a `ty`. A string literal then becomes the member that it names.
    pub(super) fn unify(&mut self, operand: &mut Expr, ty: ExprTy) -> bool {
        match (operand.ty, ty) {
            (ExprTy::Error, _) | (_, ExprTy::Error) => true,
            (ExprTy::Member(own), ExprTy::Member(wanted)) => {
                self.declared.definer(own) == self.declared.definer(wanted)
            }
            (ExprTy::String, ExprTy::Member(wanted)) if is_literal(operand) => {
                self.name_member(operand, wanted);
                true
            }
            (own, wanted) => own == wanted,
        }
    }

    /// Turns a string literal, or each in an `if` of them, into the member of `ty` that it names. Whether a subset has that member
    /// is checked once the subset's members are known.
    pub(super) fn name_member(&mut self, literal: &mut Expr, ty: TypeId) {
        if let ExprKind::If(parts) = &mut literal.kind {
            for arm in &mut parts[1..] {
                self.name_member(arm, ty);
            }
            literal.ty = ExprTy::Member(ty);
        }
        let ExprKind::String(name) = &literal.kind else { return };
        let members = &self.resolver.names.members[self.declared.definer(ty)];
        let name = self.name_at(name, &literal.span);
        match self.resolver.find(members, name, self.owner) {
            Some(member) => {
                (literal.kind, literal.ty) = (ExprKind::Member(member), ExprTy::Member(ty))
            }
            None => *literal = self.silent_error(literal.span.clone()),
        }
    }

    /// Reports the name that starts with `word`, if that is unknown and the whole name has a `-`.
    pub(super) fn mistaken_subtraction(&mut self, word: &str, span: &Range<usize>) -> Option<Expr> {
        let attributes = &self.resolver.names.attributes;
        let rest = &self.source.value[span.start..];
        if !self.source.value[span.end..].starts_with('-') || attributes.has(word) {
            return None;
        }
        let whole = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).next()?;
        if !attributes.has(whole) {
            return None;
        }
        let message = format!("`{whole}` is read as a subtraction; write `attr(\"{whole}\")`");
        Some(self.error(Code::UnknownName, span.start..span.start + whole.len(), &message))
    }

    pub(super) fn find_attribute(
        &mut self,
        name: &str,
        span: &Range<usize>,
    ) -> Option<AttributeId> {
        let name = self.name_at(name, span);
        self.resolver.find(&self.resolver.names.attributes, name, self.owner)
    }

    pub(super) fn find_type(&mut self, name: &str, span: &Range<usize>) -> Option<TypeId> {
        let name = self.name_at(name, span);
        self.resolver.find(&self.resolver.names.types, name, self.owner)
    }

    pub(super) fn attribute(&mut self, name: &str, span: Range<usize>) -> Expr {
        let names = self.resolver.names;
        if !names.attributes.has(name) && names.members.iter().any(|members| members.has(name)) {
            let message = format!("unknown attribute `{name}`; a member is written `\"{name}\"`");
            return self.error(Code::UnknownName, span, &message);
        }
        let Some(id) = self.find_attribute(name, &span) else { return self.silent_error(span) };
        let ty = expr_ty(self.declared.attributes[id].ty);
        if ty == ExprTy::Error {
            return self.silent_error(span);
        }
        if !self.reads.contains(&id) {
            self.reads.push(id);
        }
        Expr { kind: ExprKind::Attribute(id), ty, span }
    }

    /// The result has the span of its operand.
    pub(super) fn unary(&mut self, operator: Operator, mut operand: Expr) -> Expr {
        let user = format!("`{}` takes", operator.spelling());
        self.require(&mut operand, result_ty(operator), &user);
        let (span, ty) = (operand.span.clone(), operand.ty);
        let kind = match (operator, &operand.kind) {
            // A negative literal is a literal.
            (Operator::Negate, &ExprKind::Int(value)) if value != i128::MIN => {
                ExprKind::Int(-value)
            }
            _ => ExprKind::Unary(operator, operand.into()),
        };
        Expr { kind, ty, span }
    }

    pub(super) fn conditional(
        &mut self,
        [mut condition, mut then, mut otherwise]: [Expr; 3],
        span: Range<usize>,
    ) -> Expr {
        self.require(&mut condition, ExprTy::Bool, "`if` takes");
        for arm in [&mut then, &mut otherwise] {
            if matches!(
                arm.ty,
                ExprTy::Set(_) | ExprTy::Ints | ExprTy::Strings | ExprTy::Members(_)
            ) {
                *arm = self
                    .mismatch(arm, "an arm of `if` is a bool, an integer, a string or a member");
            }
        }
        // The arms may be of different subsets, so the result is of their enum.
        let [first, second] = [&then, &otherwise].map(|arm| match arm.ty {
            ExprTy::Member(ty) => ExprTy::Member(self.declared.definer(ty)),
            ty => ty,
        });
        let ty = if [first, second].contains(&ExprTy::Error) {
            ExprTy::Error
        } else if self.unify(&mut otherwise, first) {
            first
        } else if self.unify(&mut then, second) {
            second
        } else {
            self.mismatch(&otherwise, &format!("the arm before it is {}", self.describe(first))).ty
        };
        Expr { kind: ExprKind::If([condition, then, otherwise].into()), ty, span }
    }

    pub(super) fn binary(&mut self, operator: Operator, mut left: Expr, mut right: Expr) -> Expr {
        let (sign, span) = (operator.spelling(), left.span.start..right.span.end);
        let ty = result_ty(operator);
        if let Signature::Equality | Signature::Order = operator.signature() {
            self.compare(operator, &mut left, &mut right);
        } else if let Some(wrong) =
            [&left, &right].into_iter().find(|side| ![ty, ExprTy::Error].contains(&side.ty))
        {
            // With the wrong operator, neither the other side nor the result says anything new.
            let mut but = format!("`{sign}` takes {}", self.describe(ty));
            if wrong.ty == ExprTy::Bool && ["&", "|"].contains(&sign) {
                but += &format!("; for bools, write `{sign}{sign}`");
            }
            return Expr { span, ..self.mismatch(wrong, &but) };
        }
        let (left, right) = (left.into(), right.into());
        let kind = match operator {
            Operator::Or => ExprKind::Or(left, right),
            Operator::And => ExprKind::And(left, right),
            _ => ExprKind::Binary(operator, left, right),
        };
        Expr { kind, ty, span }
    }

    fn compare(&mut self, operator: Operator, left: &mut Expr, right: &mut Expr) {
        let (sign, is_ordered) = (operator.spelling(), operator.signature() == Signature::Order);
        if !matches!(left.ty, ExprTy::Member(_) | ExprTy::Int | ExprTy::Bool | ExprTy::String) {
            self.mismatch(left, &format!("that takes `has(..)` and `len()`, not `{sign}`"));
        } else if !self.unify(right, left.ty) && !self.unify(left, right.ty) {
            let mut but = format!("{} is {}", self.quote(&left.span), self.describe(left.ty));
            if matches!(left.ty, ExprTy::Member(_)) != matches!(right.ty, ExprTy::Member(_)) {
                but += "; a member is written as its name in quotes";
            }
            self.mismatch(right, &but);
        } else if is_ordered
            && matches!(left.ty, ExprTy::Bool | ExprTy::String)
            && right.ty != ExprTy::Error
        {
            self.mismatch(left, &format!("that takes `==` and `!=`, not `{sign}`"));
        }
    }
}

fn result_ty(operator: Operator) -> ExprTy {
    match operator.signature() {
        Signature::Arithmetic(_) => ExprTy::Int,
        Signature::Logic | Signature::Equality | Signature::Order => ExprTy::Bool,
    }
}

/// Whether it is a string literal, or an `if` of them.
pub(super) fn is_literal(operand: &Expr) -> bool {
    match &operand.kind {
        ExprKind::If(parts) => parts[1..].iter().all(is_literal),
        kind => matches!(kind, ExprKind::String(_)),
    }
}

pub(super) fn expr_ty(ty: Ty) -> ExprTy {
    match ty {
        Ty::Bool => ExprTy::Bool,
        Ty::Int(_) => ExprTy::Int,
        Ty::String => ExprTy::String,
        Ty::Member(ty) => ExprTy::Member(ty),
        Ty::Set(ty) => ExprTy::Set(ty),
        Ty::Ints(_) => ExprTy::Ints,
        Ty::Strings => ExprTy::Strings,
        Ty::Members(ty) => ExprTy::Members(ty),
        Ty::Error => ExprTy::Error,
    }
}
