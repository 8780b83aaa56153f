//! The preprocessor's lines. `#if 0` hides tokens, and `#define` gives names values.
//!
//! Any other condition depends on the file that includes this one, so all its branches are read.

use std::collections::HashMap;
use std::iter::Peekable;

use super::lexer::{Lexer, Source, Token};

/// The most that are looked at to evaluate one argument.
const MAX_TOKENS: usize = 256;

pub(super) struct Preprocessor<'a> {
    source: &'a Source,
    lexer: Peekable<Lexer<'a>>,
    given: HashMap<&'a str, Vec<Token<'a>>>,
    /// `None` for a name that two branches define in different ways.
    defined: HashMap<&'a str, Option<Vec<Token<'a>>>>,
    open: Vec<Conditional>,
    /// How many times a branch has begun that may or may not be taken.
    pub(super) conditionals: usize,
    /// The lines with an `#include`.
    pub(super) includes: Vec<usize>,
}

struct Conditional {
    at: usize,
    is_hidden: bool,
    /// Whether all later branches are hidden.
    is_settled: bool,
    is_in_doubt: bool,
}

impl<'a> Preprocessor<'a> {
    pub(super) fn new(source: &'a Source, defines: &'a [(String, String)]) -> Result<Self, String> {
        let given = defines.iter().map(|(name, text)| {
            let tokens = Lexer::new(text).collect::<Result<_, _>>();
            Ok((
                name.as_str(),
                tokens.map_err(|(_, why)| format!("in the value of `{name}`, {why}"))?,
            ))
        });
        Ok(Self {
            source,
            lexer: Lexer::new(&source.text).peekable(),
            given: given.collect::<Result<_, String>>()?,
            defined: HashMap::new(),
            open: Vec::new(),
            conditionals: 0,
            includes: Vec::new(),
        })
    }

    /// The next token that is neither hidden nor part of a directive.
    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>, String> {
        while let Some(token) = self.lexer.next() {
            let token = token.map_err(|(at, why)| self.source.fault(at, why))?;
            if token.starts_line && token.text == "#" {
                let is_on_line = |next: &Result<Token<'_>, _>| next.is_ok_and(|it| !it.starts_line);
                let mut line = std::iter::from_fn(|| self.lexer.next_if(is_on_line)).flatten();
                // A longer one is of no use, since `expand` would give up on it.
                let start: Vec<_> = line.by_ref().take(2 * MAX_TOKENS).collect();
                line.for_each(drop);
                self.directive(token.at, &start)?;
            } else if !self.is_hidden() {
                return Ok(Some(token));
            }
        }
        match self.open.last() {
            Some(open) => Err(self.source.fault(open.at, "the `#if` has no `#endif`")),
            None => Ok(None),
        }
    }

    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|open| open.is_hidden)
    }

    fn directive(&mut self, at: usize, line: &[Token<'a>]) -> Result<(), String> {
        let Some((directive, rest)) = line.split_first() else { return Ok(()) };
        let holds = match (directive.text, rest) {
            ("else", _) | ("if" | "elif", [Token { text: "1" | "true", .. }]) => Some(true),
            ("if" | "elif", [Token { text: "0" | "false", .. }]) => Some(false),
            _ => None,
        };
        let source = self.source;
        let stray = || source.fault(at, &format!("the `#{}` has no `#if`", directive.text));
        match (directive.text, rest) {
            ("if" | "ifdef" | "ifndef", _) => {
                let is_settled = self.is_hidden();
                self.enter(
                    Conditional { at, is_hidden: true, is_settled, is_in_doubt: false },
                    holds,
                );
            }
            ("else" | "elif" | "elifdef" | "elifndef", _) => {
                let open = self.open.pop().ok_or_else(stray)?;
                self.enter(open, holds);
            }
            ("endif", _) => {
                self.conditionals += usize::from(self.open.pop().ok_or_else(stray)?.is_in_doubt);
            }
            ("define", [name, body @ ..]) if !self.is_hidden() => self.define(*name, body),
            ("include", _) if !self.is_hidden() => self.includes.push(source.line(at)),
            ("undef", [name]) if !self.is_hidden() => _ = self.defined.remove(name.text),
            _ => {}
        }
        Ok(())
    }

    /// Starts a branch, whose condition `holds`, fails or is unknown.
    fn enter(&mut self, mut open: Conditional, holds: Option<bool>) {
        open.is_hidden = open.is_settled || holds == Some(false);
        open.is_in_doubt |= !open.is_hidden && holds.is_none();
        open.is_settled |= holds == Some(true);
        self.conditionals += usize::from(open.is_in_doubt);
        self.open.push(open);
    }

    fn define(&mut self, name: Token<'a>, body: &[Token<'a>]) {
        if body.first().is_some_and(|next| next.text == "(" && next.at == name.at + name.text.len())
        {
            return; // It takes arguments.
        }
        let known = self.defined.entry(name.text).or_insert_with(|| Some(body.into()));
        known.take_if(|known| known.iter().map(|it| it.text).ne(body.iter().map(|it| it.text)));
    }

    /// `tokens` with each defined name replaced, unless that is in doubt or goes on too long.
    pub(super) fn expand(&self, tokens: &[Token<'a>]) -> Option<Vec<Token<'a>>> {
        const MAX_BYTES: usize = 64 << 10;
        let (mut expanded, mut pending) = (Vec::new(), vec![tokens.iter()]);
        let (mut steps, mut bytes) = (0, 0);
        while let Some(top) = pending.last_mut() {
            let Some(&token) = top.next() else {
                pending.pop();
                continue;
            };
            (steps, bytes) = (steps + 1, bytes + token.text.len());
            if steps > MAX_TOKENS || bytes > MAX_BYTES {
                return None;
            }
            match (self.given.get(token.text), self.defined.get(token.text)) {
                (Some(body), _) => pending.push(body.iter()),
                (None, Some(body)) => pending.push(body.as_ref()?.iter()),
                (None, None) => expanded.push(token),
            }
        }
        Some(expanded)
    }
}
