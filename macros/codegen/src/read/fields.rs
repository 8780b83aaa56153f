//! Reading the keys of one table, and reporting those of the wrong shape.

use attrium_runtime::engine::toml::{Key, Node, dotted_name, in_order};
use attrium_runtime::wording::{Quoted, joined};
use toml::de::{DeTable, DeValue};

use super::files::Document;
use crate::diagnostic::Log;
use crate::model::{Header, Located, Raw, Text, Values, title};
use crate::source::{Place, Source};

pub(super) struct Fields<'a, 'l> {
    /// `None` for a value that should have been a table.
    table: Option<&'a DeTable<'a>>,
    source: &'a Source,
    pub(super) log: &'l mut Log,
    noun: &'static str,
    /// `None` for a file.
    name: Option<Text<'a>>,
    is_malformed: bool,
}

impl<'a, 'l> Fields<'a, 'l> {
    pub(super) fn of_file(document: &'a Document<'a>, log: &'l mut Log) -> Self {
        Self {
            table: Some(&document.table),
            source: document.source,
            log,
            noun: "",
            name: None,
            is_malformed: false,
        }
    }

    /// The fields of `node`, a table within this one. Messages call it the `noun` `name`.
    pub(super) fn child(
        &mut self,
        noun: &'static str,
        name: Text<'a>,
        node: &'a Node<'a>,
    ) -> Fields<'a, '_> {
        let table = node.get_ref().as_table();
        Fields {
            table,
            source: self.source,
            log: self.log,
            noun,
            name: Some(name),
            is_malformed: false,
        }
    }

    pub(super) fn is_malformed(&self) -> bool {
        self.is_malformed
    }

    pub(super) fn place(&self, node: &Node<'_>) -> Place {
        self.source.place(node.span())
    }

    fn owner(&self) -> String {
        self.name.map_or_else(|| "a registry".into(), |name| title(self.noun, name.value))
    }

    /// Reports that `what` has the wrong shape.
    pub(super) fn refuse<T>(&mut self, what: &str, must_be: &str, node: &Node<'_>) -> Option<T> {
        let found = match node.get_ref() {
            DeValue::Table(_) => "a table".into(),
            DeValue::Array(_) => "a list".into(),
            _ => Raw { node, source: self.source }.written().to_string(),
        };
        self.fault(self.place(node), &format!("{what} must be {must_be}, not {found}"))
    }

    pub(super) fn fault<T>(&mut self, place: Place, message: &str) -> Option<T> {
        self.is_malformed = true;
        self.log.refuse(place, format!("in {}: {message}", self.owner()))
    }

    /// Reports that `key` is missing, unless it may be the one that was misspelt.
    pub(super) fn require(&mut self, key: &str) {
        if !self.is_malformed && self.node(key).is_none() {
            self.is_malformed = true;
            self.log.error(
                self.name.map(|name| name.place),
                format!("{} has no `{key}`", self.owner()),
            );
        }
    }

    /// Reports each key that is not `known`.
    pub(super) fn allow(&mut self, known: &[&str]) {
        let unknown =
            self.table.into_iter().flatten().filter(|(key, _)| !known.contains(&&**key.get_ref()));
        for (key, _) in unknown {
            self.is_malformed = true;
            let suggestion = self.log.report.suggestion(key.get_ref(), known.iter().copied());
            let message =
                format!("{} takes no key {}{suggestion}", self.owner(), Quoted(key.get_ref()));
            let error = self.log.error(self.source.place(key.span()), message);
            if suggestion.is_empty() {
                error.help(format!("its keys are `{}`", joined(known, "`, `")));
            }
        }
    }

    /// Reads each entry of the table under `key` as a named thing with the `known` keys.
    /// If `is_doc_enough`, a string is short for a table with just that `doc`.
    pub(super) fn each(
        &mut self,
        key: &str,
        (noun, known, is_doc_enough): (&'static str, &[&str], bool),
        mut read: impl FnMut(&mut Fields<'a, '_>, Header<'a>),
    ) {
        let Some(entries) = self.values(key) else { return };
        for (key, node) in in_order(entries.table) {
            let name = self.text_of_key(key);
            let mut fields = self.child(noun, name, node);
            let mut header = Header { noun, name, ..Header::default() };
            match node.get_ref() {
                DeValue::Table(_) => fields.allow_or_hint(known, key, node),
                DeValue::String(doc) if is_doc_enough => header.doc = doc,
                _ if is_doc_enough => {
                    _ = fields.refuse::<()>("its value", "a doc string or a table", node)
                }
                _ => _ = fields.refuse::<()>("its value", "a table", node),
            }
            if fields.table.is_some() {
                fields.complete(&mut header, known);
            }
            read(&mut fields, header);
        }
    }

    /// As [`allow`](Self::allow), but knows that `sse4.2 = ".."` is a name that lacks quotes.
    fn allow_or_hint(&mut self, known: &[&str], key: &Key<'_>, node: &Node<'_>) {
        let is_strange =
            |key: &str| attrium_runtime::wording::nearest(key, known.iter().copied()).is_none();
        let has_only_strangers =
            || self.table.into_iter().flatten().all(|(key, _)| is_strange(key.get_ref()));
        match dotted_name(key, node, self.source.text.as_str()).filter(|_| has_only_strangers()) {
            Some(dotted) => {
                self.is_malformed = true;
                let message = format!(
                    "`{dotted}` is read as a key of {}; if it is a name, write `\"{dotted}\"`",
                    self.owner()
                );
                self.log.error(self.source.place(key.span()), message);
            }
            None => self.allow(known),
        }
    }

    fn complete(&mut self, header: &mut Header<'a>, known: &[&str]) {
        header.doc = self.string("doc").map_or("", |doc| doc.value);
        header.ident = self.string("ident");
        if known.contains(&"aliases") {
            header.aliases.extend(self.strings("aliases").into_iter().map(|alias| (alias, false)));
            header
                .aliases
                .extend(self.strings("deprecated_aliases").into_iter().map(|alias| (alias, true)));
            header.deprecated = self.string("deprecated").map(|why| why.value);
        }
    }

    /// The header, marked if a key of this table was refused.
    pub(super) fn seal(&self, header: Header<'a>) -> Header<'a> {
        Header { is_malformed: self.is_malformed, ..header }
    }

    fn text_of_key(&self, key: &'a Key<'a>) -> Text<'a> {
        Located { value: key.get_ref(), place: self.source.place(key.span()) }
    }

    pub(super) fn node(&self, key: &str) -> Option<&'a Node<'a>> {
        self.table?.get(key)
    }

    pub(super) fn raw(&self, key: &str) -> Option<Raw<'a>> {
        self.node(key).map(|node| Raw { node, source: self.source })
    }

    fn shaped<T>(
        &mut self,
        key: &str,
        must_be: &str,
        read: impl FnOnce(&'a DeValue<'a>) -> Option<T>,
    ) -> Option<Located<T>> {
        let node = self.node(key)?;
        let value =
            read(node.get_ref()).or_else(|| self.refuse(&format!("`{key}`"), must_be, node))?;
        Some(Located { value, place: self.place(node) })
    }

    pub(super) fn string(&mut self, key: &str) -> Option<Text<'a>> {
        self.shaped(key, "a string", DeValue::as_str)
    }

    pub(super) fn bool(&mut self, key: &str) -> Option<Located<bool>> {
        self.shaped(key, "true or false", DeValue::as_bool)
    }

    pub(super) fn integer(&mut self, key: &str) -> Option<Located<i64>> {
        self.shaped(key, "an integer within i64", |value| {
            value
                .as_integer()
                .and_then(|integer| i64::from_str_radix(integer.as_str(), integer.radix()).ok())
        })
    }

    pub(super) fn values(&mut self, key: &str) -> Option<Values<'a>> {
        let Located { value: table, place } = self.shaped(key, "a table", DeValue::as_table)?;
        Some(Values { table, source: self.source, place })
    }

    pub(super) fn list(&mut self, key: &str) -> &'a [Node<'a>] {
        self.shaped(key, "a list", DeValue::as_array).map_or(&[], |list| list.value)
    }

    pub(super) fn strings(&mut self, key: &str) -> Vec<Text<'a>> {
        let items = self.list(key).iter().filter_map(|item| {
            let value = item
                .get_ref()
                .as_str()
                .or_else(|| self.refuse(&format!("each item of `{key}`"), "a string", item))?;
            Some(Located { value, place: self.place(item) })
        });
        items.collect()
    }

    /// A list of strings, or one without brackets.
    pub(super) fn one_or_more(&mut self, key: &str) -> Option<Located<Vec<Text<'a>>>> {
        let node = self.node(key)?;
        let value = match node.get_ref() {
            DeValue::Array(_) => self.strings(key),
            _ => vec![self.shaped(key, "a name or a list of names", DeValue::as_str)?],
        };
        Some(Located { value, place: self.place(node) })
    }
}
