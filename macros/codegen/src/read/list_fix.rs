//! Rewriting a plain list in `extend` as edits.
//!
//! The new text is the old one with insertions: the removals go before the first item, and each item
//! gains a `+`. So the list's comments, quotes and line breaks stay just as they are.

use attrium_engine::wording::joined;

use super::table::{Field, Text};

/// The list of `field`, with `removed` taken out first and each of its `items` added. An item that
/// `is_moved` is removed just before it is added.
pub(super) fn with_edits<'a>(
    field: &Field<'_>,
    removed: &[&str],
    items: &[Text<'a>],
    mut is_moved: impl FnMut(&Text<'a>) -> bool,
) -> String {
    let mut rewrite = Rewrite::new(field);
    let is_bracketed = rewrite.rest().starts_with('[');
    let removals = joined(removed.iter().map(|name| removal(name)), ", ");
    if items.is_empty() {
        rewrite.insert(field.place.span().start + 1, &removals);
    }
    for (at, item) in items.iter().enumerate() {
        let (start, is_moved) = (item.place.span().start, is_moved(item));
        if at == 0 {
            rewrite.insert(start, &format!("{removals}, "));
        } else if is_moved {
            rewrite.insert(start, &format!("{}, ", removal(item.value)));
        }
        rewrite.add_plus(item);
    }
    if is_bracketed { rewrite.finish() } else { format!("[{}]", rewrite.finish()) }
}

/// The same for `implied_by_all`, where the items are whole lists.
pub(super) fn with_way_edits(
    field: &Field<'_>,
    removed: &[&Vec<Text<'_>>],
    ways: &[Vec<Text<'_>>],
    is_nested: bool,
) -> String {
    let mut removals = String::new();
    for way in removed {
        removals += &format!("[{}], ", joined(way.iter().map(|it| removal(it.value)), ", "));
    }
    let mut rewrite = Rewrite::new(field);
    if is_nested {
        let is_alone = rewrite.rest()[1..].starts_with(char::is_whitespace);
        let removals = if is_alone { removals.trim_end() } else { &removals };
        rewrite.insert(field.place.span().start + 1, removals);
    }
    for item in ways.iter().flatten() {
        rewrite.add_plus(item);
    }
    if is_nested { rewrite.finish() } else { format!("[{removals}{}]", rewrite.finish()) }
}

fn removal(name: &str) -> String {
    // An earlier list is not judged, so it may hold any text. Only a name is sure to need no escape.
    if name.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte)) {
        return format!("\"-{name}\"");
    }
    format!("\"-{}\"", String::from_iter(name.chars().map(|c| format!("\\U{:08X}", u32::from(c)))))
}

/// A copy of a value's text, made from left to right with insertions.
struct Rewrite<'s> {
    /// The file, up to the end of the value.
    source: &'s str,
    copied_to: usize,
    text: String,
}

impl<'s> Rewrite<'s> {
    fn new(field: &Field<'s>) -> Self {
        let span = field.place.span();
        let source = &field.source.text.as_str()[..span.end];
        Self { source, copied_to: span.start, text: String::new() }
    }

    fn rest(&self) -> &'s str {
        &self.source[self.copied_to..]
    }

    fn insert(&mut self, at: usize, text: &str) {
        self.text += &self.source[self.copied_to..at];
        self.text += text;
        self.copied_to = at;
    }

    /// Puts a `+` just within the opening quote.
    fn add_plus(&mut self, item: &Text<'_>) {
        let literal = &self.source[item.place.span()];
        let mut opening = 1;
        if literal.starts_with("\"\"\"") || literal.starts_with("'''") {
            // A line break just after three quotes is not a part of the string.
            opening = 3 + usize::from(literal[3..].starts_with('\n'));
        }
        self.insert(item.place.span().start + opening, "+");
    }

    fn finish(self) -> String {
        let rest = self.rest();
        self.text + rest
    }
}
