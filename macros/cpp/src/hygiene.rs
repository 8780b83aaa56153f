//! Keeping the file that includes generated code from changing it, and from being warned about it.
//!
//! Xlib defines `Status` as a macro, Qt defines `slots`, and a test framework may define `check`.
//! No list of such words is complete. So generated code sets aside every macro that is named like
//! one of its own identifiers, and puts each back at its end.

use std::collections::BTreeSet;

use crate::names::is_keyword;

/// The code relies on these being macros, or may not undefine them.
const KEPT: [&str; 3] = ["errno", "stderr", "defined"];

/// A user's globals may be named like anything in the code, and the tables leave out the zeros that
/// end a row and name what is deprecated. An expression may be one that a compiler finds odd. A
/// public class may have a base that is local to its library.
const SILENCE_WARNINGS: &str = r#"#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wattributes"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Woverlength-strings"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wxor-used-as-pow"
#elif defined(_MSC_VER)
#pragma warning(push)
#pragma warning(disable : 4251 4275 4459 4661 4910 4996)
#endif
"#;

const RESTORE_WARNINGS: &str = "#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#elif defined(_MSC_VER)
#pragma warning(pop)
#endif
";

/// `code`, which includes nothing, between the lines that shield it.
pub(super) fn shielded(code: &str) -> String {
    let mut words = identifiers(code);
    words.retain(|word| may_be_macro(word));
    let mut out = format!(
        "{SILENCE_WARNINGS}\n// Any macro that is named like something below is set aside until the end of this file.\n"
    );
    for word in &words {
        out += &format!("#pragma push_macro(\"{word}\")\n#undef {word}\n");
    }
    out.extend(["\n", code, "\n"]);
    // GCC searches for each from the one that was pushed last.
    for word in words.iter().rev() {
        out += &format!("#pragma pop_macro(\"{word}\")\n");
    }
    out + "\n" + RESTORE_WARNINGS
}

/// Constants such as `kSimdSize`, and the names that are made from them, are left out. There are
/// thousands, and no macro is named so.
fn may_be_macro(word: &str) -> bool {
    let is_constant = matches!(word.as_bytes(), [b'k', b'A'..=b'Z' | b'0'..=b'9', ..]);
    let is_ours = word.starts_with("attrium_") || word.starts_with("ATTRIUM_");
    let is_reserved = word.starts_with('_') || is_keyword(word) || KEPT.contains(&word);
    !(is_constant || is_ours || is_reserved)
}

/// The words of some C++, outside its directives, comments and literals.
fn identifiers(code: &str) -> BTreeSet<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut words = BTreeSet::new();
    for line in code.lines().filter(|line| !line.starts_with('#')) {
        let mut rest = line;
        while let Some(first) = rest.chars().next() {
            let len = match first {
                '/' if rest.starts_with("//") => rest.len(),
                '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
                '"' | '\'' => literal_len(rest),
                _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            if is_word(first) && !first.is_ascii_digit() {
                words.insert(&rest[..len]);
            }
            rest = &rest[len..];
        }
    }
    words
}

/// The bytes in the string or character literal that `text` starts with.
fn literal_len(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_of_code_are_identifiers() {
        let code = "#if A\nf(/*b*/ '\"', \"c \\\" é\", 0x1f, g2);  // d's\n";
        assert_eq!(Vec::from_iter(identifiers(code)), ["f", "g2"]);
    }
}
