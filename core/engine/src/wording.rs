//! Pieces of messages: users' text, lists, and the name that was probably meant.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display, Write};

/// A user's text in backticks: on one line, with nothing invisible, and cut short if huge.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARS: usize = 300;
        f.write_char('`')?;
        let mut chars = self.0.chars();
        for c in chars.by_ref().take(MAX_CHARS) {
            match c {
                '"' | '\'' | '\\' => f.write_char(c)?,
                _ if c.is_alphanumeric() => f.write_char(c)?,
                _ => c.escape_debug().fmt(f)?,
            }
        }
        f.write_str(if chars.next().is_some() { "…`" } else { "`" })
    }
}

/// Joins all of `items`.
pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let mut texts = Vec::new();
    for item in items {
        texts.push(item.to_string());
    }
    texts.join(separator)
}

/// Joins `items`, leaving out the middle of a long list.
pub fn abridged(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    const ENDS: usize = 16;
    let items = Vec::from_iter(items);
    if items.len() <= 2 * ENDS + 1 {
        return joined(items, separator);
    }
    let (head, tail) = (&items[..ENDS], &items[items.len() - ENDS..]);
    let skipped = format!("({} more)", items.len() - 2 * ENDS);
    [joined(head, separator), skipped, joined(tail, separator)].join(separator)
}

/// Lines of cells, with the columns aligned.
pub fn columns(rows: &[impl AsRef<[String]>]) -> String {
    /// A longer cell pushes the rest of its own line along, and no other.
    const MAX_WIDTH: usize = 48;
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.as_ref().len()), 0);
        for (width, cell) in widths.iter_mut().zip(row.as_ref()) {
            let len = cell.chars().count();
            if len <= MAX_WIDTH {
                *width = len.max(*width);
            }
        }
    }
    let lines = rows.iter().map(|row| {
        let cells = row.as_ref().iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
        [joined(cells, "  ").trim_end(), "\n"].concat()
    });
    lines.collect()
}

/// A name that was written, and the one that was probably meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub written: String,
    pub meant: String,
}

/// Makes suggestions. Each scans every name, so a flood of unknown names gets only so many.
#[derive(Default)]
pub struct Suggester {
    asked: usize,
}

impl Suggester {
    const MAX_SUGGESTIONS: usize = 64;

    pub fn suggest<'a>(
        &mut self,
        name: &str,
        candidates: impl Iterator<Item = &'a str>,
    ) -> Option<Suggestion> {
        self.asked += 1;
        if self.asked > Self::MAX_SUGGESTIONS {
            return None;
        }
        let meant = nearest(name, candidates)?;
        Some(Suggestion { written: name.into(), meant: meant.into() })
    }
}

/// "; did you mean `x`?", or nothing.
pub fn did_you_mean(suggestion: Option<&Suggestion>) -> String {
    match suggestion {
        Some(suggestion) => format!("; did you mean `{}`?", suggestion.meant),
        None => String::new(),
    }
}

/// "unknown attribute `x`", or "unknown member `x` of `Owner`".
pub fn unknown(noun: &str, name: &str, owner: Option<&str>) -> String {
    match owner {
        Some(owner) => format!("unknown {noun} {} of {}", Quoted(name), Quoted(owner)),
        None => format!("unknown {noun} {}", Quoted(name)),
    }
}

/// The candidate that `name` is most likely a slip for. A difference of case costs nothing.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    nearest_of(name, &Vec::from_iter(candidates))
}

fn nearest_of<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    for edits in 0..=(name.len() / 3).clamp(1, 3) {
        for &candidate in candidates {
            if is_within(name.as_bytes(), candidate.as_bytes(), edits)
                && !are_opposites(name, candidate)
            {
                return Some(candidate);
            }
        }
    }
    // More may have been typed after a whole name.
    let (mut longest, mut length) = (None, name.len() / 2);
    for &candidate in candidates {
        if candidate.len() > length && name.starts_with(candidate) {
            (longest, length) = (Some(candidate), candidate.len());
        }
    }
    longest
}

/// Whether two names differ by a negation, as `fno-inline` and `finline` do.
fn are_opposites(a: &str, b: &str) -> bool {
    const NEGATIONS: [(&str, &str); 6] =
        [("no-", ""), ("no_", ""), ("no.", ""), ("no", ""), ("not", ""), ("disable", "enable")];
    let (a, b) = (a.to_ascii_lowercase(), b.to_ascii_lowercase());
    for (negated, plain) in [(&a, &b), (&b, &a)] {
        for (word, replacement) in NEGATIONS {
            for (at, _) in negated.match_indices(word) {
                if [&negated[..at], replacement, &negated[at + word.len()..]].concat() == *plain {
                    return true;
                }
            }
        }
    }
    false
}

/// Whether `edits` insertions, deletions, changes or swaps can turn `a` into `b`.
fn is_within(a: &[u8], b: &[u8], edits: usize) -> bool {
    if a.len().abs_diff(b.len()) > edits {
        return false;
    }
    let same = |(x, y): &(&u8, &u8)| x.eq_ignore_ascii_case(y);
    let common = a.iter().zip(b).take_while(same).count();
    let (a, b) = (&a[common..], &b[common..]);
    if a.is_empty() || b.is_empty() {
        return true;
    }
    let Some(edits) = edits.checked_sub(1) else {
        return false;
    };
    let swapped = matches!((a, b), ([p, q, ..], [r, s, ..]) if same(&(p, s)) && same(&(q, r)));
    is_within(&a[1..], &b[1..], edits)
        || is_within(&a[1..], b, edits)
        || is_within(a, &b[1..], edits)
        || swapped && is_within(&a[2..], &b[2..], edits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_of_case_is_suggested_first() {
        let names = ["simdsizes", "SimdSize"];
        assert_eq!(nearest("simdsize", names.into_iter()), Some("SimdSize"));
    }

    #[test]
    fn a_swap_is_one_edit_and_a_distant_name_gets_no_suggestion() {
        let names = ["min", "max", "default"];
        assert_eq!(nearest("mxa", names.into_iter()), Some("max"));
        assert_eq!(nearest("defualt", names.into_iter()), Some("default"));
        assert_eq!(nearest("colour", names.into_iter()), None);
    }

    #[test]
    fn the_opposite_of_a_name_is_not_suggested() {
        for (name, opposite) in
            [("fno-inline", "finline"), ("Barrier", "NoBarrier"), ("DisableSched", "EnableSched")]
        {
            assert_eq!(nearest(name, [opposite].into_iter()), None);
        }
    }

    #[test]
    fn a_name_with_more_typed_after_it_is_suggested() {
        let names = ["hard", "hard-flo", "hard-float"];
        assert_eq!(nearest("hard-floatxxxx", names.into_iter()), Some("hard-float"));
        assert_eq!(nearest("hardware-loops", names.into_iter()), None);
    }

    #[test]
    fn invisible_characters_are_shown() {
        assert_eq!(Quoted("é\u{a0}\"\n").to_string(), "`é\\u{a0}\"\\n`");
    }

    #[test]
    fn a_long_list_keeps_both_ends() {
        let text = abridged(0..100, " ");
        assert!(text.starts_with("0 1 ") && text.ends_with(" 98 99"));
        assert!(text.contains("15 (68 more) 84"));
    }
}
