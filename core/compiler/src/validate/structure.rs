//! Walks the blocks, and checks their shape, their exits, dominance and use lists.

use attrium_defs::{Opcode, OpcodeRole, Property, op};

use super::typing::TypeLists;
use super::{MAX_FAULTS, Validator};
use crate::Diagnostic;
use crate::ir::{BlockId, FunctionId, Instruction, InstructionId, Operand, PerValue, Use, ValueId};
use crate::nesting::{blocks_too_deep, descend};

/// Where the walk is.
struct Place {
    function: Option<FunctionId>,
    /// How many more levels of blocks there may be within this one.
    levels_left: usize,
    /// The values that may be used here, oldest first.
    defined: Vec<ValueId>,
    /// Where each value is in `defined`, or was.
    positions: PerValue<u32>,
    loops: Vec<Loop>,
    types: TypeLists,
}

#[derive(Default)]
struct Loop {
    /// How many values were defined before the instruction of the body that the walk is within.
    defined_in_body: usize,
    /// That number at the first `continue`: the continuing block may use no later value.
    defined_at_continue: Option<usize>,
    in_continuing: bool,
}

impl Place {
    fn is_visible(&self, value: ValueId) -> bool {
        self.defined.get(self.positions[value] as usize) == Some(&value)
    }

    fn forget_after(&mut self, count: usize) {
        self.defined.truncate(count);
    }
}

impl Validator<'_> {
    /// Fails if blocks nest too deep. Any other fault is only recorded.
    pub(super) fn structure(&mut self, max_depth: usize) -> Result<(), Diagnostic> {
        let module = self.module;
        let mut place = Place {
            function: None,
            levels_left: max_depth - 1,
            defined: Vec::with_capacity(64),
            positions: PerValue::new(module, 0),
            loops: Vec::new(),
            types: TypeLists::default(),
        };
        self.block(&mut place, module.root, false)?;
        let globals = place.defined.len();
        for function in module.functions() {
            place.function = Some(function);
            self.signature(function);
            self.block(&mut place, module[function].body, false)?;
            place.forget_after(globals);
        }
        Ok(())
    }

    /// Leaves the block's values defined.
    fn block(
        &mut self,
        place: &mut Place,
        block: BlockId,
        is_loop_body: bool,
    ) -> Result<(), Diagnostic> {
        let module = self.module;
        module[block].parameters.iter().for_each(|&parameter| self.define(place, parameter));
        for id in module.block_instructions(block) {
            if self.faults.len() >= MAX_FAULTS {
                return Ok(());
            }
            if is_loop_body && let Some(innermost) = place.loops.last_mut() {
                innermost.defined_in_body = place.defined.len();
            }
            self.instruction(place, id)?;
        }
        if block != module.root && !module.is_ended(block) {
            self.fault(
                module.owner_span(module[block].owner),
                "a block here does not end with an exit, such as `return` or `exit_if`",
            );
        }
        Ok(())
    }

    #[inline]
    fn define(&mut self, place: &mut Place, value: ValueId) {
        let module = self.module;
        place.positions[value] = place.defined.len() as u32;
        place.defined.push(value);
        self.check_type(module[value].ty, || module.span(value));
        let is_right = |it: &Use| {
            module[it.user].operands.get(it.index as usize) == Some(&Operand::Value(value))
        };
        if !module[value].uses.iter().all(is_right) {
            self.fault(
                module.span(value),
                "this value's use list names an operand that is something else",
            );
        }
    }

    fn instruction(&mut self, place: &mut Place, id: InstructionId) -> Result<(), Diagnostic> {
        let module = self.module;
        let instruction = &module[id];
        let (opcode, columns) = (instruction.opcode, instruction.opcode.attrs());
        self.operands(place, id, instruction);
        for property in columns.get(op::NEEDS) {
            self.require(property, instruction.span, format_args!("`{opcode}`"));
        }
        if instruction.parent == Some(module.root) {
            self.root_instruction(id);
        }
        if instruction.is_exit() {
            self.exit(place, id);
        }
        self.typing(id, place.function, &mut place.types);
        self.declaration(instruction);
        if columns.get(op::ROLE) == OpcodeRole::Statement || !instruction.blocks.is_empty() {
            let Some(levels_left) = place.levels_left.checked_sub(1) else {
                return Err(blocks_too_deep(instruction.span));
            };
            place.levels_left = levels_left;
            descend(|| self.owned_blocks(place, id))?;
            place.levels_left += 1;
        }
        for &result in instruction.results() {
            self.define(place, result);
        }
        Ok(())
    }

    fn operands(&mut self, place: &Place, id: InstructionId, instruction: &Instruction) {
        let (module, slots) = (self.module, &instruction.use_slots[..]);
        for (index, &operand) in instruction.operands().iter().enumerate() {
            match operand {
                Operand::Constant(constant) => {
                    let ty = module[constant].ty;
                    if module.types.is_constructible(ty) {
                        self.check_type(ty, || instruction.span);
                    } else {
                        self.fault(
                            instruction.span,
                            format!("a constant can't be a {}", self.name(ty)),
                        );
                    }
                }
                Operand::Value(value) if !place.is_visible(value) => {
                    self.not_dominated(instruction, index, value)
                }
                Operand::Value(value) => {
                    let this_use = Use { user: id, index: index as u32 };
                    if module[value].uses.get(slots[index] as usize) != Some(&this_use) {
                        self.fault(
                            instruction.span,
                            "an operand here is missing from its value's use list",
                        );
                    }
                }
            }
        }
    }

    #[cold]
    fn not_dominated(&mut self, user: &Instruction, index: usize, value: ValueId) {
        let fault = Diagnostic::error(format!(
            "the definition of operand {} does not dominate this use",
            index + 1
        ));
        let state = if self.module[value].alive {
            "defined here"
        } else {
            "destroyed since its definition here"
        };
        self.faults.push(fault.at(user.span).label(self.module.span(value), state));
    }

    fn root_instruction(&mut self, id: InstructionId) {
        let (module, instruction) = (self.module, &self.module[id]);
        let (opcode, span) = (instruction.opcode, instruction.span);
        let takes_pointer = instruction
            .operands
            .iter()
            .any(|&it| module.types.pointee(module.type_of(it)).is_some());
        match opcode {
            Opcode::Var | Opcode::Override => {}
            _ if takes_pointer || !opcode.attrs().get(op::PURE) => {
                let why = "can't be worked out before the shader runs";
                self.fault(span, format!("this `{opcode}` {why}, so it belongs in a function"));
            }
            Opcode::Let => {
                self.require(Property::AllowModuleScopeLets, span, "a `let` in the root block")
            }
            Opcode::Construct if self.has(Property::AllowModuleScopeLets) => {}
            _ => self.require(
                Property::AllowOverrides,
                span,
                format_args!("`{opcode}` in the root block"),
            ),
        }
    }

    fn exit(&mut self, place: &mut Place, id: InstructionId) {
        let instruction = &self.module[id];
        let (opcode, span) = (instruction.opcode, instruction.span);
        if instruction.next.is_some() {
            self.fault(span, format!("`{opcode}` ends its block, but more instructions follow it"));
        }
        let in_continuing = place.loops.last().is_some_and(|innermost| innermost.in_continuing);
        let (is_placed, rule) = match opcode {
            Opcode::NextIteration | Opcode::BreakIf => {
                (in_continuing, "belongs at the end of a continuing block")
            }
            Opcode::ExitLoop | Opcode::Continue => {
                (!in_continuing, "can't leave a continuing block")
            }
            Opcode::Return | Opcode::Unreachable => (
                !place.loops.iter().any(|it| it.in_continuing),
                "can't be within a continuing block",
            ),
            _ => (true, ""),
        };
        if !is_placed {
            self.fault(span, format!("`{opcode}` {rule}"));
        }
        if let Some(innermost) = place.loops.last_mut().filter(|_| opcode == Opcode::Continue) {
            innermost.defined_at_continue.get_or_insert(innermost.defined_in_body);
        }
    }

    fn owned_blocks(&mut self, place: &mut Place, id: InstructionId) -> Result<(), Diagnostic> {
        let module = self.module;
        let (instruction, outer) = (&module[id], place.defined.len());
        let expected = match instruction.opcode {
            Opcode::If | Opcode::Loop => 2,
            Opcode::Switch => instruction.cases().len(),
            opcode => usize::from(opcode.attrs().get(op::ROLE) == OpcodeRole::Statement),
        };
        if instruction.blocks.len() != expected {
            self.fault(
                instruction.span,
                format!("this `{}` must own {expected} blocks", instruction.opcode),
            );
        } else if let (Opcode::Loop, &[body, continuing]) =
            (instruction.opcode, &instruction.blocks[..])
        {
            place.loops.push(Loop::default());
            self.block(place, body, true)?;
            let defined = place.loops.pop().and_then(|done| done.defined_at_continue);
            place.forget_after(defined.unwrap_or(place.defined.len()));
            place.loops.push(Loop { in_continuing: true, ..Loop::default() });
            self.block(place, continuing, false)?;
            place.loops.pop();
            place.forget_after(outer);
        } else {
            for &block in &instruction.blocks {
                if !module[block].parameters.is_empty() {
                    self.fault(instruction.span, "only a loop's blocks have arguments");
                }
                self.block(place, block, false)?;
                place.forget_after(outer);
            }
        }
        Ok(())
    }
}
