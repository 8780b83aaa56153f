//! The types of method calls in an expression.

use std::ops::Range;

use attrium_engine::wording::unknown;

use super::typing::{Typer, expr_ty, is_literal};
use crate::diagnostic::Code;
use crate::model::{AttributeId, Expr, ExprKind, ExprTy, Ty, TypeId};
use crate::operators::{Operator, Syntax};

#[derive(Clone, Copy)]
pub(super) enum Method {
    IsSet,
    Len,
    Has,
    IsIn,
    Column,
    Count,
    Operator(Operator),
}

/// The methods that are not operators.
const METHODS: [(&str, Method); 6] = [
    ("is_set", Method::IsSet),
    ("len", Method::Len),
    ("has", Method::Has),
    ("is_in", Method::IsIn),
    ("column", Method::Column),
    ("count", Method::Count),
];

/// The name of every method that an expression may call.
pub fn method_names() -> impl Iterator<Item = &'static str> {
    METHODS.into_iter().map(|(name, _)| name).chain(Operator::methods())
}

impl Method {
    /// What a message says is expected in place of an unknown method.
    pub(super) fn expected() -> String {
        let mut names = Vec::from_iter(method_names());
        let last = names.pop().unwrap_or_default();
        format!("`{}` or `{last}`", names.join("`, `"))
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        match METHODS.into_iter().find(|&(known, _)| known == name) {
            Some((_, method)) => Some(method),
            None => Operator::find(name, Syntax::is_method).map(Self::Operator),
        }
    }

    pub(super) fn takes_argument(self) -> bool {
        match self {
            Self::IsSet | Self::Len => false,
            Self::Has | Self::IsIn | Self::Column | Self::Count => true,
            Self::Operator(operator) => operator.syntax() == Syntax::BinaryMethod,
        }
    }
}

/// A call's kind and type, or the error that stands for it.
type Call = Result<(ExprKind, ExprTy), Expr>;

impl Typer<'_, '_, '_> {
    pub(super) fn call(
        &mut self,
        method: Method,
        receiver: Expr,
        argument: Option<Expr>,
        span: Range<usize>,
    ) -> Expr {
        let argument =
            || argument.expect("the parser reads the argument of a method that takes one");
        let call = match method {
            Method::IsSet => self.is_set(&receiver),
            Method::Len => self.len(receiver),
            Method::Has => self.has(&receiver, argument()),
            Method::Operator(operator) if method.takes_argument() => {
                return Expr { span, ..self.binary(operator, receiver, argument()) };
            }
            Method::Operator(operator) => return Expr { span, ..self.unary(operator, receiver) },
            Method::IsIn => self.is_in(receiver, &argument()),
            Method::Column => self.column(receiver, &argument()),
            Method::Count => self.count(&receiver, &argument()),
        };
        match call {
            Ok((kind, ty)) => Expr { kind, ty, span },
            Err(error) => Expr { span, ..error },
        }
    }

    fn is_set(&mut self, receiver: &Expr) -> Call {
        match receiver.kind {
            ExprKind::Attribute(id) => Ok((ExprKind::IsSet(id), ExprTy::Bool)),
            _ => Err(self.mismatch(receiver, "only an attribute has `is_set()`")),
        }
    }

    fn len(&mut self, receiver: Expr) -> Call {
        match receiver.ty {
            ExprTy::String
            | ExprTy::Set(_)
            | ExprTy::Ints
            | ExprTy::Strings
            | ExprTy::Members(_) => Ok((ExprKind::Len(receiver.into()), ExprTy::Int)),
            _ => Err(self.mismatch(&receiver, "only a string, a list or a set has `len()`")),
        }
    }

    fn has(&mut self, receiver: &Expr, mut item: Expr) -> Call {
        let (id, item_ty) = match (&receiver.kind, receiver.ty) {
            (&ExprKind::Attribute(id), ExprTy::Set(group)) => {
                if is_literal(&item) {
                    self.name_member(&mut item, group);
                }
                return Ok((self.has_member(id, group, item)?, ExprTy::Bool));
            }
            (&ExprKind::Attribute(id), ExprTy::Ints) => (id, ExprTy::Int),
            (&ExprKind::Attribute(id), ExprTy::Strings) => (id, ExprTy::String),
            (&ExprKind::Attribute(id), ExprTy::Members(ty)) => (id, ExprTy::Member(ty)),
            _ => return Err(self.mismatch(receiver, "only a list or a set has `has(..)`")),
        };
        self.require(
            &mut item,
            item_ty,
            &format!("each item of {} is", self.quote(&receiver.span)),
        );
        Ok((ExprKind::HasItem(id, item.into()), ExprTy::Bool))
    }

    /// An `if` of members becomes an `if` of whether the set has each.
    fn has_member(
        &mut self,
        set: AttributeId,
        group: TypeId,
        item: Expr,
    ) -> Result<ExprKind, Expr> {
        match item.kind {
            ExprKind::Member(member) if item.ty == ExprTy::Member(group) => {
                Ok(ExprKind::HasMember(set, member))
            }
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = *parts;
                let mut has = |arm: Expr| {
                    let span = arm.span.clone();
                    Ok(Expr { kind: self.has_member(set, group, arm)?, ty: ExprTy::Bool, span })
                };
                Ok(ExprKind::If([condition, has(then)?, has(otherwise)?].into()))
            }
            _ => {
                let but = format!(
                    "{} is written as its name in quotes",
                    self.describe(ExprTy::Member(group))
                );
                Err(self.mismatch(&item, &but))
            }
        }
    }

    fn is_in(&mut self, receiver: Expr, name: &Expr) -> Call {
        let ExprTy::Member(ty) = receiver.ty else {
            return Err(self.mismatch(&receiver, "only a member of an enum has `is_in(..)`"));
        };
        Ok((ExprKind::IsIn(receiver.into(), self.subset(name, ty)?), ExprTy::Bool))
    }

    fn count(&mut self, receiver: &Expr, name: &Expr) -> Call {
        let (&ExprKind::Attribute(set), ExprTy::Set(group)) = (&receiver.kind, receiver.ty) else {
            return Err(self.mismatch(receiver, "only a set has `count(..)`"));
        };
        Ok((ExprKind::Count(set, self.subset(name, group)?), ExprTy::Int))
    }

    fn column(&mut self, receiver: Expr, name: &Expr) -> Call {
        let ExprTy::Member(ty) = receiver.ty else {
            return Err(self.mismatch(&receiver, "only a member of an enum has `column(..)`"));
        };
        let (declared, text) = (self.declared, self.quoted_name(name, "a column")?);
        let table = &declared.types[declared.definer(ty)];
        if !self.resolver.names.attributes.has(text) {
            let columns =
                table.column_scope.iter().flat_map(|&scope| &declared.scopes[scope].attributes);
            let known = columns.map(|&id| declared.attributes[id].header.name.as_str());
            let message = unknown("column", text, Some(&table.header.name));
            self.resolver.report_unknown(
                self.name_at(text, &name.span),
                self.owner,
                &message,
                known,
            );
            return Err(self.silent_error(name.span.clone()));
        }
        let id = self
            .find_attribute(text, &name.span)
            .filter(|&id| declared.attributes[id].ty != Ty::Error);
        let id = id.ok_or_else(|| self.silent_error(name.span.clone()))?;
        let column = &declared.attributes[id];
        let message = match column.ty {
            _ if !table.column_scope.is_some_and(|scope| column.scopes.contains(&scope)) => {
                format!("`{text}` is not a column of `{}`", table.header.name)
            }
            Ty::Bool | Ty::Int(_) | Ty::String | Ty::Member(_) => {
                return Ok((ExprKind::Column(receiver.into(), id), expr_ty(column.ty)));
            }
            _ => format!(
                "`column(..)` reads a bool, an integer, a string or a member, but `{text}` is {}",
                self.describe(expr_ty(column.ty))
            ),
        };
        Err(self.error(Code::TypeMismatch, name.span.clone(), &message))
    }

    /// The subset that `name` names, which is of the same enum or group as `ty`.
    fn subset(&mut self, name: &Expr, ty: TypeId) -> Result<TypeId, Expr> {
        let (declared, text) = (self.declared, self.quoted_name(name, "a subset")?);
        let id =
            self.find_type(text, &name.span).ok_or_else(|| self.silent_error(name.span.clone()))?;
        let parent = declared.definer(ty);
        if declared.types[id].subset().is_some_and(|subset| subset.parent == parent) {
            return Ok(id);
        }
        let message =
            format!("`{text}` is not a subset of `{}`", declared.types[parent].header.name);
        Err(self.error(Code::TypeMismatch, name.span.clone(), &message))
    }

    fn quoted_name<'e>(&mut self, name: &'e Expr, what: &str) -> Result<&'e str, Expr> {
        match &name.kind {
            ExprKind::String(text) => Ok(text),
            _ => Err(self.mismatch(name, &format!("{what} is written as its name in quotes"))),
        }
    }
}
