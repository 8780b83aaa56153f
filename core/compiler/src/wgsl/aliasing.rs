//! WGSL's alias analysis: no call may give a function two ways to one variable, if it writes through either.

use attrium_defs::{Opcode, SignatureTerm, op};
use rustc_hash::FxHashMap;

use crate::Diagnostic;
use crate::ir::{FunctionId, InstructionId, Module, Operand, ValueId};

/// The module's variables and the parameters that a function reads or writes through, itself or by
/// its calls, and whether it writes.
type Accesses = FxHashMap<ValueId, bool>;

/// Each of `functions` comes after those that it calls.
pub(super) fn check(module: &Module, functions: &[FunctionId]) -> Result<(), Diagnostic> {
    let mut parameters = functions.iter().flat_map(|&it| module[module[it].body].parameters());
    if !parameters.any(|&it| is_pointer(module, it.into())) {
        return Ok(());
    }
    let mut known = FxHashMap::<FunctionId, Accesses>::default();
    for &function in functions {
        let mut accesses = Accesses::default();
        let mut note = |root: Operand, writes: bool| {
            let is_local =
                module.producer(root).is_some_and(|it| module[it].parent() != Some(module.root));
            if let Some(root) = root.value().filter(|_| !is_local) {
                *accesses.entry(root).or_default() |= writes;
            }
        };
        for id in module.nested_instructions(module[function].body) {
            let (opcode, operands) = (module[id].opcode(), module[id].operands());
            if let Some(callee) = module[id].callee() {
                check_call(module, id, callee, &known[&callee])?;
                for (&accessed, &writes) in &known[&callee] {
                    let definition = module[accessed].definition();
                    let is_parameter = definition.result_of().is_none();
                    note(
                        if is_parameter {
                            module.pointer_root(operands[definition.number() as usize])
                        } else {
                            accessed.into()
                        },
                        writes,
                    );
                }
            } else if matches!(opcode, Opcode::Load | Opcode::Store)
                || opcode.attrs().get(op::OPERANDS).contains(SignatureTerm::Atomic)
            {
                note(
                    module.pointer_root(operands[0]),
                    !matches!(opcode, Opcode::Load | Opcode::AtomicLoad),
                );
            }
        }
        known.insert(function, accesses);
    }
    Ok(())
}

fn is_pointer(module: &Module, operand: Operand) -> bool {
    module.types.pointee(module.type_of(operand)).is_some()
}

fn check_call(
    module: &Module,
    call: InstructionId,
    callee: FunctionId,
    accesses: &Accesses,
) -> Result<(), Diagnostic> {
    let (function, mut earlier) = (&module[callee].name, Accesses::default());
    for (&argument, parameter) in
        module[call].operands().iter().zip(module[module[callee].body].parameters())
    {
        let Some(root) =
            module.pointer_root(argument).value().filter(|_| is_pointer(module, argument))
        else {
            continue;
        };
        let Some(&writes) = accesses.get(parameter) else { continue };
        let name = module[root].name().unwrap_or_default();
        let fault = if earlier.insert(root, writes).is_some_and(|other| other || writes) {
            format!(
                "two arguments point into `{name}`, and `{function}` writes through one of them"
            )
        } else if accesses.get(&root).is_some_and(|&other| other || writes) {
            format!(
                "an argument points into `{name}`, which `{function}` also uses by name, and one of the two is written"
            )
        } else {
            continue;
        };
        return Err(Diagnostic::error(fault)
            .at(module[call].span())
            .note("WGSL allows no such aliasing"));
    }
    Ok(())
}
