//! From tokens to the syntax tree, by recursive descent.

mod attr;
mod declarations;
mod directives;
mod expressions;
mod statements;

use super::ast::{ExprId, Name, Symbol, Tree};
use super::lexer::{self, Keyword, Kind, Token};
use super::{Outcome, invalid};
use crate::{Diagnostic, Span};

struct Parser<'s> {
    source: &'s str,
    tokens: Vec<Token>,
    at: usize,
    tree: Tree<'s>,
    /// For each symbol, the local declaration that it names here.
    locals: Vec<Option<Local>>,
    /// What each declaration of the open blocks has hidden.
    hidden: Vec<(Symbol, Option<Local>)>,
    /// How many declarations the function has had.
    local_count: u32,
    /// How many levels of declarations are open, and how many braces.
    level: usize,
    braces: usize,
    nesting: usize,
    /// The items of the lists that are still open.
    items: Vec<ExprId>,
}

#[derive(Clone, Copy)]
struct Local {
    number: u32,
    level: usize,
    span: Span,
    /// The offset at which it comes into scope.
    from: u32,
}

pub(super) fn parse(source: &str) -> Outcome<Tree<'_>> {
    let (tokens, symbols) = lexer::tokens(source)?;
    let locals = vec![None; symbols.len()];
    let expressions = Vec::with_capacity(tokens.len() / 2);
    let mut parser = Parser {
        source,
        tokens,
        at: 0,
        tree: Tree { symbols, expressions, ..Tree::default() },
        locals,
        hidden: Vec::new(),
        local_count: 0,
        level: 0,
        braces: 0,
        nesting: 1,
        items: Vec::new(),
    };
    parser.directives()?;
    while parser.peek() != Kind::End {
        if !parser.eat_sign(b';') {
            parser.declaration()?;
        }
    }
    Ok(parser.tree)
}

impl<'s> Parser<'s> {
    fn peek(&self) -> Kind {
        self.tokens[self.at].kind
    }

    fn span(&self) -> Span {
        self.tokens[self.at].span
    }

    /// From the start of `first` to the end of the last token that was taken.
    fn since(&self, first: Span) -> Span {
        (first.range().start..self.tokens[self.at - 1].span.range().end).into()
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.peek() == kind;
        self.at += usize::from(is_there);
        is_there
    }

    fn eat_sign(&mut self, sign: u8) -> bool {
        self.eat(Kind::Sign(sign))
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.eat(Kind::Keyword(keyword))
    }

    fn expect(&mut self, sign: u8) -> Outcome {
        if self.eat_sign(sign) { Ok(()) } else { self.expected(&format!("`{}`", char::from(sign))) }
    }

    #[cold]
    fn expected<T>(&self, what: &str) -> Outcome<T> {
        if self.peek() == Kind::End {
            let last = self.tokens[self.at.saturating_sub(1)].span;
            return invalid(last, format!("expected {what} after this, but the text ends"));
        }
        invalid(
            self.span(),
            format!("expected {what}, found `{}`", &self.source[self.span().range()]),
        )
    }

    /// Any identifier, such as a member's or an extension's.
    fn word(&mut self) -> Outcome<Name> {
        let Token { kind: Kind::Name(symbol), span } = self.tokens[self.at] else {
            return self.expected("a name");
        };
        self.at += 1;
        Ok(Name { symbol, span })
    }

    /// The name that something is declared with.
    fn new_name(&mut self) -> Outcome<Name> {
        let name = self.word()?;
        if lexer::is_reserved(&self.tree[name.symbol]) {
            return invalid(
                name.span,
                format!("`{}` is reserved in WGSL, so it can't be a name", &self.tree[name.symbol]),
            );
        }
        Ok(name)
    }

    /// Items with commas between them, and perhaps after them, and then `close`.
    fn separated(
        &mut self,
        close: Kind,
        sign: char,
        mut item: impl FnMut(&mut Self) -> Outcome,
    ) -> Outcome {
        while !self.eat(close) {
            item(self)?;
            if !self.eat_sign(b',') && self.peek() != close {
                return self.expected(&format!("`,` or `{sign}`"));
            }
        }
        Ok(())
    }

    fn declare_local(&mut self, Name { symbol, span }: Name) -> Outcome {
        let from = self.span().range().start as u32;
        let local = Local { number: self.local_count, level: self.level, span, from };
        let before = self.locals[symbol.0 as usize].replace(local);
        if let Some(first) = before.filter(|it| it.level == self.level) {
            return Err(declared_twice(&self.tree[symbol], span, first.span).into());
        }
        self.hidden.push((symbol, before));
        self.local_count += 1;
        Ok(())
    }

    /// Runs `parse` one level of declarations further in.
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = self.hidden.len();
        self.level += 1;
        let parsed = crate::nesting::descend(|| parse(self))?;
        self.level -= 1;
        let end = self.span().range().start;
        for (symbol, before) in self.hidden.drain(outer..).rev() {
            if let Some(local) = std::mem::replace(&mut self.locals[symbol.0 as usize], before) {
                self.tree.scopes.push(Name { symbol, span: (local.from as usize..end).into() });
            }
        }
        Ok(parsed)
    }
}

pub(super) fn declared_twice(name: &str, span: Span, first: Span) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is declared twice"))
        .at(span)
        .label(first, "the first is here")
}

/// For `a < b, c > d`, where `a` is a value.
pub(super) fn not_a_template(name: &str) -> String {
    format!(
        "`{name}` is a value, but this reads as its template list; \
         put the comparison in parentheses"
    )
}
