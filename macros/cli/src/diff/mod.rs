//! `attrium diff`.

mod breaking;
mod changes;
mod pairing;
mod values;

use std::path::PathBuf;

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
    let sections = [
        ("Breaks users", of_kind(Kind::Breaking)),
        ("Added", of_kind(Kind::Added)),
        ("Removed", of_kind(Kind::Removed)),
        ("Changed", of_kind(Kind::Changed)),
        ("Targets whose values differ", values::of_targets(&pairing)),
    ];
    let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let report = joined(sections.map(|(heading, lines)| format!("{heading}:\n{lines}")), "\n");
    console::print(if report.is_empty() { "No differences.\n" } else { &report })?;

    match changes.iter().filter(|change| change.kind == Kind::Breaking).count() {
        0 => Ok(()),
        breaking => Err(console::fail(format!(
            "{} would break users' code, text or stored data",
            count(breaking, "change")
        ))),
    }
}
