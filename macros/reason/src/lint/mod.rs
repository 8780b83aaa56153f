//! Finding what can never happen in a valid registry, and what nothing uses.
//!
//! `impossible` asks the solver, `unused` looks only at the definitions, and `unread` searches the
//! user's source files. Each adds to one list of findings, which drops those that a definition
//! silences with `allow`.

mod impossible;
mod unread;
mod unused;

use std::fmt;
use std::path::PathBuf;

use attrium_codegen::diagnostic::{Code, Diagnostic, Severity};
use attrium_codegen::model::{Item, PipelineId, Registry};
use attrium_report::catalog::Catalog;

pub use self::unread::UnreadableSource;

pub struct Lint {
    pub findings: Vec<Diagnostic>,
    pub undecided: Vec<UndecidedQuestion>,
}

/// A question that was over the solver's budget. It is neither a finding nor a proof.
pub struct UndecidedQuestion {
    /// The title of the definition or the step that it is about.
    pub about: String,
    /// Whether the other questions about the same attributes were skipped after this one.
    pub is_last: bool,
}

impl fmt::Display for UndecidedQuestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rest = if self.is_last { ", and asks no more about what is tied to it" } else { "" };
        write!(f, "the solver could not decide a question about {}{rest}", self.about)
    }
}

/// Lints a valid registry. Attributes that nothing reads are found only if there are `sources`.
pub fn lint(catalog: &Catalog, sources: &[PathBuf]) -> Result<Lint, UnreadableSource> {
    let mut findings = Findings { registry: catalog, all: Vec::new(), undecided: Vec::new() };
    if !sources.is_empty() {
        unread::find(catalog, sources, &mut findings)?;
    }
    impossible::find(catalog, &mut findings);
    unused::find(catalog, &mut findings);
    Ok(Lint { findings: findings.all, undecided: findings.undecided })
}

/// What a finding is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum About {
    Item(Item),
    /// With its position from 0.
    Step(PipelineId, usize),
}

impl About {
    fn title(self, registry: &Registry) -> String {
        match self {
            Self::Item(item) => registry.title(item),
            Self::Step(id, at) => {
                let step = registry.describe_step(&registry.pipelines[id].steps[at], at);
                format!("{step} of {}", registry.title(Item::Pipeline(id)))
            }
        }
    }
}

struct Findings<'r> {
    registry: &'r Registry,
    all: Vec<Diagnostic>,
    undecided: Vec<UndecidedQuestion>,
}

impl Findings<'_> {
    /// A type's `allow` also serves its members, and a pipeline's its steps.
    fn allows(&self, code: Code, about: About) -> bool {
        let of = |item| &self.registry.header(item).allows;
        let lists = match about {
            About::Item(item @ Item::Member(ty, _)) => [of(item), of(Item::Type(ty))],
            About::Item(item) => [of(item); 2],
            About::Step(id, at) => {
                [&self.registry.pipelines[id].steps[at].allows, of(Item::Pipeline(id))]
            }
        };
        lists.into_iter().flatten().any(|allowed| allowed == code.name())
    }

    /// Adds a finding unless it is allowed. Its message is the title of its subject, and `predicate`.
    fn add(&mut self, code: Code, about: About, predicate: &str) -> Option<&mut Diagnostic> {
        if self.allows(code, about) {
            return None;
        }
        let registry = self.registry;
        let (subject, place) = match about {
            About::Item(item) => (registry.qualified_name(item), registry.header(item).place),
            About::Step(id, at) => {
                (registry.pipelines[id].qualified_step(at), registry.pipelines[id].steps[at].place)
            }
        };
        let message = format!("{} {predicate}", about.title(registry));
        let mut finding =
            Diagnostic::new(Severity::Warning, code, Some(subject), Some(place), message);
        finding.help(&format!("if that is meant, give it `allow = [\"{}\"]`", code.name()));
        self.all.push(finding);
        self.all.last_mut()
    }
}
