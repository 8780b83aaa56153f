//! Saying which layer each fault and warning came from.

use alloc::string::String;

use attrium_engine::report::Report;

use crate::Fault;

/// Gives an origin to the faults and warnings at the end of `report` that have none.
pub(super) fn assign(report: &mut Report, mut origin: impl FnMut(&mut Fault) -> String) {
    for_each_new(report, |fault| fault.details.origin = Some(origin(fault)));
}

/// Visits the faults and warnings at the end of `report` that have no origin.
pub(super) fn for_each_new(report: &mut Report, visit: impl FnMut(&mut Fault)) {
    let is_new = |fault: &&mut Fault| fault.origin().is_none();
    let warnings = report.warnings.iter_mut().rev().map(|warning| &mut warning.0);
    let faults = report.faults.iter_mut().rev().take_while(is_new);
    faults.chain(warnings.take_while(is_new)).for_each(visit);
}
