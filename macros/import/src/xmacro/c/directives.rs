//! The preprocessor's lines. A false condition hides tokens, and `#define` gives names values.
//!
//! A condition may depend on the file that includes this one. Then all its branches are read.

use std::iter::Peekable;
use std::rc::Rc;

use super::SyntaxError;
use super::branches::Branches;
use super::lexer::{Lexer, Source, Token, spelling};
use super::macros::{MAX_TOKENS, Macros, Meaning};

/// About what C promises. What a branch defines is copied at each `#endif` around it.
const MAX_UNDECIDED_DEPTH: usize = 64;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Directive {
    pub(crate) line: usize,
    pub(crate) text: String,
}

pub(super) struct Preprocessor<'a> {
    source: &'a Source,
    lexer: Peekable<Lexer<'a>>,
    pub(super) macros: Macros<'a>,
    open: Vec<Conditional>,
    /// For each of `open` that is undecided, its last undecided condition and its branches.
    undecided: Vec<(Rc<Directive>, Branches<'a>)>,
    /// How many times a branch has begun or ended that may or may not be taken.
    pub(super) conditionals: usize,
    pub(super) includes: Vec<Directive>,
}

struct Conditional {
    at: usize,
    is_hidden: bool,
    /// Whether all later branches are hidden.
    is_settled: bool,
    is_undecided: bool,
}

impl<'a> Preprocessor<'a> {
    pub(super) fn new(source: &'a Source, macros: Macros<'a>) -> Self {
        let lexer = Lexer::new(&source.text).peekable();
        let (open, undecided, conditionals, includes) = Default::default();
        Self { source, lexer, macros, open, undecided, conditionals, includes }
    }

    /// The next token that is neither hidden nor part of a directive.
    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>, SyntaxError> {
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

    /// The innermost open condition that is undecided.
    pub(super) fn undecided(&self) -> Option<Rc<Directive>> {
        self.undecided.last().map(|(condition, _)| condition.clone())
    }

    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|open| open.is_hidden)
    }

    fn directive(&mut self, at: usize, line: &[Token<'a>]) -> Result<(), SyntaxError> {
        let Some((directive, rest)) = line.split_first() else { return Ok(()) };
        let source = self.source;
        let stray = || source.fault(at, &format!("the `#{}` has no `#if`", directive.text));
        match (directive.text, rest) {
            ("if" | "ifdef" | "ifndef", _) => {
                let is_settled = self.is_hidden();
                let open = Conditional { at, is_hidden: true, is_settled, is_undecided: false };
                self.begin_branch(open, at, line)?;
            }
            ("else" | "elif" | "elifdef" | "elifndef", _) => {
                let open = self.end_branch().ok_or_else(stray)?;
                self.begin_branch(open, at, line)?;
            }
            ("endif", _) => {
                let open = self.end_branch().ok_or_else(stray)?;
                if let Some((_, branches)) = self.undecided.pop_if(|_| open.is_undecided) {
                    for (name, meaning) in branches.join(&self.macros, open.is_settled) {
                        self.set(name, meaning);
                    }
                }
            }
            _ if self.is_hidden() => {}
            ("define", [name, Token { text: "(", at, .. }, ..])
                if *at == name.at + name.text.len() =>
            {
                self.set(name.text, Meaning::TakesArguments);
            }
            ("define", [name, text @ ..]) => self.set(name.text, Meaning::Text(text.into())),
            ("undef", [name]) => self.set(name.text, Meaning::Undefined),
            ("include" | "include_next" | "import", _) => {
                self.includes.push(self.written(at, line))
            }
            _ => {}
        }
        Ok(())
    }

    fn written(&self, at: usize, line: &[Token<'_>]) -> Directive {
        Directive { line: self.source.line(at), text: format!("#{}", spelling(line)) }
    }

    fn set(&mut self, name: &'a str, meaning: Meaning<'a>) {
        let before = self.macros.set(name, meaning);
        if let Some((_, branches)) = self.undecided.last_mut() {
            branches.record(name, before);
        }
    }

    fn begin_branch(
        &mut self,
        mut open: Conditional,
        at: usize,
        line: &[Token<'a>],
    ) -> Result<(), SyntaxError> {
        let holds = if open.is_settled { Some(false) } else { self.decide(line) };
        if holds.is_none() {
            let earlier = self.undecided.pop_if(|_| open.is_undecided);
            let branches = earlier.map(|(_, branches)| branches).unwrap_or_default();
            self.undecided.push((Rc::new(self.written(at, line)), branches));
            open.is_undecided = true;
        }
        if self.undecided.len() > MAX_UNDECIDED_DEPTH {
            let why = format!(
                "this is over the limit of {MAX_UNDECIDED_DEPTH} undecided conditions within each other"
            );
            return Err(self.source.fault(at, &why));
        }
        open.is_hidden = holds == Some(false);
        open.is_settled |= holds == Some(true);
        self.conditionals += usize::from(open.is_undecided);
        self.open.push(open);
        Ok(())
    }

    fn end_branch(&mut self) -> Option<Conditional> {
        let open = self.open.pop()?;
        if open.is_undecided {
            self.conditionals += 1;
            if !open.is_hidden {
                self.undecided.last_mut()?.1.end_branch(&mut self.macros);
            }
        }
        Some(open)
    }

    /// Whether the branch that `line` starts is taken, if no earlier one is.
    fn decide(&self, line: &[Token<'a>]) -> Option<bool> {
        let (directive, condition) = line.split_first()?;
        match (directive.text, condition) {
            ("else", _) => Some(true),
            ("if" | "elif", _) => self.macros.decide(condition),
            ("ifndef", [name]) if self.is_guard(name.text) => Some(true),
            ("ifdef" | "elifdef", [name, ..]) => self.macros.is_defined(name.text),
            (_, [name, ..]) => self.macros.is_defined(name.text).map(|is_defined| !is_defined),
            _ => None,
        }
    }

    /// Whether the next line defines an unknown `name`, as in an include guard or a fallback.
    fn is_guard(&self, name: &str) -> bool {
        let next = self.lexer.clone().take(3).flatten().map(|token| token.text);
        matches!(self.macros.meaning(name), Meaning::Unknown) && next.eq(["#", "define", name])
    }
}
