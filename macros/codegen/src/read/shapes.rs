//! Reading a TOML table by the table of keys.
//!
//! Each key's shape says what its value must be. A value of the wrong shape is kept as
//! `Content::Invalid` and is reported only later, by [`report_faults`], because an `extend` may yet
//! replace it.

use attrium_engine::wording::{Quoted, joined, nearest};
use attrium_toml::{Node, NodeKey, dotted_name, in_order, mismatch};
use toml::de::{DeTable, DeValue};

use super::table::{Content, Field, Table, Text, ValuesTable};
use crate::diagnostic::{Code, Log, Subject};
use crate::keys::{Key, Shape, TableKind};
use crate::source::{Located, Place, Source};

pub(super) struct Reader<'a, 'l> {
    pub(super) source: &'a Source,
    pub(super) log: &'l mut Log,
    pub(super) is_in_extension: bool,
}

/// What a value must be instead, and where it is.
type Mismatch = Located<String>;

impl<'a> Reader<'a, '_> {
    pub(super) fn table(
        &mut self,
        kind: TableKind,
        subject: Subject<'a>,
        place: Place,
        entries: &'a DeTable<'a>,
    ) -> Table<'a> {
        let mut fields = Vec::with_capacity(entries.len());
        for (name, node) in entries {
            match kind.key(name.get_ref()) {
                Some(Key::MemberValues) if entries.contains_key(Key::Columns.name()) => {
                    let place = self.source.place(name.span());
                    let message = "`values` is another spelling of `columns`: keep one";
                    self.log.error_in(Code::MisplacedKey, subject, place, message);
                }
                Some(key) => {
                    let key = if key == Key::MemberValues { Key::Columns } else { key };
                    let content = self.content(key, subject, node).unwrap_or_else(Content::Invalid);
                    fields.push(self.field(key, node, content));
                }
                None => self.unknown_key(kind, subject, name),
            }
        }
        Table { kind, subject, place, fields }
    }

    fn field(&self, key: Key, node: &Node<'_>, content: Content<'a>) -> Field<'a> {
        let (source, is_extension) = (self.source, self.is_in_extension);
        Field { key, source, place: source.place(node.span()), content, is_extension }
    }

    fn unknown_key(&mut self, kind: TableKind, subject: Subject<'_>, name: &NodeKey<'_>) {
        if kind == TableKind::Step && name.get_ref() == Key::Splice.name() {
            let message = format!("{subject} has a `pass` or a `pipeline`, but not both");
            self.log.error(
                Code::MisplacedKey,
                subject,
                Some(self.source.place(name.span())),
                message,
            );
            return;
        }
        let known = kind.keys().map(Key::name);
        let suggestion = self.log.suggester.suggest(name.get_ref(), known.clone());
        let message = format!("unknown key {} in {subject}", Quoted(name.get_ref()));
        let error = self.log.error(
            Code::UnknownKey,
            subject,
            Some(self.source.place(name.span())),
            message,
        );
        if suggestion.is_none() {
            error.help(&format!("its keys are `{}`", joined(known, "`, `")));
        }
        error.suggest(suggestion);
    }

    fn content(
        &mut self,
        key: Key,
        owner: Subject<'a>,
        node: &'a Node<'a>,
    ) -> Result<Content<'a>, Mismatch> {
        use Shape::*;
        let must_be = match (key.shape(), node.get_ref()) {
            (Bool, &DeValue::Boolean(value)) => return Ok(Content::Bool(value)),
            (Bool, _) => "true or false",
            (Integer, value) => {
                let digits = value.as_integer();
                match digits.and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok()) {
                    Some(value) => return Ok(Content::Integer(value)),
                    None => "an integer within i64",
                }
            }
            (Text | Note | Name | TypeName | Policy | Expression, value) => match value.as_str() {
                Some(text) => return Ok(Content::Text(text)),
                None => "a string",
            },
            (Word(words), value) => match value.as_str() {
                Some(word) if words.contains(&word) => return Ok(Content::Text(word)),
                _ => &format!("one of `{}`", joined(words, "`, `")),
            },
            (Words(words), DeValue::Array(items)) => {
                let is_known = |item: &&Node<'_>| {
                    let word = item.get_ref().as_str().unwrap_or_default();
                    let edited = word.strip_prefix(['+', '-']).filter(|_| self.is_in_extension);
                    words.contains(&edited.unwrap_or(word))
                };
                return match items.iter().find(|item| !is_known(item)) {
                    None => self.texts(key, items).map(Content::Texts),
                    Some(item) => Err(self.mismatch(
                        &format!("each item of `{}`", key.name()),
                        &format!("one of `{}`", joined(words, "`, `")),
                        item,
                    )),
                };
            }
            (NameLists, DeValue::Array(items)) => {
                let is_nested = items.iter().any(|item| item.get_ref().is_array());
                let lists = if is_nested { items } else { std::slice::from_ref(node) };
                let lists = lists.iter().map(|list| self.name_list(key, list));
                return Ok(Content::Lists { lists: lists.collect::<Result<_, _>>()?, is_nested });
            }
            (Table(kind), DeValue::Table(entries)) => {
                let (subject, place) =
                    (Subject { noun: kind.noun(), ..owner }, self.source.place(node.span()));
                let was_in_extension = self.is_in_extension;
                self.is_in_extension |= kind == TableKind::Extend;
                let table = self.table(kind, subject, place, entries);
                self.is_in_extension = was_in_extension;
                return Ok(Content::Tables(vec![table]));
            }
            (Paths | Names | NameOrNames, DeValue::Array(items)) => {
                return self.texts(key, items).map(Content::Texts);
            }
            (NameOrNames, DeValue::String(_)) => {
                return self.texts(key, std::slice::from_ref(node)).map(Content::Texts);
            }
            (NameOrNames, _) => "a name or a list of names",
            (Steps, DeValue::Array(steps)) => {
                return Ok(Content::Tables(
                    steps.iter().filter_map(|step| self.step(owner, step)).collect(),
                ));
            }
            (Patterns, DeValue::Array(items)) => {
                let patterns = items.iter().map(|item| self.pattern(owner, item));
                return patterns.collect::<Result<_, _>>().map(Content::Tables);
            }
            (PatternGroups, DeValue::Table(entries)) => {
                let groups = in_order(entries).into_iter();
                return Ok(Content::Tables(
                    groups.map(|(name, node)| self.flag_group(name, node)).collect(),
                ));
            }
            (Paths | Names | NameLists | Steps | Patterns | Words(_), _) => "a list",
            (Bound | Choices | Value, _) => return Ok(Content::Raw(node)),
            (Values, DeValue::Table(table)) => {
                return Ok(Content::Values(vec![ValuesTable { table, source: self.source }]));
            }
            (Definitions(kind), DeValue::Table(entries)) => {
                let entries = in_order(entries).into_iter();
                return Ok(Content::Tables(
                    entries.map(|(name, node)| self.definition(kind, owner, name, node)).collect(),
                ));
            }
            (Values | Definitions(_) | PatternGroups | Table(_), _) => "a table",
        };
        Err(self.mismatch(&format!("`{}`", key.name()), must_be, node))
    }

    fn mismatch(&self, what: &str, must_be: &str, node: &Node<'_>) -> Mismatch {
        let value = mismatch(what, must_be, node, self.source.text.as_str());
        Located { value, place: self.source.place(node.span()) }
    }

    fn report(&mut self, subject: Subject<'_>, mismatch: &Mismatch) {
        self.log.error_in(Code::WrongShape, subject, mismatch.place, &mismatch.value);
    }

    fn texts(&self, key: Key, items: &'a [Node<'a>]) -> Result<Vec<Text<'a>>, Mismatch> {
        let mut texts = Vec::with_capacity(items.len());
        for item in items {
            let Some(value) = item.get_ref().as_str() else {
                return Err(self.mismatch(
                    &format!("each item of `{}`", key.name()),
                    "a string",
                    item,
                ));
            };
            texts.push(Located { value, place: self.source.place(item.span()) });
        }
        Ok(texts)
    }

    fn name_list(&self, key: Key, list: &'a Node<'a>) -> Result<Vec<Text<'a>>, Mismatch> {
        match list.get_ref().as_array() {
            Some(items) if items.is_empty() => {
                let value = format!("`{}` needs at least one member in each list", key.name());
                Err(Located { value, place: self.source.place(list.span()) })
            }
            Some(items) => self.texts(key, items),
            None => Err(self.mismatch(
                &format!("each item of `{}`", key.name()),
                "a list, as another is",
                list,
            )),
        }
    }

    fn definition(
        &mut self,
        kind: TableKind,
        owner: Subject<'a>,
        key: &'a NodeKey<'a>,
        node: &'a Node<'a>,
    ) -> Table<'a> {
        let place = self.source.place(key.span());
        let subject = Subject {
            noun: kind.noun(),
            name: Some(Located { value: key.get_ref(), place }),
            parent: if kind.is_member() { owner.name } else { None },
        };
        let mut fields = Vec::new();
        match node.get_ref() {
            DeValue::Table(entries) => {
                if !self.lacks_quotes(kind, subject, key, node) {
                    return self.table(kind, subject, place, entries);
                }
            }
            DeValue::String(doc) if kind.is_member() => {
                fields = vec![self.field(Key::Doc, node, Content::Text(doc))];
            }
            _ => {
                let must_be = if kind.is_member() { "a doc string or a table" } else { "a table" };
                self.report(subject, &self.mismatch("its value", must_be, node));
            }
        }
        Table { kind, subject, place, fields }
    }

    /// Reports `sse4.2 = ".."`, which TOML reads as a definition `sse4` with a key `2`.
    fn lacks_quotes(
        &mut self,
        kind: TableKind,
        subject: Subject<'_>,
        key: &NodeKey<'_>,
        node: &Node<'_>,
    ) -> bool {
        let Some(dotted) = dotted_name(key, node, self.source.text.as_str()) else { return false };
        let is_like_a_key = |name: &str| {
            kind.key(name).is_some() || nearest(name, kind.keys().map(Key::name)).is_some()
        };
        if node
            .get_ref()
            .as_table()
            .into_iter()
            .flatten()
            .any(|(name, _)| is_like_a_key(name.get_ref()))
        {
            return false;
        }
        let message = format!(
            "`{dotted}` is read as a key of {subject}; if it is a name, write `\"{dotted}\"`"
        );
        self.log.error(Code::UnknownKey, subject, subject.place(), message);
        true
    }

    fn pattern(&mut self, owner: Subject<'a>, node: &'a Node<'a>) -> Result<Table<'a>, Mismatch> {
        let (kind, place) = (TableKind::Pattern, self.source.place(node.span()));
        match node.get_ref() {
            DeValue::String(text) => {
                let fields = vec![self.field(Key::Flag, node, Content::Text(text))];
                Ok(Table { kind, subject: owner, place, fields })
            }
            DeValue::Table(entries) => Ok(self.table(kind, owner, place, entries)),
            _ => Err(self.mismatch("each pattern", "a string or a table", node)),
        }
    }

    /// A list of patterns under a name, as a definition with just those `flags`.
    fn flag_group(&mut self, key: &'a NodeKey<'a>, node: &'a Node<'a>) -> Table<'a> {
        let (kind, place) = (TableKind::FlagGroup, self.source.place(key.span()));
        let name = Some(Located { value: &**key.get_ref(), place });
        let subject = Subject { noun: kind.noun(), name, parent: None };
        let content = self.content(Key::Flags, subject, node).unwrap_or_else(Content::Invalid);
        Table { kind, subject, place, fields: vec![self.field(Key::Flags, node, content)] }
    }

    fn step(&mut self, pipeline: Subject<'a>, node: &'a Node<'a>) -> Option<Table<'a>> {
        let place = self.source.place(node.span());
        let subject = |kind: TableKind| Subject { noun: kind.noun(), ..pipeline };
        match node.get_ref() {
            DeValue::String(pass) => {
                let (kind, fields) =
                    (TableKind::Step, vec![self.field(Key::Pass, node, Content::Text(pass))]);
                Some(Table { kind, subject: subject(kind), place, fields })
            }
            DeValue::Table(entries) => {
                let has = |key: Key| entries.contains_key(key.name());
                let kind = if has(Key::Pass) {
                    TableKind::Step
                } else if has(Key::Splice) {
                    TableKind::Splice
                } else if has(Key::Requires) || has(Key::Forbids) {
                    TableKind::Checkpoint
                } else {
                    TableKind::Step
                };
                Some(self.table(kind, subject(kind), place, entries))
            }
            _ => {
                self.report(
                    pipeline,
                    &self.mismatch("each step", "a pass's name or a table", node),
                );
                None
            }
        }
    }
}

/// Reports each value of the wrong shape and each missing key, in `table` and the tables within it.
pub(super) fn report_faults(table: &Table<'_>, log: &mut Log) {
    let is_ordered = table.kind == TableKind::Step
        && table.keys().any(|key| matches!(key, Key::After | Key::Before));
    let required = if is_ordered { Some(Key::Pass) } else { table.kind.required_key() };
    // After an unknown key, the missing one may only be misspelt.
    if let Some(key) = required
        && table.field(key).is_none()
        && !log.is_faulty(table.subject)
    {
        let message = format!("{} has no `{}`", table.subject, key.name());
        log.error(Code::MissingKey, table.subject, Some(table.place), message);
    }
    for field in &table.fields {
        match &field.content {
            Content::Invalid(mismatch) => {
                log.error_in(Code::WrongShape, table.subject, mismatch.place, &mismatch.value);
            }
            Content::Tables(tables) => {
                for table in tables {
                    report_faults(table, log);
                }
            }
            _ => {}
        }
    }
}
