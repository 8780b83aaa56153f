//! Turns pointers to the elements of vectors into `load_element` and `store_element`.

use attrium_defs::Opcode;

use crate::Diagnostic;
use crate::ir::{Builder, Module};

pub(super) fn run(module: &mut Module) -> Result<(), Diagnostic> {
    for access in module.instructions_where(|opcode| opcode == Opcode::Access) {
        if !module.points_into_vector(access) {
            continue;
        }
        let (pointer, operands) = (module[access].results[0], module[access].operands.clone());
        let [base, ref outer @ .., index] = operands[..] else { continue };
        let vector = Builder::before(module, access).access(base, outer);
        while let Some(user) = module[pointer].uses.last().map(|it| it.user) {
            let mut b = Builder::before(module, user);
            let replacement = match (b.module[user].opcode, &b.module[user].operands[..]) {
                (Opcode::Load, _) => Some(b.load_part(vector, &[index])),
                (Opcode::Let, _) => Some(pointer.into()),
                (Opcode::Store, &[_, value]) => {
                    b.effect(Opcode::StoreElement, [vector, index, value]);
                    None
                }
                (Opcode::Phony, _) => None,
                (opcode, _) => {
                    return Err(Diagnostic::unsupported(format_args!(
                        "`{opcode}` on a pointer to an element of a vector"
                    ))
                    .at(b.span));
                }
            };
            module.replace(user, replacement.as_slice());
        }
        module.destroy(access);
    }
    Ok(())
}
