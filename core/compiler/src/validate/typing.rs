//! The types of each instruction's operands and results, and of what it hands on.

use attrium_defs::{Opcode, Property, op};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Validator;
use crate::Diagnostic;
use crate::ir::{Case, FunctionId, Instruction, InstructionId, Scalar, Type, TypeId, ValueId};

type TypeList = SmallVec<[TypeId; 4]>;

impl Validator<'_> {
    pub(super) fn typing(&mut self, id: InstructionId, function: Option<FunctionId>) {
        let instruction = &self.module[id];
        let (opcode, span) = (instruction.opcode, instruction.span);
        let operands: TypeList =
            instruction.operands.iter().map(|&operand| self.module.type_of(operand)).collect();
        let results = self.types_of(&instruction.results);

        if let Some(expected) = self.passed_on(id, function) {
            if expected != operands {
                self.fault(
                    span,
                    format!(
                        "this `{opcode}` must be given {}, not {}",
                        self.list(&expected),
                        self.list(&operands)
                    ),
                );
            }
        } else if instruction.is_exit() || opcode == Opcode::Call {
            let fault = if instruction.is_exit() {
                "has no statement of its kind to leave"
            } else {
                "has no live callee"
            };
            return self.fault(span, format!("this `{opcode}` {fault}"));
        }
        if let Err(rule) = self.check_rule(instruction, &operands, &results) {
            let fault = Diagnostic::error(format!(
                "`{opcode}` can't take {} and give {}",
                self.list(&operands),
                self.list(&results)
            ));
            return self.faults.push(fault.at(span).note(rule));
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

    fn types_of(&self, values: &[ValueId]) -> TypeList {
        values.iter().map(|&value| self.module[value].ty).collect()
    }

    pub(super) fn list(&self, types: &[TypeId]) -> String {
        let names: Vec<_> = types.iter().take(8).map(|&ty| self.name(ty)).collect();
        match types.len() - names.len() {
            _ if names.is_empty() => "nothing".to_owned(),
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    }

    /// The types that an exit, a call or a loop must hand to where it goes.
    fn passed_on(&self, id: InstructionId, function: Option<FunctionId>) -> Option<TypeList> {
        let module = self.module;
        let parameters = |statement: InstructionId, block: usize| {
            Some(self.types_of(&module[*module[statement].blocks.get(block)?].parameters))
        };
        let results = || Some(self.types_of(&module[module.exit_target(id)?].results));
        match module[id].opcode {
            Opcode::Loop => parameters(id, 0),
            Opcode::ExitIf | Opcode::ExitScope | Opcode::ExitSwitch | Opcode::ExitLoop => results(),
            Opcode::Continue => parameters(module.exit_target(id)?, 1),
            Opcode::NextIteration => parameters(module.exit_target(id)?, 0),
            Opcode::BreakIf => {
                let condition = [module.types.scalar(Scalar::Bool)];
                Some(
                    condition
                        .into_iter()
                        .chain(parameters(module.exit_target(id)?, 0)?)
                        .chain(results()?)
                        .collect(),
                )
            }
            Opcode::Return => Some(module[function?].result.into_iter().collect()),
            Opcode::Unreachable => Some(TypeList::new()),
            Opcode::Call => {
                let callee = &module[module[id].callee()?];
                callee.alive.then(|| self.types_of(&module[callee.body].parameters))
            }
            _ => None,
        }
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
