//! Comparing two versions of a registry by what they mean.
//!
//! `pairing` first finds what each old definition has become, through renames. `changes` compares
//! the facts of each pair, and `breaking` and `shadowing` say which changes break users. `values`
//! compares what targets, presets and rows resolve to, and `flags` what command lines do.
//! Last, `refused` looks for a target and a text that the old version accepts and the new one
//! doesn't.

mod breaking;
mod budget;
mod changes;
mod flags;
mod pairing;
mod presets;
mod refused;
mod report;
mod shadowing;
mod targets;
mod values;

use attrium_codegen::model::TargetId;
use attrium_report::catalog::Catalog;
use attrium_solve::Undecided;

use self::budget::Budget;
use self::pairing::Pairing;
pub use self::report::{Change, Kind, Refusal, Report, TargetValue};

/// Compares two versions of a registry.
pub fn registries<'c>(old: &'c Catalog, new: &'c Catalog) -> Report<'c> {
    let pairing = Pairing::new(old, new);
    // The targets have a budget of their own, so that a long list of changes never hides theirs.
    let (mut for_changes, mut for_targets) = (Budget::default(), Budget::default());
    let mut report = Report {
        changes: changes::between(&pairing, &mut for_changes),
        values: values::of_targets(&pairing, &mut for_targets),
        truncated: for_changes.has_refused || for_targets.has_refused,
        ..Report::default()
    };
    report.changes.append(&mut flags::between(&pairing));
    match refused::find(&pairing) {
        Ok(refusal) => report.refused = refusal,
        Err(Undecided) => report.undecided = true,
    }
    report
}

/// Compares two targets of one registry.
pub fn targets(catalog: &Catalog, from: TargetId, to: TargetId) -> Report<'_> {
    Report { values: targets::compare(catalog, from, to), ..Report::default() }
}
