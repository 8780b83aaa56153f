//! What goes wrong, and where.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::ops::Range;
use core::panic::{RefUnwindSafe, UnwindSafe};

use crate::wording::{Suggestion, joined};

/// One or more [`Fault`]s. It displays them all, one to a line.
///
/// ```
/// use attrium::FaultKind;
///
/// let error = attrium_defs::Config::default().apply("SimdSize=7, NoBarier").unwrap_err();
/// let [value, name] = error.faults() else { unreachable!() };
/// assert_eq!((value.kind(), value.span()), (FaultKind::Value, Some(9..10)));
/// assert_eq!(name.message(), "unknown attribute `NoBarier`; did you mean `NoBarrier`?");
/// ```
pub struct Error(Faults);

enum Faults {
    Worded(Vec<Fault>),
    #[cfg(target_has_atomic = "ptr")]
    Deferred(Box<Deferred<dyn Fn() -> Vec<Fault> + Send + Sync>>),
}

/// Faults that are worded when they are first read.
#[cfg(target_has_atomic = "ptr")]
struct Deferred<F: ?Sized> {
    faults: once_cell::race::OnceBox<Vec<Fault>>,
    word: F,
}

impl Error {
    /// An error of your own, such as for a layer given to `Loader::then`.
    pub fn new(message: impl Display) -> Self {
        Fault::new(FaultKind::Other, message.to_string()).into()
    }

    /// The faults, in the order in which they were found. There is at least one.
    pub fn faults(&self) -> &[Fault] {
        match &self.0 {
            Faults::Worded(faults) => faults,
            #[cfg(target_has_atomic = "ptr")]
            Faults::Deferred(it) => it.faults.get_or_init(|| Box::new((it.word)())),
        }
    }

    /// An error that most callers only test for. `word` must give at least one fault. A processor
    /// with no atomics has no cell that threads can share, so there it is called at once.
    #[inline]
    pub(crate) fn deferred(word: impl Fn() -> Vec<Fault> + Send + Sync + 'static) -> Self {
        #[cfg(target_has_atomic = "ptr")]
        return Self(Faults::Deferred(Box::new(Deferred { faults: Default::default(), word })));
        #[cfg(not(target_has_atomic = "ptr"))]
        return Self(Faults::Worded(word()));
    }

    /// Fails if there are any `faults`.
    #[doc(hidden)]
    #[inline]
    pub fn unless_empty(faults: Vec<Fault>) -> Result<(), Self> {
        if faults.is_empty() { Ok(()) } else { Err(Self(Faults::Worded(faults))) }
    }

    #[doc(hidden)]
    pub fn into_faults(self) -> Vec<Fault> {
        match self.0 {
            Faults::Worded(faults) => faults,
            #[cfg(target_has_atomic = "ptr")]
            Faults::Deferred(_) => self.faults().to_vec(),
        }
    }
}

impl Clone for Error {
    fn clone(&self) -> Self {
        Self(Faults::Worded(self.faults().to_vec()))
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.faults() == other.faults()
    }
}

impl Eq for Error {}

// Wording reads only copies that the error owns, so a panic leaves nothing half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self(Faults::Worded(vec![fault]))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(self.faults(), "\n"))
    }
}

// `unwrap` and a `main` that returns `Err` print this, so it is the message too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

/// One thing that is wrong. It displays its origin, if it has one, and its message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    kind: FaultKind,
    #[doc(hidden)]
    pub details: Box<Details>,
}

/// The parts of a [`Fault`] that attrium's own crates fill in and read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details {
    pub message: String,
    pub origin: Option<String>,
    pub span: Option<Range<usize>>,
    /// The position and the name of each attribute that it is about.
    pub attributes: Vec<(u16, String)>,
    /// The position and the name of the rule that is broken.
    pub rule: Option<(u16, String)>,
    /// The position of the force whose `when` is undefined.
    pub force: Option<u16>,
    pub suggestion: Option<Suggestion>,
}

impl Details {
    pub fn attribute_ids(&self) -> impl Iterator<Item = u16> + Clone {
        self.attributes.iter().map(|&(id, _)| id)
    }
}

impl Fault {
    #[doc(hidden)]
    pub fn new(kind: FaultKind, message: String) -> Self {
        Self { kind, details: Box::new(Details { message, ..Details::default() }) }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn at(mut self, span: Option<Range<usize>>) -> Self {
        self.details.span = span;
        self
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// What is wrong, without the origin.
    pub fn message(&self) -> &str {
        &self.details.message
    }

    /// The names of the attributes that it is about. For a broken rule, they are those that it names.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.details.attributes.iter().map(|(_, name)| name.as_str())
    }

    /// The name of the rule that is broken.
    pub fn rule(&self) -> Option<&str> {
        self.details.rule.as_ref().map(|(_, name)| name.as_str())
    }

    /// The layer of a `Loader` that it came from: a file with
    /// its line and column, a variable, an item of text, or a layer in code.
    pub fn origin(&self) -> Option<&str> {
        self.details.origin.as_deref()
    }

    /// The bytes at fault, in the text that was given to `apply` or `Loader::text`.
    pub fn span(&self) -> Option<Range<usize>> {
        self.details.span.clone()
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(origin) = self.origin() {
            write!(f, "{origin}: ")?;
        }
        f.write_str(self.message())
    }
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// A file or text can't be read, is malformed, or is too large.
    Input,
    /// A name is unknown, ambiguous, or of no use where it stands.
    Name,
    /// A value is outside its attribute's type or limits.
    Value,
    /// A set holds members that conflict, or lacks one that is implied.
    Set,
    /// A rule is broken, or a step's `when` can't be evaluated.
    Rule,
    /// A merge is refused.
    Merge,
    /// A module or a pass breaks a contract.
    Contract,
    /// It was made by [`Error::new`].
    Other,
    /// A formula is undefined, or its result is outside its attribute's type or limits.
    Formula,
    /// A store remembers an outer value that has since changed. `adopt` mends that.
    Stale,
    /// The registry has `require_target`, and no target was selected.
    MissingTarget,
    /// A store was made for another target than the stores that it is used with.
    Target,
    /// A view would not read back as it was written.
    View,
}

/// Something that was accepted but should be changed, such as a deprecated name or a broken
/// rule whose level is `warn`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(#[doc(hidden)] pub Fault);

impl Warning {
    /// What should be changed, without the origin.
    pub fn message(&self) -> &str {
        self.0.message()
    }

    /// As [`Fault::kind`].
    pub fn kind(&self) -> FaultKind {
        self.0.kind()
    }

    /// As [`Fault::attributes`].
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.attributes()
    }

    /// As [`Fault::rule`].
    pub fn rule(&self) -> Option<&str> {
        self.0.rule()
    }

    /// As [`Fault::origin`].
    pub fn origin(&self) -> Option<&str> {
        self.0.origin()
    }

    /// As [`Fault::span`].
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span()
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
