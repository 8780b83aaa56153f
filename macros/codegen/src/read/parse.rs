//! Parsing one file, and saying what is wrong with its TOML.

use attrium_engine::wording::Quoted;
use attrium_toml::NodeKey;
use toml::de::DeTable;

use crate::diagnostic::{Code, Log, Subject};
use crate::source::Source;

pub(super) fn parse<'a>(source: &'a Source, log: &mut Log) -> Option<DeTable<'a>> {
    let faults = match source.text.parse() {
        Ok(table) => return Some(table),
        Err(faults) => faults,
    };
    let text = source.text.as_str();
    let recovered = DeTable::parse_recoverable(text).0;
    for fault in faults {
        let span = fault.span().unwrap_or_default();
        let first_in = |table: &DeTable<'_>| {
            earlier_key(table, text, &span).map(|key| (key.get_ref().to_string(), key.span()))
        };
        let is_repeat = fault.message().ends_with("duplicate key");
        let is_header = text[source.text.line(span.start).1].trim_start().starts_with('[');
        let first = match (is_repeat, is_header) {
            (false, _) => None,
            (true, false) => first_in(recovered.get_ref()),
            // A repeated header takes the place of the first, so only the text above has that.
            (true, true) => {
                let above = &text[..source.text.line(span.start).1.start];
                first_in(DeTable::parse_recoverable(above).0.get_ref())
            }
        };
        match first {
            Some((name, first)) => {
                let message = format!("{} is defined twice", Quoted(&name));
                log.error(
                    Code::DuplicateDefinition,
                    Subject::REGISTRY,
                    Some(source.place(span)),
                    message,
                )
                .also(source.place(first), "first defined here");
            }
            None => {
                log.error(
                    Code::TomlSyntax,
                    Subject::REGISTRY,
                    Some(source.place(span)),
                    fault.message().into(),
                );
            }
        }
        if is_repeat && is_header {
            // Its keys would each be reported as repeats too.
            break;
        }
    }
    None
}

/// The key that the one at `span` repeats. The parser tells only of the second.
fn earlier_key<'t>(
    table: &'t DeTable<'t>,
    text: &str,
    span: &std::ops::Range<usize>,
) -> Option<&'t NodeKey<'t>> {
    let name = text.get(span.clone())?.trim_matches(['"', '\'']);
    let dotted_parent =
        text[..span.start].strip_suffix('.').map(|before| before.trim_end_matches(['"', '\'']));
    let mut pending = vec![("", table)];
    let mut found = Vec::new();
    while let Some((parent, table)) = pending.pop() {
        for (key, node) in table {
            let is_sibling = dotted_parent.is_none_or(|before| before.ends_with(parent));
            if key.get_ref() == name && key.span().start < span.start && is_sibling {
                found.push(key);
            }
            let items = node.get_ref().as_array().map_or(std::slice::from_ref(node), |items| items);
            pending.extend(
                items
                    .iter()
                    .filter_map(|item| Some((&**key.get_ref(), item.get_ref().as_table()?))),
            );
        }
    }
    found.into_iter().max_by_key(|key| key.span().start)
}
