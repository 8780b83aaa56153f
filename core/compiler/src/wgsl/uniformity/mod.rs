//! WGSL's uniformity analysis: all invocations must reach a barrier together, and all lanes of a
//! subgroup must reach a subgroup function together.
//!
//! Each function gets a graph, in which an edge says "if this must be uniform, so must that". No
//! path may lead from what must be uniform to what may differ. A path to the function's start or to
//! a parameter is left for its callers.

mod graph;
mod variables;
mod walk;

use attrium_defs::{Opcode, SubgroupUse, op};
use rustc_hash::FxHashMap;

use super::ast::{Filter, Tree};
use super::lower::Lowered;
use crate::ir::Module;
use crate::{Diagnostic, Severity, Span};

/// The invocations that must agree.
#[derive(Clone, Copy, PartialEq)]
enum Among {
    Workgroup,
    Subgroup,
}

impl Among {
    fn is_needed_by(self, opcode: Opcode) -> bool {
        match self {
            Self::Workgroup => matches!(
                opcode,
                Opcode::WorkgroupBarrier | Opcode::StorageBarrier | Opcode::TextureBarrier
            ),
            Self::Subgroup => opcode.attrs().get(op::SUBGROUP) != SubgroupUse::None,
        }
    }
}

/// Why something must be uniform.
#[derive(Clone, Copy)]
struct Need {
    severity: Severity,
    /// The call of the built-in function.
    span: Option<Span>,
    is_of_argument: bool,
}

pub(super) fn check(
    module: &mut Module,
    tree: &Tree<'_>,
    lowered: &Lowered<'_>,
) -> Result<(), Diagnostic> {
    for among in [Among::Workgroup, Among::Subgroup] {
        if !module.has_any(|opcode| among.is_needed_by(opcode)) {
            continue;
        }
        let mut summaries = FxHashMap::default();
        for &function in &lowered.functions {
            let severity = |span| severity(tree, among, span);
            let (summary, faults) =
                walk::analyze(module, function, among, &summaries, lowered, &severity);
            for fault in faults {
                if fault.severity() == Severity::Error {
                    return Err(fault);
                }
                module.warnings.push(fault);
            }
            summaries.insert(function, summary);
        }
    }
    Ok(())
}

/// How serious a fault at `span` is, unless the rule is off there.
fn severity(tree: &Tree<'_>, among: Among, span: Option<Span>) -> Option<Severity> {
    if among == Among::Workgroup {
        return Some(Severity::Error);
    }
    match span.map_or(Filter::Unset, |span| tree.filter_at(span.range().start)) {
        Filter::Off => None,
        Filter::Error => Some(Severity::Error),
        Filter::Unset if tree.enabled.contains(&"subgroups") => Some(Severity::Error),
        // Shaders for wgpu call these functions with no `enable`, and need not keep the rule there.
        Filter::Unset | Filter::Warning => Some(Severity::Warning),
    }
}

impl Need {
    /// `call` is the one that leads to the built-in function, if that is in another function.
    fn fault(self, among: Among, call: Option<Span>, source: Option<Span>) -> Diagnostic {
        let (who, what) = match among {
            Among::Workgroup => ("invocations of a workgroup", "a barrier"),
            Among::Subgroup => ("lanes of a subgroup", "a subgroup function"),
        };
        let message = if self.is_of_argument {
            format!("an argument of this call must be uniform, but it may differ between the {who}")
        } else {
            format!(
                "{what} must be in uniform control flow, but only some {who} may reach this one"
            )
        };
        let fault = Diagnostic::new(self.severity, message).at(self.span);
        let fault = fault
            .label(call.filter(|_| call != self.span), "it is reached through this call")
            .label(source, "this may differ between them");
        match among {
            Among::Workgroup => fault,
            Among::Subgroup => fault.note("`diagnostic(off, subgroup_uniformity);` allows it"),
        }
    }
}
