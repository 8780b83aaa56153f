//! Instructions, and the blocks that hold them.

use attrium_defs::{Opcode, OpcodeRole, op, var};
use smallvec::SmallVec;

use super::{ConstantId, FunctionId, ValueId};
use crate::Span;

/// A handle to an [`Instruction`]. No two instructions ever share one.
pub type InstructionId = la_arena::Idx<Instruction>;

/// A handle to a [`Block`].
pub type BlockId = la_arena::Idx<Block>;

/// What an instruction works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// An SSA value.
    Value(ValueId),
    /// A constant.
    Constant(ConstantId),
}

impl Operand {
    /// The value, if it is one.
    pub fn value(self) -> Option<ValueId> {
        match self {
            Self::Value(value) => Some(value),
            Self::Constant(_) => None,
        }
    }

    /// The constant, if it is one.
    pub fn constant(self) -> Option<ConstantId> {
        match self {
            Self::Constant(constant) => Some(constant),
            Self::Value(_) => None,
        }
    }
}

impl From<ValueId> for Operand {
    fn from(value: ValueId) -> Self {
        Self::Value(value)
    }
}

impl From<ConstantId> for Operand {
    fn from(constant: ConstantId) -> Self {
        Self::Constant(constant)
    }
}

/// What an instruction has beside operands, results and blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub(crate) enum Detail {
    /// Nothing.
    None,
    /// The function that a `call` calls.
    Callee(FunctionId),
    /// The attributes of a `var`.
    Variable(Box<var::Attrs>),
    /// For each block of a `switch`, the cases that select it.
    Cases(Vec<Vec<Case>>),
}

/// What selects a block of a `switch`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Case {
    /// This value.
    Value(ConstantId),
    /// Any value that no case lists.
    Default,
}

/// One operation.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub(crate) opcode: Opcode,
    pub(crate) operands: SmallVec<[Operand; 3]>,
    /// For each operand that is a value, where this use is in the value's list.
    pub(crate) use_slots: SmallVec<[u32; 3]>,
    pub(crate) results: SmallVec<[ValueId; 2]>,
    pub(crate) blocks: SmallVec<[BlockId; 2]>,
    pub(crate) detail: Detail,
    pub(crate) span: Option<Span>,
    /// `None` once it is destroyed.
    pub(crate) parent: Option<BlockId>,
    pub(crate) previous: Option<InstructionId>,
    pub(crate) next: Option<InstructionId>,
}

impl Instruction {
    /// What it does.
    pub fn opcode(&self) -> Opcode {
        self.opcode
    }

    /// What it works on.
    pub fn operands(&self) -> &[Operand] {
        &self.operands
    }

    /// The values that it defines.
    pub fn results(&self) -> &[ValueId] {
        &self.results
    }

    /// The blocks that it owns.
    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }

    /// The block that it is in, or `None` if it has been destroyed.
    pub fn parent(&self) -> Option<BlockId> {
        self.parent
    }

    /// Where it came from.
    pub fn span(&self) -> Option<Span> {
        self.span
    }

    pub(crate) fn is_exit(&self) -> bool {
        self.opcode.attrs().get(op::ROLE) == OpcodeRole::Exit
    }

    pub(crate) fn callee(&self) -> Option<FunctionId> {
        match self.detail {
            Detail::Callee(callee) => Some(callee),
            _ => None,
        }
    }

    pub(crate) fn variable_attrs(&self) -> Option<&var::Attrs> {
        match &self.detail {
            Detail::Variable(attrs) => Some(attrs),
            _ => None,
        }
    }

    pub(crate) fn cases(&self) -> &[Vec<Case>] {
        match &self.detail {
            Detail::Cases(cases) => cases,
            _ => &[],
        }
    }
}

/// What a block or a value belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The module, which owns the root block.
    Module,
    /// A function.
    Function(FunctionId),
    /// An instruction.
    Instruction(InstructionId),
}

/// A list of instructions. Each block but the root ends with an exit.
#[derive(Clone, Debug)]
pub struct Block {
    pub(crate) owner: Owner,
    pub(crate) parameters: Vec<ValueId>,
    pub(crate) first: Option<InstructionId>,
    pub(crate) last: Option<InstructionId>,
}

impl Block {
    pub(super) fn new(owner: Owner) -> Self {
        Self { owner, parameters: Vec::new(), first: None, last: None }
    }

    /// What it belongs to.
    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// Its arguments. Those of a function's body are the function's.
    pub fn parameters(&self) -> &[ValueId] {
        &self.parameters
    }
}
