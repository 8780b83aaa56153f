//! The types of method calls in an expression.

use std::ops::Range;

use super::typing::{Typer, is_literal};
use crate::model::{Expr, ExprKind, ExprTy};

#[derive(Clone, Copy)]
pub(super) enum Method {
    IsSet,
    Len,
    Has,
}

impl Method {
    pub(super) const EXPECTED: &str = "`is_set()`, `has(..)` or `len()`";

    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "is_set" => Some(Self::IsSet),
            "len" => Some(Self::Len),
            "has" => Some(Self::Has),
            _ => None,
        }
    }

    pub(super) fn takes_argument(self) -> bool {
        !matches!(self, Self::IsSet | Self::Len)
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
        let call = match (method, argument) {
            (Method::Has, Some(item)) => self.has(&receiver, item),
            (Method::IsSet, _) => self.is_set(&receiver),
            _ => self.len(receiver),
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
            ExprTy::String | ExprTy::Set(_) | ExprTy::Ints | ExprTy::Strings => {
                Ok((ExprKind::Len(receiver.into()), ExprTy::Int))
            }
            _ => Err(self.mismatch(&receiver, "only a string, a list or a set has `len()`")),
        }
    }

    fn has(&mut self, receiver: &Expr, mut item: Expr) -> Call {
        let (id, item_ty) = match (&receiver.kind, receiver.ty) {
            (&ExprKind::Attribute(id), ExprTy::Set(group)) => {
                if is_literal(&item) {
                    self.name_member(&mut item, group);
                }
                let ExprKind::Member(member) = item.kind else {
                    let but = format!(
                        "{} is written as its name in quotes",
                        self.describe(ExprTy::Member(group))
                    );
                    return Err(self.mismatch(&item, &but));
                };
                return Ok((ExprKind::HasMember(id, member), ExprTy::Bool));
            }
            (&ExprKind::Attribute(id), ExprTy::Ints) => (id, ExprTy::Int),
            (&ExprKind::Attribute(id), ExprTy::Strings) => (id, ExprTy::String),
            _ => return Err(self.mismatch(receiver, "only a list or a set has `has(..)`")),
        };
        self.require(
            &mut item,
            item_ty,
            &format!("each item of {} is", self.quote(&receiver.span)),
        );
        Ok((ExprKind::HasItem(id, item.into()), ExprTy::Bool))
    }
}
