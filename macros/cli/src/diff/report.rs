//! What `diff` found, as text and as JSON. The names of the fields are permanent keys.

use attrium_codegen::diagnostic::Example;
use attrium_codegen::model::Item;
use attrium_engine::wording::{columns, joined};
use serde::Serialize;

use crate::catalog::{Catalog, Difference, NamedValues, plain_line};

#[derive(Default, Serialize)]
pub(super) struct Report<'c> {
    pub(super) changes: Vec<Change<'c>>,
    pub(super) values: Vec<TargetValue<'c>>,
    pub(super) refused: Option<Refusal>,
    /// Whether the solver gave up on `refused`.
    pub(super) undecided: bool,
    /// Whether values are left out, for their number.
    pub(super) truncated: bool,
}

#[derive(Serialize)]
pub(super) struct Change<'c> {
    pub(super) change: Kind,
    pub(super) breaks: bool,
    /// What kind of definition the subject is.
    kind: Option<&'static str>,
    subject: Option<String>,
    message: String,
    /// The expression of a new rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) check: Option<&'c str>,
    /// Those of a new target that are not the defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) values: Option<NamedValues<'c>>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Added,
    Removed,
    Changed,
}

#[derive(Serialize)]
pub(super) struct TargetValue<'c> {
    pub(super) target: &'c str,
    pub(super) attribute: &'c str,
    #[serde(flatten)]
    pub(super) difference: Difference,
}

/// A configuration that was valid, and why it no longer is.
#[derive(Serialize)]
pub(super) struct Refusal {
    #[serde(flatten, with = "ExampleFields")]
    pub(super) example: Example,
    pub(super) message: String,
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

    fn text(&self) -> String {
        let mut text = format!("  {}\n", self.message);
        if let Some(check) = self.check {
            text += &format!("    check: {}\n", plain_line(check));
        }
        for (attribute, value) in self.values.iter().flat_map(|values| &values.0) {
            text += &format!("    {attribute} = {value}\n");
        }
        text
    }
}

impl Report<'_> {
    /// `values_heading` goes above the values that differ.
    pub(super) fn text(&self, values_heading: &str) -> String {
        let lines = |wanted: fn(&Change<'_>) -> bool| -> String {
            self.changes.iter().filter(|change| wanted(change)).map(Change::text).collect()
        };
        let values = self
            .values
            .iter()
            .map(|it| [format!("  {}", it.target), it.attribute.into(), it.difference.to_string()]);
        let refused = self
            .refused
            .iter()
            .map(|it| format!("  With {}: {}\n", it.example, plain_line(&it.message)));
        let mut parts = Vec::new();
        for (heading, lines) in [
            ("Breaks users", lines(|it| it.breaks)),
            ("Added", lines(|it| !it.breaks && it.change == Kind::Added)),
            ("Removed", lines(|it| !it.breaks && it.change == Kind::Removed)),
            ("Changed", lines(|it| !it.breaks && it.change == Kind::Changed)),
            (values_heading, columns(&Vec::from_iter(values))),
            ("Valid before, and now refused", refused.collect()),
        ] {
            if !lines.is_empty() {
                parts.push(format!("{heading}:\n{lines}"));
            }
        }
        if self.truncated {
            parts.push("There are too many values to list, so the rest are not compared.\n".into());
        }
        if parts.is_empty() { "No differences.\n".into() } else { joined(parts, "\n") }
    }
}
