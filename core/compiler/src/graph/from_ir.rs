//! The control graph of a function.

use attrium_defs::Opcode;
use petgraph::graph::DiGraph;

use super::{ControlGraph, EdgeKind, Node, NodeId, NodeKind};
use crate::ir::{FunctionId, InstructionId, Module};

impl ControlGraph {
    /// The graph of a function's body, with a node for each instruction.
    ///
    /// A `switch` is a chain of Conditionals, each with one case as its Body and the next in its
    /// Else. An exit that only ends its own block gets no node.
    pub fn of_function(module: &Module, function: FunctionId) -> Self {
        let mut graph = Self::of_kernel();
        let kernel = graph.kernel();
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
                let node = graph.grow(from, edge, kind, instruction);
                (from, edge) = (node, EdgeKind::Sequence);

                let blocks = module[instruction].blocks();
                pending.extend(
                    regions.iter().zip(blocks).map(|(&region, &block)| (node, region, block)),
                );
                if opcode == Opcode::Switch {
                    let mut previous = node;
                    for &case in blocks.iter().skip(1) {
                        previous = graph.grow(previous, EdgeKind::Else, kind, instruction);
                        pending.push((previous, EdgeKind::Body, case));
                    }
                }
            }
        }
        graph.link_regions();
        graph
    }

    fn of_kernel() -> Self {
        let mut graph = DiGraph::new();
        let kernel = NodeId(graph.add_node(Node { kind: NodeKind::Kernel, instruction: None }));
        Self::unlinked(graph, vec![kernel], vec![None])
    }

    /// Adds a leaf. A tree that grows from its root needs no checks and no sorting.
    fn grow(
        &mut self,
        from: NodeId,
        edge: EdgeKind,
        kind: NodeKind,
        instruction: InstructionId,
    ) -> NodeId {
        let node = NodeId(self.graph.add_node(Node { kind, instruction: Some(instruction) }));
        self.graph.add_edge(from.0, node.0, edge);
        self.sorted.push(node);
        self.regions.push(if edge == EdgeKind::Sequence {
            self.parent(from)
        } else {
            Some((from, edge))
        });
        node
    }
}

/// Whether an instruction is an exit that goes where the end of its block leads anyway.
fn ends_own_block(module: &Module, exit: InstructionId) -> bool {
    let owner = || module.enclosing(exit).map(|statement| module[statement].opcode);
    match module[exit].opcode {
        Opcode::ExitIf | Opcode::ExitScope | Opcode::NextIteration => true,
        Opcode::ExitSwitch => owner() == Some(Opcode::Switch),
        Opcode::Continue => owner() == Some(Opcode::Loop),
        Opcode::Return => owner().is_none(),
        _ => false,
    }
}
