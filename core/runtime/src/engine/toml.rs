//! Values in TOML: those of a configuration file, a target or a table's member.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
use std::io::{self, Read};
use std::path::Path;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::attribute::Reach;
use super::edit::Edit;
use super::report::Report;
use super::written::{Form, Written};
use crate::tables::Tables;
use crate::wording::Quoted;
use crate::{Fault, FaultKind};

pub type Key<'a> = Spanned<DeString<'a>>;
pub type Node<'a> = Spanned<DeValue<'a>>;

/// Reads a file as text, or gives `None` if it has more than `max_bytes`.
pub fn read_file(path: &Path, max_bytes: usize) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        return Ok(None);
    }
    String::from_utf8(bytes).map(Some).map_err(|error| {
        io::Error::new(io::ErrorKind::InvalidData, format!("it is not UTF-8: {error}"))
    })
}

/// A file's text, with the lines and columns of its bytes.
pub struct Text {
    text: String,
    line_starts: Vec<usize>,
}

impl Text {
    /// Drops a byte order mark and the CR of each CRLF, so that neither reaches a string or a column.
    pub fn new(text: &str) -> Self {
        let mut lines = text.trim_start_matches('\u{feff}').split('\n');
        let (mut clean, mut line_starts) = (String::with_capacity(text.len()), Vec::from([0]));
        let last = lines.next_back().unwrap_or_default();
        for line in lines {
            clean += line.strip_suffix('\r').unwrap_or(line);
            clean.push('\n');
            line_starts.push(clean.len());
        }
        Self { text: clean + last, line_starts }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Its table, or its first syntax errors.
    pub fn parse(&self) -> Result<DeTable<'_>, Vec<Fault>> {
        const MAX_ERRORS: usize = 64;
        let (table, mut errors) = DeTable::parse_recoverable(&self.text);
        let span = |error: &toml::de::Error| error.span().unwrap_or_default();
        errors.sort_by_key(|error| span(error).start);
        // What follows an error on its line is the parser finding its feet.
        errors.dedup_by_key(|error| self.line(span(error).start).0);
        let faults = errors.iter().take(MAX_ERRORS).map(|error| {
            let line = self.line(span(error).start).1;
            let message =
                format!("invalid TOML in {}: {}", Quoted(self.text[line].trim()), error.message());
            Fault::new(FaultKind::Input, message).at(Some(span(error)))
        });
        if errors.is_empty() { Ok(table.into_inner()) } else { Err(faults.collect()) }
    }

    /// The number of the line that holds byte `at`, and that line's bytes.
    pub fn line(&self, at: usize) -> (usize, Range<usize>) {
        let number = self.line_starts.partition_point(|&start| start <= at);
        let end = self.line_starts.get(number).map_or(self.text.len(), |next| next - 1);
        (number, self.line_starts[number - 1]..end)
    }

    pub fn column(&self, at: usize) -> usize {
        let before = self.text.get(self.line(at).1.start..at);
        before.map_or(0, |before| before.chars().count()) + 1
    }
}

/// The entries of a table, in the order in which the file first writes each.
pub fn in_order<'t, 'a>(table: &'t DeTable<'a>) -> Vec<(&'t Key<'a>, &'t Node<'a>)> {
    // A table's header may come after those of its subtables.
    fn first_byte(key: &Key<'_>, node: &Node<'_>) -> usize {
        let inner = node.get_ref().as_table().into_iter().flatten();
        let subtables = inner.filter(|(_, node)| node.get_ref().is_table());
        subtables.fold(key.span().start, |first, (key, node)| first.min(first_byte(key, node)))
    }
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_cached_key(|(key, node)| first_byte(key, node));
    entries
}

pub fn written<'a>(node: &'a Node<'_>, source: &'a str) -> Written<'a> {
    let text = source.get(node.span()).unwrap_or_default();
    let form = match node.get_ref() {
        &DeValue::Boolean(value) => Form::Bool(value),
        DeValue::Integer(_) => super::written::saturated_int(text).map_or(Form::Other, Form::Int),
        DeValue::String(text) => Form::String((**text).into()),
        DeValue::Array(items) => {
            Form::List(items.iter().map(|item| written(item, source)).collect())
        }
        _ => Form::Other,
    };
    Written { form, text: text.into(), span: Some(node.span()) }
}

/// The name that was meant by `a.b = ..`, which TOML reads as a table `a` with a key `b`.
pub fn dotted_name(key: &Key<'_>, mut node: &Node<'_>, source: &str) -> Option<String> {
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

/// Calls `visit` with the place of each key, and its edit unless it was refused.
pub fn for_each_value(
    tables: &Tables,
    reach: Reach,
    values: &DeTable<'_>,
    source: &str,
    report: &mut Report,
    mut visit: impl FnMut(Range<usize>, Option<Edit>, &mut Report),
) {
    let mut names = BTreeMap::new();
    for (key, node) in in_order(values) {
        let (name, span) = (&**key.get_ref(), Some(key.span()));
        let attribute = match dotted_name(key, node, source) {
            Some(dotted) => {
                let message =
                    format!("`{dotted}` is read as a table; if it is a name, write `\"{dotted}\"`");
                report.refuse(FaultKind::Name, span.clone(), message)
            }
            None => tables.resolve_attribute(reach, name, &span, report),
        };
        let edit = attribute.and_then(|attribute| match names.insert(attribute.id, name) {
            Some(first) => {
                let message =
                    format!("`{name}` and `{first}` both name `{}`: keep one", attribute.name());
                report.refuse(FaultKind::Name, span, message)
            }
            None => attribute.check(&written(node, source), report),
        });
        visit(key.span(), edit, report);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_skip_the_byte_order_mark() {
        let text = Text::new("\u{feff}é = 1\r\nb = 2");
        let at = |part| text.as_str().find(part).unwrap();
        assert_eq!((text.line(at("1")).0, text.column(at("1"))), (1, 5));
        assert_eq!((text.line(at("2")).0, text.column(at("2"))), (2, 5));
    }

    #[test]
    fn a_table_comes_where_its_first_subtable_does() {
        let table = DeTable::parse("[z.members]\n[a]\n[z]\n").unwrap();
        let keys = in_order(table.get_ref()).into_iter().map(|(key, _)| &**key.get_ref());
        assert!(keys.eq(["z", "a"]));
    }
}
