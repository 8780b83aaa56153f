//! Variables, and the ways into and out of memory and composites.

use attrium_defs::{Opcode, Pass};
use spirv::{Op, StorageClass, Word};

use super::code::Words;
use super::writer::check_limit;
use super::{Emitter, Result, not_lowered};
use crate::Diagnostic;
use crate::ir::{AddressSpace, InstructionId, Number, Operand, Scalar, Type, TypeId, ValueId};

impl Emitter<'_> {
    /// Takes a released SPIR-V variable if there is one of the type. Its old contents don't show,
    /// since the initializer is stored each time that the declaration runs.
    pub(super) fn variable(&mut self, pointer: ValueId) -> Result {
        let ty = self.module[pointer].ty;
        if !matches!(self.module[ty], Type::Pointer(AddressSpace::Function, _)) {
            return Err(Diagnostic::unsupported("a private variable or a reference in a function"));
        }
        if let Some(id) = self.body.released.get_mut(&ty).and_then(Vec::pop) {
            self.values[pointer] = id;
        } else {
            let (ty, id) = (self.ty(ty)?, self.out.id());
            self.body.variables.push(
                Op::Variable,
                Some(ty),
                Some(id),
                &[StorageClass::Function as Word],
            );
            self.body.variable_count += 1;
            check_limit(self.body.variable_count, 524_287, "variables in a function")?;
            self.define(pointer, id);
        }
        if let Some(value) = self.initializer(pointer)? {
            self.effect(Op::Store, &[self.values[pointer], value]);
        }
        Ok(())
    }

    /// Refuses a load or a store that would have to change the layout.
    pub(super) fn check_copy(&self, pointer: Operand) -> Result {
        match self.module.types.pointee(self.module.type_of(pointer)) {
            Some((space, ty)) if space.is_buffer() && self.module.types.is_aggregate(ty) => Err(
                not_lowered("a copy of an array or a struct in a buffer", Pass::SplitBufferCopies),
            ),
            _ => Ok(()),
        }
    }

    /// The first operands of an access chain from a pointer.
    pub(super) fn chain_start(&mut self, pointer: Operand) -> Result<Words> {
        let mut words = Words::new();
        match pointer {
            Operand::Value(buffer) if self.is_wrapped[buffer] => {
                words.push(self.values[buffer]);
                words.push(self.u32(0)?);
            }
            _ => words.push(self.operand(pointer)?),
        }
        Ok(words)
    }

    pub(super) fn access(&mut self, access: InstructionId, result: TypeId) -> Result<Word> {
        let module = self.module;
        let (base, indices) = (module[access].operands[0], &module[access].operands[1..]);
        check_limit(indices.len(), 254, "indices in one access")?;
        let mut words = self.chain_start(base)?;
        let is_pointer = module.types.pointee(result).is_some();
        for (composite, &index) in module.indexed_types(access).zip(indices) {
            match (module.index_within(composite, index), &module[composite]) {
                (Some(number), _) => {
                    words.push(if is_pointer { self.u32(number)? } else { number })
                }
                (None, _) if is_pointer => words.push(self.index(index)?),
                (None, Type::Vector(..)) => {
                    let vector = if words.len() > 1 {
                        self.typed(Op::CompositeExtract, composite, &words)?
                    } else {
                        words[0]
                    };
                    let index = self.index(index)?;
                    return self.typed(Op::VectorExtractDynamic, result, &[vector, index]);
                }
                (None, _) => {
                    return Err(not_lowered(
                        "a value that is indexed at run time",
                        Pass::SpillIndexedValues,
                    ));
                }
            }
        }
        self.typed(if is_pointer { Op::AccessChain } else { Op::CompositeExtract }, result, &words)
    }

    /// SPIR-V reads an index as signed, so a narrow one is extended first. It refuses a negative
    /// constant, which is only out of bounds here.
    fn index(&mut self, index: Operand) -> Result<Word> {
        let is_negative = self.module.number(index).is_some_and(|it| it < Number::Int(0));
        match self.module.shape_of(index) {
            Some((_, scalar)) if scalar.bits() < 32 || is_negative => {
                self.convert(index, Scalar::U32)
            }
            _ => self.operand(index),
        }
    }

    pub(super) fn element_pointer(
        &mut self,
        vector: Operand,
        index: Operand,
        element: TypeId,
    ) -> Result<Word> {
        let space = self
            .module
            .types
            .pointee(self.module.type_of(vector))
            .map_or(AddressSpace::Function, |(space, _)| space);
        let (ty, mut chain) = (self.pointer(space, element)?, self.chain_start(vector)?);
        chain.push(self.index(index)?);
        Ok(self.value(Op::AccessChain, ty, &chain))
    }

    pub(super) fn array_length(&mut self, array: Operand, result: TypeId) -> Result<Word> {
        let buffer = self.module.pointer_root(array);
        let Some(variable) =
            buffer.value().filter(|_| self.module.produced_by(buffer, Opcode::Var).is_some())
        else {
            return Err(not_lowered(
                "the length of an array that was passed to a function",
                Pass::Inline,
            ));
        };
        let member = match &self.module[self.module.types.stored(self.module[variable].ty)] {
            Type::Struct(layout) => layout.members.len() as Word - 1,
            _ => 0,
        };
        self.typed(Op::ArrayLength, result, &[self.values[variable], member])
    }
}
