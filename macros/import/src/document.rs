//! Writing definitions as a person would lay them out.

use attrium_engine::Value;
use attrium_engine::wording::joined;
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::notes::Notes;

const WIDTH: usize = 100;

/// The keys of a table, in order. One with no value is left out.
#[derive(Default)]
pub(super) struct Fields {
    all: Vec<(&'static str, Field)>,
    notes: Notes,
}

enum Field {
    Scalar(String),
    List(Vec<String>),
}

impl Fields {
    /// The comments that go above the table.
    pub(super) fn noting(self, notes: Notes) -> Self {
        Self { notes, ..self }
    }

    pub(super) fn value(self, key: &'static str, value: Option<&Value>) -> Self {
        self.literal(key, value.map(literal))
    }

    pub(super) fn columns(self, cells: &[(&str, Value)]) -> Self {
        let cells =
            cells.iter().map(|(name, it)| format!("{} = {}", name.to_toml_key(), literal(it)));
        let cells = joined(cells, ", ");
        self.literal("columns", (!cells.is_empty()).then(|| format!("{{ {cells} }}")))
    }

    /// A number or a bool.
    pub(super) fn literal(mut self, key: &'static str, value: Option<impl ToString>) -> Self {
        self.all.extend(value.map(|value| (key, Field::Scalar(value.to_string()))));
        self
    }

    pub(super) fn string(self, key: &'static str, text: Option<impl AsRef<str>>) -> Self {
        let text = text.filter(|text| !text.as_ref().is_empty());
        self.literal(key, text.map(|text| quoted(text.as_ref())))
    }

    pub(super) fn strings(self, key: &'static str, items: &[impl AsRef<str>]) -> Self {
        self.list(key, items.iter().map(|item| quoted(item.as_ref())).collect())
    }

    /// Each item is TOML already.
    pub(super) fn list(mut self, key: &'static str, items: Vec<String>) -> Self {
        self.all.extend((!items.is_empty()).then_some((key, Field::List(items))));
        self
    }
}

/// An integer, a bool or a string.
fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        other => other.to_string(),
    }
}

pub(super) fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

impl Field {
    fn on_one_line(&self) -> String {
        match self {
            Self::Scalar(text) => text.clone(),
            Self::List(items) => format!("[{}]", items.join(", ")),
        }
    }

    /// `key = value`, with a long list over several lines.
    fn assignment(&self, key: &str) -> String {
        let line = format!("{key} = {}\n", self.on_one_line());
        let (Self::List(items), true) = (self, line.len() > WIDTH) else { return line };
        let (mut text, mut width) = (format!("{key} = ["), WIDTH);
        for item in items {
            if width + item.len() + 2 > WIDTH {
                text += "\n ";
                width = 1;
            }
            text += &format!(" {item},");
            width += item.len() + 2;
        }
        text + "\n]\n"
    }
}

pub(super) struct Document {
    /// The comments at the top, which are about nothing that is in the tables.
    heading: String,
    tables: String,
    warnings: Vec<String>,
}

impl Document {
    /// Nobody reads more, and a table can give a great many.
    const MAX_WARNINGS: usize = 1000;

    pub(super) fn new(importer: &str) -> Self {
        let heading = format!(
            "# Written by `attrium import {importer}`. To keep a change, `extend` this from another file.\n"
        );
        Self { heading, tables: String::new(), warnings: Vec::new() }
    }

    /// Notes something at the top of the file.
    pub(super) fn note(&mut self, note: String) {
        let mut notes = Notes::default();
        notes.add(note);
        self.note_all(&notes);
    }

    pub(super) fn note_all(&mut self, notes: &Notes) {
        self.heading.extend(notes.comments());
        self.warnings.extend(notes.warnings());
    }

    fn note_here(&mut self, notes: &Notes) {
        self.tables.extend(notes.comments());
        self.warnings.extend(notes.warnings());
    }

    pub(super) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(super) fn table(&mut self, path: &[&str], fields: Fields) {
        self.tables.push('\n');
        self.note_here(&fields.notes);
        self.tables += &format!("[{}]\n", joined(path.iter().map(|key| key.to_toml_key()), "."));
        self.tables.extend(fields.all.iter().map(|(key, field)| field.assignment(key)));
    }

    /// A member of the last table: on one line if that fits, and otherwise with a line for each key.
    pub(super) fn member(&mut self, name: &str, Fields { all: fields, notes }: Fields) {
        self.note_here(&notes);
        let name = name.to_toml_key();
        let pairs = fields.iter().map(|(key, field)| format!("{key} = {}", field.on_one_line()));
        let line = match &fields[..] {
            [] => format!("{name} = {{}}\n"),
            [("doc", doc)] => return self.tables += &doc.assignment(&name),
            _ => format!("{name} = {{ {} }}\n", joined(pairs, ", ")),
        };
        if line.len() <= WIDTH || fields.is_empty() {
            self.tables += &line;
        } else {
            self.tables
                .extend(fields.iter().map(|(key, it)| it.assignment(&format!("{name}.{key}"))));
        }
    }

    /// The TOML and the warnings.
    pub(super) fn finish(mut self) -> (String, Vec<String>) {
        if let Some(more @ 1..) = self.warnings.len().checked_sub(Self::MAX_WARNINGS) {
            self.warnings.truncate(Self::MAX_WARNINGS);
            self.warnings.push(format!("{more} more warnings are only in the output's comments"));
        }
        (format!("{}format = 1\n{}", self.heading, self.tables), self.warnings)
    }
}
