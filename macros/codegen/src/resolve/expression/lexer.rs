//! Splitting an expression into tokens.

use std::ops::Range;

use attrium_engine::raw::magnitude;
use attrium_engine::wording::Quoted;
use rustc_literal_escaper::{EscapeError, unescape_str};

use super::typing::Typer;
use crate::diagnostic::Code;
use crate::operators::{Operator, Syntax};

const MAX_TOKENS: usize = 1024;

/// The punctuation that is no operator.
const DELIMITERS: [&str; 5] = ["(", ")", ".", "{", "}"];

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Int(i128),
    String(String),
    Punctuation(&'static str),
    /// Text that is no token, which has been reported.
    Error,
    End,
}

pub(super) type Spanned<'a> = (Token<'a>, Range<usize>);

/// The tokens of `text`, and then [`Token::End`]. It gives `None` if there are too many.
pub(super) fn tokens<'t>(text: &'t str, typer: &mut Typer<'_, '_, '_>) -> Option<Vec<Spanned<'t>>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let is_method = matches!(tokens.last(), Some((Token::Punctuation("."), _)));
        let (len, token) = token(rest);
        if !is_method
            && rest[len..].starts_with('(')
            && let Some(operator) = Operator::find(&rest[..len], Syntax::is_method)
        {
            let argument = if operator.syntax() == Syntax::BinaryMethod { "b" } else { "" };
            let call = format!("a.{}({argument})", operator.spelling());
            let message = format!("{} calls a function; write `{call}`", Quoted(rest));
            typer.error(Code::ExpressionSyntax, start..text.len(), &message);
            tokens.push((Token::Error, start..text.len()));
            break;
        }
        let span = start..start + len;
        if tokens.len() == MAX_TOKENS {
            typer.error(
                Code::Limit,
                span,
                &format!("the expression is over the limit of {MAX_TOKENS} tokens"),
            );
            return None;
        }
        let token = token.unwrap_or_else(|why| {
            typer.error(
                Code::ExpressionSyntax,
                span.clone(),
                &format!("{} {why}", Quoted(&rest[..len])),
            );
            if &rest[..len] == "=" { Token::Punctuation("==") } else { Token::Error }
        });
        tokens.push((token, span));
        rest = rest[len..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Some(tokens)
}

/// The length of the first token, and the token or what is wrong with it.
fn token(text: &str) -> (usize, Result<Token<'_>, &'static str>) {
    let word_len = |text: &str| {
        text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())
    };
    if let Some(punctuation) = punctuation(text) {
        return (punctuation.len(), Ok(Token::Punctuation(punctuation)));
    }
    match text.as_bytes() {
        [b'"', ..] => string(text),
        [b'r', b'"', ..] | [b'r', b'#', b'"' | b'#', ..] => raw_string(text),
        [b'r', b'#', ..] => {
            (2 + word_len(&text[2..]), Ok(Token::Word(&text[2..][..word_len(&text[2..])])))
        }
        [b'0'..=b'9', ..] => {
            let len = word_len(text);
            let magnitude = magnitude(&text[..len])
                .ok_or("is not an integer; a name that starts with a digit needs `attr(\"..\")`");
            (
                len,
                magnitude.and_then(|value| {
                    value.try_into().map(Token::Int).map_err(|_| "is too large for i128")
                }),
            )
        }
        [b'=', ..] => (1, Err("is not an operator; write `==`")),
        [b'?', ..] => (text.len(), Err("is C's conditional; write `if c { a } else { b }`")),
        [b'\'', ..] => (1, Err("does not start a string; write double quotes")),
        _ => match word_len(text) {
            0 => (
                text.chars().next().map_or(0, char::len_utf8),
                Err("has no meaning in an expression"),
            ),
            len if text[len..].starts_with("::") => (
                len + 2 + word_len(&text[len + 2..]),
                Err("is a path; write a member's name in double quotes"),
            ),
            len => (len, Ok(Token::Word(&text[..len]))),
        },
    }
}

/// The longest operator or delimiter that `text` starts with.
fn punctuation(text: &str) -> Option<&'static str> {
    if !text.starts_with(|c: char| c.is_ascii_punctuation()) {
        return None;
    }
    let mut longest = DELIMITERS.into_iter().find(|delimiter| text.starts_with(delimiter));
    for operator in Operator::ALL {
        let spelling = operator.spelling();
        if text.starts_with(spelling) && longest.is_none_or(|it| it.len() < spelling.len()) {
            longest = Some(spelling);
        }
    }
    longest
}

fn string(text: &str) -> (usize, Result<Token<'_>, &'static str>) {
    let mut is_escaped = true;
    let close = text.bytes().position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    let Some(close) = close else { return (text.len(), Err("has no closing quote")) };
    let (mut value, mut is_valid) = (String::new(), true);
    unescape_str(&text[1..close], |_, c| match c {
        Ok(c) => value.push(c),
        Err(error) => is_valid &= !EscapeError::is_fatal(&error),
    });
    (close + 1, is_valid.then_some(Token::String(value)).ok_or("has an unknown escape"))
}

fn raw_string(text: &str) -> (usize, Result<Token<'_>, &'static str>) {
    let rest = text[1..].trim_start_matches('#');
    let closing = ["\"", &text[1..text.len() - rest.len()]].concat();
    match rest.strip_prefix('"').and_then(|rest| rest.split_once(&closing)) {
        Some((value, after)) => (text.len() - after.len(), Ok(Token::String(value.into()))),
        None => (text.len(), Err("has no closing quote")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_read_as_rust_reads_them() {
        let read = |text| token(text).1.unwrap();
        assert_eq!(read("0x1_0<"), Token::Int(16));
        assert_eq!(read("<=1"), Token::Punctuation("<="));
        assert_eq!(read(r#""a\"\x41\\" "b""#), Token::String("a\"A\\".into()));
        assert_eq!(read(r###"r#"b"c"#"###), Token::String("b\"c".into()));
        assert_eq!(read("r#type"), Token::Word("type"));
    }
}
