//! Gathering diagnostics, and remembering which definitions have errors.

use std::collections::HashSet;
use std::fmt;

use attrium_engine::report::Report;
use attrium_engine::wording::{Quoted, Suggester};
use attrium_engine::{Fault, FaultKind};

use super::{Code, Diagnostic, Diagnostics, Severity};
use crate::source::{Located, Place, Sources};

/// What a diagnostic is about. It displays as a message would call it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub(crate) noun: &'static str,
    pub(crate) name: Option<Located<&'a str>>,
    /// The type of a member. An error in a member is also one in its type.
    pub(crate) parent: Option<Located<&'a str>>,
}

impl Subject<'_> {
    pub(crate) const REGISTRY: Self = Self { noun: "a registry", name: None, parent: None };
    pub(crate) const FLAGS: Self = Self { noun: "`flags`", name: None, parent: None };
    pub(crate) const DEFAULTS: Self = Self { noun: "the defaults", name: None, parent: None };

    pub(crate) fn place(self) -> Option<Place> {
        self.name.map(|name| name.place)
    }

    fn qualified_name(self) -> Option<String> {
        let name = self.name?.value;
        Some(self.parent.map_or_else(|| name.into(), |parent| format!("{}::{name}", parent.value)))
    }
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => write!(f, "{} {}", self.noun, Quoted(name.value)),
            None => f.write_str(self.noun),
        }
    }
}

#[derive(Default)]
pub struct Log {
    diagnostics: Vec<Diagnostic>,
    /// The places of the names of the definitions that have an error.
    faulty: HashSet<Place>,
    has_errors: bool,
    pub(crate) suggester: Suggester,
}

impl Log {
    pub(crate) fn error(
        &mut self,
        code: Code,
        subject: Subject<'_>,
        place: Option<Place>,
        message: String,
    ) -> &mut Diagnostic {
        self.mark_faulty(subject);
        self.push(Severity::Error, code, subject, place, message)
    }

    /// An error whose message starts by naming its subject.
    pub fn error_in(
        &mut self,
        code: Code,
        subject: Subject<'_>,
        place: Place,
        message: &str,
    ) -> &mut Diagnostic {
        self.error(code, subject, Some(place), format!("in {subject}: {message}"))
    }

    pub(crate) fn warning_in(
        &mut self,
        code: Code,
        subject: Subject<'_>,
        place: Place,
        message: &str,
    ) -> &mut Diagnostic {
        self.push(Severity::Warning, code, subject, Some(place), format!("in {subject}: {message}"))
    }

    /// Adds a diagnostic, without keeping later checks from its subject.
    pub(crate) fn push(
        &mut self,
        severity: Severity,
        code: Code,
        subject: Subject<'_>,
        place: Option<Place>,
        message: String,
    ) -> &mut Diagnostic {
        let at = self.diagnostics.len();
        self.has_errors |= severity == Severity::Error;
        self.diagnostics.push(Diagnostic::new(
            severity,
            code,
            subject.qualified_name(),
            place,
            message,
        ));
        &mut self.diagnostics[at]
    }

    /// Makes each fix so far a mere suggestion.
    pub(crate) fn distrust_fixes(&mut self) {
        for fix in self.diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.fix.as_mut()) {
            fix.keeps_meaning = false;
        }
    }

    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// Records that `subject` is incomplete, for a reason that has its own error.
    pub(crate) fn mark_faulty(&mut self, subject: Subject<'_>) {
        for name in [subject.name, subject.parent].into_iter().flatten() {
            self.faulty.insert(name.place);
        }
    }

    /// Whether a definition has an error. If so, a check that relies on all of it being there would
    /// draw a false second one.
    pub fn is_faulty(&self, subject: Subject<'_>) -> bool {
        !self.faulty.is_empty() && subject.place().is_some_and(|name| self.faulty.contains(&name))
    }

    /// Takes what the engine found in the file of `near`.
    pub(crate) fn absorb(&mut self, report: &mut Report, subject: Subject<'_>, near: Place) {
        let place = |fault: &Fault| fault.span().map_or(near, |span| near.moved(span));
        for fault in report.faults.drain(..) {
            let code = match fault.kind() {
                FaultKind::Name => Code::UnknownName,
                _ => Code::InvalidValue,
            };
            self.error_in(code, subject, place(&fault), fault.message())
                .offer(fault.details.suggestion);
        }
        for warning in report.warnings.drain(..) {
            self.warning_in(Code::DeprecatedAlias, subject, place(&warning.0), warning.message());
        }
    }

    pub(crate) fn finish(self, sources: Sources) -> Diagnostics {
        let mut all = self.diagnostics;
        all.sort_by_key(Diagnostic::place);
        for diagnostic in &mut all {
            diagnostic.fix = diagnostic.fix.take().and_then(|fix| fix.narrowed(&sources));
        }
        Diagnostics { all, sources }
    }
}
