//! `attrium diff`.

mod breaking;
mod budget;
mod changes;
mod pairing;
mod refused;
mod relevance;
mod report;
mod shadowing;
mod targets;
mod values;

use std::path::{Path, PathBuf};

use attrium_codegen::solve::Undecided;

use self::budget::Budget;
use self::pairing::Pairing;
use self::report::{Refusal, Report};
use crate::catalog::Catalog;
use crate::console::{self, Format, Outcome, count};

/// Tell what an edit changed, and for which targets; fail if it breaks users
///
/// It compares meaning, not text. These break users' code, text or stored data, and give exit
/// status 1: a name or Rust identifier removed (a rename that keeps an alias and its `ident` is
/// fine), a type, scope or code changed, limits narrowed, an enum reordered, an attribute
/// turned into a `formula`, a new name that changes what old text means.
///
/// To compare with a commit, check it out beside this one: `git worktree add ../old main`.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub(crate) struct Args {
    /// The registry's TOML file before the edit, or the only one with --targets
    old: PathBuf,
    /// The registry's TOML file after it
    #[arg(required_unless_present = "targets")]
    new: Option<PathBuf>,
    /// Compare two targets of one registry instead
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], conflicts_with = "new")]
    #[arg(action = clap::ArgAction::Set)]
    targets: Vec<String>,
    /// Also fail if a valid configuration is now refused, or a target's values change
    #[arg(long)]
    strict: bool,
    /// How to print the differences
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: &Args) -> Outcome {
    match (&args.new, &args.targets[..]) {
        (Some(new), _) => compare_registries(args, new),
        (None, [from, to]) => compare_targets(args, from, to),
        _ => unreachable!("clap asks for a second file or two targets"),
    }
}

fn compare_registries(args: &Args, new: &Path) -> Outcome {
    let (old, new) = (Catalog::load(&args.old), Catalog::load(new));
    let (old, new) = (old?, new?);
    let pairing = Pairing::new(&old, &new);
    // The targets have a budget of their own, so that --strict never misses a change.
    let (mut for_changes, mut for_targets) = (Budget::default(), Budget::default());
    let mut report = Report {
        changes: changes::between(&pairing, &mut for_changes),
        values: values::of_targets(&pairing, &mut for_targets),
        truncated: for_changes.has_refused || for_targets.has_refused,
        ..Report::default()
    };
    match refused::find(&old, &new) {
        Ok(Some((example, error))) => {
            report.refused = Some(Refusal { example, message: error.faults()[0].to_string() });
        }
        Ok(None) => {}
        Err(Undecided) => {
            console::warn(
                "the solver could not decide whether a valid configuration is now refused",
            );
            report.undecided = true;
        }
    }
    conclude(args, &report, "Targets whose values differ")
}

fn compare_targets(args: &Args, from: &str, to: &str) -> Outcome {
    let catalog = &Catalog::load(&args.old)?;
    let (old, new) = (targets::find(catalog, from), targets::find(catalog, to));
    let report = Report { values: targets::compare(catalog, old?, new?), ..Report::default() };
    conclude(args, &report, &format!("Values that differ from those of `{from}`"))
}

/// Prints the report, and fails if that calls for it.
fn conclude(args: &Args, report: &Report<'_>, values_heading: &str) -> Outcome {
    console::print(&match args.format {
        Format::Text => report.text(values_heading),
        Format::Json => serde_json::to_string_pretty(report).map_err(console::fail)? + "\n",
    })?;
    let breaking = report.changes.iter().filter(|change| change.breaks).count();
    let why = if breaking > 0 {
        format!("{} would break users' code, text or stored data", count(breaking, "change"))
    } else if args.strict && report.refused.is_some() {
        "a valid configuration is now refused, which --strict refuses".into()
    } else if args.strict && !report.values.is_empty() {
        "a target's values change, which --strict refuses".into()
    } else {
        return Ok(());
    };
    Err(console::fail(why))
}
