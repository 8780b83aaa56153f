//! Gathering faults and warnings, and looking up names on a user's behalf.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::tables::{Namespace, Tables};
use crate::wording::{Quoted, nearest};
use crate::{Error, Fault, FaultKind, Warning};

/// Bytes in the text that a name or value was read from.
pub type Span = Option<Range<usize>>;

#[derive(Default)]
pub struct Report {
    pub faults: Vec<Fault>,
    pub warnings: Vec<Warning>,
    /// Definitions may name what is deprecated, and are warned of repeated names.
    pub is_for_definitions: bool,
    suggestions: usize,
    /// How many faults and warnings have been given their origins.
    claimed: (usize, usize),
}

impl Report {
    /// Each suggestion scans every name, so a flood of unknown names gets only so many.
    const MAX_SUGGESTIONS: usize = 64;

    pub fn for_definitions() -> Self {
        Self { is_for_definitions: true, ..Self::default() }
    }

    #[inline]
    pub fn finish(self) -> Result<Vec<Warning>, Error> {
        Error::unless_empty(self.faults).map(|()| self.warnings)
    }

    /// What `read` gave, unless it reported a fault.
    pub fn expect<T>(read: impl FnOnce(&mut Self) -> Option<T>) -> Result<T, Error> {
        let mut report = Self::default();
        let found = read(&mut report);
        report.finish()?;
        Ok(found.expect("a reader that gives nothing reports why"))
    }

    #[cold]
    pub(crate) fn refuse<T>(&mut self, kind: FaultKind, span: Span, message: String) -> Option<T> {
        self.faults.push(Fault::new(kind, message).at(span));
        None
    }

    pub(crate) fn warn(&mut self, span: Span, message: String) {
        let fault = Fault::new(FaultKind::Name, message).at(span);
        self.warnings.push(Warning(fault));
    }

    /// Gives an origin to each fault and warning since the last call.
    pub(crate) fn claim(&mut self, mut origin: impl FnMut(&mut Fault) -> String) {
        let warnings = self.warnings[self.claimed.1..].iter_mut().map(|warning| &mut warning.0);
        for fault in self.faults[self.claimed.0..].iter_mut().chain(warnings) {
            fault.origin = Some(origin(fault));
        }
        self.claimed = (self.faults.len(), self.warnings.len());
    }

    /// "; did you mean `x`?", or nothing.
    pub fn suggestion<'a>(
        &mut self,
        name: &str,
        candidates: impl Iterator<Item = &'a str> + Clone,
    ) -> String {
        self.suggestions += 1;
        if self.suggestions > Self::MAX_SUGGESTIONS {
            return String::new();
        }
        nearest(name, candidates)
            .map_or_else(String::new, |near| format!("; did you mean `{near}`?"))
    }

    /// Finds a name or alias, and warns if it is deprecated.
    #[inline]
    pub fn find(
        &mut self,
        tables: &Tables,
        names: Namespace,
        name: &str,
        span: &Span,
    ) -> Option<u16> {
        let found = tables.find(names.lookup, name)?;
        if found.warns {
            self.warn_deprecated(tables, names, name, found.index, span);
        }
        Some(found.index)
    }

    /// As [`find`](Self::find), and reports a name that is unknown.
    #[inline]
    pub fn resolve(
        &mut self,
        tables: &Tables,
        names: Namespace,
        name: &str,
        span: &Span,
    ) -> Option<u16> {
        self.find(tables, names, name, span).or_else(|| {
            let message = self.unknown(tables, names, name);
            self.refuse(FaultKind::Name, span.clone(), message)
        })
    }

    #[cold]
    pub fn unknown(&mut self, tables: &Tables, names: Namespace, name: &str) -> String {
        let suggestion = self.suggestion(name, spellings(tables, names));
        format!("{} is no {}{suggestion}", Quoted(name), tables.str(names.noun))
    }

    #[cold]
    pub(crate) fn warn_deprecated(
        &mut self,
        tables: &Tables,
        names: Namespace,
        written: &str,
        index: u16,
        span: &Span,
    ) {
        let entry = tables.entry(names, index);
        let name = tables.str(entry.name);
        let mut aliases = tables.iter(entry.aliases);
        if aliases.any(|alias| alias.deprecated && tables.str(alias.name) == written) {
            self.warn(span.clone(), format!("`{written}` is a deprecated name for `{name}`"));
        }
        if let Some(why) = entry.deprecated.filter(|_| !self.is_for_definitions) {
            self.warn(span.clone(), format!("`{name}` is deprecated: {}", tables.str(why)));
        }
    }
}

/// The names and aliases that are worth suggesting.
pub(crate) fn spellings(tables: &Tables, names: Namespace) -> impl Iterator<Item = &str> + Clone {
    let entries = tables.iter(names.entries);
    let aliases = entries.clone().flat_map(|entry| tables.iter(entry.aliases));
    let aliases = aliases.filter(|alias| !alias.deprecated).map(|alias| alias.name);
    entries.map(|entry| entry.name).chain(aliases).map(|name| tables.str(name))
}

/// The attributes that a fault is about.
pub fn subjects(fault: &Fault) -> &[u16] {
    &fault.attributes
}
