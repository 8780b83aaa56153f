//! `attrium diff`.

use std::path::{Path, PathBuf};

use attrium_engine::wording::{columns, joined};
use attrium_reason::diff::{self, Change, Kind, Report};
use attrium_report::catalog::plain_line;

use crate::configuration::refuse;
use crate::console::{self, Failure, Format, Outcome, count};
use crate::{progress, registry};

/// Tell what an edit changed, and for which targets; fail if it breaks users
///
/// It compares meaning, not text. These break users' code, text or stored data, and give exit
/// status 1: a name or Rust identifier removed (a rename that keeps an alias and its `ident` is
/// fine), a type, scope or code changed, limits narrowed, an enum reordered, an attribute
/// turned into a `formula`, a new name that changes what old text means.
/// If there is nothing to compare, since a registry can't be read or is invalid, the status is 2.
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

/// As with diff(1), status 1 always means a difference, and 2 that there was no comparison.
fn needed<T>(input: Outcome<T>) -> Outcome<T> {
    input.map_err(|_| Failure::Misused)
}

fn compare_registries(args: &Args, new: &Path) -> Outcome {
    let (old, new) = (registry::load(&args.old), registry::load(new));
    let (old, new) = (needed(old)?, needed(new)?);
    let report = progress::spin("comparing", || diff::registries(&old, &new));
    if report.undecided {
        console::warn("the solver could not decide whether a valid configuration is now refused");
    }
    conclude(args, &report, "Targets whose values differ")
}

fn compare_targets(args: &Args, from: &str, to: &str) -> Outcome {
    let catalog = &needed(registry::load(&args.old))?;
    let [old, new] = [from, to].map(|name| catalog.find_target(name).map_err(refuse));
    let report = diff::targets(catalog, needed(old)?, needed(new)?);
    conclude(args, &report, &format!("Values that differ from those of `{from}`"))
}

/// Prints the report, and fails if that calls for it.
fn conclude(args: &Args, report: &Report<'_>, values_heading: &str) -> Outcome {
    match args.format {
        Format::Text => console::print(&text(report, values_heading))?,
        Format::Json => console::print_json(report)?,
    }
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

/// The report for people. `values_heading` goes above the values that differ.
fn text(report: &Report<'_>, values_heading: &str) -> String {
    let lines = |wanted: fn(&Change<'_>) -> bool| -> String {
        report.changes.iter().filter(|change| wanted(change)).map(change_text).collect()
    };
    let values = report
        .values
        .iter()
        .map(|it| [format!("  {}", it.target), it.attribute.into(), it.difference.to_string()]);
    let refused = report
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
    if report.truncated {
        parts.push("There are too many values to list, so the rest are not compared.\n".into());
    }
    if parts.is_empty() { "No differences.\n".into() } else { joined(parts, "\n") }
}

fn change_text(change: &Change<'_>) -> String {
    let mut text = format!("  {}\n", change.message);
    if let Some(check) = change.check {
        text += &format!("    check: {}\n", plain_line(check));
    }
    for (attribute, value) in change.values.iter().flat_map(|values| &values.0) {
        text += &format!("    {attribute} = {value}\n");
    }
    text
}
