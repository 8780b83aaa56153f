//! Removes each scope that ends where the scope around it does.

use std::collections::BTreeSet;

use attrium_defs::Opcode;

use crate::graph::ControlGraph;
use crate::ir::{InstructionId, Module, Position};

pub(super) fn run(module: &mut Module) {
    let mut functions = BTreeSet::new();
    for scope in module.instructions_where(|opcode| opcode == Opcode::Scope) {
        if may_be_extra(module, scope) {
            functions.extend(module.function_of(scope));
        }
    }
    for function in functions {
        let graph = ControlGraph::of_function(module, function);
        // Outer scopes come first, so no instruction moves twice.
        graph
            .extra_scopes()
            .into_iter()
            .filter_map(|node| graph.instruction(node))
            .for_each(|scope| splice(module, scope));
    }
}

/// Most functions have no such scope, and so need no graph.
fn may_be_extra(module: &Module, scope: InstructionId) -> bool {
    module[scope].next.is_some_and(|next| module[next].opcode == Opcode::ExitScope)
}

fn splice(module: &mut Module, scope: InstructionId) {
    let block = module[scope].blocks[0];
    while let Some(first) = module[block].first {
        if module[first].opcode == Opcode::ExitScope {
            return module.replace(scope, &module[first].operands.clone());
        }
        module.move_to(first, Position::Before(scope));
    }
    // The scope's own exit goes further out, and now ends the outer block too.
    module[scope].next.into_iter().for_each(|outer_exit| module.destroy(outer_exit));
    module.destroy(scope);
}
