//! Expressions: lexed, and then parsed and typed in one pass.
//!
//! A wrong name or type makes just that part an error, so the rest is still checked.

mod lexer;
mod methods;
mod parser;
mod typing;

use super::Resolver;
use crate::diagnostic::Subject;
use crate::keys::Key;
use crate::model::{Definitions, Expr, ExprTy, Expression};
use crate::read::Table;
use crate::source::Located;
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
        self.expression(table, key, owner, declared, &mut |typer, root| {
            typer.require(root, ExprTy::Bool, "a condition is");
        })
    }

    /// `check_result` sees that the whole expression has the type that its place needs.
    fn expression(
        &mut self,
        table: &Table<'_>,
        key: Key,
        owner: Subject<'_>,
        declared: &Definitions,
        check_result: &mut dyn FnMut(&mut Typer<'_, '_, '_>, &mut Expr),
    ) -> Expression {
        let text = table.verbatim_text(key);
        let source = text.unwrap_or(Located { value: "", place: table.place });
        let mut typer = Typer::new(self, source, owner, declared);
        let mut root = match text {
            Some(text) => parser::parse(text.value, &mut typer),
            None => typer.silent_error(0..0),
        };
        check_result(&mut typer, &mut root);
        typer.finish(root)
    }
}
