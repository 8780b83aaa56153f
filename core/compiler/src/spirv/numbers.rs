//! Finds an instruction's SPIR-V number in the opcode table.

use attrium_defs::{ScalarClass, op};

use crate::ir::{Instruction, Module, Scalar};

/// The element type that decides which SPIR-V instruction an instruction becomes.
pub(super) fn deciding_scalar(module: &Module, instruction: &Instruction) -> Option<Scalar> {
    let &first = instruction.operands.first()?;
    module.shape_of(first).map(|(_, scalar)| scalar).or_else(|| module.atomic_behind(first))
}

/// The number of the SPIR-V instruction that does the same, if the table has one for these types.
pub(super) fn spirv_number(module: &Module, instruction: &Instruction) -> Option<u32> {
    let columns = instruction.opcode.attrs();
    let mut number = columns.get(op::SPIRV);
    if let Some(scalar) = deciding_scalar(module, instruction) {
        let widths = columns.get(op::WIDTHS);
        if !widths.is_empty() && !widths.contains(&(scalar.bits() as u8)) {
            return None;
        }
        number = number.max(match scalar.class() {
            ScalarClass::Bool => columns.get(op::ON_BOOL),
            ScalarClass::Signed => columns.get(op::ON_SIGNED),
            ScalarClass::Unsigned => columns.get(op::ON_UNSIGNED),
            ScalarClass::Float => columns.get(op::ON_FLOAT),
        });
    }
    (number != 0).then_some(number.into())
}
