//! The grammar of expressions, by precedence climbing.

use std::ops::Range;

use super::lexer::{self, Spanned, Token};
use super::methods::Method;
use super::typing::Typer;
use crate::diagnostic::Code;
use crate::model::{Expr, ExprKind, ExprTy};
use crate::operators::{Operator, Signature, Syntax};

const MAX_DEPTH: usize = 32;

/// An infix operator and its precedence.
fn infix(token: &Token<'_>) -> Option<(Operator, u8)> {
    let Token::Punctuation(spelling) = token else { return None };
    let operator = Operator::find(spelling, |syntax| matches!(syntax, Syntax::Infix(_)))?;
    let Syntax::Infix(precedence) = operator.syntax() else { return None };
    Some((operator, precedence))
}

pub(super) fn parse(text: &str, typer: &mut Typer<'_, '_, '_>) -> Expr {
    let whole = lexer::tokens(text, typer).and_then(|tokens| {
        let mut parser = Parser { tokens: &tokens, typer, depth: 0 };
        let whole = parser.expression()?;
        if *parser.peek() == Token::End { Some(whole) } else { parser.expected("an operator") }
    });
    whole.unwrap_or_else(|| typer.silent_error(0..text.len()))
}

/// Each method gives `None` after a syntax error, which it has reported.
struct Parser<'p, 't, 'a, 'r> {
    /// Those that are left. The last is never taken.
    tokens: &'p [Spanned<'p>],
    typer: &'p mut Typer<'t, 'a, 'r>,
    depth: usize,
}

impl<'p> Parser<'p, '_, '_, '_> {
    fn peek(&self) -> &'p Token<'p> {
        &self.tokens[0].0
    }

    fn take(&mut self) -> Range<usize> {
        let span = self.tokens[0].1.clone();
        self.tokens = &self.tokens[1..];
        span
    }

    fn eat(&mut self, punctuation: &'static str) -> Option<Range<usize>> {
        (*self.peek() == Token::Punctuation(punctuation)).then(|| self.take())
    }

    fn expect(&mut self, punctuation: &'static str) -> Option<Range<usize>> {
        self.eat(punctuation).or_else(|| self.expected(&format!("`{punctuation}`")))
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let (token, span) = &self.tokens[0];
        let found = match token {
            _ if self.typer.has_syntax_error => return None,
            Token::End => "the end of the expression".into(),
            _ => self.typer.quote(span),
        };
        self.typer.error(
            Code::ExpressionSyntax,
            span.clone(),
            &format!("expected {what}, found {found}"),
        );
        None
    }

    fn nested(&mut self, at: &Range<usize>, parse: fn(&mut Self) -> Option<Expr>) -> Option<Expr> {
        if self.depth == MAX_DEPTH {
            let message = format!("the expression is nested over the limit of {MAX_DEPTH} deep");
            self.typer.error(Code::Limit, at.clone(), &message);
            return None;
        }
        self.depth += 1;
        let operand = parse(self);
        self.depth -= 1;
        operand
    }

    fn expression(&mut self) -> Option<Expr> {
        self.binary(0)
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Option<Expr> {
        let mut left = self.unary()?;
        let mut previous = None;
        while let Some((operator, precedence)) = infix(self.peek())
            && precedence > floor
        {
            let span = self.take();
            let compares = matches!(operator.signature(), Signature::Equality | Signature::Order);
            if previous.replace(precedence) == Some(precedence) && compares {
                self.typer.error(
                    Code::ExpressionSyntax,
                    span,
                    "comparisons can't be chained; join them with `&&`",
                );
                return None;
            }
            let right = self.binary(precedence)?;
            left = self.typer.binary(operator, left, right);
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expr> {
        if let Token::Punctuation(spelling) = self.peek()
            && let Some(operator) = Operator::find(spelling, |syntax| syntax == Syntax::Prefix)
        {
            let sign = self.take();
            let operand = self.nested(&sign, Self::unary)?;
            let span = sign.start..operand.span.end;
            return Some(Expr { span, ..self.typer.unary(operator, operand) });
        }
        let mut operand = self.primary()?;
        while self.eat(".").is_some() {
            operand = self.method(operand)?;
        }
        Some(operand)
    }

    fn primary(&mut self) -> Option<Expr> {
        let (kind, ty) = match self.peek() {
            &Token::Int(value) => (ExprKind::Int(value), ExprTy::Int),
            Token::String(text) => (ExprKind::String(text.clone()), ExprTy::String),
            &Token::Word(word @ ("true" | "false")) => {
                (ExprKind::Bool(word == "true"), ExprTy::Bool)
            }
            Token::Error => (ExprKind::Error, ExprTy::Error),
            Token::Word("if") if self.is_keyword_if() => {
                let keyword = self.tokens[0].1.clone();
                return self.nested(&keyword, Self::conditional);
            }
            &Token::Word(name) => return self.attribute(name),
            Token::Punctuation("(") => {
                let open = self.take();
                let mut inner = self.nested(&open, Self::expression)?;
                inner.span = open.start..self.expect(")")?.end;
                return Some(inner);
            }
            _ => return self.expected("an attribute or a literal"),
        };
        Some(Expr { kind, ty, span: self.take() })
    }

    /// An attribute may be named `if`, and `r#if` always names one.
    fn is_keyword_if(&self) -> bool {
        let (token, span) = &self.tokens[0];
        *token == Token::Word("if")
            && span.len() == 2
            && !self.typer.resolver.names.attributes.has("if")
    }

    /// `if a { b } else if c { d } else { e }`.
    fn conditional(&mut self) -> Option<Expr> {
        let mut branches = Vec::new();
        while self.is_keyword_if() {
            let start = self.take().start;
            branches.push((start, self.expression()?, self.arm()?.0));
            if *self.peek() != Token::Word("else") {
                return self.expected("`else`");
            }
            self.take();
        }
        let (mut whole, end) = self.arm()?;
        for (start, condition, then) in branches.into_iter().rev() {
            whole = self.typer.conditional([condition, then, whole], start..end);
        }
        Some(whole)
    }

    /// An expression in braces, and where those end.
    fn arm(&mut self) -> Option<(Expr, usize)> {
        self.expect("{")?;
        Some((self.expression()?, self.expect("}")?.end))
    }

    fn attribute(&mut self, word: &str) -> Option<Expr> {
        let span = self.take();
        if word != "attr" || self.eat("(").is_none() {
            // `a-b` is a subtraction, though it may have been meant as a name.
            let Some(whole) = self.typer.mistaken_subtraction(word, &span) else {
                return Some(self.typer.attribute(word, span));
            };
            while self.tokens[0].1.start < whole.span.end {
                self.take();
            }
            return Some(whole);
        }
        let Token::String(name) = self.peek() else { return self.expected("a name in quotes") };
        self.take();
        let end = self.expect(")")?.end;
        Some(self.typer.attribute(name, span.start..end))
    }

    fn method(&mut self, receiver: Expr) -> Option<Expr> {
        let method = match self.peek() {
            Token::Word(name) => Method::named(name),
            _ => None,
        };
        if *self.peek() == Token::Word("contains") {
            return self.expected("`has`");
        }
        let Some(method) = method else { return self.expected(&Method::expected()) };
        self.take();
        let open = self.expect("(")?;
        let argument = if method.takes_argument() {
            Some(self.nested(&open, Self::expression)?)
        } else {
            None
        };
        let span = receiver.span.start..self.expect(")")?.end;
        Some(self.typer.call(method, receiver, argument, span))
    }
}
