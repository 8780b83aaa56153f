//! Errors and warnings, and how they are shown.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use attrium_runtime::Fault;
use attrium_runtime::engine::report::Report;

use crate::source::{self, Place, Sources};

pub(crate) struct Diagnostic {
    is_error: bool,
    message: String,
    /// The first is the place at fault.
    labels: Vec<(Place, String)>,
    notes: Vec<(Level<'static>, String)>,
}

impl Diagnostic {
    /// Shows another place.
    pub(crate) fn also(&mut self, place: Place, label: impl Into<String>) -> &mut Self {
        self.labels.push((place, label.into()));
        self
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) -> &mut Self {
        self.notes.push((Level::NOTE, note.into()));
        self
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.notes.push((Level::HELP, help.into()));
        self
    }
}

pub(crate) struct Log {
    diagnostics: Vec<Diagnostic>,
    warnings: usize,
    /// What the engine has found and is yet to be placed.
    pub(crate) report: Report,
}

impl Default for Log {
    fn default() -> Self {
        Self { diagnostics: Vec::new(), warnings: 0, report: Report::for_definitions() }
    }
}

impl Log {
    /// How many there have been.
    pub(crate) fn errors(&self) -> usize {
        self.diagnostics.len() - self.warnings
    }

    pub(crate) fn error(
        &mut self,
        place: impl Into<Option<Place>>,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        let labels = place.into().map(|place| (place, String::new())).into_iter().collect();
        let at = self.diagnostics.len();
        self.diagnostics.push(Diagnostic {
            is_error: true,
            message: message.into(),
            labels,
            notes: Vec::new(),
        });
        &mut self.diagnostics[at]
    }

    /// Reports an error, for a caller that then has nothing to give.
    pub(crate) fn refuse<T>(&mut self, place: Place, message: impl Into<String>) -> Option<T> {
        self.error(place, message);
        None
    }

    pub(crate) fn warn(&mut self, place: Place, message: String) -> &mut Diagnostic {
        self.warnings += 1;
        let diagnostic = self.error(place, message);
        diagnostic.is_error = false;
        diagnostic
    }

    /// Places what the engine found in the file of `near`, less the faults that `is_echo`.
    pub(crate) fn absorb(
        &mut self,
        near: Place,
        owner: impl Fn() -> String,
        is_echo: impl Fn(&Fault) -> bool,
    ) {
        let place = |span: Option<_>| span.map_or(near, |span| near.moved(span));
        for fault in std::mem::take(&mut self.report.faults).iter().filter(|fault| !is_echo(fault))
        {
            self.error(place(fault.span()), within(&owner(), fault.message()));
        }
        for warning in std::mem::take(&mut self.report.warnings) {
            self.warn(place(warning.span()), within(&owner(), warning.message()));
        }
    }

    pub(crate) fn finish(mut self, sources: Sources) -> Diagnostics {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.labels.first().map(|label| label.0));
        Diagnostics { diagnostics: self.diagnostics, sources }
    }
}

fn within(owner: &str, message: &str) -> String {
    format!("in {owner}: {message}")
}

/// The errors and warnings of a registry, in the order of their places.
pub struct Diagnostics {
    diagnostics: Vec<Diagnostic>,
    sources: Sources,
}

impl Diagnostics {
    /// Nobody reads more, and a generated file can hold millions.
    const MAX_SHOWN: usize = 1000;
    /// A longer line is located but not shown.
    const MAX_LINE_BYTES: usize = 2000;

    /// The number of errors.
    pub fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error).count()
    }

    /// The number of warnings.
    pub fn warnings(&self) -> usize {
        self.diagnostics.len() - self.errors()
    }

    /// Each error and warning in rustc's style, with terminal colours.
    pub fn styled(&self, with_warnings: bool) -> Vec<String> {
        self.render(&Renderer::styled(), with_warnings, |level| level)
    }

    /// Each error for `compile_error!`, which adds the word "error".
    pub fn for_rustc(&self) -> Vec<String> {
        self.render(&Renderer::plain(), false, Level::no_name)
    }

    fn render(
        &self,
        renderer: &Renderer,
        with_warnings: bool,
        name: fn(Level<'static>) -> Level<'static>,
    ) -> Vec<String> {
        let mut wanted =
            self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error || with_warnings);
        let shown = wanted.by_ref().take(Self::MAX_SHOWN).map(|diagnostic| {
            let level = if diagnostic.is_error { Level::ERROR } else { Level::WARNING };
            let labels = diagnostic
                .labels
                .iter()
                .enumerate()
                .map(|(at, (place, label))| self.label(*place, label, at == 0));
            let notes = diagnostic.notes.iter().map(|(level, note)| level.clone().message(note));
            let title = name(level).primary_title(&diagnostic.message);
            renderer.render(&[Group::with_title(title).elements(labels).elements(notes)])
        });
        let mut shown: Vec<_> = shown.collect();
        shown.extend(
            Some(wanted.count())
                .filter(|&more| more > 0)
                .map(|more| format!("{more} more are not shown")),
        );
        shown
    }

    fn label<'a>(&'a self, place: Place, label: &'a str, is_primary: bool) -> Element<'a> {
        let (source, span) = (self.sources.of(place), place.span());
        let (path, (number, line)) = (source::display(&source.path), source.text.line(span.start));
        if line.len() > Self::MAX_LINE_BYTES {
            return Origin::path(path)
                .line(number)
                .char_column(source.text.column(span.start))
                .into();
        }
        let kind = if is_primary { AnnotationKind::Primary } else { AnnotationKind::Context };
        let text = &source.text.as_str()[line.clone()];
        let boundary = |at: usize| {
            (at - line.start..text.len())
                .find(|&at| text.is_char_boundary(at))
                .unwrap_or(text.len())
        };
        let annotation = kind
            .span(boundary(span.start)..boundary(span.end))
            .label(Some(label).filter(|label| !label.is_empty()));
        Snippet::source(text).line_start(number).path(path).annotation(annotation).into()
    }
}
