//! What `#define` and the command line make of each name.

use std::collections::HashMap;
use std::rc::Rc;

use super::lexer::{Kind, Lexer, Token};
use super::{SyntaxError, constant, limits};

/// The most that are looked at to evaluate one argument or condition.
const MAX_TOKENS: usize = 256;

#[derive(Clone, Default)]
pub(super) enum Meaning<'a> {
    /// It is up to the file that includes this one.
    #[default]
    Unknown,
    Undefined,
    TakesArguments,
    Text(Rc<[Token<'a>]>),
    /// Undecided branches leave it in different ways. This is the first text that it was given.
    InDoubt(Option<Rc<[Token<'a>]>>),
}

impl<'a> Meaning<'a> {
    fn text(&self) -> Option<&Rc<[Token<'a>]>> {
        match self {
            Self::Text(text) | Self::InDoubt(Some(text)) => Some(text),
            _ => None,
        }
    }

    /// What is known of a name that has this meaning or a `later` one.
    pub(super) fn or(&self, later: &Self) -> Self {
        let is_same = match (self, later) {
            (Self::Text(a), Self::Text(b)) => {
                a.iter().map(|it| it.text).eq(b.iter().map(|it| it.text))
            }
            (Self::Unknown, Self::Unknown)
            | (Self::Undefined, Self::Undefined)
            | (Self::TakesArguments, Self::TakesArguments) => true,
            _ => false,
        };
        if is_same { self.clone() } else { Self::InDoubt(self.text().or(later.text()).cloned()) }
    }
}

pub(super) struct Macros<'a> {
    /// Those of the command line, which the file can't change.
    given: HashMap<&'a str, Meaning<'a>>,
    defined: HashMap<&'a str, Meaning<'a>>,
    /// How many times a name has been given a meaning.
    pub(super) changes: usize,
}

pub(super) struct Expansion<'a> {
    pub(super) tokens: Vec<Token<'a>>,
    /// Why the tokens may be others for a C compiler.
    pub(super) guess: Option<String>,
}

impl<'a> Macros<'a> {
    /// Whoever includes the file has defined the `wanted` macros.
    pub(super) fn new(
        wanted: &[&'a str],
        defines: &'a [(String, Option<String>)],
    ) -> Result<Self, SyntaxError> {
        let given = wanted.iter().map(|&name| (name, Meaning::TakesArguments)).collect();
        let mut macros = Self { given, defined: HashMap::new(), changes: 0 };
        for (name, text) in defines {
            let Some(text) = text else {
                macros.set(name, Meaning::Undefined);
                continue;
            };
            let tokens = Lexer::new(text).collect::<Result<_, _>>();
            let tokens =
                tokens.map_err(|(_, why)| SyntaxError::InDefinition { name: name.clone(), why })?;
            macros.given.insert(name, Meaning::Text(tokens));
        }
        Ok(macros)
    }

    /// Gives back what the file had made of the name before.
    pub(super) fn set(&mut self, name: &'a str, meaning: Meaning<'a>) -> Meaning<'a> {
        self.changes += 1;
        self.defined.insert(name, meaning).unwrap_or_default()
    }

    pub(super) fn meaning(&self, name: &str) -> &Meaning<'a> {
        self.given.get(name).or_else(|| self.defined.get(name)).unwrap_or(&Meaning::Unknown)
    }

    pub(super) fn text(&self, name: &str) -> Option<&[Token<'a>]> {
        self.meaning(name).text().map(|text| &**text)
    }

    pub(super) fn is_defined(&self, name: &str) -> Option<bool> {
        match self.meaning(name) {
            Meaning::Unknown => limits::find(name).map(|_| true),
            Meaning::InDoubt(_) => None,
            Meaning::Undefined => Some(false),
            Meaning::TakesArguments | Meaning::Text(_) => Some(true),
        }
    }

    /// `tokens` with each defined name replaced, unless that goes on too long.
    pub(super) fn expand(&self, tokens: &[Token<'a>]) -> Option<Expansion<'a>> {
        self.replace(tokens, false)
    }

    /// Whether the condition of an `#if` holds, if that can be known.
    pub(super) fn decide(&self, condition: &[Token<'a>]) -> Option<bool> {
        constant::holds(&self.replace(condition, true)?.tokens)
    }

    /// In a condition nothing is guessed, so a name that is in doubt stays.
    fn replace(&self, tokens: &[Token<'a>], is_condition: bool) -> Option<Expansion<'a>> {
        const MAX_BYTES: usize = 64 << 10;
        let mut expansion = Expansion { tokens: Vec::new(), guess: None };
        let (mut pending, mut steps, mut bytes) = (vec![tokens], 0, 0);
        while let Some(top) = pending.last_mut() {
            let Some(&token) = top.split_off_first() else {
                pending.pop();
                continue;
            };
            (steps, bytes) = (steps + 1, bytes + token.text.len());
            if steps > MAX_TOKENS || bytes > MAX_BYTES {
                return None;
            }
            let (name, number) = (token.text, |text| Token { kind: Kind::Number, text, ..token });
            if is_condition && name == "defined" {
                expansion.tokens.push(match self.is_defined(operand_of_defined(top)?) {
                    Some(is_defined) => number(if is_defined { "1" } else { "0" }),
                    None => token,
                });
                continue;
            }
            match (self.meaning(name), limits::find(name)) {
                (Meaning::Text(text), _) => pending.push(text),
                (Meaning::InDoubt(Some(text)), _) if !is_condition => {
                    expansion.guess = Some(format!(
                        "`{name}` depends on an undecided `#if`, and its first definition is taken"
                    ));
                    pending.push(text);
                }
                (Meaning::Undefined, _) if is_condition => expansion.tokens.push(number("0")),
                (Meaning::Unknown, Some((text, varies))) if !(varies && is_condition) => {
                    if varies {
                        expansion.guess = Some(format!(
                            "`{name}` differs between platforms, and that of x86-64 Linux is taken"
                        ));
                    }
                    expansion.tokens.extend(Lexer::new(text).flatten());
                }
                _ => expansion.tokens.push(token),
            }
        }
        Some(expansion)
    }
}

/// Takes `NAME` or `(NAME)`.
fn operand_of_defined<'a>(tokens: &mut &[Token<'a>]) -> Option<&'a str> {
    let (name, rest) = match *tokens {
        [Token { text: "(", .. }, name, Token { text: ")", .. }, rest @ ..] | [name, rest @ ..] => {
            (name, rest)
        }
        [] => return None,
    };
    *tokens = rest;
    (name.kind == Kind::Word).then_some(name.text)
}
