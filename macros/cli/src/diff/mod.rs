//! `attrium diff`.

mod breaking;
mod changes;
mod pairing;
mod refused;
mod values;

use std::path::PathBuf;

use attrium_codegen::solve::Undecided;
use attrium_engine::wording::joined;

use self::changes::{Change, Kind};
use self::pairing::Pairing;
use crate::catalog::Catalog;
use crate::console::{self, Outcome, count};

/// Tell what an edit changed, and for which targets; fail if it breaks users
///
/// It compares meaning, not text. These break users' code, text or stored data, and give exit
/// status 1: a name or Rust identifier removed (a rename that keeps an alias and its `ident` is
/// fine), a type, scope or code changed, limits narrowed, an enum reordered, an attribute
/// turned into a `formula`.
///
/// To compare with a commit, check it out beside this one: `git worktree add ../old main`.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub(crate) struct Args {
    /// The registry's TOML file before the edit
    old: PathBuf,
    /// The registry's TOML file after it
    new: PathBuf,
    /// Also fail if a valid configuration is now refused, or a target's values change
    #[arg(long)]
    strict: bool,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let (old, new) = (Catalog::load(&args.old), Catalog::load(&args.new));
    let (old, new) = (old?, new?);
    let pairing = Pairing::new(&old, &new);
    let changes = changes::between(&pairing);

    let of_kind = |kind| {
        let changes = changes.iter().filter(move |change| change.kind == kind);
        changes.map(|Change { text, .. }| format!("  {text}\n")).collect::<String>()
    };
    let targets = values::of_targets(&pairing);
    let refused = match refused::find(&old, &new) {
        Ok(Some((example, error))) => format!("  With {example}: {}\n", error.faults()[0]),
        Ok(None) => String::new(),
        Err(Undecided) => {
            console::warn(
                "the solver could not decide whether a valid configuration is now refused",
            );
            String::new()
        }
    };
    let strict_faults = [
        (&refused, "a valid configuration is now refused"),
        (&targets, "a target's values change"),
    ];
    let strict_fault = strict_faults
        .into_iter()
        .find(|(lines, _)| args.strict && !lines.is_empty())
        .map(|(_, why)| why);
    let sections = [
        ("Breaks users", of_kind(Kind::Breaking)),
        ("Added", of_kind(Kind::Added)),
        ("Removed", of_kind(Kind::Removed)),
        ("Changed", of_kind(Kind::Changed)),
        ("Targets whose values differ", targets),
        ("Valid before, and now refused", refused),
    ];
    let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let report = joined(sections.map(|(heading, lines)| format!("{heading}:\n{lines}")), "\n");
    console::print(if report.is_empty() { "No differences.\n" } else { &report })?;

    match changes.iter().filter(|change| change.kind == Kind::Breaking).count() {
        0 => strict_fault
            .map_or(Ok(()), |why| Err(console::fail(format!("{why}, which --strict refuses")))),
        breaking => Err(console::fail(format!(
            "{} would break users' code, text or stored data",
            count(breaking, "change")
        ))),
    }
}
