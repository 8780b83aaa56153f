//! Keeping users' text as text in Markdown.

mod url;

use std::fmt::Write;

/// Markdown that shows `text` as written: no tag, list, heading or code block, and no link but a URL.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (number, line) in text.trim().lines().enumerate() {
        if number > 0 {
            escaped.push('\n');
        }
        // Indentation would start a code block.
        escape_line(line.trim(), &mut escaped);
    }
    escaped
}

fn escape_line(line: &str, escaped: &mut String) {
    let mut only_digits = true;
    let (mut previous, mut rest) = (None::<char>, line);
    while let Some(c) = rest.chars().next() {
        if !previous.is_some_and(char::is_alphanumeric)
            && let Some(url) = url::at_start(rest)
        {
            rest = &rest[url.len()..];
            url::write(url, rest, escaped);
            (only_digits, previous) = (false, url.chars().next_back());
            continue;
        }
        rest = &rest[c.len_utf8()..];
        let is_markup = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '|' | '~' | '$' => true,
            '+' | '=' => previous.is_none(),
            '-' => matches!(previous, None | Some('-')),
            '.' | ')' => only_digits && previous.is_some(),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        // rustc refuses these in a doc comment.
        if c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            _ = write!(escaped, "&#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
        only_digits &= c.is_ascii_digit();
        previous = Some(c);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_becomes_text() {
        assert_eq!(escape("Bits [9:5] of <T>."), r"Bits \[9:5\] of \<T\>.");
        assert_eq!(escape("a\n\n    code\n```\n1. b\n- c"), "a\n\ncode\n\\`\\`\\`\n1\\. b\n\\- c");
    }

    #[test]
    fn a_url_gets_no_backslash() {
        for bare in [
            "See https://a.org/loop_unroll#limits, or (HTTP://a.org/~me/x--y?a=1&b=2).",
            "www.a.org/wiki/Loop_unrolling(c)",
        ] {
            assert_eq!(escape(bare), bare);
        }
        for (text, wanted) in [
            ("[https://a.org/a_b]", r"\[<https://a.org/a_b>\]"),
            ("https://a.org/__init__.py|*", r"<https://a.org/__init__.py>\|\*"),
            ("http://a.org/[x](y)<b>", r"<http://a.org/[x](y)>\<b\>"),
            ("!www.a.org/*b*c", r"\![www\.a\.org\/\*b\*c](<http://www.a.org/*b*c>)"),
            ("awww.a_b http://_", r"awww.a\_b http://\_"),
        ] {
            assert_eq!(escape(text), wanted);
        }
    }

    #[test]
    fn prose_is_unchanged() {
        let prose = "An 8-bit value (0 = off), as in v1.2.";
        assert_eq!(escape(prose), prose);
    }
}
