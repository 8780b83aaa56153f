//! WGSL's alias analysis: no call may give a function two ways to one variable, if it writes
//! through either.

use attrium_defs::{Opcode, SignatureTerm, op};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::Diagnostic;
use crate::ir::{FunctionId, InstructionId, Module, Operand, ValueId};

/// What a function reads and writes, itself or by its calls.
#[derive(Default)]
struct Accesses {
    /// The parameters that it reads or writes through, and whether it writes.
    parameters: FxHashMap<ValueId, bool>,
    /// The module's variables that it reads or writes, by their numbers in [`Analysis::passed`].
    used: FixedBitSet,
    written: FixedBitSet,
}

struct Analysis<'m> {
    module: &'m Module,
    /// A number for each variable of the module that an argument points into. No other can alias.
    passed: FxHashMap<ValueId, usize>,
    known: FxHashMap<FunctionId, Accesses>,
}

/// Each of `functions` comes after those that it calls.
pub(super) fn check(module: &Module, functions: &[FunctionId]) -> Result<(), Diagnostic> {
    let mut parameters = functions.iter().flat_map(|&it| module[module[it].body].parameters());
    if !parameters.any(|&it| root_of(module, it.into()).is_some()) {
        return Ok(());
    }
    let passed = passed_variables(module, functions);
    let mut analysis = Analysis { module, passed, known: FxHashMap::default() };
    for &function in functions {
        let accesses = analysis.function(function)?;
        analysis.known.insert(function, accesses);
    }
    Ok(())
}

/// The variable or parameter that an operand points into, if it is a pointer.
fn root_of(module: &Module, operand: Operand) -> Option<ValueId> {
    module.types.pointee(module.type_of(operand))?;
    module.pointer_root(operand).value()
}

fn passed_variables(module: &Module, functions: &[FunctionId]) -> FxHashMap<ValueId, usize> {
    let mut passed = FxHashMap::default();
    for &function in functions {
        let instructions = module.nested_instructions(module[function].body);
        for call in instructions.filter(|&it| module[it].opcode() == Opcode::Call) {
            for root in module[call].operands().iter().filter_map(|&it| root_of(module, it)) {
                let declaration = module.producer(root.into());
                if declaration.is_some_and(|it| module[it].parent() == Some(module.root)) {
                    let number = passed.len();
                    passed.entry(root).or_insert(number);
                }
            }
        }
    }
    passed
}

impl Analysis<'_> {
    fn function(&self, function: FunctionId) -> Result<Accesses, Diagnostic> {
        let module = self.module;
        let mut accesses = Accesses::default();
        for id in module.nested_instructions(module[function].body) {
            let opcode = module[id].opcode();
            if let Some(callee) = module[id].callee() {
                self.call(id, callee, &mut accesses)?;
            } else if matches!(opcode, Opcode::Load | Opcode::Store)
                || opcode.attrs().get(op::OPERANDS).contains(SignatureTerm::Atomic)
            {
                let root = root_of(module, module[id].operands()[0]).expect("it takes a pointer");
                let writes = !matches!(opcode, Opcode::Load | Opcode::AtomicLoad);
                self.note(root, writes, &mut accesses);
            }
        }
        Ok(accesses)
    }

    fn note(&self, root: ValueId, writes: bool, accesses: &mut Accesses) {
        if let Some(&number) = self.passed.get(&root) {
            accesses.used.grow_and_insert(number);
            if writes {
                accesses.written.grow_and_insert(number);
            }
        } else if self.module.producer(root.into()).is_none() {
            *accesses.parameters.entry(root).or_default() |= writes;
        }
    }

    /// Checks a call, and adds what it reads and writes to the `caller`'s.
    fn call(
        &self,
        call: InstructionId,
        callee: FunctionId,
        caller: &mut Accesses,
    ) -> Result<(), Diagnostic> {
        let module = self.module;
        let accesses = &self.known[&callee];
        let function = &module[callee].name;
        let parameters = module[module[callee].body].parameters();
        let refuse = |fault: String| {
            let fault = Diagnostic::error(fault).at(module[call].span());
            Err(fault.note("WGSL allows no such aliasing"))
        };
        let mut earlier = FxHashMap::default();
        for (&argument, parameter) in module[call].operands().iter().zip(parameters) {
            let Some(&writes) = accesses.parameters.get(parameter) else { continue };
            let root = root_of(module, argument).expect("it is a pointer, as its parameter is");
            let name = module[root].name().unwrap_or_default();
            if earlier.insert(root, writes).is_some_and(|other| other || writes) {
                return refuse(format!(
                    "two arguments point into `{name}`, and `{function}` writes through one of them"
                ));
            }
            let conflicting = if writes { &accesses.used } else { &accesses.written };
            if self.passed.get(&root).is_some_and(|&number| conflicting.contains(number)) {
                return refuse(format!(
                    "an argument points into `{name}`, which `{function}` also uses by name, \
                     and one of the two is written"
                ));
            }
            self.note(root, writes, caller);
        }
        caller.used.union_with(&accesses.used);
        caller.written.union_with(&accesses.written);
        Ok(())
    }
}
