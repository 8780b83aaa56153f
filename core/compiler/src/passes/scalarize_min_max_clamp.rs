//! Splits `min`, `max` and `clamp` on vectors into one instruction for each element.

use attrium_defs::{Opcode, op};

use crate::ir::Module;

pub(super) fn run(module: &mut Module) {
    let is_min_max_clamp = |opcode: Opcode| opcode.attrs().get(op::MIN_MAX_CLAMP);
    module.rewrite_where(is_min_max_clamp, |b, opcode, operands, result| {
        let (lanes, _) = b.module.types.shape(result).filter(|&(lanes, _)| lanes > 1)?;
        let element = |lane| {
            let scalars: Vec<_> = operands.iter().map(|&vector| b.part(vector, lane)).collect();
            b.op(opcode, scalars)
        };
        let elements: Vec<_> = (0..lanes.into()).map(element).collect();
        Some(b.gather(&elements))
    });
}
