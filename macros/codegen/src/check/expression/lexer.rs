//! Splitting an expression into tokens.

use std::ops::Range;

use attrium_runtime::engine::written::magnitude;
use attrium_runtime::wording::Quoted;
use rustc_literal_escaper::{EscapeError, unescape_str};

use super::Refusal;

const MAX_TOKENS: usize = 1024;

/// Longer ones come before their prefixes.
const PUNCTUATION: [&str; 17] =
    ["||", "&&", "==", "!=", "<=", ">=", "<", ">", "!", "+", "-", "*", "/", "%", "(", ")", "."];

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Int(i128),
    String(String),
    Punctuation(&'static str),
    End,
}

pub(super) type Spanned<'a> = (Token<'a>, Range<usize>);

/// The tokens of `text`, and then [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<Spanned<'_>>, Refusal> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (len, token) = token(rest);
        let span = start..start + len;
        if tokens.len() == MAX_TOKENS {
            return Err(Refusal::At(
                span,
                format!("the expression is over the limit of {MAX_TOKENS} tokens"),
            ));
        }
        let token = token
            .map_err(|why| Refusal::At(span.clone(), format!("{} {why}", Quoted(&rest[..len]))))?;
        tokens.push((token, span));
        rest = rest[len..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

/// The length of the first token, and the token or what is wrong with it.
fn token(text: &str) -> (usize, Result<Token<'_>, &'static str>) {
    let word_len = |text: &str| {
        text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())
    };
    if let Some(punctuation) =
        PUNCTUATION.into_iter().find(|punctuation| text.starts_with(punctuation))
    {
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
                .ok_or("is no integer; a name that starts with a digit needs `attr(\"..\")`");
            (
                len,
                magnitude.and_then(|value| {
                    value.try_into().map(Token::Int).map_err(|_| "is too large for i128")
                }),
            )
        }
        [b'=', ..] => (1, Err("is no operator; write `==`")),
        [b'&', ..] => (1, Err("is no operator; write `&&`")),
        [b'|', ..] => (1, Err("is no operator; write `||`")),
        [b'\'', ..] => (1, Err("starts no string; write double quotes")),
        _ => match word_len(text) {
            0 => (
                text.chars().next().map_or(0, char::len_utf8),
                Err("has no meaning in an expression"),
            ),
            len => (len, Ok(Token::Word(&text[..len]))),
        },
    }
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
        let read = tokens(r###"0x1_0<="a\"\x41\\" r#"b"c"# r#type"###).ok().unwrap();
        let read: Vec<_> = read.into_iter().map(|(token, _)| token).collect();
        let (a, b) = (Token::String("a\"A\\".into()), Token::String("b\"c".into()));
        assert_eq!(
            read,
            [Token::Int(16), Token::Punctuation("<="), a, b, Token::Word("type"), Token::End]
        );
    }
}
