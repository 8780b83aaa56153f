//! Translates one instruction. Most find their SPIR-V in the opcode table.

use attrium_defs::{Feature, Opcode, OpcodeRole, Pass, SignatureTerm, SubgroupUse, op};
use spirv::{Capability, GroupOperation, MemorySemantics, Op, Scope, Word};

use super::code::Words;
use super::{Emitter, Result, can_be_passed, not_lowered, numbers};
use crate::Diagnostic;
use crate::ir::{
    AddressSpace, Instruction, InstructionId, Operand, Scalar, Type, TypeId, takes_texture,
};

impl Emitter<'_> {
    pub(super) fn instruction(&mut self, id: InstructionId) -> Result {
        let (module, source) = (self.module, &self.module[id]);
        match source.opcode.attrs().get(op::ROLE) {
            OpcodeRole::Statement => return self.statement(id),
            OpcodeRole::Exit => return self.exit(id),
            OpcodeRole::Plain => {}
        }
        match (source.opcode, &source.operands[..], &source.results[..]) {
            (Opcode::Var, _, &[pointer]) => self.variable(pointer)?,
            (Opcode::Let, &[value], &[result]) => {
                self.values[result] = self.operand(value)?;
            }
            (Opcode::Load, &[pointer], &[result]) => {
                let operands = [self.operand(pointer)?];
                self.check_copy(pointer)?;
                let word = self.typed(Op::Load, module[result].ty, &operands)?;
                self.define(result, word);
            }
            (Opcode::Store, &[pointer, value], _) => {
                let operands = [self.operand(pointer)?, self.operand(value)?];
                self.check_copy(pointer)?;
                self.effect(Op::Store, &operands);
            }
            (Opcode::StoreElement, &[vector, index, value], _) => {
                let operands = [
                    self.element_pointer(vector, index, module.type_of(value))?,
                    self.operand(value)?,
                ];
                self.effect(Op::Store, &operands);
            }
            (Opcode::Call, ..) => self.call(source)?,
            (opcode, ..) if takes_texture(opcode) => self.on_texture(source)?,
            (.., &[result]) => match self.irregular(id, module[result].ty)? {
                Some(word) => self.define(result, word),
                None => self.tabled(source)?,
            },
            _ => self.tabled(source)?,
        }
        Ok(())
    }

    fn call(&mut self, call: &Instruction) -> Result {
        if !call.operands.iter().all(|&argument| can_be_passed(self.module, argument)) {
            return Err(not_lowered(
                "a call with a pointer into a buffer or to part of a variable",
                Pass::Inline,
            ));
        }
        let Some(callee) = call.callee() else { return Ok(()) };
        let (ty, mut operands) =
            (self.result_type(self.module[callee].result)?, self.operands(&call.operands)?);
        operands.insert(0, self.functions[&callee]);
        let word = self.value(Op::FunctionCall, ty, &operands);
        call.results.iter().for_each(|&result| self.define(result, word));
        Ok(())
    }

    /// Translates an instruction whose SPIR-V depends on more than a scalar type.
    #[inline]
    fn irregular(&mut self, id: InstructionId, result: TypeId) -> Result<Option<Word>> {
        let (module, source) = (self.module, &self.module[id]);
        let word = match (source.opcode, &source.operands[..], module.types.shape(result)) {
            (Opcode::Access, ..) => self.access(id, result),
            (Opcode::ArrayLength, &[array], _) => self.array_length(array, result),
            (Opcode::LoadElement, &[vector, index], _) => {
                let pointer = self.element_pointer(vector, index, result)?;
                self.typed(Op::Load, result, &[pointer])
            }
            (Opcode::Swizzle, &[vector, ref lanes @ ..], _) => {
                let mut operands = vec![self.operand(vector)?; 2];
                operands.extend(lanes.iter().filter_map(|&lane| module.constant_index(lane)));
                self.typed(Op::VectorShuffle, result, &operands)
            }
            (Opcode::Convert, &[value], Some((_, to)))
                if to.is_integer() && module.shape_of(value).is_some_and(|it| it.1.is_float()) =>
            {
                Err(not_lowered("a conversion from a float to an integer", Pass::GuardArithmetic))
            }
            (Opcode::Convert | Opcode::RawConvert, &[value], Some((_, to))) => {
                self.convert(value, to)
            }
            (Opcode::Bitcast, &[value], Some((_, to))) if module.type_of(value) == result => {
                self.convert(value, to)
            }
            (Opcode::MatrixMul, &[left, right], _) => {
                let op = match (&module[module.type_of(left)], &module[module.type_of(right)]) {
                    (Type::Vector(..), _) => Op::VectorTimesMatrix,
                    (_, Type::Vector(..)) => Op::MatrixTimesVector,
                    (_, Type::Scalar(_)) => Op::MatrixTimesScalar,
                    _ => Op::MatrixTimesMatrix,
                };
                let operands = self.operands(&source.operands)?;
                self.typed(op, result, &operands)
            }
            _ => return Ok(None),
        };
        word.map(Some)
    }

    fn tabled(&mut self, source: &Instruction) -> Result {
        let (module, columns) = (self.module, source.opcode.attrs());
        let number = numbers::spirv_number(module, source).ok_or_else(|| self.no_number(source))?;
        let mut operands = Words::new();
        self.tabled_operands(source, &mut operands)?;
        let op = if columns.get(op::GLSL) {
            operands.insert_from_slice(0, &[self.out.glsl(), number]);
            Op::ExtInst
        } else {
            Op::from_u32(number).ok_or_else(|| {
                Diagnostic::error(format!(
                    "the opcode table gives `{}` the unknown number {number}",
                    source.opcode
                ))
            })?
        };
        self.optional_capability(columns.get(op::CAPABILITY));
        match source.results[..] {
            [] => self.effect(op, &operands),
            [result] => {
                let word = self.typed(op, module[result].ty, &operands)?;
                self.define(result, word);
            }
            [old, exchanged] if op == Op::AtomicCompareExchange => {
                let word = self.typed(op, module[old].ty, &operands)?;
                let is_equal = self.typed(
                    Op::IEqual,
                    module[exchanged].ty,
                    &[word, operands[operands.len() - 1]],
                )?;
                self.define(old, word);
                self.define(exchanged, is_equal);
            }
            // SPIR-V gives several results as a struct.
            ref results => {
                let types: Vec<_> = results
                    .iter()
                    .map(|&result| self.ty(module[result].ty))
                    .collect::<Result<_>>()?;
                let ty = self.out.share(Op::TypeStruct, None, &types);
                let all = self.value(op, ty, &operands);
                for (number, (&result, ty)) in (0..).zip(results.iter().zip(types)) {
                    let word = self.value(Op::CompositeExtract, ty, &[all, number]);
                    self.define(result, word);
                }
            }
        }
        Ok(())
    }

    /// An instruction's operands, with the scopes and semantics that SPIR-V wants among them.
    fn tabled_operands(&mut self, source: &Instruction, operands: &mut Words) -> Result {
        let columns = source.opcode.attrs();
        self.push_operands(&source.operands, operands)?;
        for &number in columns.get(op::BARRIER) {
            operands.push(self.u32(number.into())?);
        }
        match (source.opcode, &source.operands[..]) {
            (Opcode::QuadBroadcast | Opcode::QuadSwap, &[_, lane])
                if self.module.constant_index(lane).is_none_or(|lane| lane > 3) =>
            {
                return Err(Diagnostic::unsupported(
                    "a lane of a quad that is not a constant below 4",
                ));
            }
            (_, &[pointer, ..])
                if columns.get(op::OPERANDS).get(0) == Some(SignatureTerm::Atomic) =>
            {
                let (scope, relaxed) =
                    (self.atomic_scope(pointer)?, self.u32(MemorySemantics::RELAXED.bits())?);
                operands.insert_from_slice(1, &[scope, relaxed]);
                if source.opcode == Opcode::AtomicCompareExchange {
                    // It has a second semantics, for failure, and takes the new value first.
                    operands.swap(3, 4);
                    operands.insert(3, relaxed);
                }
            }
            _ => {}
        }
        let operation = match columns.get(op::SUBGROUP) {
            SubgroupUse::None => return Ok(()),
            SubgroupUse::Lanes => None,
            SubgroupUse::Reduce => Some(GroupOperation::Reduce),
            SubgroupUse::Inclusive => Some(GroupOperation::InclusiveScan),
            SubgroupUse::Exclusive => Some(GroupOperation::ExclusiveScan),
        };
        operands.insert_many(
            0,
            [Some(self.u32(Scope::Subgroup as Word)?), operation.map(|it| it as Word)]
                .into_iter()
                .flatten(),
        );
        Ok(())
    }

    fn atomic_scope(&mut self, pointer: Operand) -> Result<Word> {
        let is_shared = matches!(
            self.module[self.module.type_of(pointer)],
            Type::Pointer(AddressSpace::Workgroup, _)
        );
        if matches!(self.module.atomic_behind(pointer), Some(Scalar::I64 | Scalar::U64)) {
            if is_shared {
                self.require(
                    Feature::Int64WorkgroupAtomics,
                    "a 64-bit atomic in workgroup memory",
                )?;
            } else {
                self.require(Feature::Int64Atomics, "a 64-bit atomic")?;
            }
            self.out.capability(Capability::Int64Atomics as Word);
        }
        self.u32(if is_shared { Scope::Workgroup } else { Scope::Device } as Word)
    }

    #[cold]
    fn no_number(&self, source: &Instruction) -> Diagnostic {
        let (opcode, scalar) = (source.opcode, numbers::deciding_scalar(self.module, source));
        let what = format!("`{opcode}` on `{}`", scalar.map_or("this type", Scalar::name));
        match opcode {
            Opcode::Div | Opcode::Rem | Opcode::Shl | Opcode::Shr => {
                not_lowered(what, Pass::GuardArithmetic)
            }
            _ if scalar.is_some_and(Scalar::is_float)
                && !opcode.attrs().get(op::WIDTHS).is_empty() =>
            {
                Diagnostic::unsupported(what)
            }
            _ => not_lowered(what, Pass::ExpandBuiltins),
        }
    }
}
