//! Showing diagnostics in rustc's style.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostics, Note, Severity};
use crate::source::{self, Place};

impl Diagnostics {
    /// Nobody reads more, and a generated file can hold millions.
    pub const MAX_SHOWN: usize = 1000;
    /// A longer line is located but not shown.
    const MAX_LINE_BYTES: usize = 2000;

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
        let is_wanted = |severity| severity == Severity::Error || with_warnings;
        let mut wanted = self.iter().filter(|diagnostic| is_wanted(diagnostic.severity));
        let mut shown = Vec::new();
        for diagnostic in wanted.by_ref().take(Self::MAX_SHOWN) {
            let level = match diagnostic.severity {
                Severity::Error => Level::ERROR,
                Severity::Warning => Level::WARNING,
            };
            let mut group = Group::with_title(name(level).primary_title(&diagnostic.message));
            for (at, label) in diagnostic.labels.iter().enumerate() {
                group = group.element(self.label(label.place, &label.text, at == 0));
            }
            for note in &diagnostic.notes {
                group = group.element(match note {
                    Note::Note(text) => Level::NOTE.message(text),
                    Note::Help(text) => Level::HELP.message(text),
                });
            }
            shown.push(renderer.render(&[group]));
        }
        let more = wanted.count();
        if more > 0 {
            shown.push(format!("{more} more are not shown"));
        }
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
            .label((!label.is_empty()).then_some(label));
        Snippet::source(text).line_start(number).path(path).annotation(annotation).into()
    }
}
