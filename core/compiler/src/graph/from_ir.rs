//! The control graph of a function.

use attrium_defs::Opcode;

use super::{ControlGraph, EdgeKind, GraphBuilder, NodeKind};
use crate::ir::{FunctionId, InstructionId, Module};

impl ControlGraph {
    /// The graph of a function's body, with a node for each instruction.
    ///
    /// A `switch` is a chain of Conditionals, each with one case as its Body and the next in its
    /// Else. An exit that only ends its own block gets no node.
    pub fn of_function(module: &Module, function: FunctionId) -> Self {
        let mut builder = GraphBuilder::new();
        let kernel = builder.add_node(NodeKind::Kernel);
        let mut pending = vec![(kernel, EdgeKind::Body, module[function].body)];
        while let Some((mut from, mut edge, block)) = pending.pop() {
            for instruction in
                module.block_instructions(block).filter(|&it| !ends_own_block(module, it))
            {
                let opcode = module[instruction].opcode;
                let (kind, regions): (_, &[_]) = match opcode {
                    Opcode::Scope => (NodeKind::Scope, &[EdgeKind::Body]),
                    Opcode::Loop => (NodeKind::Loop, &[EdgeKind::Body, EdgeKind::Increment]),
                    Opcode::If => (NodeKind::Conditional, &[EdgeKind::Body, EdgeKind::Else]),
                    Opcode::Switch => (NodeKind::Conditional, &[EdgeKind::Body]),
                    _ => (NodeKind::Operation, &[]),
                };
                let node = builder.add_instruction(kind, instruction);
                builder.add_edge(from, edge, node);
                (from, edge) = (node, EdgeKind::Sequence);

                let blocks = module[instruction].blocks();
                pending.extend(
                    regions.iter().zip(blocks).map(|(&region, &block)| (node, region, block)),
                );
                if opcode == Opcode::Switch {
                    let mut previous = node;
                    for &case in blocks.iter().skip(1) {
                        let next = builder.add_instruction(kind, instruction);
                        builder.add_edge(previous, EdgeKind::Else, next);
                        pending.push((next, EdgeKind::Body, case));
                        previous = next;
                    }
                }
            }
        }
        builder.build().expect("a tree with a Kernel at its root is a control graph")
    }
}

/// Whether an instruction is an exit that goes where the end of its block leads anyway.
pub(super) fn ends_own_block(module: &Module, exit: InstructionId) -> bool {
    let owner = || module.enclosing(exit).map(|statement| module[statement].opcode);
    match module[exit].opcode {
        Opcode::ExitIf | Opcode::ExitScope | Opcode::NextIteration => true,
        Opcode::ExitSwitch => owner() == Some(Opcode::Switch),
        Opcode::Continue => owner() == Some(Opcode::Loop),
        Opcode::Return => owner().is_none(),
        _ => false,
    }
}
