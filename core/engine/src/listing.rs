//! Aligned tables of attributes and targets, for a terminal.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::scope::ScopeSet;
use crate::tables::{Entry, Tables, root};
use crate::wording::{columns, joined};

fn summary(tables: &Tables, entry: Entry) -> String {
    one_line(tables.str(entry.doc), entry.deprecated.map(|why| tables.str(why)))
}

/// A doc on one line, after any note that it is deprecated.
pub fn one_line(doc: &str, deprecated: Option<&str>) -> String {
    let deprecated = deprecated.map(|why| format!("(deprecated: {why})"));
    let words = deprecated.as_deref().into_iter().chain([doc]).flat_map(str::split_whitespace);
    joined(words, " ").replace(char::is_control, "\u{fffd}")
}

/// The attributes in `scopes`: those with no `group`, and then each group under its heading.
pub fn attributes(tables: &Tables, scopes: ScopeSet) -> String {
    let mut attributes: Vec<_> = tables.nameable_attributes(scopes).collect();
    sort_by_group(&mut attributes, |attribute| attribute.group());
    let mut rows =
        Vec::from([["ATTRIBUTE", "SCOPE", "TYPE", "DEFAULT", "DOC"].map(String::from).to_vec()]);
    for group in attributes.chunk_by(|a, b| a.group() == b.group()) {
        if let Some(heading) = group[0].group() {
            rows.extend([Vec::new(), [format!("[{}]", heading.escape_debug())].into()]);
        }
        rows.extend(group.iter().map(|attribute| {
            let (scopes, ty) =
                (joined(attribute.scope_names(), ", "), tables.type_name(attribute.row.ty));
            [
                attribute.name().into(),
                scopes,
                ty,
                match attribute.formula() {
                    Some(_) if attribute.row.is_read_only => "(formula)".into(),
                    Some(_) => "(default formula)".into(),
                    None => attribute.default_value().to_string(),
                },
                summary(tables, attribute.entry()),
            ]
            .into()
        }));
    }
    columns(&rows)
}

/// The presets, or nothing if there are none.
pub fn presets(tables: &Tables) -> Option<String> {
    let mut rows = Vec::from([["PRESET", "DOC"].map(String::from)]);
    for entry in tables.iter(tables.get(root::PRESET_NAMES).entries) {
        rows.push([tables.str(entry.name).into(), summary(tables, entry)]);
    }
    (rows.len() > 1).then(|| columns(&rows))
}

/// Puts first the items with no group, and then each group in the order in which it first appears.
pub fn sort_by_group<'a, T>(items: &mut [T], group: impl Fn(&T) -> Option<&'a str>) {
    let mut ranks = BTreeMap::from([(None, 0)]);
    for item in &*items {
        let next = ranks.len();
        ranks.entry(group(item)).or_insert(next);
    }
    items.sort_by_key(|item| ranks[&group(item)]);
}

/// The targets that can be selected.
pub fn targets(tables: &Tables) -> String {
    let rows = tables.targets().map(|id| {
        let entry = tables.entry(tables.get(root::TARGET_NAMES), id);
        [tables.str(entry.name).into(), summary(tables, entry)]
    });
    columns(&[["TARGET", "DOC"].map(String::from)].into_iter().chain(rows).collect::<Vec<_>>())
}
