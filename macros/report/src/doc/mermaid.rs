//! Mermaid's syntax for flowcharts, in which users' text stays text.

use std::fmt::Write;

/// Mermaid refuses a graph of more than 50,000 characters, and a label is for a glance.
const MAX_LABEL_CHARS: usize = 100;

/// By default, Mermaid breaks a name at each hyphen, and leaves more gap than box.
const LAYOUT: &str =
    r#"%%{init: {"flowchart": {"wrappingWidth": 600, "nodeSpacing": 12, "rankSpacing": 28}}}%%"#;

pub(super) fn flowchart(direction: &str, statements: impl IntoIterator<Item = String>) -> String {
    let lines: String = statements.into_iter().map(|line| format!("  {line}\n")).collect();
    format!("```mermaid\nflowchart {direction}\n  {LAYOUT}\n{lines}```")
}

/// Lines of text in quotes. All that Mermaid, Markdown or HTML could act on becomes an entity.
pub(super) fn label<T: AsRef<str>>(lines: impl IntoIterator<Item = T>) -> String {
    let lines: Vec<_> = lines.into_iter().map(|line| escape(line.as_ref())).collect();
    format!("\"{}\"", lines.join("<br>"))
}

fn escape(text: &str) -> String {
    let chars: Vec<char> = text.chars().take(MAX_LABEL_CHARS + 1).collect();
    let mut escaped = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let is_within_word = at > 0
            && chars[at - 1].is_alphanumeric()
            && chars.get(at + 1).is_some_and(|next| next.is_alphanumeric());
        match c {
            _ if at == MAX_LABEL_CHARS => escaped.push('…'),
            // Mermaid finds `direction TB` anywhere in a line, even in quotes.
            ' ' if !escaped.ends_with("direction") => escaped.push(c),
            '_' | '.' | '-' if is_within_word => escaped.push(c),
            '(' | ')' | '!' | '=' | ',' => escaped.push(c),
            _ if c.is_alphanumeric() => escaped.push(c),
            _ => _ = write!(escaped, "#{};", u32::from(c)),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_readable_and_markup_becomes_entities() {
        assert_eq!(label(["sse4.2", "gfx10_a-encoding"]), "\"sse4.2<br>gfx10_a-encoding\"");
        assert_eq!(label(["_a_ \"<b>`|#"]), "\"#95;a#95; #34;#60;b#62;#96;#124;#35;\"");
        assert_eq!(label(["direction TB"]), "\"direction#32;TB\"");
    }

    #[test]
    fn a_long_line_is_cut() {
        assert_eq!(escape(&"é".repeat(500)), "é".repeat(MAX_LABEL_CHARS) + "…");
    }
}
