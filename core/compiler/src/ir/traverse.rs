//! Ways to go through a module. None recurses.

use std::collections::BTreeSet;

use attrium_defs::Opcode;
use rustc_hash::FxHashSet;

use super::{
    AddressSpace, ArrayLength, BlockId, FunctionId, InstructionId, Module, Operand, Owner, Type,
    TypeId, ValueId,
};

impl Module {
    /// The live functions, oldest first.
    pub fn functions(&self) -> impl Iterator<Item = FunctionId> {
        self.functions.iter().filter(|(_, function)| function.alive).map(|(id, _)| id)
    }

    /// The live functions that have a stage.
    pub fn entry_points(&self) -> impl Iterator<Item = FunctionId> {
        self.functions().filter(|&function| self[function].stage.is_some())
    }

    /// The live instructions, oldest first.
    pub fn instructions(&self) -> impl Iterator<Item = InstructionId> {
        self.instructions.iter().filter(|(_, it)| it.parent.is_some()).map(|(id, _)| id)
    }

    /// The live values that nothing uses, oldest first.
    pub(crate) fn unused_values(&self) -> impl Iterator<Item = ValueId> {
        self.values.iter().filter(|(_, it)| it.alive && it.uses.is_empty()).map(|(id, _)| id)
    }

    /// The live values, oldest first.
    pub fn values(&self) -> impl Iterator<Item = ValueId> {
        self.values.iter().filter(|(_, value)| value.alive).map(|(id, _)| id)
    }

    /// The instructions of one block, in order.
    pub fn block_instructions(&self, block: BlockId) -> impl Iterator<Item = InstructionId> {
        std::iter::successors(self[block].first, |&instruction| self[instruction].next)
    }

    /// The instructions of a block and of all the blocks within it, in the order of the text.
    pub fn nested_instructions(&self, block: BlockId) -> impl Iterator<Item = InstructionId> {
        let (mut next, mut later) = (self[block].first, Vec::new());
        std::iter::from_fn(move || {
            let current = next.or_else(|| later.pop())?;
            let instruction = &self[current];
            next = instruction.next;
            if !instruction.blocks.is_empty() {
                later.extend(next.take());
                later
                    .extend(instruction.blocks.iter().rev().filter_map(|&block| self[block].first));
            }
            Some(current)
        })
    }

    /// Whether a block ends with an exit.
    pub(crate) fn is_ended(&self, block: BlockId) -> bool {
        self[block].last.is_some_and(|last| self[last].is_exit())
    }

    /// A block and all the blocks within it, each with its depth. The block's own is 1.
    pub(crate) fn nested_blocks(&self, block: BlockId) -> impl Iterator<Item = (BlockId, usize)> {
        let mut pending = vec![(block, 1)];
        std::iter::from_fn(move || {
            let (block, depth) = pending.pop()?;
            for instruction in self.block_instructions(block) {
                for &inner in self[instruction].blocks() {
                    pending.push((inner, depth + 1));
                }
            }
            Some((block, depth))
        })
    }

    /// The values that size a workgroup, a subgroup or an array. No use list records that.
    pub(crate) fn sizing_values(&self) -> FxHashSet<ValueId> {
        if self.block_instructions(self.root).all(|it| self[it].opcode == Opcode::Var) {
            return FxHashSet::default();
        }
        let sizes =
            self.functions().filter_map(|function| self[function].workgroup_size()).flatten();
        let widths = self.functions().filter_map(|function| Some(self[function].subgroup_size?.0));
        let lengths =
            self.values().filter_map(|value| match self[self.types.stored(self[value].ty)] {
                Type::Array(_, ArrayLength::Override(length)) => Some(length),
                _ => None,
            });
        sizes.chain(widths).filter_map(Operand::value).chain(lengths).collect()
    }

    /// The calls in a function, each with its callee.
    pub(crate) fn calls(
        &self,
        function: FunctionId,
    ) -> impl Iterator<Item = (InstructionId, FunctionId)> {
        self.nested_instructions(self[function].body)
            .filter_map(|call| Some((call, self[call].callee()?)))
    }

    /// The variables of the root block, each with its space and the type that it stores.
    pub(crate) fn module_variables(&self) -> impl Iterator<Item = (ValueId, AddressSpace, TypeId)> {
        self.block_instructions(self.root).filter_map(|it| self.as_variable(it))
    }

    /// The variables of the root block that a function uses, directly or through calls.
    pub(crate) fn variables_reached(
        &self,
        function: FunctionId,
    ) -> Vec<(ValueId, AddressSpace, TypeId)> {
        self.variables_used_by(&self.reachable(function))
    }

    /// The variables of the root block that these functions use.
    pub(crate) fn variables_used_by(
        &self,
        functions: &[FunctionId],
    ) -> Vec<(ValueId, AddressSpace, TypeId)> {
        let instructions = functions.iter().flat_map(|&it| self.nested_instructions(self[it].body));
        let producers =
            instructions.flat_map(|it| &self[it].operands).filter_map(|&it| self.producer(it));
        let used: BTreeSet<_> =
            producers.filter(|&it| self[it].parent == Some(self.root)).collect();
        used.into_iter().filter_map(|it| self.as_variable(it)).collect()
    }

    fn as_variable(&self, instruction: InstructionId) -> Option<(ValueId, AddressSpace, TypeId)> {
        let pointer =
            self.result(instruction).filter(|_| self[instruction].opcode == Opcode::Var)?;
        let (space, stored) = self.types.pointee(self[pointer].ty)?;
        Some((pointer, space, stored))
    }

    /// The instruction whose result an operand is.
    pub(crate) fn producer(&self, operand: Operand) -> Option<InstructionId> {
        self[operand.value()?].definition.result_of()
    }

    /// The operands of the instruction whose result an operand is, if it has this opcode.
    pub(crate) fn produced_by(&self, operand: Operand, opcode: Opcode) -> Option<&[Operand]> {
        let producer = &self[self.producer(operand)?];
        (producer.opcode == opcode).then_some(&producer.operands)
    }

    /// The variable or parameter that a pointer points into.
    pub(crate) fn pointer_root(&self, mut pointer: Operand) -> Operand {
        while let Some(&[base, ..]) = self
            .produced_by(pointer, Opcode::Access)
            .or_else(|| self.produced_by(pointer, Opcode::Let))
        {
            pointer = base;
        }
        pointer
    }

    /// The composite that each index of an `access` selects from.
    pub(crate) fn indexed_types(&self, access: InstructionId) -> impl Iterator<Item = TypeId> {
        let operands = &self[access].operands;
        operands[1..].iter().scan(self.types.stored(self.type_of(operands[0])), |ty, &index| {
            let part = self.types.part(*ty, self.constant_index(index))?;
            Some(std::mem::replace(ty, part))
        })
    }

    /// Whether an `access` gives a pointer to an element of a vector.
    pub(crate) fn points_into_vector(&self, access: InstructionId) -> bool {
        self.types.pointee(self.type_of(self[access].operands[0])).is_some()
            && self
                .indexed_types(access)
                .last()
                .is_some_and(|ty| matches!(self[ty], Type::Vector(..)))
    }

    /// The statement that owns the block that an instruction is in.
    pub(crate) fn enclosing(&self, instruction: InstructionId) -> Option<InstructionId> {
        match self[self[instruction].parent?].owner {
            Owner::Instruction(statement) => Some(statement),
            _ => None,
        }
    }

    /// The statements around an instruction, innermost first.
    pub(crate) fn ancestors(
        &self,
        instruction: InstructionId,
    ) -> impl Iterator<Item = InstructionId> {
        std::iter::successors(self.enclosing(instruction), |&statement| self.enclosing(statement))
    }

    /// The function that a live instruction is in, unless that is in the root block.
    pub(crate) fn function_of(&self, instruction: InstructionId) -> Option<FunctionId> {
        let outermost = self.ancestors(instruction).last().unwrap_or(instruction);
        match self[self[outermost].parent?].owner {
            Owner::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The statement that an exit leaves or continues, if it is in one that it may.
    pub(crate) fn exit_target(&self, exit: InstructionId) -> Option<InstructionId> {
        let (opcode, mut statement) = (self[exit].opcode, self.enclosing(exit)?);
        loop {
            match (opcode, self[statement].opcode) {
                (Opcode::ExitIf, Opcode::If)
                | (Opcode::ExitScope, Opcode::Scope)
                | (Opcode::ExitSwitch, Opcode::Switch)
                | (
                    Opcode::NextIteration | Opcode::BreakIf | Opcode::ExitLoop | Opcode::Continue,
                    Opcode::Loop,
                ) => return Some(statement),
                (
                    Opcode::ExitSwitch | Opcode::ExitLoop | Opcode::Continue,
                    Opcode::If | Opcode::Scope,
                )
                | (Opcode::Continue, Opcode::Switch) => statement = self.enclosing(statement)?,
                _ => return None,
            }
        }
    }
}
