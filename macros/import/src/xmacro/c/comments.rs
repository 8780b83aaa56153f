//! The comment that follows a call, as its doc.

use super::lexer::Source;

/// The text of a comment that starts on the line of byte `at`, with nothing before it but a comma or
/// a semicolon. Each comment on the next line that starts in the same column continues it.
pub(super) fn after(source: &Source, at: usize) -> String {
    let text = &source.text;
    let first = text.len() - text[at..].trim_start_matches([' ', '\t', ',', ';']).len();
    let mut lines = Vec::new();
    let (mut start, mut is_next) = (first, source.line(first) == source.line(at - 1));
    while is_next && let Some((body, len)) = comment(&text[start..]) {
        lines.extend(body.lines().map(without_margin).filter(|line| !line.is_empty()));
        let end = start + len;
        start = text.len() - text[end..].trim_start().len();
        is_next = source.line(start) == source.line(end - 1) + 1
            && source.shown_column(start) == source.shown_column(first);
    }
    lines.join(" ")
}

/// What is within the marks of the comment that `text` starts with, and the comment's length.
fn comment(text: &str) -> Option<(&str, usize)> {
    let (body, len, marks) = if let Some(rest) = text.strip_prefix("//") {
        let body = rest.lines().next().unwrap_or_default();
        (body, body.len() + 2, ['/', '!'])
    } else {
        let (body, _) = text.strip_prefix("/*")?.split_once("*/")?;
        (body.trim_end_matches('*'), body.len() + 4, ['*', '!'])
    };
    // Doxygen's `<` comes only after one of its own marks.
    let unmarked = body.trim_start_matches(marks);
    let is_doxygen = unmarked.len() < body.len();
    Some((unmarked.strip_prefix('<').filter(|_| is_doxygen).unwrap_or(unmarked), len))
}

/// A line of a block comment may start with a star.
fn without_margin(line: &str) -> &str {
    match line.trim() {
        "*" => "",
        line => line.strip_prefix("* ").unwrap_or(line).trim_start(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_loses_its_marks_and_goes_on_in_its_column() {
        for (text, wanted) in [
            ("X() // a", "a"),
            ("X(), ///< a\r\n     ///< b\r\n// c", "a b"),
            ("X(); //!< a", "a"),
            ("X() /* a */ // b", "a"),
            ("X() /**< a\n * b\n */\n    /* c **/", "a b c"),
            ("X()\t// a\n        // b\n\n        // c", "a b"),
            ("X() //<stdio.h>", "<stdio.h>"),
            ("X() /**/", ""),
            ("X()\n    // a", ""),
            ("X() \\\n /* a */", ""),
            ("X() /* a */ \\\n    /* b */ \\\nY()", "a b"),
            ("X() Y() // a", ""),
        ] {
            assert_eq!(after(&Source::new(text), 3), wanted, "{text}");
        }
    }
}
