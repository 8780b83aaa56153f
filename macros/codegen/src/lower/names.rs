//! The names of one generated enum's members.

use std::collections::HashSet;

use attrium_engine::tables::{Alias, Entry, Found, List, Namespace, Spelling, Str};

use super::{Lowering, lookup};
use crate::keys::Key;
use crate::model::Item;

/// What the program calls a constant, whose own name it doesn't have.
const HIDDEN_NAME: &str = "<frozen>";

impl Lowering<'_> {
    /// A message calls each of `items` a `noun`.
    pub(super) fn namespace(&mut self, noun: &str, items: &[Item]) -> Namespace {
        let (definitions, tables) = (self.definitions, &mut self.tables);
        // Names lie together, so that lookups share cache lines.
        let attribute = |item| match item {
            Item::Attribute(id) => Some(&definitions.attributes[id]),
            _ => None,
        };
        let (mut names, mut hidden_name) = (Vec::with_capacity(items.len()), None);
        for &item in items {
            names.push(match attribute(item).and_then(|it| it.constant.as_ref()) {
                Some(_) => *hidden_name.get_or_insert_with(|| tables.push_str(HIDDEN_NAME)),
                None => tables.push_str(definitions.name(item)),
            });
        }
        let mut spellings = Vec::with_capacity(items.len());
        let mut entries = Vec::with_capacity(items.len());

        for ((&item, name), index) in items.iter().zip(names).zip(0..=u16::MAX) {
            if attribute(item).is_some_and(|it| it.is_frozen) {
                let (doc, aliases) = (Str::default(), List::default());
                entries.push(Entry {
                    name,
                    ident: name,
                    doc,
                    deprecated: None,
                    aliases,
                    is_frozen: true,
                });
                continue;
            }
            let header = definitions.header(item);
            let deprecated = header.note(Key::Deprecated).map(|why| tables.push_str(why));
            let aliases = header.aliases.iter();
            let aliases: Vec<_> = aliases
                .map(|alias| Alias {
                    name: tables.push_str(&alias.name),
                    deprecated: alias.is_deprecated,
                })
                .collect();
            let stored =
                [Alias { name, deprecated: false }].into_iter().chain(aliases.iter().copied());
            for (text, stored) in header.spellings().zip(stored) {
                // A name that is too long has been reported.
                if let Ok(len) = u8::try_from(text.len()) {
                    let found = Found { warns: stored.deprecated || deprecated.is_some(), index };
                    spellings.push((text, Spelling { start: stored.name.start, len, found }));
                }
            }
            let ident = self.identifiers.ident(item).unwrap_or_default();
            entries.push(Entry {
                name,
                ident: if ident == header.name { name } else { tables.push_str(ident) },
                doc: tables.push_str(&header.doc),
                deprecated,
                aliases: tables.push_list(&aliases),
                is_frozen: false,
            });
        }
        if self.has_errors {
            let mut seen = HashSet::new();
            spellings.retain(|(text, _)| seen.insert(*text));
        }
        Namespace {
            noun: tables.push_str(noun),
            owner: None,
            entries: tables.push_list(&entries),
            lookup: lookup::build(tables, &spellings),
            codes: List::default(),
            by_code: List::default(),
        }
    }
}
