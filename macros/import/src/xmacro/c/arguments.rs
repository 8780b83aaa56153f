//! What one argument of a call comes to.

use super::constant::{self, Constant};
use super::lexer::{self, Kind, Token};
use super::macros::{Expansion, Macros};

#[derive(Default)]
pub(crate) struct Argument {
    /// As written, with one space for each gap.
    pub(crate) text: String,
    /// What it comes to, once `#define`d names are replaced.
    pub(crate) constant: Option<Constant>,
    /// The names without which it has no value.
    pub(crate) unknown_names: Vec<String>,
    /// The macros that stood around its strings, as in `N_("text")`, and were passed over.
    pub(crate) wrappers: Vec<String>,
    /// The names that it joins with `|`, if it joins any.
    pub(crate) joined_names: Vec<String>,
    /// Why its value may not be the one that a C compiler finds.
    pub(crate) guess: Option<String>,
}

impl Argument {
    pub(super) fn new<'a>(tokens: &[Token<'a>], macros: &Macros<'a>) -> Self {
        let mut argument = Self { text: lexer::spelling(tokens), ..Self::default() };
        let Some(Expansion { tokens: expanded, guess }) = macros.expand(tokens) else {
            return argument;
        };
        argument.guess = guess;
        if expanded.iter().any(|token| token.text.contains(char::REPLACEMENT_CHARACTER)) {
            argument.guess = Some("U+FFFD stands in it for bytes that are not UTF-8".into());
        }
        if expanded.iter().any(|token| token.text == "|") {
            argument.joined_names = joined_names(tokens, macros);
        }
        argument.constant = constant::evaluate(&expanded);
        if argument.constant.is_none()
            && let (strings, wrappers) = unwrapped(&expanded)
            && let Some(text @ Constant::String(_)) = constant::evaluate(&strings)
        {
            (argument.constant, argument.wrappers) = (Some(text), wrappers);
        }
        argument.unknown_names = constant::unknown_names(&expanded);
        argument
    }

    /// The bytes that replacing names has made of it.
    pub(super) fn expanded_len(&self) -> usize {
        let lists = [&self.unknown_names, &self.wrappers, &self.joined_names];
        let names: usize = lists.into_iter().flatten().chain(&self.guess).map(String::len).sum();
        names + self.constant.as_ref().and_then(Constant::text).map_or(0, str::len)
    }
}

/// The tokens with each `NAME("text")` replaced by its string, and those names.
fn unwrapped<'a>(tokens: &[Token<'a>]) -> (Vec<Token<'a>>, Vec<String>) {
    let (mut rest, mut wrappers) = (Vec::<Token<'_>>::new(), Vec::new());
    for &token in tokens {
        let strings = rest.iter().rev().take_while(|it| it.kind == Kind::String).count();
        let before = rest.len() - strings;
        match rest[..before] {
            [.., Token { kind: Kind::Word, text: name, .. }, Token { text: "(", .. }]
                if token.text == ")" && strings > 0 && name != "sizeof" =>
            {
                wrappers.push(name.into());
                rest.drain(before - 2..before);
            }
            _ => rest.push(token),
        }
    }
    (rest, wrappers)
}

/// The names in `A | (B | C)`. One that stands for a number says more than the number, so it stays.
///
/// The depth is bounded, since `tokens` could be expanded.
fn joined_names<'a>(tokens: &[Token<'a>], macros: &Macros<'a>) -> Vec<String> {
    let mut names = Vec::new();
    for mut part in tokens.split(|token| token.text == "|") {
        while let [Token { text: "(", .. }, rest @ ..] = part {
            part = rest;
        }
        let opened = part.iter().filter(|token| token.text == "(").count();
        while let [rest @ .., Token { text: ")", .. }] = part
            && rest.iter().filter(|token| token.text == ")").count() >= opened
        {
            part = rest;
        }
        if let [name] = part
            && let Some(text) = macros.text(name.text)
            && text.iter().all(|token| token.kind != Kind::Number)
        {
            names.extend(joined_names(text, macros));
        } else if let Some(Constant::String(name)) = constant::evaluate(part) {
            names.push(name);
        } else {
            names.push(lexer::spelling(part));
        }
    }
    names
}
