//! `@attr(NAME)` and `@attr(NAME, VALUE)`, which put one of the registry's attributes on a function
//! or a variable.

use attrium::Value;
use attrium_defs::Attr;

use super::Parser;
use crate::Span;
use crate::wgsl::ast::{Attribute, ExprId, ExprKind, List, Statement, StatementKind, Symbol};
use crate::wgsl::lexer::{Keyword, Kind};
use crate::wgsl::{Outcome, invalid};

impl Parser<'_> {
    /// What follows `@attr`, which is at `span`. A bool or an integer is any constant expression.
    /// Any other value is one token, such as `3d` or `"out.asm"`, which no declaration can hide.
    pub(super) fn attr_arguments(&mut self, span: Span) -> Outcome<List> {
        if !self.tree.enabled.contains(&"attrium_attributes") {
            return invalid(span, "`@attr` needs `enable attrium_attributes;`");
        }
        self.expect(b'(')?;
        let name = self.word()?;
        let mut arguments = vec![self.add(ExprKind::Word(name.symbol), name.span)?];
        if self.eat_sign(b',') && self.peek() != Kind::Sign(b')') {
            let default = Attr::from_name(&self.tree[name.symbol]).map(|attr| attr.default_value());
            let is_token = matches!(self.peek(), Kind::Name(_) | Kind::Number | Kind::Text)
                && matches!(self.tokens[self.at + 1].kind, Kind::Sign(b',' | b')'));
            if is_token && !matches!(default, Some(Value::Bool(_) | Value::Int(_))) {
                arguments.push(self.token_as_word()?);
            } else {
                arguments.push(self.expression()?);
            }
            self.eat_sign(b',');
        }
        self.expect(b')')?;
        let start = self.tree.lists.len() as u32;
        self.tree.lists.extend(arguments);
        Ok(List(start, self.tree.lists.len() as u32))
    }

    fn token_as_word(&mut self) -> Outcome<ExprId> {
        let (span, symbol) = (self.span(), Symbol(self.tree.symbols.len() as u32));
        self.tree.symbols.push(&self.source[span.range()]);
        self.at += 1;
        self.add(ExprKind::Word(symbol), span)
    }

    pub(super) fn is_at_attr(&self) -> bool {
        self.peek() == Kind::Sign(b'@')
            && matches!(self.tokens[self.at + 1].kind, Kind::Name(it) if self.tree[it] == *"attr")
    }

    /// A function's variable with attributes before it, up to its `;`.
    pub(super) fn attributed_variable(&mut self) -> Outcome<Statement> {
        let attributes: Box<[Attribute]> = self.attributes(None)?.into();
        if self.peek() != Kind::Keyword(Keyword::Var) {
            return invalid(
                attributes[0].name.span,
                "in a function, `@attr` applies only to a `var`",
            );
        }
        let start = self.span();
        let value = self.value()?;
        self.declare_local(value.name)?;
        Ok(Statement { kind: StatementKind::Declare(value, attributes), span: self.since(start) })
    }
}
