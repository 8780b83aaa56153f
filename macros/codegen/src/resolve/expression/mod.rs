//! Expressions: lexed, and then parsed and typed in one pass.
//!
//! A wrong name or type makes just that part an error, so the rest is still checked.

mod lexer;
mod methods;
mod parser;
mod typing;

use super::Resolver;
use crate::diagnostic::{Code, Subject};
use crate::keys::Key;
use crate::model::{
    Definitions, Expr, ExprKind, ExprTy, Expression, Id, Item, Query, QuerySubject, Ty,
};
use crate::read::{Table, Text};
use crate::source::{Located, Place};
pub use methods::method_names;
use typing::Typer;

impl Resolver<'_, '_> {
    /// The bool expression under `key`. Its faults are reported as those of `owner`.
    pub(super) fn condition(
        &mut self,
        table: &Table<'_>,
        key: Key,
        owner: Subject<'_>,
        declared: &Definitions,
    ) -> Expression {
        self.expression(
            table.verbatim_text(key),
            table.place,
            owner,
            declared,
            &mut |typer, root| {
                typer.require(root, ExprTy::Bool, "a condition is");
            },
        )
    }

    /// A condition that was given to a command.
    pub(super) fn query(
        &mut self,
        text: Text<'_>,
        over: QuerySubject,
        declared: &Definitions,
    ) -> Query {
        let owner = Subject { noun: "the expression", ..Subject::REGISTRY };
        let condition =
            self.expression(Some(text), text.place, owner, declared, &mut |typer, root| {
                typer.require(root, ExprTy::Bool, "a condition is");
            });
        let scope =
            declared.column_scopes.attributes.filter(|_| over != QuerySubject::Configuration);
        if over == QuerySubject::Configuration {
            self.check_configuration_reads(&condition, "it", text.place, owner, declared);
        } else {
            for attribute in condition.reads.iter().map(|&id| &declared.attributes[id]) {
                if !scope.is_some_and(|scope| attribute.scopes.contains(&scope)) {
                    let message =
                        format!("`{}` is not a column of attributes", attribute.header.name);
                    self.log.error_in(Code::WrongScope, owner, text.place, &message);
                }
            }
        }
        Query { condition, scope }
    }

    /// The expression under `key`, which gives an attribute of type `ty` its value.
    pub(super) fn formula_expression(
        &mut self,
        table: &Table<'_>,
        key: Key,
        ty: Ty,
        declared: &Definitions,
    ) -> Expression {
        // A member that a subset lacks makes the formula fail, and only when it is chosen.
        let ty = if let Ty::Member(id) = ty { Ty::Member(declared.definer(id)) } else { ty };
        self.expression(
            table.verbatim_text(key),
            table.place,
            table.subject,
            declared,
            &mut |typer, root| {
                typer.require(root, typing::expr_ty(ty), "the attribute is");
            },
        )
    }

    /// Reports each part of an expression over columns that would need other rows to be whole
    /// first, and says whether there is one.
    pub(super) fn refuse_derived_columns(
        &mut self,
        expression: &Expression,
        owner: Subject<'_>,
        declared: &Definitions,
    ) -> bool {
        let mut has_any = false;
        for expr in expression.root.descendants() {
            let what = match expr.kind {
                ExprKind::Column(..) => "use `column(..)`".into(),
                ExprKind::IsIn(_, subset) | ExprKind::Count(_, subset)
                    if self.syntax.types[subset.index()].place_of(Key::Where).is_some() =>
                {
                    format!("name `{}`, which has a `where`", declared.name(Item::Type(subset)))
                }
                _ => continue,
            };
            let message = format!("an expression over columns can't {what}");
            self.log.error_in(Code::WrongScope, owner, expression.place_of(&expr.span), &message);
            has_any = true;
        }
        has_any
    }

    /// `check_result` sees that the whole expression has the type that its place needs.
    fn expression(
        &mut self,
        text: Option<Text<'_>>,
        near: Place,
        owner: Subject<'_>,
        declared: &Definitions,
        check_result: &mut dyn FnMut(&mut Typer<'_, '_, '_>, &mut Expr),
    ) -> Expression {
        let source = text.unwrap_or(Located { value: "", place: near });
        let mut typer = Typer::new(self, source, owner, declared);
        let mut root = match text {
            Some(text) => parser::parse(text.value, &mut typer),
            None => typer.silent_error(0..0),
        };
        check_result(&mut typer, &mut root);
        typer.finish(root)
    }
}
