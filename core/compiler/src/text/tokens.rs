//! A cursor over tokens.

use super::lexer::{Kind, Token, token_at};
use crate::{Diagnostic, Span};

/// It holds one token at a time, since a list of them all would be many times the size of the text.
#[derive(Clone)]
pub(super) struct Tokens<'s> {
    source: &'s str,
    next: Token<'s>,
    /// Where the last token that was taken ends.
    taken: usize,
}

impl<'s> Tokens<'s> {
    /// Refuses a text in which something is not a token.
    pub(super) fn new(source: &'s str) -> Result<Self, Diagnostic> {
        let next = token_at(source, 0)?;
        let mut last = next;
        while last.kind != Kind::End {
            last = token_at(source, last.end())?;
        }
        Ok(Self { source, next, taken: 0 })
    }

    pub(super) fn peek(&self) -> Token<'s> {
        self.next
    }

    pub(super) fn advance(&mut self) -> Token<'s> {
        self.taken = self.next.end();
        let following = token_at(self.source, self.taken).expect("`new` has read every token");
        std::mem::replace(&mut self.next, following)
    }

    /// From `first` to the last token that was taken.
    pub(super) fn span_from(&self, first: Token<'_>) -> Span {
        (first.start..self.taken.max(first.start)).into()
    }

    /// Takes the next token if it is spelt so.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        (self.next.text == text).then(|| self.advance()).is_some()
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
