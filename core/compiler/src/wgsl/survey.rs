//! Measures the text before naga reads it. naga recurses along `a + b + c`, along `else if`, and
//! from a declaration to those that it uses, so those are limited, and they size its stack.

use rustc_hash::FxHashMap;

use super::tokens::tokens;
use crate::{Diagnostic, Span};

/// The most operators, `else`s and brackets on a path from a declaration into one of its parts.
const MAX_CHAIN: usize = 4096;

/// The most statements and declarations, which are counted by their `;` or `}`.
const MAX_STATEMENTS: usize = 1 << 18;

// Enough for an unoptimised naga. Pages that aren't reached cost nothing.
const STACK_BASE: usize = 1 << 20;
const STACK_PER_LINK: usize = 64 << 10;
const STACK_PER_DECLARATION: usize = 2 << 10;

#[derive(Default)]
pub(super) struct Survey<'s> {
    /// The length of the longest chain, and where it ends.
    pub(super) longest: (usize, Option<Span>),
    declarations: usize,
    /// Where each function is named. naga keeps no span for an entry point.
    pub(super) functions: FxHashMap<&'s str, Span>,
}

/// What lies within one pair of brackets: items, between commas or semicolons.
#[derive(Default)]
struct Group {
    /// The links of the current item, and the longest chain in any group within it.
    links: usize,
    inner: usize,
    /// The longest chain of any finished item.
    longest: usize,
}

impl Group {
    fn end_item(&mut self) {
        self.longest = self.longest.max(self.links + self.inner);
        (self.links, self.inner) = (0, 0);
    }
}

impl<'s> Survey<'s> {
    pub(super) fn of(source: &'s str) -> Result<Self, Diagnostic> {
        let (mut survey, mut group, mut enclosing) =
            (Self::default(), Group::default(), Vec::new());
        let (mut previous, mut statements) = ("", 0);
        for (start, token) in tokens(source) {
            let span = Span::from(start..start + token.len());
            if previous == "}" && token != "else" {
                group.end_item();
            }
            match token {
                "(" | "[" | "{" => {
                    group.links += usize::from(token == "[");
                    enclosing.push(std::mem::take(&mut group));
                }
                ")" | "]" | "}" => {
                    group.end_item();
                    let inner = group.longest + 1;
                    group = enclosing.pop().unwrap_or_default();
                    group.inner = group.inner.max(inner);
                }
                "," | ";" => group.end_item(),
                // A doubled sign is one operator.
                "&" | "|" | "<" | ">" if token == previous => {
                    previous = "";
                    continue;
                }
                "=" if previous != "=" => {}
                "+" | "-" | "*" | "/" | "%" | "^" | "&" | "|" | "<" | ">" | "!" | "~" | "="
                | "." | "else" => group.links += 1,
                name if previous == "fn" => _ = survey.functions.insert(name, span),
                _ => {}
            }
            let chain = enclosing.len() + group.links + group.inner;
            if chain > survey.longest.0 {
                survey.longest = (chain, Some(span));
            }
            if matches!(token, ";" | "}") {
                statements += 1;
                survey.declarations += usize::from(enclosing.is_empty());
            }
            if chain > MAX_CHAIN {
                let fault =
                    format!("a chain of operators and brackets passes the limit of {MAX_CHAIN}");
                return Err(Diagnostic::error(fault).at(span));
            } else if statements > MAX_STATEMENTS {
                let fault = format!("there are more statements than the limit of {MAX_STATEMENTS}");
                return Err(Diagnostic::error(fault).at(span));
            }
            previous = token;
        }
        Ok(survey)
    }

    /// The bytes of stack that naga may need.
    pub(super) fn stack(&self) -> usize {
        STACK_BASE + self.longest.0 * STACK_PER_LINK + self.declarations * STACK_PER_DECLARATION
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest(source: &str) -> usize {
        Survey::of(source).unwrap().longest.0
    }

    #[test]
    fn a_chain_runs_through_brackets_but_not_commas() {
        assert_eq!(longest("a + b && c"), 2);
        assert_eq!(longest("f(-1.5, -2.5, a * b * c) + d"), 4);
        assert_eq!(longest("if a {} else if b {} else {} if c {} else {}"), 3);
        assert_eq!(longest("a = &&&&b"), 2);
    }

    #[test]
    fn a_function_in_a_comment_is_not_found() {
        assert_eq!(Survey::of("fn f() {} // fn f()").unwrap().functions["f"].range(), 3..4);
    }
}
