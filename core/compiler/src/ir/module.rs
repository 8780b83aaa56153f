//! The module, after Tint's: the arenas that own a program, and indexing them by handle.

use std::fmt;
use std::ops::{Index, IndexMut};

use attrium::Set;
use attrium_defs::{Config, Property, kernel};
use indexmap::IndexSet;
use la_arena::Arena;
use rustc_hash::FxBuildHasher;

use super::by_opcode::ByOpcode;
use super::hooks::{DumpHook, InternalErrorHook};
use super::{
    Block, BlockId, Constant, ConstantId, Function, FunctionId, Instruction, InstructionId,
    Operand, Owner, Type, TypeId, Types, Value, ValueId,
};
use crate::Diagnostic;

/// A program, with the configuration that it is compiled under.
///
/// ```
/// use attrium_compiler::defs::{Config, Opcode};
/// use attrium_compiler::text;
///
/// let source = "fn twice(%x: u32) -> u32 {\n  %y: u32 = add %x, %x\n  return %y\n}";
/// let module = text::parse(source, &Config::default())?;
/// let add = module.instructions().find(|&it| module[it].opcode() == Opcode::Add).unwrap();
/// let y = module[add].results()[0];
/// assert_eq!((module[y].name(), module[y].uses().len()), (Some("y"), 1));
/// # Ok::<(), attrium_compiler::Error>(())
/// ```
pub struct Module {
    /// How the module differs from the core IR.
    pub properties: Set<Property>,
    /// Whether the validator runs after each pass. It starts on in debug builds.
    pub validate_each_pass: bool,
    pub(crate) dump: Option<DumpHook>,
    pub(crate) internal_error: Option<InternalErrorHook>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// If so, overrides are held to WGSL's rules, which refuse some of what the IR defines.
    pub(crate) is_from_wgsl: bool,
    pub(crate) config: Config,
    /// Each override that `substitute-overrides` has replaced, and its value.
    pub(crate) override_values: Vec<(ValueId, Operand)>,
    pub(crate) types: Types,
    pub(crate) root: BlockId,
    pub(super) constants: IndexSet<Constant, FxBuildHasher>,
    pub(super) functions: Arena<Function>,
    pub(super) blocks: Arena<Block>,
    pub(super) instructions: Arena<Instruction>,
    pub(super) by_opcode: ByOpcode,
    pub(super) values: Arena<Value>,
}

impl Module {
    /// An empty module. Its functions and variables will start with `config`'s attributes.
    pub fn new(config: &Config) -> Self {
        let mut blocks = Arena::new();
        Self {
            properties: Set::empty(),
            validate_each_pass: cfg!(debug_assertions),
            dump: None,
            internal_error: None,
            warnings: Vec::new(),
            is_from_wgsl: false,
            config: config.clone(),
            override_values: Vec::new(),
            types: Types::default(),
            root: blocks.alloc(Block::new(Owner::Module)),
            constants: IndexSet::default(),
            functions: Arena::new(),
            blocks,
            instructions: Arena::new(),
            by_opcode: ByOpcode::new(),
            values: Arena::new(),
        }
    }

    /// An empty module with room for about this many instructions.
    pub(crate) fn with_capacity(config: &Config, instructions: usize) -> Self {
        let (instructions, values) =
            (Arena::with_capacity(instructions), Arena::with_capacity(instructions));
        Self { instructions, values, ..Self::new(config) }
    }

    /// The configuration that the module was made with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The configuration, with `function`'s attributes as its `kernel` store.
    pub(crate) fn config_for(&self, function: FunctionId) -> Result<Config, attrium::Error> {
        let mut config = self.config.clone();
        config.edit(|kernel: &mut kernel::Attrs| {
            kernel.clone_from(&self[function].attrs);
            Ok(())
        })?;
        Ok(config)
    }

    /// The warnings from reading the module and from the passes so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The block of module-level declarations.
    pub fn root(&self) -> BlockId {
        self.root
    }

    /// The module's types.
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// The module's types, to add to.
    pub fn types_mut(&mut self) -> &mut Types {
        &mut self.types
    }
}

macro_rules! index_by {
    ($($handle:ty => $item:ty, |$module:ident, $id:ident| $find:expr;)*) => {$(
        impl Index<$handle> for Module {
            type Output = $item;

            fn index(&self, $id: $handle) -> &$item {
                let $module = self;
                &$find
            }
        }
    )*};
}

index_by! {
    TypeId => Type, |module, id| module.types[id];
    ConstantId => Constant, |module, id| module.constants[id.0 as usize];
    FunctionId => Function, |module, id| module.functions[id];
    BlockId => Block, |module, id| module.blocks[id];
    InstructionId => Instruction, |module, id| module.instructions[id];
    ValueId => Value, |module, id| module.values[id];
}

impl IndexMut<FunctionId> for Module {
    fn index_mut(&mut self, id: FunctionId) -> &mut Function {
        &mut self.functions[id]
    }
}

/// Passes are run under their contracts through this.
impl AsMut<Set<Property>> for Module {
    fn as_mut(&mut self) -> &mut Set<Property> {
        &mut self.properties
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("properties", &self.properties)
            .field("functions", &self.functions)
            .field("instructions", &self.instructions)
            .finish_non_exhaustive()
    }
}
