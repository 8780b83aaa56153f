//! SSA values, after MLIR's: each has a kind, an owner, a number there and a list of uses.

use attrium_defs::ValueKind;
use smallvec::SmallVec;

use super::{Annotation, BlockId, FunctionId, InstructionId, Owner, TypeId};
use crate::Span;

/// A handle to a [`Value`].
pub type ValueId = la_arena::Idx<Value>;

/// Something that is defined once, and that instructions use.
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) ty: TypeId,
    pub(crate) definition: Definition,
    pub(crate) uses: SmallVec<[Use; 2]>,
    pub(crate) name: Option<Box<str>>,
    pub(crate) span: Option<Span>,
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) alive: bool,
}

impl Value {
    /// Its type.
    pub fn ty(&self) -> TypeId {
        self.ty
    }

    /// What defines it.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// The operands that are this value, in no particular order.
    pub fn uses(&self) -> &[Use] {
        &self.uses
    }

    /// Its name, which other values may share.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its annotations.
    pub fn annotations(&self) -> &[Annotation] {
        &self.annotations
    }
}

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Use {
    /// The instruction.
    pub user: InstructionId,
    /// The operand's number.
    pub index: u32,
}

/// What defines a value. Its kinds and their subsets come from `defs/values.toml`.
///
/// ```
/// use attrium_compiler::defs::{Config, MLValueKind, ValueKind};
/// use attrium_compiler::ir::{FunctionArgument, Module, Owner, Scalar};
///
/// let mut module = Module::new(&Config::default());
/// let function = module.add_function("f", None);
/// let x = module.add_parameter(module[function].body(), module.types().scalar(Scalar::F32));
///
/// let definition = module[x].definition();
/// assert_eq!(definition.kind(), ValueKind::MLFuncArgument);
/// assert!(definition.isa::<MLValueKind>());
/// assert_eq!(definition.cast::<FunctionArgument>().function, function);
/// assert_eq!((definition.owner(), definition.number()), (Owner::Function(function), 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, attrium::Kinded)]
#[attrium(kind = ValueKind)]
#[non_exhaustive]
pub enum Definition {
    /// An argument of a loop's continuing block.
    BBArgument(BlockArgument),
    /// A result of an instruction that owns no blocks.
    InstResult(InstructionResult),
    /// An argument of a function.
    MLFuncArgument(FunctionArgument),
    /// A result of an `if`, `loop`, `switch` or `scope`.
    StmtResult(StatementResult),
    /// A value that a loop carries from one iteration to the next.
    ForStmt(CarriedValue),
}

/// See [`Definition::BBArgument`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockArgument {
    /// The block.
    pub block: BlockId,
    /// What owns the block.
    pub owner: Owner,
    /// Its place among the block's arguments.
    pub number: u32,
}

/// See [`Definition::InstResult`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstructionResult {
    /// The instruction.
    pub instruction: InstructionId,
    /// Its place among the results.
    pub number: u32,
}

/// See [`Definition::MLFuncArgument`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionArgument {
    /// The function.
    pub function: FunctionId,
    /// Its place among the arguments.
    pub number: u32,
}

/// See [`Definition::StmtResult`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatementResult {
    /// The statement.
    pub statement: InstructionId,
    /// Its place among the results.
    pub number: u32,
}

/// See [`Definition::ForStmt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CarriedValue {
    /// The loop.
    pub statement: InstructionId,
    /// Its place among the carried values.
    pub number: u32,
}

impl Definition {
    fn place(&self) -> (Owner, u32) {
        match *self {
            Self::BBArgument(it) => (it.owner, it.number),
            Self::InstResult(it) => (Owner::Instruction(it.instruction), it.number),
            Self::MLFuncArgument(it) => (Owner::Function(it.function), it.number),
            Self::StmtResult(it) => (Owner::Instruction(it.statement), it.number),
            Self::ForStmt(it) => (Owner::Instruction(it.statement), it.number),
        }
    }

    /// The function or instruction that the value belongs to.
    pub fn owner(&self) -> Owner {
        self.place().0
    }

    /// Its place among its owner's results, or its block's arguments.
    pub fn number(&self) -> u32 {
        self.place().1
    }

    /// The instruction or statement whose result it is.
    pub fn result_of(&self) -> Option<InstructionId> {
        match *self {
            Self::InstResult(it) => Some(it.instruction),
            Self::StmtResult(it) => Some(it.statement),
            _ => None,
        }
    }
}
