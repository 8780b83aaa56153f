//! Saying which layer each fault and warning came from.

use alloc::string::String;

use attrium_engine::report::Report;

use crate::Fault;

/// Gives an origin to the faults and warnings at the end of `report` that have none.
pub(super) fn assign(report: &mut Report, mut origin: impl FnMut(&mut Fault) -> String) {
    let is_new = |fault: &&mut Fault| fault.origin().is_none();
    let warnings = report.warnings.iter_mut().rev().map(|warning| &mut warning.0);
    for fault in
        report.faults.iter_mut().rev().take_while(is_new).chain(warnings.take_while(is_new))
    {
        fault.details.origin = Some(origin(fault));
    }
}
