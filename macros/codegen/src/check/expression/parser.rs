//! The grammar of expressions, by precedence climbing.

use std::ops::Range;

use attrium_runtime::tables::Operator;

use super::Refusal;
use super::lexer::{Spanned, Token};
use super::typing::{Operand, Typer};

const MAX_DEPTH: usize = 32;
const COMPARISON: u8 = 3;

fn infix(token: &Token<'_>) -> Option<(Operator, u8)> {
    let Token::Punctuation(spelling) = token else { return None };
    Some(match *spelling {
        "||" => (Operator::Or, 1),
        "&&" => (Operator::And, 2),
        "==" => (Operator::Equal, COMPARISON),
        "!=" => (Operator::NotEqual, COMPARISON),
        "<" => (Operator::Less, COMPARISON),
        "<=" => (Operator::LessOrEqual, COMPARISON),
        ">" => (Operator::Greater, COMPARISON),
        ">=" => (Operator::GreaterOrEqual, COMPARISON),
        "+" => (Operator::Add, 4),
        "-" => (Operator::Subtract, 4),
        "*" => (Operator::Multiply, 5),
        "/" => (Operator::Divide, 5),
        "%" => (Operator::Remainder, 5),
        _ => return None,
    })
}

pub(super) fn parse(tokens: &[Spanned<'_>], typer: &mut Typer<'_>) -> Result<Operand, Refusal> {
    let mut parser = Parser { tokens, typer, depth: 0 };
    let whole = parser.binary(0)?;
    if *parser.peek() == Token::End { Ok(whole) } else { Err(parser.expected("an operator")) }
}

struct Parser<'p, 't> {
    /// Those that are left. The last is never taken.
    tokens: &'p [Spanned<'p>],
    typer: &'p mut Typer<'t>,
    depth: usize,
}

impl<'p> Parser<'p, '_> {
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

    fn expect(&mut self, punctuation: &'static str) -> Result<Range<usize>, Refusal> {
        self.eat(punctuation).ok_or_else(|| self.expected(&format!("`{punctuation}`")))
    }

    fn expected(&self, what: &str) -> Refusal {
        let (token, span) = &self.tokens[0];
        let found = if *token == Token::End {
            "the end of the expression".into()
        } else {
            self.typer.quote(span)
        };
        Refusal::At(span.clone(), format!("expected {what}, found {found}"))
    }

    fn nested(
        &mut self,
        at: &Range<usize>,
        parse: fn(&mut Self) -> Result<Operand, Refusal>,
    ) -> Result<Operand, Refusal> {
        if self.depth == MAX_DEPTH {
            return Err(Refusal::At(
                at.clone(),
                format!("the expression is nested over the limit of {MAX_DEPTH} deep"),
            ));
        }
        self.depth += 1;
        let operand = parse(self);
        self.depth -= 1;
        operand
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Operand, Refusal> {
        let mut left = self.unary()?;
        let mut previous = None;
        while let Some((operator, precedence)) =
            infix(self.peek()).filter(|&(_, precedence)| precedence > floor)
        {
            let span = self.take();
            if previous.replace(precedence) == Some(COMPARISON) && precedence == COMPARISON {
                return Err(Refusal::At(
                    span,
                    "comparisons can't be chained; join them with `&&`".into(),
                ));
            }
            let right = self.binary(precedence)?;
            left = self.typer.binary(operator, &span, &left, &right)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Operand, Refusal> {
        if let Token::Punctuation(sign @ ("!" | "-")) = *self.peek() {
            let span = self.take();
            let operand = self.nested(&span, Self::unary)?;
            return self.typer.prefix(sign == "!", &span, &operand);
        }
        let mut operand = self.primary()?;
        while self.eat(".").is_some() {
            operand = self.method(operand)?;
        }
        Ok(operand)
    }

    fn primary(&mut self) -> Result<Operand, Refusal> {
        match self.peek() {
            literal @ (Token::Int(_) | Token::String(_) | Token::Word("true" | "false")) => {
                let span = self.take();
                Ok(self.typer.literal(literal, span))
            }
            &Token::Word(name) => {
                let span = self.take();
                if name != "attr" || self.eat("(").is_none() {
                    return self.typer.attribute(name, span);
                }
                let Token::String(name) = self.peek() else {
                    return Err(self.expected("a name in quotes"));
                };
                self.take();
                let end = self.expect(")")?.end;
                self.typer.attribute(name, span.start..end)
            }
            Token::Punctuation("(") => {
                let open = self.take();
                let mut inner = self.nested(&open, |this| this.binary(0))?;
                inner.span = open.start..self.expect(")")?.end;
                Ok(inner)
            }
            _ => Err(self.expected("an attribute or a literal")),
        }
    }

    fn method(&mut self, receiver: Operand) -> Result<Operand, Refusal> {
        let &Token::Word(name @ ("is_set" | "has" | "len")) = self.peek() else {
            return Err(self.expected("`is_set()`, `has(..)` or `len()`"));
        };
        self.take();
        let open = self.expect("(")?;
        let item =
            if name == "has" { Some(self.nested(&open, |this| this.binary(0))?) } else { None };
        let span = receiver.span.start..self.expect(")")?.end;
        match item {
            Some(item) => self.typer.has(&receiver, &item, span),
            None if name == "len" => self.typer.len(&receiver, span),
            None => self.typer.is_set(&receiver, span),
        }
    }
}
