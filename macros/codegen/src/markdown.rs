//! Keeping users' text as text in Markdown.

use std::fmt::Write;

/// Markdown that shows `text` as written: no link, tag, list, heading or code block.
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
    let mut previous = None;
    for c in line.chars() {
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
    fn prose_is_unchanged() {
        let prose = "An 8-bit value (0 = off), as in v1.2.";
        assert_eq!(escape(prose), prose);
    }
}
