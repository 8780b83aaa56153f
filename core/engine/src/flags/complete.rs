//! The words that the last argument of a command line could become.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::heads;
use crate::Value;
use crate::tables::{Action, Namespace, Tables, Type, root};

/// The words are sorted, and each is there once.
pub fn complete(tables: &Tables, arguments: &[&str]) -> Vec<String> {
    let arguments = if arguments.is_empty() { &[""] } else { arguments };
    let last = arguments[arguments.len() - 1];
    let Some(start) = start_of_last_flag(tables, arguments).filter(|_| !last.contains(' ')) else {
        return Vec::new();
    };
    let typed = arguments[start..].join(" ");
    let (last_start, mut words) = (typed.len() - last.len(), Vec::new());
    for row in tables.iter(tables.get(root::FLAGS).spellings).filter(|row| row.is_visible) {
        let head = tables.str(row.head);
        if let Some(value) = typed.strip_prefix(head).filter(|_| row.has_hole) {
            let started = unfinished_part(tables, row.action, value);
            // A value that is not all in the last argument belongs to another flag.
            let Some(kept) = last.strip_suffix(started).filter(|_| value.len() <= last.len())
            else {
                continue;
            };
            for choice in choices(tables, row.action) {
                if choice.starts_with(started) {
                    words.push([kept, &choice].concat());
                }
            }
        } else if head.starts_with(&typed) {
            words.extend(head[last_start..].split(' ').next().map(String::from));
        }
    }
    words.retain(|word| !word.is_empty());
    words.sort_unstable();
    words.dedup();
    words
}

/// The first argument of the flag that the last argument is part of. After `--` there is none.
fn start_of_last_flag(tables: &Tables, arguments: &[&str]) -> Option<usize> {
    let (root, last, mut start) = (tables.get(root::FLAGS).heads, arguments.len() - 1, 0);
    while start < last {
        if arguments[start] == "--" {
            return None;
        }
        let argument = |at| arguments.get(start + at).map(|it: &&str| it.as_bytes());
        let next = start + heads::search(tables, root, argument).len();
        if next > last {
            break;
        }
        start = next;
    }
    Some(start)
}

/// What follows the last comma and the sign, where a hole has those.
fn unfinished_part<'a>(tables: &Tables, action: Action, mut value: &'a str) -> &'a str {
    let Action::Read(id, splits, sign) = action else { return value };
    if splits {
        value = value.rsplit(',').next().unwrap_or(value);
    }
    match (tables.attribute(id).row.ty, sign) {
        (Type::Set(_), None) => value.strip_prefix(['+', '-']).unwrap_or(value),
        _ => value,
    }
}

/// All that a hole takes, if that is a closed list, less what is deprecated.
pub fn choices(tables: &Tables, action: Action) -> Vec<String> {
    let attribute = match action {
        Action::Read(id, ..) => tables.attribute(id),
        Action::Target => return current(tables, tables.get(root::TARGET_NAMES), tables.targets()),
        _ => return Vec::new(),
    };
    match attribute.row.ty {
        Type::Bool => ["false".into(), "true".into()].into(),
        Type::Member(ty) | Type::Members(ty) | Type::Set(ty) => {
            current(tables, tables.ty(ty).members, tables.members(ty))
        }
        _ => attribute.one_of().into_iter().map(in_hole).collect(),
    }
}

fn current(tables: &Tables, names: Namespace, ids: impl Iterator<Item = u16>) -> Vec<String> {
    let entries = ids.map(|id| tables.entry(names, id)).filter(|it| it.deprecated.is_none());
    entries.map(|entry| tables.str(entry.name).into()).collect()
}

/// A value or an item as a hole takes it, with no quotes.
pub(super) fn in_hole(value: Value) -> String {
    match value {
        Value::String(text) | Value::Member(text) => text,
        other => other.to_string(),
    }
}
