//! Users' text as C++ comments and literals, and numbers as literals.

use std::fmt::Write;

/// MSVC takes a literal of 16,380 bytes, and joins such pieces up to 65,535.
const MAX_PIECE_BYTES: usize = 2000;
pub(super) const MAX_LITERAL_BYTES: usize = 65000;

/// A string literal of just these bytes, in ASCII. A long one is in several pieces.
pub fn string_literal(text: &str) -> String {
    let mut out = String::from('"');
    for (at, &byte) in text.as_bytes().iter().enumerate() {
        if at != 0 && at % MAX_PIECE_BYTES == 0 {
            out += "\" \"";
        }
        match byte {
            b'"' | b'\\' => out.extend(['\\', byte.into()]),
            // Two in a row could start a trigraph.
            b'?' if out.ends_with('?') => out += "\\?",
            b'\n' => out += "\\n",
            b' '..=b'~' => out.push(byte.into()),
            _ => _ = write!(out, "\\{byte:03o}"),
        }
    }
    out + "\""
}

/// Defines an array of `texts`, each with a NUL after it. Unlike a bare literal, it has a section of
/// its own, which a linker can leave out.
pub(super) fn char_array(name: &str, texts: &[&str]) -> String {
    let joined = texts.join("\0");
    let mut out = format!("inline constexpr char {name}[] =");
    if joined.len() > MAX_LITERAL_BYTES {
        let bytes = Vec::from_iter(joined.bytes().chain([0]).map(|byte| format!("'\\{byte:o}',")));
        let lines = bytes.chunks(16).map(|line| format!("\n    {}", line.join(" ")));
        out += &format!(" {{{}\n}}", String::from_iter(lines));
    } else {
        for text in joined.split_inclusive('\0').chain(joined.is_empty().then_some("")) {
            out += &format!("\n    {}", string_literal(text));
        }
    }
    out + ";\n\n"
}

/// Each line of `text` as a doc comment.
pub(super) fn comment(text: &str, indent: &str) -> String {
    let mut out = String::new();
    for line in text.trim().lines() {
        let line = format!("{indent}/// {}", visible(line));
        out += line.trim_end();
        // Either would join the next line to the comment.
        if out.ends_with('\\') || out.ends_with("??/") {
            out += " //";
        }
        out += "\n";
    }
    out
}

/// The attribute for what is deprecated. Its literal may hold no numeric escape.
pub(super) fn deprecated(why: &str) -> String {
    let words = visible(&Vec::from_iter(why.split_whitespace()).join(" "));
    let words: String = words.chars().take(MAX_PIECE_BYTES).collect();
    let escaped = words.replace('\\', "\\\\").replace('"', "\\\"").replace('?', "\\?");
    format!("[[deprecated(\"{escaped}\")]]")
}

/// Spells out the characters that would end a line, or that reorder what a reader sees.
fn visible(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let is_layout = matches!(
            c,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        );
        if is_layout || (c.is_control() && c != '\t') {
            _ = write!(out, "<U+{:04X}>", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out
}

/// An integer of at most 64 bits, signed or not.
pub(super) fn integer(value: i128) -> String {
    if value == i64::MIN.into() {
        // Its magnitude has no signed type.
        format!("{} - 1", value + 1)
    } else if value > i64::MAX.into() {
        format!("{value}U")
    } else {
        value.to_string()
    }
}

/// An `attrium::Integer`.
pub(super) fn wide_integer(value: i128) -> String {
    braces([bits(value as u64), bits((value >> 64) as u64)])
}

pub(super) fn bits(word: u64) -> String {
    if word < 1 << 16 { word.to_string() } else { format!("{word:#x}") }
}

/// The initializer of a struct, less the zeros at its end.
pub(super) fn braces(fields: impl IntoIterator<Item = String>) -> String {
    let mut fields = Vec::from_iter(fields);
    while fields.last().is_some_and(|last| ["0", "false", "nullptr", "{}"].contains(&&**last)) {
        fields.pop();
    }
    format!("{{{}}}", fields.join(", "))
}

/// The same for fields of any types that display as C++.
macro_rules! row {
    ($($field:expr),* $(,)?) => { $crate::text::braces([$($field.to_string()),*]) };
}
pub(super) use row;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_keeps_every_byte() {
        assert_eq!(string_literal("a\"\\???/\0\u{e9}1\n"), r#""a\"\\?\?\?/\000\303\2511\n""#);
        assert_eq!(string_literal(&"a".repeat(4001)).matches("\" \"").count(), 2);
    }

    #[test]
    fn a_comment_never_reaches_the_next_line() {
        assert_eq!(
            comment("a\\ \n\nb??/\nc\rd\u{202e}", ""),
            "/// a\\ //\n///\n/// b??/ //\n/// c<U+000D>d<U+202E>\n"
        );
    }

    #[test]
    fn the_ends_of_64_bits_have_literals() {
        assert_eq!(integer(i64::MIN.into()), "-9223372036854775807 - 1");
        assert_eq!(integer(u64::MAX.into()), "18446744073709551615U");
    }
}
