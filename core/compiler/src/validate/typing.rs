//! The types of each instruction's operands and results. Most come from the opcode table.

use attrium_defs::{Opcode, Property, op};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Validator;
use crate::Diagnostic;
use crate::ir::{
    ArrayLength, Case, FunctionId, Instruction, InstructionId, Operand, Scalar, Type, TypeId,
    ValueId, signature,
};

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

    fn list(&self, types: &[TypeId]) -> String {
        if types.is_empty() {
            "nothing".to_owned()
        } else {
            types.iter().map(|&ty| self.name(ty)).collect::<Vec<_>>().join(", ")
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

    /// If the instruction breaks its opcode's rule, the rule in words.
    fn check_rule(
        &self,
        instruction: &Instruction,
        operands: &[TypeId],
        results: &[TypeId],
    ) -> Result<(), String> {
        let (module, types) = (self.module, &self.module.types);
        let is_plain = |list: &[TypeId]| list.iter().all(|&ty| types.is_constructible(ty));
        let is_index =
            |ty: TypeId| matches!(types[ty], Type::Scalar(scalar) if scalar.is_integer());
        let pointee = |ty: TypeId| types.pointee(ty).map(|(_, pointee)| pointee);
        let is_writable =
            |ty: TypeId| types.pointee(ty).is_some_and(|(space, _)| space.is_writable());
        let element = |ty: TypeId| {
            pointee(ty)
                .filter(|&it| matches!(types[it], Type::Vector(..)))
                .and_then(|it| types.part(it, None))
        };
        let shapes = || types.shape(operands[0]).zip(types.shape(results[0]));
        macro_rules! rule {
            ($operands:pat => $results:pat $(if $holds:expr)?, $words:expr) => {
                if matches!((operands, results), ($operands, $results) $(if $holds)?) { Ok(()) } else { Err($words.to_owned()) }
            };
        }
        match instruction.opcode {
            Opcode::Var => {
                rule!([] | [_] => &[to] if pointee(to).is_some_and(|to| operands.iter().all(|&it| it == to)), "it gives a pointer, and may take a value to store there")
            }
            Opcode::Let => rule!([from] => [to] if from == to, "it gives the type that it takes"),
            Opcode::Override => {
                rule!([] | [_] => &[to] if matches!(types[to], Type::Scalar(_)) && operands.iter().all(|&it| it == to), "it gives a scalar, and may take a default of that type")
            }
            Opcode::Phony => rule!([_] => [], "it takes one value and gives nothing"),
            Opcode::Load => {
                rule!(&[from] => &[to] if pointee(from) == Some(to) && self.is_passable(to), "it gives what its pointer points to, which has a fixed size and holds no atomic")
            }
            Opcode::Store => {
                rule!(&[to, value] => [] if pointee(to) == Some(value) && is_writable(to) && is_plain(&[value]), "it takes a writable pointer and a constructible value of the type that it points to")
            }
            Opcode::LoadElement => {
                rule!(&[from, index] => &[to] if element(from) == Some(to) && is_index(index), "it takes a pointer to a vector and an integer, and gives an element")
            }
            Opcode::StoreElement => {
                rule!(&[to, index, value] => [] if element(to) == Some(value) && is_index(index) && is_writable(to), "it takes a writable pointer to a vector, an integer and an element")
            }
            Opcode::ArrayLength => {
                rule!(&[from] => &[to] if matches!(pointee(from).map(|it| &types[it]), Some(Type::Array(_, ArrayLength::Runtime))) && to == types.scalar(Scalar::U32), "it takes a pointer to a runtime-sized array, and gives a u32")
            }
            Opcode::Call => {
                rule!(_ => _ if instruction.callee().is_some_and(|it| module[it].stage.is_none() && module[it].result.as_slice() == results), "it gives what its callee returns, and the callee is not an entry point")
            }
            Opcode::If => {
                rule!(&[condition] => _ if condition == types.scalar(Scalar::Bool) && is_plain(results), "it takes a bool, and its results are constructible")
            }
            Opcode::Switch => {
                rule!(&[selector] => _ if is_index(selector) && is_plain(results), "it takes an integer, and its results are constructible")
            }
            Opcode::Scope => {
                rule!([] => _ if is_plain(results), "it takes nothing, and its results are constructible")
            }
            Opcode::Loop => {
                rule!(_ => _ if is_plain(results) && instruction.blocks.iter().all(|&it| is_plain(&self.types_of(&module[it].parameters))), "its results and the arguments of its blocks are constructible")
            }
            _ if instruction.is_exit() => rule!(_ => [], "an exit gives nothing"),
            Opcode::Construct => {
                rule!(_ => &[to] if self.is_passable(to) && self.are_parts(operands, to), "it takes each part of its result; a vector's may also come in shorter vectors")
            }
            Opcode::Access => {
                rule!([_, _, ..] => &[to] if operands[1..].iter().all(|&it| is_index(it)) && self.reaches(&instruction.operands, to), "it takes a composite or a pointer to one, and integers that lead to its result; a struct's index is a constant")
            }
            Opcode::Swizzle => {
                rule!([from, _, _, ..] => [_] if shapes().is_some_and(|((lanes, a), (count, b))| lanes > 1 && a == b && usize::from(count) == operands.len() - 1)
                && instruction.operands[1..].iter().all(|&it| is_index(module.type_of(it)) && module.index_within(*from, it).is_some()), "it takes a vector, and a constant index into it for each element of its result")
            }
            Opcode::Convert => {
                rule!([_] => [_] if shapes().is_some_and(|(from, to)| from.0 == to.0), "it takes and gives scalars, or vectors of one length")
            }
            Opcode::RawConvert => {
                rule!([_] => [_] if shapes().is_some_and(|(from, to)| from.0 == to.0 && from.1.is_float() && to.1.is_integer()), "it takes floats and gives as many integers")
            }
            Opcode::Bitcast => {
                rule!([_] => [_] if shapes().is_some_and(|((m, a), (n, b))| u32::from(m) * a.bits() == u32::from(n) * b.bits() && a != Scalar::Bool && b != Scalar::Bool), "it takes and gives numbers, with as many bits in all")
            }
            Opcode::MatrixMul => {
                rule!(&[left, right] => &[to] if signature::matrix_product(&types[left], &types[right]).as_ref() == Some(&types[to]), "the left operand has as many columns as the right has rows, or the right is a scalar")
            }
            Opcode::Transpose => {
                rule!(&[from] => &[to] if matches!(types[from], Type::Matrix(columns, rows, scalar) if types[to] == Type::Matrix(rows, columns, scalar)), "it takes a matrix, and gives one with rows for columns")
            }
            Opcode::Determinant => {
                rule!(&[from] => &[to] if matches!(types[from], Type::Matrix(columns, rows, scalar) if columns == rows && to == types.scalar(scalar)), "it takes a square matrix, and gives a scalar of its type")
            }
            opcode => match signature::results(module, opcode, &instruction.operands) {
                Some(expected) => {
                    rule!(_ => _ if *expected == *results, format!("with these operands it gives {}", self.list(&expected)))
                }
                None => Err(signature::describe(opcode)),
            },
        }
    }

    fn are_parts(&self, parts: &[TypeId], whole: TypeId) -> bool {
        let types = &self.module.types;
        if let Type::Vector(lanes, scalar) = types[whole] {
            let lanes_of = |&part| {
                types
                    .shape(part)
                    .filter(|shape| shape.1 == scalar)
                    .map(|shape| usize::from(shape.0))
            };
            return parts.len() > 1
                && parts.iter().map(lanes_of).sum::<Option<usize>>() == Some(lanes.into());
        }
        types.part_count(whole) == Some(parts.len() as u32)
            && (0..).zip(parts).all(|(index, &part)| types.part(whole, Some(index)) == Some(part))
    }

    /// Whether the operands of an `access` lead to a `result`.
    fn reaches(&self, operands: &[Operand], result: TypeId) -> bool {
        let (module, types) = (self.module, &self.module.types);
        let base = module.type_of(operands[0]);
        let Some(part) = operands[1..].iter().try_fold(types.stored(base), |ty, &index| {
            types.part(ty, module.constant_index(index))
        }) else {
            return false;
        };
        match types[base] {
            Type::Pointer(space, _) => types[result] == Type::Pointer(space, part),
            Type::Reference(space, _) => types[result] == Type::Reference(space, part),
            _ => result == part,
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
