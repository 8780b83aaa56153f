//! The one walk over a function with a [`ScopeManager`]. It measures register pressure for
//! `choose-dispatch`, and tells the back end when a variable can be used again.
//!
//! Blocks nest as the control graph's regions do, so it needs no graph.

use attrium_defs::Opcode;

use super::{EmptyStack, ScopeManager};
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
    Walk { module, scopes: ScopeManager::new(), visit }.frame(module[function].body)
}

struct Walk<'m, V> {
    module: &'m Module,
    scopes: ScopeManager<ValueId>,
    visit: V,
}

impl<V: FnMut(Event) -> Result<(), Diagnostic>> Walk<'_, V> {
    fn frame(&mut self, block: BlockId) -> Result<(), Diagnostic> {
        self.scopes.push();
        self.block(block)?;
        for variable in self.scopes.pop()?.into_iter().rev() {
            (self.visit)(Event::Release(variable))?;
        }
        Ok(())
    }

    fn block(&mut self, block: BlockId) -> Result<(), Diagnostic> {
        let module = self.module;
        for id in module.block_instructions(block) {
            let instruction = &module[id];
            if instruction.opcode == Opcode::Var {
                self.scopes.add(instruction.results[0])?;
            }
            (self.visit)(Event::Instruction(id))?;
            if !instruction.blocks.is_empty() {
                descend(|| self.statement(id))?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, id: InstructionId) -> Result<(), Diagnostic> {
        let statement = &self.module[id];
        for (number, &block) in statement.blocks.iter().enumerate() {
            (self.visit)(Event::Block(id, number))?;
            if statement.opcode == Opcode::Scope {
                self.frame(block)?;
            } else {
                self.block(block)?;
            }
        }
        (self.visit)(Event::Leave(id))
    }
}

impl From<EmptyStack> for Diagnostic {
    fn from(error: EmptyStack) -> Self {
        Self::new(Severity::Internal, error)
    }
}
