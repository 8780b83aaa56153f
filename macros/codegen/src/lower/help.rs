//! The help text of the flags. It is made here once, so that Rust and C++ print the same.

use std::collections::HashMap;

use attrium_engine::Value;
use attrium_engine::flags::choices;
use attrium_engine::tables::{Action, Tables};
use attrium_engine::wording::abridged;

use crate::keys::Key;
use crate::model::{AttributeId, Expression, Flag, FlagOwner, Formula, Registry};

const WIDTH: usize = 100;
/// The column at which each description starts.
const INDENT: usize = 32;

pub(super) fn is_visible(registry: &Registry, flag: &Flag) -> bool {
    let header = flag.owner.item().map(|item| registry.header(item));
    !flag.is_hidden
        && flag.deprecated.is_none()
        && flag.owner != FlagOwner::Ignore
        && header.is_none_or(|header| header.note(Key::Deprecated).is_none())
}

pub(super) fn text(registry: &Registry, tables: &Tables) -> String {
    let mut sections = vec![("Options", String::new())];
    let mut positions = HashMap::from([("Options", 0)]);
    let visible = Vec::from_iter(registry.flags().all.iter().filter(|it| is_visible(registry, it)));
    // Flags that differ only in their spelling share an entry.
    let are_alike =
        |a: &&Flag, b: &&Flag| (a.owner, &a.doc, &a.value) == (b.owner, &b.doc, &b.value);
    for flags in visible.chunk_by(are_alike) {
        let header = flags[0].owner.item().map(|item| registry.header(item));
        let group = header.and_then(|header| header.note(Key::Group)).unwrap_or("Options");
        let at = *positions.entry(group).or_insert_with(|| {
            sections.push((group, String::new()));
            sections.len() - 1
        });
        let usages = Vec::from_iter(flags.iter().map(|flag| registry.flag_usage(flag)));
        sections[at].1 += &entry(&usages.join(", "), &description(registry, tables, flags));
    }
    sections.retain(|(_, entries)| !entries.is_empty());
    let titled = sections.iter().map(|(group, entries)| format!("{group}:\n{entries}"));
    Vec::from_iter(titled).join("\n")
}

fn description(registry: &Registry, tables: &Tables, flags: &[&Flag]) -> String {
    let flag = flags[0];
    let doc = match flag.owner {
        _ if !flag.doc.is_empty() => &flag.doc,
        FlagOwner::Target => "Selects the target.",
        FlagOwner::Text => "Sets attributes by name, as in `A=1, B=2`.",
        FlagOwner::Help => "Prints this help.",
        owner => owner.item().map_or("", |item| &registry.header(item).doc),
    };
    let mut text = String::from(doc.split("\n\n").next().unwrap_or_default());
    let action = match (flag.owner, &flag.value) {
        (FlagOwner::Attribute(id), Some(data)) => {
            return format!("{text} [gives: {}]", shown(registry.value(id, data)));
        }
        (FlagOwner::Attribute(id), None) => Action::Read(id.0, false, None),
        (FlagOwner::Target, _) => Action::Target,
        _ => return text,
    };
    if flags.iter().any(|flag| flag.pattern.hole.is_some()) {
        let choices = choices(tables, action);
        if !choices.is_empty() {
            text += &format!(" [choices: {}]", abridged(choices, ", "));
        }
    }
    if let FlagOwner::Attribute(id) = flag.owner
        && let Some(default) = default(registry, id)
    {
        text += &format!(" [default: {default}]");
    }
    text
}

/// The default, unless it is false or empty, or is a formula that names a frozen attribute.
fn default(registry: &Registry, id: AttributeId) -> Option<String> {
    if let Some(Formula { expression, .. }) = &registry.attributes[id].formula {
        let is_hidden = expression.text == Expression::HIDDEN_TEXT
            || expression.reads.iter().any(|&read| registry.attributes[read].is_frozen);
        return (!is_hidden).then(|| expression.text.clone());
    }
    let value = registry.default_value(id);
    (value != Value::Bool(false)).then(|| shown(value)).filter(|text| !text.is_empty())
}

fn shown(value: Value) -> String {
    match value {
        Value::String(text) | Value::Member(text) => text,
        Value::Set(members) => members.join(", "),
        Value::List(items) => Vec::from_iter(items.into_iter().map(shown)).join(", "),
        other => other.to_string(),
    }
}

/// The usage, and the description beside it or, if there is no room, below it.
fn entry(usage: &str, description: &str) -> String {
    let mut lines = wrap(usage, 2);
    let mut rest = wrap(description, INDENT).into_iter();
    if let Some(last) = lines.last_mut()
        && last.chars().count() + 2 <= INDENT
        && let Some(first) = rest.next()
    {
        *last += &first[last.chars().count()..];
    }
    lines.into_iter().chain(rest).map(|line| line + "\n").collect()
}

/// The words of `text` on indented lines. A word that no line has room for is cut.
fn wrap(text: &str, indent: usize) -> Vec<String> {
    let (mut lines, mut column) = (Vec::<String>::new(), WIDTH);
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    for word in words.map(|word| Vec::from_iter(word.chars())) {
        for piece in word.chunks(WIDTH - indent) {
            if column + 1 + piece.len() > WIDTH {
                lines.push(" ".repeat(indent - 1));
                column = indent - 1;
            }
            let last = lines.len() - 1;
            lines[last].extend([' '].iter().chain(piece));
            column += 1 + piece.len();
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_goes_beside_a_short_usage_and_below_a_long_one() {
        assert_eq!(entry("-é", "Short."), format!("{:INDENT$}Short.\n", "  -é"));
        let long = "-".repeat(40);
        assert_eq!(entry(&long, "Short."), format!("  {long}\n{:INDENT$}Short.\n", ""));
    }

    #[test]
    fn no_line_is_too_wide() {
        let text = entry("-x", &format!("{} {}", "word ".repeat(50), "x".repeat(300)));
        assert!(text.lines().all(|line| line.len() <= WIDTH));
        assert_eq!(text.matches('x').count(), 301);
    }
}
