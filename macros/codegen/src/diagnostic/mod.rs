//! Errors and warnings, as data.
//!
//! Each phase adds to one `Log`, and goes on. The log also remembers which definitions have an error,
//! so that a later check can skip them and one mistake gives one message. At the end it becomes
//! [`Diagnostics`], which owns the files' texts, and can be rendered, located or applied as fixes.

mod code;
mod fix;
mod log;
mod render;

use std::fmt;
use std::path::{Path, PathBuf};

use attrium_engine::wording::{Suggestion, did_you_mean, joined};
use attrium_toml::Text;

pub use code::Code;
pub use fix::{Fix, FixedFile};
pub use log::{Log, Subject};

use crate::source::{Location, Place, Sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// The name of the definition that it is about, such as `Feature::fp8`.
    pub subject: Option<String>,
    pub message: String,
    /// The first is the place at fault. A file that can't be read may have none.
    pub labels: Vec<Label>,
    pub notes: Vec<Note>,
    pub fix: Option<Fix>,
    pub example: Option<Example>,
}

/// A configuration that shows a fault. It displays as flags for a shell.
#[derive(Debug)]
pub struct Example {
    pub target: Option<String>,
    pub set: String,
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = self.target.iter().map(|target| format!("--target {target}"));
        let set =
            (!self.set.is_empty()).then(|| format!("--set '{}'", self.set.replace('\'', r"'\''")));
        match joined(target.chain(set), " ") {
            flags if flags.is_empty() => f.write_str("the defaults"),
            flags => write!(f, "`{flags}`"),
        }
    }
}

#[derive(Debug)]
pub struct Label {
    pub place: Place,
    pub text: String,
}

#[derive(Debug)]
pub enum Note {
    Note(String),
    Help(String),
}

impl Diagnostic {
    pub fn new(
        severity: Severity,
        code: Code,
        subject: Option<String>,
        place: Option<Place>,
        message: String,
    ) -> Self {
        let labels = Vec::from_iter(place.map(|place| Label { place, text: String::new() }));
        Self {
            code,
            severity,
            subject,
            message,
            labels,
            notes: Vec::new(),
            fix: None,
            example: None,
        }
    }

    pub fn place(&self) -> Option<Place> {
        self.labels.first().map(|label| label.place)
    }

    /// Shows another place.
    pub fn also(&mut self, place: Place, text: &str) -> &mut Self {
        self.labels.push(Label { place, text: text.into() });
        self
    }

    pub fn note(&mut self, note: &str) -> &mut Self {
        // Help comes last, as in rustc.
        let at = self.notes.partition_point(|it| matches!(it, Note::Note(_)));
        self.notes.insert(at, Note::Note(note.into()));
        self
    }

    pub fn help(&mut self, help: &str) -> &mut Self {
        self.notes.push(Note::Help(help.into()));
        self
    }

    /// Ends the message with the name that was probably meant, and offers that as the fix.
    pub(crate) fn suggest(&mut self, suggestion: Option<Suggestion>) -> &mut Self {
        self.message += &did_you_mean(suggestion.as_ref());
        self.offer(suggestion)
    }

    fn offer(&mut self, suggestion: Option<Suggestion>) -> &mut Self {
        self.fix =
            self.place().zip(suggestion).map(|(place, suggestion)| Fix::guess(place, suggestion));
        self
    }
}

/// The errors and warnings of a registry in the order of their places, and the files that they are in.
#[derive(Default)]
pub struct Diagnostics {
    all: Vec<Diagnostic>,
    sources: Sources,
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.all.fmt(f)
    }
}

impl Diagnostics {
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.all.iter()
    }

    /// Keeps the files, for what a command has found in valid definitions.
    pub fn replace(&mut self, diagnostics: Vec<Diagnostic>) {
        self.all = diagnostics;
        self.all.sort_by_key(Diagnostic::place);
    }

    pub fn errors(&self) -> usize {
        self.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
    }

    pub fn warnings(&self) -> usize {
        self.all.len() - self.errors()
    }

    pub fn locate(&self, place: Place) -> Location {
        self.sources.locate(place)
    }

    /// Each file that was read, and its text.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &Text)> {
        self.sources.files().map(|source| (source.path.as_path(), &source.text))
    }

    /// Each file that was read, as `Files` was asked for it.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.sources.files().map(|source| source.path.clone()).collect()
    }
}
