//! Defining names and identifiers, and finding them.

use std::collections::hash_map::Entry as Slot;
use std::collections::{HashMap, HashSet};

use attrium_runtime::tables::{Alias, Entry, Found, List, Namespace, Spelling};
use attrium_runtime::wording::Quoted;

use super::graph::Edges;
use super::{Checker, perfect_hash};
use crate::diagnostic::Log;
use crate::ident;
use crate::model::{Header, Located, Text};

/// The identifiers of one Rust namespace.
pub(super) struct Identifiers<'a> {
    reserved: &'static [&'static str],
    owners: HashMap<String, &'a Header<'a>>,
}

impl<'a> Identifiers<'a> {
    pub(super) fn reserving(reserved: &'static [&'static str]) -> Self {
        Self { reserved, owners: HashMap::new() }
    }

    pub(super) fn of_variants() -> Self {
        Self::reserving(&[ident::RESERVED_VARIANT])
    }

    /// Gives `ident` to `header`, and says whether it could.
    pub(super) fn claim(&mut self, ident: &str, header: &'a Header<'a>, log: &mut Log) -> bool {
        let place = header.ident_source().place;
        let error = if ident.is_empty() {
            let source = Quoted(header.ident_source().value);
            log.error(
                place,
                format!(
                    "{} has no Rust identifier: {source} has no letter or digit",
                    header.title()
                ),
            )
        } else if self.reserved.contains(&ident) {
            log.error(
                place,
                format!(
                    "{} would be `{ident}` in Rust, which the generated code uses",
                    header.title()
                ),
            )
        } else {
            let first = match self.owners.entry(ident.to_owned()) {
                Slot::Occupied(first) => *first.get(),
                Slot::Vacant(slot) => {
                    slot.insert(header);
                    return true;
                }
            };
            if first.name.value == header.name.value
                && (first.noun == "scope") == (header.noun == "scope")
            {
                // That is a second definition, which has its own error.
                return false;
            }
            log.error(
                place,
                format!("{} and {} would both be `{ident}` in Rust", first.title(), header.title()),
            )
            .also(first.ident_source().place, "the other is here")
        };
        error.help(format!("give {} another with `ident = \"...\"`", Quoted(header.name.value)));
        false
    }
}

pub(super) fn check_name(name: Text<'_>, log: &mut Log) {
    if let Some(why) = ident::name_fault(name.value) {
        log.error(name.place, format!("{} is not a valid name: {why}", Quoted(name.value)));
    }
}

impl<'a> Checker<'a, '_> {
    /// Defines some things' names and aliases. A miss is "no `noun`".
    /// `identify` makes and claims the identifier of the thing at a position.
    pub(super) fn namespace(
        &mut self,
        noun: &str,
        headers: impl Iterator<Item = &'a Header<'a>>,
        mut identify: impl FnMut(usize, &'a Header<'a>, &mut Log) -> String,
    ) -> Namespace {
        // Every user builds this crate, so the body is compiled once and not for each caller.
        self.define(noun, &Vec::from_iter(headers), &mut identify)
    }

    fn define(
        &mut self,
        noun: &str,
        headers: &[&'a Header<'a>],
        identify: &mut dyn FnMut(usize, &'a Header<'a>, &mut Log) -> String,
    ) -> Namespace {
        // Names lie together, so that lookups share cache lines.
        let names: Vec<_> =
            headers.iter().map(|header| self.tables.push_str(header.name.value)).collect();
        let mut owners: HashMap<&str, (Text<'_>, &Header<'_>)> =
            HashMap::with_capacity(names.len());
        let mut spellings = Vec::with_capacity(names.len());
        let mut entries = Vec::with_capacity(names.len());

        for (index, (header, name)) in headers.iter().copied().zip(names).enumerate() {
            let aliases = header.aliases.iter();
            let aliases: Vec<_> = aliases
                .map(|&(alias, deprecated)| Alias {
                    name: self.tables.push_str(alias.value),
                    deprecated,
                })
                .collect();
            let spelt = header
                .aliases
                .iter()
                .zip(&aliases)
                .map(|(text, alias)| (text.0, alias.name, alias.deprecated));
            for (text, stored, is_deprecated) in
                [(header.name, name, false)].into_iter().chain(spelt)
            {
                check_name(text, self.log);
                match owners.entry(text.value) {
                    Slot::Occupied(first) => defined_twice((text, header), *first.get(), self.log),
                    Slot::Vacant(slot) => {
                        slot.insert((text, header));
                        let warns = is_deprecated || header.deprecated.is_some();
                        let found = Found { warns, index: index as u16 };
                        let spelling = |len| Spelling { start: stored.start, len, found };
                        spellings.extend(
                            u8::try_from(stored.len).map(|len| (text.value, spelling(len))),
                        );
                    }
                }
            }
            header.ident.inspect(|&ident| check_name(ident, self.log));
            let is_named = ident::name_fault(header.ident_source().value).is_none();
            let ident = if is_named { identify(index, header, self.log) } else { String::new() };
            entries.push(Entry {
                name,
                ident: if ident == header.name.value { name } else { self.tables.push_str(&ident) },
                doc: self.tables.push_str(header.doc),
                deprecated: header.deprecated.map(|why| self.tables.push_str(why)),
                aliases: self.tables.push_list(&aliases),
            });
        }
        Namespace {
            noun: self.tables.push_str(noun),
            entries: self.tables.push_list(&entries),
            lookup: perfect_hash::build(&mut self.tables, &spellings),
            codes: List::default(),
            by_code: List::default(),
        }
    }

    /// As [`namespace`](Self::namespace), for the variants of one enum.
    pub(super) fn variants(
        &mut self,
        noun: &str,
        headers: impl Iterator<Item = &'a Header<'a>>,
    ) -> Namespace {
        let mut identifiers = Identifiers::of_variants();
        self.namespace(noun, headers, |_, header, log| identifiers.variant(header, log))
    }

    /// Finds a name that `owner` uses.
    pub(super) fn resolve(
        &mut self,
        names: Namespace,
        name: Text<'_>,
        owner: &Header<'_>,
    ) -> Option<Located<u16>> {
        let found = self.log.report.resolve(&self.tables, names, name.value, &None);
        self.log.absorb(name.place, || owner.title(), |_| false);
        Some(Located { value: found?, place: name.place })
    }

    /// Finds each name of a list, and drops repeats with a warning.
    pub(super) fn resolve_all(
        &mut self,
        names: Namespace,
        list: &[Text<'_>],
        owner: &Header<'_>,
    ) -> Edges {
        self.distinct(list, owner, |this, name| this.resolve(names, name, owner))
    }

    /// What `find` gives for each name of a list, less repeats, which get a warning.
    pub(super) fn distinct<T: Copy + Eq + std::hash::Hash>(
        &mut self,
        list: &[Text<'_>],
        owner: &Header<'_>,
        mut find: impl FnMut(&mut Self, Text<'_>) -> Option<Located<T>>,
    ) -> Vec<Located<T>> {
        let mut seen = HashSet::new();
        let found = list.iter().filter_map(|&name| {
            let found = find(self, name)?;
            if list.len() > 1 && !seen.insert(found.value) {
                self.log.warn(
                    name.place,
                    format!("in {}: `{}` is repeated", owner.title(), name.value),
                );
                return None;
            }
            Some(found)
        });
        found.collect()
    }
}

impl<'a> Identifiers<'a> {
    /// Makes and claims the identifier of a type or variant.
    pub(super) fn variant(&mut self, header: &'a Header<'a>, log: &mut Log) -> String {
        let ident = ident::variant(header.ident_source().value);
        self.claim(&ident, header, log);
        ident
    }
}

/// Each side is a name or alias, and its owner.
fn defined_twice(second: (Text<'_>, &Header<'_>), first: (Text<'_>, &Header<'_>), log: &mut Log) {
    let is_alias = |(text, owner): (Text<'_>, &Header<'_>)| text.place != owner.name.place;
    let role = |side| {
        format!("{} {}", if is_alias(side) { "an alias of" } else { "the name of" }, side.1.title())
    };
    let message = if is_alias(first) || is_alias(second) {
        format!(
            "{} is defined twice: as {} and as {}",
            Quoted(second.0.value),
            role(first),
            role(second)
        )
    } else {
        format!("{} is defined twice", second.1.title())
    };
    log.error(second.0.place, message).also(first.0.place, "first defined here");
}
