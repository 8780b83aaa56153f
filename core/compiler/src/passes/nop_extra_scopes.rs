//! Removes each scope that ends where the scope around it does.

use attrium_defs::Opcode;

use crate::graph::ControlGraph;
use crate::ir::{InstructionId, Module, Position};

pub(super) fn run(module: &mut Module) {
    let is_scope = |it: InstructionId| module[it].opcode == Opcode::Scope;
    let scopes = module.instructions_where(|opcode| opcode == Opcode::Scope);
    if !scopes.into_iter().any(|it| module.enclosing(it).is_some_and(is_scope)) {
        return;
    }
    for function in module.functions().collect::<Vec<_>>() {
        let graph = ControlGraph::of_function(module, function);
        // Outer scopes come first, so no instruction moves twice.
        graph
            .extra_scopes()
            .into_iter()
            .filter_map(|node| graph.instruction(node))
            .for_each(|scope| splice(module, scope));
    }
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
