//! Keeps every index within its array, matrix, vector or texture. A negative one counts as very
//! large.

use attrium_defs::Opcode;
use smallvec::SmallVec;

use super::textures;
use crate::ir::{ArrayLength, Builder, InstructionId, Module, Operand, Scalar, Type, TypeId};

pub(super) fn run(module: &mut Module) {
    textures::keep_in_bounds(module);
    let mut unsafe_indices = Vec::new();
    for user in module.instructions_where(|opcode| {
        matches!(opcode, Opcode::Access | Opcode::LoadElement | Opcode::StoreElement)
    }) {
        let count = if module[user].opcode == Opcode::Access { usize::MAX } else { 1 };
        let indexed = module.indexed_types(user).take(count).zip(1..);
        unsafe_indices.extend(
            indexed
                .filter(|&(ty, number)| !is_within(module, ty, &module[user].operands[..=number])),
        );
        for (ty, number) in unsafe_indices.drain(..) {
            let clamped = clamp(&mut Builder::before(module, user), user, number, ty);
            module.set_operand(user, number, clamped);
        }
    }
}

/// Whether the last operand is a constant in range, or has been clamped already.
fn is_within(module: &Module, composite: TypeId, operands: &[Operand]) -> bool {
    let [ref array @ .., index] = *operands else { return false };
    let is_unsigned = module.shape_of(index).is_some_and(|(_, scalar)| !scalar.is_signed());
    let bound = module
        .produced_by(index, Opcode::Min)
        .filter(|_| is_unsigned)
        .map_or(index, |operands| operands[1]);
    module.index_within(composite, bound).is_some() || is_last_index(module, bound, array)
}

/// Whether `bound` is one less than the length of the array that these operands lead to.
fn is_last_index(module: &Module, bound: Operand, array: &[Operand]) -> bool {
    let Some(&[length, one]) = module.produced_by(bound, Opcode::Sub) else { return false };
    let Some(&[measured]) = module.produced_by(length, Opcode::ArrayLength) else { return false };
    module.constant_index(one) == Some(1)
        && (array == [measured] || module.produced_by(measured, Opcode::Access) == Some(array))
}

fn clamp(b: &mut Builder<'_>, user: InstructionId, number: usize, composite: TypeId) -> Operand {
    let operands = SmallVec::<[_; 4]>::from_slice(&b.module[user].operands);
    let word = if b.shape(operands[number]).1.bits() == 64 { Scalar::U64 } else { Scalar::U32 };
    let index = b.convert(operands[number], word);
    let length = match b.module[composite] {
        Type::Array(_, ArrayLength::Runtime) => {
            let array = b.access(operands[0], &operands[1..number]);
            b.array_length(array)
        }
        _ => {
            return b.op_int(
                Opcode::Min,
                index,
                b.module.types.part_count(composite).unwrap_or(1) - 1,
            );
        }
    };
    let last = b.op_int(Opcode::Sub, length, 1);
    let last = b.convert(last, word);
    b.op(Opcode::Min, [index, last])
}
