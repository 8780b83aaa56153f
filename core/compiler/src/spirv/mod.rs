//! The back end: SPIR-V 1.3 for Vulkan 1.1. It only translates, and refuses what a pass should have
//! lowered.

mod code;
mod control;
mod convert;
mod function;
mod interface;
mod memory;
mod numbers;
mod operations;
mod textures;
mod types;
mod writer;

use attrium::Set;
use attrium_defs::{Feature, Opcode, Pass, compiler, device};
use rustc_hash::FxHashMap;
use spirv::Word;

use self::writer::Writer;
use crate::Diagnostic;
use crate::ir::{AddressSpace, FunctionId, Module, Operand, PerValue, ValueId};

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// A SPIR-V module, and what it needs of a device.
pub(crate) struct Binary {
    pub(crate) words: Vec<u32>,
    pub(crate) features: Set<Feature>,
}

pub(crate) fn emit(module: &Module) -> Result<Binary> {
    let entry = module
        .entry_points()
        .next()
        .ok_or_else(|| Diagnostic::error("the module has no entry point"))?;
    let mut emitter = Emitter {
        module,
        out: Writer::new(module.config.get(compiler::EMIT_NAMES)),
        types: vec![[None; 2]; module.types.ids().len()],
        constants: vec![None; module.constant_count()],
        u32s: FxHashMap::default(),
        functions: FxHashMap::default(),
        values: PerValue::new(module, 0),
        is_wrapped: PerValue::new(module, false),
        inputs: Vec::new(),
        features: Set::empty(),
        body: function::Body::default(),
    };
    emitter.module_variables()?;
    let functions = module.reachable(entry);
    emitter.functions = functions.iter().map(|&function| (function, emitter.out.id())).collect();
    for function in functions {
        emitter.function(function).map_err(|fault| emitter.located(fault))?;
    }
    emitter.entry_point(entry).map_err(|fault| fault.at(module[entry].span))?;
    Ok(Binary { words: emitter.out.finish()?, features: emitter.features })
}

struct Emitter<'m> {
    module: &'m Module,
    out: Writer,
    /// The id of each type that has been declared, for each [`types::Layout`].
    types: Vec<[Option<Word>; 2]>,
    constants: Vec<Option<Word>>,
    /// The constants that access chains and scopes ask for by their value.
    u32s: FxHashMap<u32, Word>,
    functions: FxHashMap<FunctionId, Word>,
    values: PerValue<Word>,
    /// Whether a buffer's SPIR-V variable is a block with the contents as its only member.
    is_wrapped: PerValue<bool>,
    /// The variable of each built-in input.
    inputs: Vec<(attrium_defs::Builtin, Word)>,
    /// Those that have been asked for.
    features: Set<Feature>,
    body: function::Body,
}

impl Emitter<'_> {
    /// Gives a refusal the place of the instruction that was being translated.
    fn located(&self, fault: Diagnostic) -> Diagnostic {
        fault.at(self.body.span)
    }

    fn require(&mut self, feature: Feature, what: impl std::fmt::Display) -> Result {
        if self.module.config.device.get(device::FEATURES).contains(feature) {
            self.features.enable(feature);
            return Ok(());
        }
        Err(Diagnostic::lacking(&self.module.config, feature, what))
    }

    /// Declares the capability in a column of a table, where 0 stands for none.
    fn optional_capability(&mut self, number: u16) {
        if number != 0 {
            self.out.capability(number.into());
        }
    }
}

/// Refuses what a pass would have lowered, had it run.
fn not_lowered(what: impl std::fmt::Display, pass: Pass) -> Diagnostic {
    Diagnostic::error(format!("{what} can't be emitted until `{pass}` has run"))
}

pub(crate) fn second_immediate(module: &Module, variable: ValueId) -> Diagnostic {
    Diagnostic::error("an entry point can use only one `immediate` variable")
        .at(module.span(variable))
}

/// Without variable pointers, SPIR-V passes only whole variables that are not buffers.
pub(crate) fn can_be_passed(module: &Module, argument: Operand) -> bool {
    let Some((space, _)) = module.types.pointee(module.type_of(argument)) else { return true };

    matches!(
        space,
        AddressSpace::Function
            | AddressSpace::Private
            | AddressSpace::Workgroup
            | AddressSpace::Handle
    ) && module.producer(argument).is_none_or(|it| module[it].opcode == Opcode::Var)
}
