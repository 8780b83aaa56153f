//! Removes phony instructions.

use attrium_defs::Opcode;

use crate::ir::Module;

pub(super) fn run(module: &mut Module) {
    for phony in module.instructions_where(|opcode| opcode == Opcode::Phony) {
        module.destroy(phony);
    }
}
