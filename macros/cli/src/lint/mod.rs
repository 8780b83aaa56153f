//! `attrium lint`.

mod impossible;
mod unread;
mod unused;

use std::path::{Path, PathBuf};

use attrium_codegen::Disk;
use attrium_codegen::diagnostic::{Code, Diagnostic, Severity};
use attrium_codegen::model::{Item, PipelineId, Registry};

use crate::catalog::Catalog;
use crate::check;
use crate::console::{self, Format, Outcome, count};

/// Find what can never happen, and what nothing uses
///
/// `allow = ["code"]` on a definition silences a finding about it.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// Also find the attributes that no file in these folders reads
    #[arg(long, value_name = "DIR")]
    sources: Vec<PathBuf>,
    /// How to print findings: for people, or as one JSON object to a line on standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let mut catalog =
        Catalog { analysis: attrium_codegen::analyze(&args.file, &Disk(Path::new(""))) };
    let (file, errors) = (args.file.display(), catalog.analysis.diagnostics.errors());
    if errors > 0 {
        check::print(&catalog.analysis.diagnostics, &args.file, args.format)?;
        return Err(console::fail(format!("{file} has {}", count(errors, "error"))));
    }
    let mut findings = Findings { registry: &catalog, all: Vec::new() };
    if !args.sources.is_empty() {
        unread::find(&catalog, &args.sources, &mut findings)?;
    }
    impossible::find(&catalog, &mut findings);
    unused::find(&catalog, &mut findings);

    let findings = findings.all;
    let total = findings.len();
    catalog.analysis.diagnostics.replace(findings);
    check::print(&catalog.analysis.diagnostics, &args.file, args.format)?;
    match (total, args.format) {
        (0, Format::Json) => Ok(()),
        (0, Format::Text) => console::print(&format!("{file} has no findings\n")),
        _ => Err(console::fail(format!("{file} has {}", count(total, "finding")))),
    }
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
