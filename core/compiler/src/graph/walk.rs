//! The one walk over a function's control graph with a [`ScopeManager`]. It measures register
//! pressure for `choose-dispatch`, and tells the back end when a variable can be used again.

use attrium_defs::Opcode;

use super::from_ir::ends_own_block;
use super::{ControlGraph, EdgeKind, EmptyStack, NodeId, NodeKind, ScopeManager};
use crate::ir::{BlockId, FunctionId, InstructionId, Module, ValueId};
use crate::nesting::descend;
use crate::{Diagnostic, Severity};

/// What the walk meets, in the order of the code.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    /// An instruction starts. If it is a statement, its blocks and `Leave` follow.
    Instruction(InstructionId),
    /// A statement's block starts, with its number among the statement's blocks.
    Block(InstructionId, usize),
    /// A statement is done.
    Leave(InstructionId),
    /// A variable's scope has ended.
    Release(ValueId),
}

/// Walks a valid function.
pub(crate) fn walk(
    module: &Module,
    function: FunctionId,
    visit: impl FnMut(Event) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let graph = ControlGraph::of_function(module, function);
    let mut walk = Walk { module, graph: &graph, scopes: ScopeManager::new(), visit };
    walk.frame(graph.kernel(), module[function].body)
}

struct Walk<'a, V> {
    module: &'a Module,
    graph: &'a ControlGraph,
    scopes: ScopeManager<ValueId>,
    visit: V,
}

impl<V: FnMut(Event) -> Result<(), Diagnostic>> Walk<'_, V> {
    fn frame(&mut self, node: NodeId, block: BlockId) -> Result<(), Diagnostic> {
        self.scopes.push();
        self.region(node, EdgeKind::Body, block)?;
        self.scopes
            .pop()?
            .into_iter()
            .rev()
            .try_for_each(|variable| (self.visit)(Event::Release(variable)))
    }

    fn region(&mut self, parent: NodeId, kind: EdgeKind, block: BlockId) -> Result<(), Diagnostic> {
        let graph = self.graph;
        descend(|| graph.region(parent, kind).try_for_each(|node| self.node(node)))?;
        match self.module[block].last {
            Some(exit) if ends_own_block(self.module, exit) => {
                (self.visit)(Event::Instruction(exit))
            }
            _ => Ok(()),
        }
    }

    fn node(&mut self, mut node: NodeId) -> Result<(), Diagnostic> {
        let Some(id) = self.graph.instruction(node) else { return Ok(()) };
        let instruction = &self.module[id];
        if instruction.opcode == Opcode::Var {
            self.scopes.add(instruction.results[0])?;
        }
        (self.visit)(Event::Instruction(id))?;
        for (number, &block) in instruction.blocks.iter().enumerate() {
            (self.visit)(Event::Block(id, number))?;
            match (self.graph.kind(node), number) {
                (NodeKind::Scope, _) => self.frame(node, block)?,
                (_, 0) => self.region(node, EdgeKind::Body, block)?,
                (NodeKind::Loop, _) => self.region(node, EdgeKind::Increment, block)?,
                _ if instruction.opcode == Opcode::If => {
                    self.region(node, EdgeKind::Else, block)?
                }
                _ => {
                    node = self.graph.region(node, EdgeKind::Else).next().unwrap_or(node);
                    self.region(node, EdgeKind::Body, block)?;
                }
            }
        }
        if instruction.blocks.is_empty() { Ok(()) } else { (self.visit)(Event::Leave(id)) }
    }
}

impl From<EmptyStack> for Diagnostic {
    fn from(error: EmptyStack) -> Self {
        Self::new(Severity::Internal, error)
    }
}
