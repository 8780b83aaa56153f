//! A cursor over tokens.

use super::lexer::{Kind, Token};
use crate::{Diagnostic, Span};

pub(super) struct Tokens<'s> {
    /// Ends with `Kind::End`, which the cursor never passes.
    all: Vec<Token<'s>>,
    at: usize,
}

impl<'s> Tokens<'s> {
    pub(super) fn new(all: Vec<Token<'s>>) -> Self {
        Self { all, at: 0 }
    }

    pub(super) fn peek(&self) -> Token<'s> {
        self.all[self.at]
    }

    pub(super) fn advance(&mut self) -> Token<'s> {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    /// From `first` to the last token that was taken.
    pub(super) fn span_from(&self, first: Token<'_>) -> Span {
        let last = self.all[self.at.saturating_sub(1)];
        (first.start..(last.start + last.text.len()).max(first.start)).into()
    }

    /// Takes the next token if it is spelt so.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.at += usize::from(found);
        found
    }

    pub(super) fn eat_kind(&mut self, kind: Kind) -> Option<Token<'s>> {
        (self.peek().kind == kind).then(|| self.advance())
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<(), Diagnostic> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub(super) fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'s>, Diagnostic> {
        self.eat_kind(kind).ok_or_else(|| self.expected(what))
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let token = self.peek();
        let found = match token.kind {
            Kind::LineEnd => "the end of the line".to_owned(),
            Kind::End => "the end of the file".to_owned(),
            Kind::Attributes => "a list of attributes".to_owned(),
            _ => format!("`{}`", token.text),
        };
        let span = if token.kind == Kind::LineEnd {
            (token.start..token.start).into()
        } else {
            token.span()
        };
        Diagnostic::error(format!("expected {what}, found {found}")).at(span)
    }

    pub(super) fn skip_line_ends(&mut self) {
        while self.eat_kind(Kind::LineEnd).is_some() {}
    }

    /// A line may also end at the `}` of its block.
    pub(super) fn at_line_end(&self) -> bool {
        matches!(self.peek().kind, Kind::LineEnd | Kind::End) || self.peek().text == "}"
    }

    pub(super) fn end_line(&mut self) -> Result<(), Diagnostic> {
        if !self.at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        self.skip_line_ends();
        Ok(())
    }

    /// A number with no suffix.
    pub(super) fn count(&mut self) -> Result<u32, Diagnostic> {
        let count =
            self.peek().text.parse().map_err(|_| self.expected("a whole number below 2^32"))?;
        self.advance();
        Ok(count)
    }
}
