//! Gathering faults and warnings.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::wording::Suggester;
use crate::{Error, Fault, FaultKind, Warning};

/// Bytes in the text that a name or value was read from.
pub type Span = Option<Range<usize>>;

#[derive(Default)]
pub struct Report {
    pub faults: Vec<Fault>,
    pub warnings: Vec<Warning>,
    /// If so, naming a deprecated thing draws no warning. A deprecated alias still does.
    pub allows_deprecated: bool,
    pub suggester: Suggester,
}

impl Report {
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

    /// Reports a fault, for a caller that then has nothing to give.
    #[cold]
    pub fn fail<T>(&mut self, fault: Fault, span: &Span) -> Option<T> {
        self.faults.push(fault.at(span.clone()));
        None
    }

    #[cold]
    pub fn refuse<T>(&mut self, kind: FaultKind, span: Span, message: String) -> Option<T> {
        self.fail(Fault::new(kind, message), &span)
    }

    pub fn warn(&mut self, fault: Fault, span: &Span) {
        self.warnings.push(Warning(fault.at(span.clone())));
    }
}
