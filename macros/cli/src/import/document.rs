//! Writing definitions as a person would lay them out.

use attrium_engine::wording::joined;
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

const WIDTH: usize = 100;

/// The keys of a table, in order. One with no value is left out.
#[derive(Default)]
pub(super) struct Fields(Vec<(&'static str, Field)>);

enum Field {
    Scalar(String),
    List(Vec<String>),
}

impl Fields {
    /// A number or a bool.
    pub(super) fn literal(mut self, key: &'static str, value: Option<impl ToString>) -> Self {
        self.0.extend(value.map(|value| (key, Field::Scalar(value.to_string()))));
        self
    }

    pub(super) fn string(self, key: &'static str, text: Option<impl AsRef<str>>) -> Self {
        let text = text.filter(|text| !text.as_ref().is_empty());
        self.literal(key, text.map(|text| quoted(text.as_ref())))
    }

    pub(super) fn strings(mut self, key: &'static str, items: &[impl AsRef<str>]) -> Self {
        let items: Vec<_> = items.iter().map(|item| quoted(item.as_ref())).collect();
        self.0.extend((!items.is_empty()).then_some((key, Field::List(items))));
        self
    }
}

fn quoted(text: &str) -> String {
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
    toml: String,
    /// What was left out or changed on the way.
    notes: Vec<String>,
}

impl Document {
    /// Nobody reads more, and a table can give millions.
    const MAX_NOTES: usize = 1000;

    pub(super) fn new(importer: &str) -> Self {
        let toml = format!("# First written by `attrium import {importer}`.\nformat = 1\n");
        Self { toml, notes: Vec::new() }
    }

    pub(super) fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub(super) fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(super) fn table(&mut self, path: &[&str], fields: Fields) {
        self.toml += &format!("\n[{}]\n", joined(path.iter().map(|key| key.to_toml_key()), "."));
        self.toml.extend(fields.0.iter().map(|(key, field)| field.assignment(key)));
    }

    /// A member of the last table: on one line if that fits, and otherwise with a line for each key.
    pub(super) fn member(&mut self, name: &str, Fields(fields): Fields) {
        let name = name.to_toml_key();
        let pairs = fields.iter().map(|(key, field)| format!("{key} = {}", field.on_one_line()));
        let line = match &fields[..] {
            [] => format!("{name} = {{}}\n"),
            [("doc", doc)] => return self.toml += &doc.assignment(&name),
            _ => format!("{name} = {{ {} }}\n", joined(pairs, ", ")),
        };
        if line.len() <= WIDTH || fields.is_empty() {
            self.toml += &line;
        } else {
            self.toml
                .extend(fields.iter().map(|(key, it)| it.assignment(&format!("{name}.{key}"))));
        }
    }

    /// The TOML and the notes.
    pub(super) fn finish(mut self) -> (String, Vec<String>) {
        if let Some(more @ 1..) = self.notes.len().checked_sub(Self::MAX_NOTES) {
            self.notes.truncate(Self::MAX_NOTES);
            self.notes.push(format!("{more} more warnings are not shown"));
        }
        (self.toml, self.notes)
    }
}
