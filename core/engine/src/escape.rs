//! Strings in double quotes, as the text syntax and the IR write them.

use alloc::string::String;
use core::fmt::{self, Display, Write};

/// Writes `text` in quotes, so that [`unescape`] reads it back.
pub fn write_quoted(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'\\' | b'"')) {
        return f.write_str(text).and_then(|()| f.write_char('"'));
    }
    for c in text.chars() {
        match c {
            '\\' | '"' | '\n' | '\r' | '\t' => c.escape_default().fmt(f)?,
            _ if c.is_control() => c.escape_unicode().fmt(f)?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char('"')
}

/// The text between a string's quotes, or the escape in it that is unknown.
pub fn unescape(mut rest: &str) -> Result<String, &str> {
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = rest.find('\\') {
        text += &rest[..at].replace("\r\n", "\n");
        let mut chars = rest[at + 1..].chars();
        let escaped = match chars.next() {
            Some(c @ ('\\' | '"')) => Some(c),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('0') => Some('\0'),
            Some('u') => chars.as_str().split_once('}').and_then(|(digits, after)| {
                chars = after.chars();
                let digits = digits.strip_prefix('{').filter(|digits| !digits.starts_with('+'))?;
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)
            }),
            _ => None,
        };
        text.push(escaped.ok_or(&rest[at..rest.len() - chars.as_str().len()])?);
        rest = chars.as_str();
    }
    Ok(text + &rest.replace("\r\n", "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_escape_is_read() {
        assert_eq!(unescape(r#"\\\"\n\r\t\u{e9}."#).as_deref(), Ok("\\\"\n\r\té."));
    }

    #[test]
    fn an_unknown_escape_is_given_back() {
        assert_eq!(unescape(r"C:\été"), Err(r"\é"));
        assert_eq!(unescape(r"\u{d800}x"), Err(r"\u{d800}"));
        assert_eq!(unescape(r"\u{+41}"), Err(r"\u{+41}"));
        assert_eq!(unescape(r"\users"), Err(r"\u"));
    }

    #[test]
    fn a_line_end_in_quotes_is_the_same_in_either_form() {
        assert_eq!(unescape("a\r\nb"), unescape("a\nb"));
    }
}
