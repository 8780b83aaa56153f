//! Splits IR text into tokens.

use std::borrow::Cow;

use attrium_engine::escape::unescape;

use crate::diagnostic::BYTE_ORDER_MARK;
use crate::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword, or the name of a function or a member: `add`, `main.1`, `"any text"`.
    Word,
    /// `%name`
    Value,
    /// `$name`
    Struct,
    /// `@name`
    Annotation,
    /// `7`, `-1.5e3f32`
    Number,
    /// `[SimdSize=16]`
    Attributes,
    Punctuation,
    LineEnd,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'s> {
    pub(super) kind: Kind,
    pub(super) text: &'s str,
    pub(super) start: usize,
}

impl<'s> Token<'s> {
    pub(super) fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn span(self) -> Span {
        (self.start..self.end()).into()
    }

    /// The name that the token spells, without its sigil, its quotes or the number that makes it
    /// unique. A name that is only a number is empty.
    pub(super) fn name(self) -> Result<Cow<'s, str>, Diagnostic> {
        let text = if self.kind == Kind::Word { self.text } else { &self.text[1..] };
        match text.strip_prefix('"').and_then(|rest| rest.rsplit_once('"')) {
            Some((quoted, _)) => unescape(quoted).map(Cow::Owned).map_err(|_| {
                Diagnostic::error("unknown escape in a name")
                    .at(self.span())
                    .note(r#"the escapes are \\ \" \n \r \t \0 and \u{..}"#)
            }),
            None if text.bytes().all(|byte| byte.is_ascii_digit()) => Ok("".into()),
            None => Ok(text.split_once('.').map_or(text, |(name, _)| name).into()),
        }
    }
}

pub(super) fn is_name_character(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// The first token at or after an offset. Past the last, it is `End`.
pub(super) fn token_at(source: &str, offset: usize) -> Result<Token<'_>, Diagnostic> {
    let mut rest = &source[offset..];
    if offset == 0 {
        rest = rest.strip_prefix(BYTE_ORDER_MARK).unwrap_or(rest);
    }
    rest = rest.trim_start_matches([' ', '\t', '\r']);
    if rest.starts_with("//") {
        rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
    }
    let start = source.len() - rest.len();
    let Some(first) = rest.chars().next() else {
        return Ok(Token { kind: Kind::End, text: "", start });
    };
    let place = Span::from(start..start + first.len_utf8());
    let (kind, length) =
        next_token(first, rest).map_err(|fault| Diagnostic::error(fault).at(place))?;
    Ok(Token { kind, text: &rest[..length], start })
}

fn next_token(first: char, text: &str) -> Result<(Kind, usize), String> {
    let sigiled = |kind| match name_length(&text[1..])? {
        0 => Err(format!("expected a name after `{first}`")),
        length => Ok((kind, length + 1)),
    };
    match first {
        '\n' => Ok((Kind::LineEnd, 1)),
        '%' => sigiled(Kind::Value),
        '$' => sigiled(Kind::Struct),
        '@' => sigiled(Kind::Annotation),
        '[' => Ok((Kind::Attributes, attributes_length(text)?)),
        '-' if text.starts_with("->") => Ok((Kind::Punctuation, 2)),
        '-' | '0'..='9' => {
            let in_number = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '+');
            Ok((Kind::Number, text.find(|c| !in_number(c)).unwrap_or(text.len())))
        }
        '(' | ')' | '{' | '}' | '<' | '>' | ',' | ':' | '=' => Ok((Kind::Punctuation, 1)),
        _ if first == '"' || is_name_character(first) => Ok((Kind::Word, name_length(text)?)),
        _ => Err(format!("unexpected character {first:?}")),
    }
}

/// The length of a bare or quoted name, with any `.N` after it.
fn name_length(text: &str) -> Result<usize, String> {
    let length = if text.starts_with('"') {
        quoted_length(text)?
    } else {
        text.find(|c| !is_name_character(c)).unwrap_or(text.len())
    };
    let digits = text[length..]
        .strip_prefix('.')
        .map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
    Ok(if digits > 0 && length > 0 { length + 1 + digits } else { length })
}

fn quoted_length(text: &str) -> Result<usize, String> {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return Ok(at + 1),
            b'\\' => _ = bytes.next(),
            b'\n' => break,
            _ => {}
        }
    }
    Err("a string has no closing `\"` on its line".to_owned())
}

fn attributes_length(text: &str) -> Result<usize, String> {
    let (mut at, mut depth) = (0, 0usize);
    while let Some(byte) = text.as_bytes().get(at) {
        match byte {
            b'"' => at += quoted_length(&text[at..])? - 1,
            b'[' => depth += 1,
            b']' if depth == 1 => return Ok(at + 1),
            b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    Err("a list of attributes has no closing `]`".to_owned())
}
