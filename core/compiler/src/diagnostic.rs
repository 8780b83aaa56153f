//! Errors and warnings, and how they are shown beside the source.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The longest WGSL or IR text that is read, in bytes.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;

pub(crate) fn check_source_size(text: &str) -> Result<(), Diagnostic> {
    if text.len() > MAX_SOURCE_BYTES {
        let limit = MAX_SOURCE_BYTES >> 20;
        return Err(Diagnostic::error(format!(
            "the source is longer than the limit of {limit} MiB"
        )));
    }
    Ok(())
}

/// A range of bytes in the text that a module was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes that the span covers.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        let offset = |at| u32::try_from(at).unwrap_or(u32::MAX);
        Self { start: offset(range.start), end: offset(range.end) }
    }
}

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Compilation goes on.
    Warning,
    /// The input is refused.
    Error,
    /// The compiler is at fault.
    Internal,
}

/// One message about the source.
///
/// ```
/// # use attrium_compiler::{defs::Config, text};
/// let source = "fn main() {\n  frobnicate\n}";
/// let error = text::parse(source, &Config::default()).unwrap_err();
/// let shown = error.diagnostics()[0].render("main.ir", source, false);
/// assert!(shown.contains("main.ir:2:3"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, message: impl fmt::Display) -> Self {
        Self { severity, message: message.to_string(), labels: Vec::new(), notes: Vec::new() }
    }

    pub(crate) fn error(message: impl fmt::Display) -> Self {
        Self::new(Severity::Error, message)
    }

    pub(crate) fn warning(message: impl fmt::Display) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub(crate) fn unsupported(what: impl fmt::Display) -> Self {
        Self::error(format!("not supported: {what}"))
    }

    pub(crate) fn at(self, span: impl Into<Option<Span>>) -> Self {
        self.label(span, "")
    }

    /// Marks a place. The first one marked is the diagnostic's own.
    pub(crate) fn label(mut self, span: impl Into<Option<Span>>, text: impl Into<String>) -> Self {
        self.labels.extend(span.into().map(|span| (span, text.into())));
        self
    }

    pub(crate) fn note(mut self, note: impl fmt::Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it is, if it has a place.
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|(span, _)| *span)
    }

    /// Shows the message with its lines of `source`, in rustc's style.
    pub fn render(&self, path: &str, source: &str, colour: bool) -> String {
        let level = match self.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
            Severity::Internal => Level::ERROR.with_name("internal compiler error"),
        };
        let text = source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(source);
        let skipped = source.len() - text.len();
        let mut marks = Vec::new();
        for (span, label) in &self.labels {
            let Range { start, end } = span.range();
            let range = start.saturating_sub(skipped)..end.saturating_sub(skipped);
            if text.get(range.clone()).is_some() {
                let kind = if marks.is_empty() {
                    AnnotationKind::Primary
                } else {
                    AnnotationKind::Context
                };
                marks.push(kind.span(range).label((!label.is_empty()).then_some(label)));
            }
        }
        let mut group = Group::with_title(level.primary_title(&self.message));
        if !marks.is_empty() {
            group = group.element(Snippet::source(text).path(path).annotations(marks));
        }
        let group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(note)));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  note: {note}"))
    }
}

/// Why a module was refused: one or more diagnostics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    /// The faults, in the order in which they were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// Fails if there are any faults.
    pub(crate) fn check(faults: Vec<Diagnostic>) -> Result<(), Self> {
        if faults.is_empty() { Ok(()) } else { Err(Self(faults)) }
    }

    pub(crate) fn map(self, change: impl FnMut(Diagnostic) -> Diagnostic) -> Self {
        Self(self.0.into_iter().map(change).collect())
    }

    /// Blames the compiler for faults that `pass` left in a valid module.
    pub(crate) fn internal(self, pass: impl fmt::Display) -> Self {
        self.map(|fault| Diagnostic {
            severity: Severity::Internal,
            message: format!("the pass `{pass}` broke the module: {}", fault.message),
            ..fault
        })
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<attrium::Error> for Error {
    fn from(error: attrium::Error) -> Self {
        Self(error.faults().iter().map(Diagnostic::error).collect())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}
