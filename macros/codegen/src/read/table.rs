//! One table of a file, such as a definition or a step.

use attrium_engine::raw::RawValue;
use attrium_toml::{Node, written};
use toml::de::DeTable;

use crate::diagnostic::Subject;
use crate::keys::{Key, TableKind};
use crate::source::{Located, Place, Source};

pub(crate) type Text<'a> = Located<&'a str>;

pub(crate) struct Table<'a> {
    pub(crate) kind: TableKind,
    pub(crate) subject: Subject<'a>,
    /// Where a definition's name is, or all of a step.
    pub(crate) place: Place,
    pub(super) fields: Vec<Field<'a>>,
}

pub(super) struct Field<'a> {
    pub(super) key: Key,
    pub(super) source: &'a Source,
    /// Where its value is.
    pub(super) place: Place,
    pub(super) content: Content<'a>,
    /// Whether it is written within `extend`.
    pub(super) is_extension: bool,
}

pub(super) enum Content<'a> {
    Bool(bool),
    Integer(i64),
    Text(&'a str),
    Texts(Vec<Text<'a>>),
    /// A list of lists. It is not nested if it was written as one list of names.
    Lists {
        lists: Vec<Vec<Text<'a>>>,
        is_nested: bool,
    },
    Raw(&'a Node<'a>),
    Values(Vec<ValuesTable<'a>>),
    Tables(Vec<Table<'a>>),
    /// A value of the wrong shape, and what to say of it.
    Invalid(Located<String>),
}

/// A value that only an attribute's type gives a meaning to.
#[derive(Clone, Copy)]
pub(crate) struct Raw<'a> {
    pub(crate) node: &'a Node<'a>,
    pub(crate) source: &'a Source,
}

impl<'a> Raw<'a> {
    pub(crate) fn place(self) -> Place {
        self.source.place(self.node.span())
    }

    pub(crate) fn written(self) -> RawValue<'a> {
        written(self.node, self.source.text.as_str())
    }
}

/// Values by attribute.
#[derive(Clone, Copy)]
pub(crate) struct ValuesTable<'a> {
    pub(crate) table: &'a DeTable<'a>,
    pub(crate) source: &'a Source,
}

/// Each of these gives nothing for a key that is absent or has the wrong shape.
impl<'a> Table<'a> {
    pub(crate) fn name(&self) -> Text<'a> {
        self.subject.name.unwrap_or_default()
    }

    pub(super) fn field(&self, key: Key) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.key == key)
    }

    fn content(&self, key: Key) -> Option<&Content<'a>> {
        self.field(key).map(|field| &field.content)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.fields.iter().map(|field| field.key)
    }

    /// Where the value of `key` is, whatever its shape.
    pub(crate) fn place_of(&self, key: Key) -> Option<Place> {
        self.field(key).map(|field| field.place)
    }

    pub(crate) fn bool(&self, key: Key) -> Option<bool> {
        let &Content::Bool(value) = self.content(key)? else { return None };
        Some(value)
    }

    pub(crate) fn integer(&self, key: Key) -> Option<Located<i64>> {
        let &Field { content: Content::Integer(value), place, .. } = self.field(key)? else {
            return None;
        };
        Some(Located { value, place })
    }

    pub(crate) fn text(&self, key: Key) -> Option<Text<'a>> {
        let &Field { content: Content::Text(value), place, .. } = self.field(key)? else {
            return None;
        };
        Some(Located { value, place })
    }

    /// As [`text`](Self::text), at just the bytes between the quotes if it has no escapes.
    pub(crate) fn verbatim_text(&self, key: Key) -> Option<Text<'a>> {
        let Located { value, place } = self.text(key)?;
        let quoted = &self.field(key)?.source.text.as_str()[place.span()];
        let quotes = if quoted.starts_with("'''") || quoted.starts_with("\"\"\"") { 3 } else { 1 };
        let end = place.span().end - quotes;
        let is_verbatim = quoted[quotes..quoted.len() - quotes].trim_start_matches('\n')
            == value.trim_start_matches('\n');
        Some(Located {
            value,
            place: if is_verbatim { place.moved(end - value.len()..end) } else { place },
        })
    }

    pub(crate) fn texts(&self, key: Key) -> &[Text<'a>] {
        if let Some(Content::Texts(texts)) = self.content(key) { texts } else { &[] }
    }

    pub(crate) fn lists(&self, key: Key) -> &[Vec<Text<'a>>] {
        if let Some(Content::Lists { lists, .. }) = self.content(key) { lists } else { &[] }
    }

    pub(crate) fn raw(&self, key: Key) -> Option<Raw<'a>> {
        let &Field { content: Content::Raw(node), source, .. } = self.field(key)? else {
            return None;
        };
        Some(Raw { node, source })
    }

    pub(crate) fn values(&self, key: Key) -> &[ValuesTable<'a>] {
        if let Some(Content::Values(values)) = self.content(key) { values } else { &[] }
    }

    pub(crate) fn tables(&self, key: Key) -> &[Table<'a>] {
        if let Some(Content::Tables(tables)) = self.content(key) { tables } else { &[] }
    }

    pub(super) fn take_tables(&mut self, key: Key) -> Vec<Table<'a>> {
        match self.fields.iter_mut().find(|field| field.key == key) {
            Some(Field { content: Content::Tables(tables), .. }) => std::mem::take(tables),
            _ => Vec::new(),
        }
    }

    pub(super) fn tables_mut(&mut self) -> impl Iterator<Item = &mut Table<'a>> {
        self.fields.iter_mut().flat_map(|field| match &mut field.content {
            Content::Tables(tables) => tables.as_mut_slice(),
            _ => &mut [],
        })
    }

    /// The members of an enum or a property group.
    pub(crate) fn members(&self) -> &[Table<'a>] {
        self.tables(if self.kind == TableKind::Enum { Key::EnumMembers } else { Key::GroupMembers })
    }
}
