//! The types of each instruction's operands and results, and of what it hands on.

use attrium_defs::{Opcode, Property, op};
use rustc_hash::FxHashSet;

use super::Validator;
use crate::Diagnostic;
use crate::ir::{Case, FunctionId, Instruction, InstructionId, Scalar, Type, TypeId, ValueId};

/// The types of one instruction. The lists are used again for the next.
#[derive(Default)]
pub(super) struct TypeLists {
    operands: Vec<TypeId>,
    results: Vec<TypeId>,
    /// What the place that the instruction goes to takes.
    expected: Vec<TypeId>,
}

impl Validator<'_> {
    pub(super) fn typing(
        &mut self,
        id: InstructionId,
        function: Option<FunctionId>,
        lists: &mut TypeLists,
    ) {
        let (module, instruction) = (self.module, &self.module[id]);
        let (opcode, span) = (instruction.opcode, instruction.span);
        let TypeLists { operands, results, expected } = lists;
        operands.clear();
        for &operand in instruction.operands() {
            operands.push(module.type_of(operand));
        }
        results.clear();
        self.push_types(instruction.results(), results);

        if instruction.is_exit() || matches!(opcode, Opcode::Call | Opcode::Loop) {
            expected.clear();
            match (self.passed_on(id, function, expected), opcode) {
                (Some(()), _) if expected != operands => {
                    let (expected, given) = (self.list(expected), self.list(operands));
                    self.fault(
                        span,
                        format!("this `{opcode}` must be given {expected}, not {given}"),
                    );
                }
                // A loop's missing block is a fault of structure.
                (Some(()), _) | (None, Opcode::Loop) => {}
                (None, Opcode::Call) => return self.fault(span, "this `call` has no live callee"),
                (None, _) => {
                    return self.fault(
                        span,
                        format!("this `{opcode}` has no statement of its kind to leave"),
                    );
                }
            }
        }
        if !self.follows_rule(instruction, operands, results) {
            let fault = Diagnostic::error(format!(
                "`{opcode}` can't take {} and give {}",
                self.list(operands),
                self.list(results)
            ));
            return self.faults.push(fault.at(span).note(self.rule_in_words(instruction, results)));
        }

        let is_vector = |ty: TypeId| matches!(self.module[ty], Type::Vector(..));
        if opcode == Opcode::Access && self.module.points_into_vector(id) {
            self.require(
                Property::AllowVectorElementPointer,
                span,
                "a pointer to an element of a vector",
            );
        } else if opcode == Opcode::Switch {
            self.cases(instruction, operands[0]);
        } else if self.has(Property::DisallowVectorMinMaxClamp)
            && opcode.attrs().get(op::MIN_MAX_CLAMP)
            && is_vector(results[0])
        {
            self.fault(
                span,
                format!(
                    "`{opcode}` on vectors is refused by the property {}",
                    Property::DisallowVectorMinMaxClamp
                ),
            );
        }
    }

    #[inline]
    fn push_types(&self, values: &[ValueId], types: &mut Vec<TypeId>) {
        for &value in values {
            types.push(self.module[value].ty);
        }
    }

    #[cold]
    pub(super) fn list(&self, types: &[TypeId]) -> String {
        let names: Vec<_> = types.iter().take(8).map(|&ty| self.name(ty)).collect();
        match types.len() - names.len() {
            _ if names.is_empty() => "nothing".to_owned(),
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    }

    /// Lists the types that an exit, a call or a loop must hand to where it goes, if it has
    /// somewhere to go.
    fn passed_on(
        &self,
        id: InstructionId,
        function: Option<FunctionId>,
        types: &mut Vec<TypeId>,
    ) -> Option<()> {
        let module = self.module;
        let parameters = |statement: InstructionId, block: usize| {
            Some(module[*module[statement].blocks.get(block)?].parameters())
        };
        match module[id].opcode {
            Opcode::Loop => self.push_types(parameters(id, 0)?, types),
            Opcode::ExitIf | Opcode::ExitScope | Opcode::ExitSwitch | Opcode::ExitLoop => {
                self.push_types(module[module.exit_target(id)?].results(), types)
            }
            Opcode::Continue => self.push_types(parameters(module.exit_target(id)?, 1)?, types),
            Opcode::NextIteration => {
                self.push_types(parameters(module.exit_target(id)?, 0)?, types)
            }
            Opcode::BreakIf => {
                let target = module.exit_target(id)?;
                types.push(module.types.scalar(Scalar::Bool));
                self.push_types(parameters(target, 0)?, types);
                self.push_types(module[target].results(), types);
            }
            Opcode::Return => types.extend(module[function?].result),
            Opcode::Unreachable => {}
            Opcode::Call => {
                let callee = module[id].callee().filter(|&it| module[it].alive)?;
                self.push_types(module[module[callee].body].parameters(), types);
            }
            _ => return None,
        }
        Some(())
    }

    fn cases(&mut self, switch: &Instruction, selector: TypeId) {
        let mut seen = FxHashSet::default();
        for &case in switch.cases().iter().flatten() {
            if matches!(case, Case::Value(value) if self.module[value].ty != selector) {
                self.fault(
                    switch.span,
                    format!("a case of this `switch` is not a {}", self.name(selector)),
                );
            } else if !seen.insert(case) {
                self.fault(switch.span, "this `switch` has a case twice");
            }
        }
        if !seen.contains(&Case::Default) || switch.cases().iter().any(Vec::is_empty) {
            self.fault(
                switch.span,
                "a `switch` needs a default, and a case for each of its blocks",
            );
        }
    }
}
