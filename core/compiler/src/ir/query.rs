//! Questions about one operand or one instruction that need the whole module to answer.

use super::{InstructionId, Module, Operand, Scalar, Type, TypeId, ValueId};

impl Module {
    /// The type of a value or a constant.
    pub fn type_of(&self, operand: impl Into<Operand>) -> TypeId {
        match operand.into() {
            Operand::Value(value) => self[value].ty,
            Operand::Constant(constant) => self[constant].ty,
        }
    }

    /// The number and type of the elements of an operand that is a scalar or a vector.
    pub(crate) fn shape_of(&self, operand: impl Into<Operand>) -> Option<(u8, Scalar)> {
        self.types.shape(self.type_of(operand))
    }

    /// The integer in the atomic that an operand points to.
    pub(crate) fn atomic_behind(&self, pointer: Operand) -> Option<Scalar> {
        match self[self.types.pointee(self.type_of(pointer))?.1] {
            Type::Atomic(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The value that an instruction defines, if it defines exactly one.
    pub fn result(&self, instruction: InstructionId) -> Option<ValueId> {
        match self[instruction].results[..] {
            [result] => Some(result),
            _ => None,
        }
    }
}
