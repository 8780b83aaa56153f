//! The preprocessor's lines. A false condition hides tokens, and `#define` gives names values.
//!
//! A condition may depend on the file that includes this one. Then all its branches are read.

use std::collections::HashMap;
use std::iter::Peekable;
use std::rc::Rc;

use super::SyntaxError;
use super::branches::Branches;
use super::lexer::{Kind, Lexer, Source, Token, parenthesized, spelling};
use super::macros::{Macros, Meaning};
use super::pushed::Pushed;
use super::rows::{Definition, Rows};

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
    pub(super) rows: Rows<'a>,
    pushed: HashMap<&'a str, Pushed<'a>>,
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
    /// Where the innermost undecided branch starts, which may be this one or one around it.
    undecided_branch: Option<usize>,
}

impl<'a> Preprocessor<'a> {
    pub(super) fn new(source: &'a Source, macros: Macros<'a>, rows: Rows<'a>) -> Self {
        let lexer = Lexer::new(&source.text).peekable();
        let (pushed, open, undecided, conditionals, includes) = Default::default();
        Self { source, lexer, macros, rows, pushed, open, undecided, conditionals, includes }
    }

    /// The next token that is neither hidden nor part of a directive.
    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>, SyntaxError> {
        while let Some(token) = self.lexer.next() {
            let token = token.map_err(|(at, why)| self.source.fault(at, why))?;
            if token.starts_line && token.text == "#" {
                let is_on_line = |next: &Result<Token<'_>, _>| next.is_ok_and(|it| !it.starts_line);
                let line = std::iter::from_fn(|| self.lexer.next_if(is_on_line)).flatten();
                let line = Vec::from_iter(line);
                self.directive(token.at, &line)?;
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

    /// Follows a name that was just read into its definition, where there may be rows.
    pub(super) fn use_name(&mut self, name: Token<'a>) -> Result<(), SyntaxError> {
        if !self.rows.is_defined(name.text) {
            return Ok(());
        }
        // The arguments are only looked at here, since they may hold rows of their own.
        let (mut list, mut depth) = (Vec::new(), 0);
        for token in self.lexer.clone().map_while(Result::ok) {
            depth += i64::from(token.text == "(") - i64::from(token.text == ")");
            list.push(token);
            if depth <= 0 {
                break;
            }
        }
        let undecided = self.undecided();
        self.rows.use_name(name, &list, undecided, &self.macros)
    }

    fn undecided_branch(&self) -> Option<usize> {
        self.open.last().and_then(|open| open.undecided_branch)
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
                let open = Conditional {
                    at,
                    is_hidden: true,
                    is_settled,
                    is_undecided: false,
                    undecided_branch: None,
                };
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
            ("define", [name, rest @ ..]) => self.define(*name, rest)?,
            ("undef", [name, ..]) => self.undefine(name.text, Meaning::Undefined)?,
            ("pragma", [Token { text: verb @ ("push_macro" | "pop_macro"), .. }, _, name, ..])
                if name.kind == Kind::String =>
            {
                self.push_or_pop(*verb == "push_macro", name.text.trim_matches('"'));
            }
            ("include" | "include_next" | "import", _) => {
                self.includes.push(self.written(at, line))
            }
            _ => {}
        }
        Ok(())
    }

    fn define(&mut self, name: Token<'a>, rest: &[Token<'a>]) -> Result<(), SyntaxError> {
        let list = parenthesized(rest).filter(|list| list[0].at == name.end());
        let body: Rc<[_]> = rest[list.map_or(0, <[_]>::len)..].into();
        let parameters = list.map(|list| {
            let names = list.iter().filter(|token| token.kind == Kind::Word).map(|it| it.text);
            names.chain(["__VA_ARGS__"]).zip(0..).collect()
        });
        let meaning =
            if list.is_some() { Meaning::TakesArguments } else { Meaning::Text(body.clone()) };
        self.undefine(name.text, meaning)?;
        let undecided = self.undecided();
        self.rows.define(Definition { name: name.text, parameters, body, undecided });
        Ok(())
    }

    /// Ends the definition that `name` had, and gives it a new meaning.
    fn undefine(&mut self, name: &'a str, meaning: Meaning<'a>) -> Result<(), SyntaxError> {
        // After an undecided branch, the earlier definition may still be the one in force.
        if self.undecided.is_empty() {
            self.rows.undefine(name, &self.macros)?;
        }
        self.set(name, meaning);
        Ok(())
    }

    fn push_or_pop(&mut self, is_push: bool, name: &'a str) {
        let (branch, current) = (self.undecided_branch(), self.macros.meaning(name));
        let pushed = self.pushed.entry(name).or_default();
        if is_push {
            pushed.push(current.clone(), branch);
            self.rows.push(name);
        } else {
            let meaning = pushed.pop(current, branch);
            self.rows.pop(name, branch.is_none());
            self.set(name, meaning);
        }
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
        open.undecided_branch = if open.is_undecided { Some(at) } else { self.undecided_branch() };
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
