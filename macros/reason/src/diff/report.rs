//! What `diff` found. The names of the fields are keys of its JSON, and so are permanent.

use attrium_codegen::diagnostic::Example;
use attrium_codegen::model::Item;
use attrium_report::catalog::{Catalog, Difference, NamedValues};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Report<'c> {
    pub changes: Vec<Change<'c>>,
    pub values: Vec<TargetValue<'c>>,
    pub refused: Option<Refusal>,
    /// Whether the solver gave up on `refused`.
    pub undecided: bool,
    /// Whether values are left out, for their number.
    pub truncated: bool,
}

#[derive(Serialize)]
pub struct Change<'c> {
    pub change: Kind,
    pub breaks: bool,
    /// What kind of definition the subject is.
    kind: Option<&'static str>,
    subject: Option<String>,
    pub message: String,
    /// The expression of a new rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<&'c str>,
    /// Those of a new target that are not the defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<NamedValues<'c>>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Added,
    Removed,
    Changed,
}

#[derive(Serialize)]
pub struct TargetValue<'c> {
    pub target: &'c str,
    pub attribute: &'c str,
    #[serde(flatten)]
    pub difference: Difference,
}

/// A configuration that was valid, and why it no longer is.
#[derive(Serialize)]
pub struct Refusal {
    #[serde(flatten, with = "ExampleFields")]
    pub example: Example,
    pub message: String,
}

#[derive(Serialize)]
#[serde(remote = "Example")]
struct ExampleFields {
    target: Option<String>,
    set: String,
}

impl<'c> Change<'c> {
    /// A change to `subject`, or else to the whole registry.
    pub(super) fn new(
        change: Kind,
        breaks: bool,
        subject: Option<(&Catalog, Item)>,
        message: String,
    ) -> Self {
        let kind = subject.map(|(catalog, item)| catalog.kind(item).noun());
        let subject = subject.map(|(catalog, item)| catalog.qualified_name(item));
        Self { change, breaks, kind, subject, message, check: None, values: None }
    }
}
