//! Puts an array or a matrix that is indexed at run time in a variable, since SPIR-V can do that
//! only through a pointer. Each is stored once, where it is defined.

use attrium_defs::Opcode;
use rustc_hash::FxHashMap;

use crate::ir::{
    AddressSpace, Builder, Definition, InstructionId, Module, Operand, Position, Type, ValueId,
};

pub(super) fn run(module: &mut Module) {
    let mut spilled = FxHashMap::default();
    for access in module.instructions_where(|opcode| opcode == Opcode::Access) {
        if needs_pointer(module, access) {
            let operands = module[access].operands.clone();
            let variable =
                *spilled.entry(operands[0]).or_insert_with(|| spill(module, operands[0], access));
            let part = Builder::before(module, access).load_part(variable.into(), &operands[1..]);
            module.replace(access, &[part]);
        }
    }
}

fn needs_pointer(module: &Module, access: InstructionId) -> bool {
    let operands = &module[access].operands;
    let is_dynamic = |(ty, &index)| {
        !matches!(module[ty], Type::Vector(..)) && module.index_within(ty, index).is_none()
    };
    module[access].parent != Some(module.root)
        && module.types.is_constructible(module.type_of(operands[0]))
        && module.indexed_types(access).zip(&operands[1..]).any(is_dynamic)
}

fn spill(module: &mut Module, whole: Operand, access: InstructionId) -> ValueId {
    let (ty, span, root) = (module.type_of(whole), module[access].span, module.root);
    let mut b = match whole.value().map(|value| module[value].definition) {
        None => Builder::new(module, Position::End(root)),
        Some(Definition::InstResult(it)) => Builder::after(module, it.instruction),
        Some(Definition::StmtResult(it)) => Builder::after(module, it.statement),
        Some(Definition::BBArgument(it)) => Builder::at_start(module, it.block),
        Some(Definition::MLFuncArgument(it)) => Builder::at_start(module, module[it.function].body),
        Some(Definition::ForStmt(it)) => Builder::at_start(module, module[it.statement].blocks[0]),
    };
    b.span = span;
    let in_root = whole.value().is_none_or(|_| {
        b.module.producer(whole).is_some_and(|it| b.module[it].parent == Some(root))
    });
    b.var(if in_root { AddressSpace::Private } else { AddressSpace::Function }, ty, Some(whole))
}
