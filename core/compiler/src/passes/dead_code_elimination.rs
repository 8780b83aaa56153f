//! Removes pure instructions whose results are unused.

use attrium_defs::{Opcode, op};

use crate::ir::{Annotation, Instruction, Module};

pub(super) fn run(module: &mut Module) {
    let sizing = module.sizing_values();
    let mut candidates: Vec<_> =
        module.unused_values().filter_map(|value| module.producer(value.into())).collect();
    while let Some(id) = candidates.pop() {
        let instruction = &module[id];
        let is_unused = instruction
            .results
            .iter()
            .all(|it| module[*it].uses.is_empty() && !sizing.contains(it));
        if is_unused
            && instruction.parent.is_some()
            && instruction.opcode.attrs().get(op::PURE)
            && !reads_volatile(module, instruction)
        {
            candidates.extend(
                instruction.operands.iter().filter_map(|&operand| module.producer(operand)),
            );
            module.destroy(id);
        }
    }
}

fn reads_volatile(module: &Module, instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::Load | Opcode::LoadElement)
        && module
            .pointer_root(instruction.operands[0])
            .value()
            .is_some_and(|it| module[it].annotations.contains(&Annotation::Volatile))
}
