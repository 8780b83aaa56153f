//! Adding to a module, changing it and destroying parts of it. Each edit keeps the use lists right.

use std::collections::VecDeque;

use attrium_defs::{Opcode, OpcodeRole, op, var};
use smallvec::SmallVec;

use super::{
    Block, BlockArgument, BlockId, Builder, CarriedValue, Case, Definition, Detail, Function,
    FunctionArgument, FunctionId, Instruction, InstructionId, InstructionResult, Module, Operand,
    Owner, Position, StatementResult, TypeId, Use, Value, ValueId,
};
use crate::Span;

impl Module {
    /// Adds a function with an empty body.
    pub fn add_function(&mut self, name: &str, result: Option<TypeId>) -> FunctionId {
        let body = self.blocks.alloc(Block::new(Owner::Module));
        let function = self.functions.alloc(Function {
            name: name.to_owned(),
            result,
            result_annotations: Vec::new(),
            stage: None,
            attrs: self.config.kernel.clone(),
            span: None,
            subgroup_size: None,
            body,
            alive: true,
        });
        self.blocks[body].owner = Owner::Function(function);
        function
    }

    /// Adds an argument to a function's body, a loop's body or a continuing block.
    pub fn add_parameter(&mut self, block: BlockId, ty: TypeId) -> ValueId {
        let number = self[block].parameters.len() as u32;
        let definition = match self[block].owner {
            Owner::Function(function) => {
                Definition::MLFuncArgument(FunctionArgument { function, number })
            }
            Owner::Instruction(statement)
                if self[statement].opcode == Opcode::Loop && self[statement].blocks[0] == block =>
            {
                Definition::ForStmt(CarriedValue { statement, number })
            }
            owner => Definition::BBArgument(BlockArgument { block, owner, number }),
        };
        let value = self.add_value(ty, definition);
        self.blocks[block].parameters.push(value);
        value
    }

    /// Adds an empty block to an `if`, a `loop` or a `scope`.
    pub fn add_block(&mut self, statement: InstructionId) -> BlockId {
        let block = self.blocks.alloc(Block::new(Owner::Instruction(statement)));
        self.instructions[statement].blocks.push(block);
        block
    }

    /// Adds an empty block to a `switch`, for these cases.
    pub fn add_case(&mut self, switch: InstructionId, cases: Vec<Case>) -> BlockId {
        match &mut self.instructions[switch].detail {
            Detail::Cases(all) => all.push(cases),
            detail => *detail = Detail::Cases(vec![cases]),
        }
        self.add_block(switch)
    }

    /// The attributes of a `var`, or `None` for another instruction.
    pub fn variable_attrs_mut(&mut self, variable: InstructionId) -> Option<&mut var::Attrs> {
        match &mut self.instructions[variable].detail {
            Detail::Variable(attrs) => Some(attrs),
            _ => None,
        }
    }

    fn add_value(&mut self, ty: TypeId, definition: Definition) -> ValueId {
        let (uses, annotations) = (SmallVec::new(), Vec::new());
        self.values.alloc(Value {
            ty,
            definition,
            uses,
            name: None,
            span: None,
            annotations,
            alive: true,
        })
    }

    pub(super) fn add_instruction(
        &mut self,
        at: Position,
        opcode: Opcode,
        operands: &[Operand],
        results: &[TypeId],
        span: Option<Span>,
    ) -> InstructionId {
        let detail = match opcode {
            Opcode::Var => Detail::Variable(Box::new(self.config.var)),
            _ => Detail::None,
        };
        let instruction = InstructionId::from_raw((self.instructions.len() as u32).into());
        let mut new = Instruction {
            opcode,
            operands: SmallVec::new(),
            use_slots: SmallVec::new(),
            results: SmallVec::new(),
            blocks: SmallVec::new(),
            detail,
            span,
            parent: None,
            previous: None,
            next: None,
        };
        for (index, &operand) in (0..).zip(operands) {
            new.operands.push(operand);
            new.use_slots.push(self.add_use(operand, Use { user: instruction, index }));
        }
        for (number, &ty) in (0..).zip(results) {
            let definition = match opcode.attrs().get(op::ROLE) {
                OpcodeRole::Statement => {
                    Definition::StmtResult(StatementResult { statement: instruction, number })
                }
                _ => Definition::InstResult(InstructionResult { instruction, number }),
            };
            new.results.push(self.add_value(ty, definition));
        }
        self.instructions.alloc(new);
        self.by_opcode.add(opcode, instruction);
        self.link(instruction, at);
        instruction
    }

    pub(crate) fn set_detail(&mut self, instruction: InstructionId, detail: Detail) {
        self.instructions[instruction].detail = detail;
    }

    /// Changes one operand.
    ///
    /// # Panics
    /// If the instruction has no such operand.
    pub fn set_operand(&mut self, user: InstructionId, index: usize, operand: Operand) {
        self.forget_use(user, index);
        self.instructions[user].operands[index] = operand;
        self.record_use(user, index);
    }

    /// Replaces all of an instruction's operands.
    pub fn set_operands(&mut self, user: InstructionId, operands: &[Operand]) {
        (0..self[user].operands.len()).for_each(|index| self.forget_use(user, index));
        let instruction = &mut self.instructions[user];
        instruction.operands = SmallVec::from_slice(operands);
        instruction.use_slots.resize(operands.len(), 0);
        (0..operands.len()).for_each(|index| self.record_use(user, index));
    }

    fn record_use(&mut self, user: InstructionId, index: usize) {
        let slot = self.add_use(self[user].operands[index], Use { user, index: index as u32 });
        self.instructions[user].use_slots[index] = slot;
    }

    /// Gives the use's place in the operand's list. A constant has no list.
    fn add_use(&mut self, operand: Operand, new: Use) -> u32 {
        let Operand::Value(value) = operand else { return 0 };
        let uses = &mut self.values[value].uses;
        let slot = uses.len() as u32;
        uses.push(new);
        slot
    }

    fn forget_use(&mut self, user: InstructionId, index: usize) {
        if let Operand::Value(value) = self[user].operands[index] {
            let slot = self[user].use_slots[index];
            let uses = &mut self.values[value].uses;
            uses.swap_remove(slot as usize);
            if let Some(moved) = uses.get(slot as usize) {
                self.instructions[moved.user].use_slots[moved.index as usize] = slot;
            }
        }
    }

    /// Makes every instruction that uses `value` use `replacement`.
    pub fn replace_all_uses(&mut self, value: ValueId, replacement: Operand) {
        if replacement != Operand::Value(value) {
            while let Some(&Use { user, index }) = self[value].uses.last() {
                self.set_operand(user, index as usize, replacement);
            }
        }
    }

    /// Destroys an instruction, and puts `results` in the place of its own. They inherit names.
    pub(crate) fn replace(&mut self, instruction: InstructionId, results: &[Operand]) {
        for (number, &new) in results.iter().enumerate() {
            let Some(&old) = self[instruction].results.get(number) else { break };
            self.replace_all_uses(old, new);
            if let Some(new) = new.value().filter(|&new| self[new].name.is_none()) {
                self.values[new].name = self.values[old].name.take();
            }
        }
        self.destroy(instruction);
    }

    /// Offers each live instruction to `rewrite`, with a builder just before it, and replaces it
    /// with what that gives. What `rewrite` writes is offered in its turn.
    pub(crate) fn rewrite(
        &mut self,
        rewrite: impl FnMut(&mut Builder<'_>, Opcode, &[Operand], TypeId) -> Option<Operand>,
    ) {
        self.rewrite_where(|_| true, rewrite);
    }

    /// The same, for just the `wanted` opcodes. It spends no time on the rest.
    pub(crate) fn rewrite_where(
        &mut self,
        wanted: impl Fn(Opcode) -> bool,
        mut rewrite: impl FnMut(&mut Builder<'_>, Opcode, &[Operand], TypeId) -> Option<Operand>,
    ) {
        let mut pending = VecDeque::from(self.instructions_where(&wanted));
        while let Some(id) = pending.pop_front() {
            let (Some(_), &[result]) = (self[id].parent, &self[id].results[..]) else { continue };
            let (opcode, ty) = (self[id].opcode, self[result].ty);
            let operands = SmallVec::<[_; 4]>::from_slice(&self[id].operands);
            let count = self.instructions.len() as u32;
            if let Some(replacement) =
                rewrite(&mut Builder::before(self, id), opcode, &operands, ty)
            {
                self.replace(id, &[replacement]);
            }
            for number in count..self.instructions.len() as u32 {
                let written = InstructionId::from_raw(number.into());
                if wanted(self[written].opcode) {
                    pending.push_back(written);
                }
            }
        }
    }

    pub(crate) fn move_to(&mut self, instruction: InstructionId, at: Position) {
        self.unlink(instruction);
        self.link(instruction, at);
    }

    /// Moves an instruction, and all that follow it in its block, to the end of another block.
    pub(crate) fn move_tail(&mut self, mut first: Option<InstructionId>, to: BlockId) {
        while let Some(instruction) = first {
            first = self[instruction].next;
            self.move_to(instruction, Position::End(to));
        }
    }

    fn link(&mut self, instruction: InstructionId, at: Position) {
        let (block, previous, next) = match at {
            Position::End(block) => (block, self[block].last, None),
            Position::Before(next) => {
                let block =
                    self[next].parent.expect("the position is not at a destroyed instruction");
                (block, self[next].previous, Some(next))
            }
        };
        self.instructions[instruction].parent = Some(block);
        self.join(block, previous, Some(instruction));
        self.join(block, Some(instruction), next);
    }

    fn unlink(&mut self, instruction: InstructionId) {
        if let Some(block) = self.instructions[instruction].parent.take() {
            self.join(block, self[instruction].previous, self[instruction].next);
        }
    }

    /// Makes two instructions neighbours. `None` is the block's edge.
    fn join(
        &mut self,
        block: BlockId,
        first: Option<InstructionId>,
        second: Option<InstructionId>,
    ) {
        match first {
            Some(first) => self.instructions[first].next = second,
            None => self.blocks[block].first = second,
        }
        match second {
            Some(second) => self.instructions[second].previous = first,
            None => self.blocks[block].last = first,
        }
    }

    /// Destroys an instruction with all that it encloses. A use of its results that remains is a
    /// fault for the validator.
    pub fn destroy(&mut self, instruction: InstructionId) {
        let (mut next, mut enclosed) = (Some(instruction), Vec::new());
        while let Some(instruction) = next {
            for index in 0..self[instruction].operands.len() {
                self.forget_use(instruction, index);
            }
            self.instructions[instruction].operands.clear();
            self.instructions[instruction].use_slots.clear();
            self.unlink(instruction);
            for &result in &self.instructions[instruction].results {
                self.values[result].alive = false;
            }
            for number in 0..self[instruction].blocks.len() {
                let block = self[instruction].blocks[number];
                self.destroy_parameters(block);
                enclosed.extend(self.block_instructions(block));
            }
            next = enclosed.pop();
        }
    }

    /// Destroys a function and its body.
    pub fn destroy_function(&mut self, function: FunctionId) {
        let body = self[function].body;
        self.functions[function].alive = false;
        self.destroy_parameters(body);
        while let Some(last) = self[body].last {
            self.destroy(last);
        }
    }

    fn destroy_parameters(&mut self, block: BlockId) {
        for &parameter in &self.blocks[block].parameters {
            self.values[parameter].alive = false;
        }
    }
}
