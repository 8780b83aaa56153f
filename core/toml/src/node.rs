//! The keys and values of a parsed file.

use attrium_engine::raw::{Form, RawValue};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

pub type Table<'a> = DeTable<'a>;
pub type NodeKey<'a> = Spanned<DeString<'a>>;
pub type Node<'a> = Spanned<DeValue<'a>>;

/// The entries of a table, in the order in which the file first writes each.
pub fn in_order<'t, 'a>(table: &'t DeTable<'a>) -> Vec<(&'t NodeKey<'a>, &'t Node<'a>)> {
    // A table's header may come after those of its subtables.
    fn first_byte(key: &NodeKey<'_>, node: &Node<'_>) -> usize {
        let inner = node.get_ref().as_table().into_iter().flatten();
        let subtables = inner.filter(|(_, node)| node.get_ref().is_table());
        subtables.fold(key.span().start, |first, (key, node)| first.min(first_byte(key, node)))
    }
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_cached_key(|(key, node)| first_byte(key, node));
    entries
}

pub fn written<'a>(node: &'a Node<'_>, source: &'a str) -> RawValue<'a> {
    let text = source.get(node.span()).unwrap_or_default();
    let form = match node.get_ref() {
        &DeValue::Boolean(value) => Form::Bool(value),
        DeValue::Integer(_) => {
            attrium_engine::raw::saturated_int(text).map_or(Form::Other, Form::Int)
        }
        DeValue::String(text) => Form::String((**text).into()),
        DeValue::Array(items) => {
            Form::List(items.iter().map(|item| written(item, source)).collect())
        }
        _ => Form::Other,
    };
    RawValue { form, text: text.into(), span: Some(node.span()) }
}

/// Says that `what` is `node`, and must be of another shape.
pub fn mismatch(what: &str, must_be: &str, node: &Node<'_>, source: &str) -> String {
    let found = match node.get_ref() {
        DeValue::Table(_) => "a table".into(),
        DeValue::Array(_) => "a list".into(),
        _ => written(node, source).to_string(),
    };
    format!("{what} must be {must_be}, not {found}")
}

/// The name that was meant by `a.b = ..`, which TOML reads as a table `a` with a key `b`.
pub fn dotted_name(key: &NodeKey<'_>, mut node: &Node<'_>, source: &str) -> Option<String> {
    let (start, mut end) = (key.span().start, key.span().end);
    while let Some((inner, value)) = node.get_ref().as_table().and_then(|table| {
        table
            .iter()
            .find(|(inner, _)| inner.span().start == end + 1 && source[end..].starts_with('.'))
    }) {
        (end, node) = (inner.span().end, value);
    }
    (end != key.span().end).then(|| source[start..end].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_comes_where_its_first_subtable_does() {
        let table = DeTable::parse("[z.members]\n[a]\n[z]\n").unwrap();
        let keys = in_order(table.get_ref()).into_iter().map(|(key, _)| &**key.get_ref());
        assert!(keys.eq(["z", "a"]));
    }
}
