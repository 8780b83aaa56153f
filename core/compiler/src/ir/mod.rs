//! The intermediate representation: SSA with structured control flow, held in arenas.
//!
//! A [`Module`] owns everything, and the rest is named by typed handles. Index the module with a
//! handle to read (`module[value].ty()`), and use its methods or a [`Builder`] to write, so that
//! use lists stay right. As with a slice, a handle from another module may panic.

mod annotation;
mod builder;
mod by_opcode;
mod call_graph;
mod constant;
mod edit;
mod function;
mod hooks;
mod instruction;
mod layout;
mod module;
mod notes;
mod per_value;
mod query;
mod retype;
mod scalar;
pub(crate) mod signature;
mod texture;
mod traverse;
mod types;
mod value;

pub use annotation::Annotation;
pub use builder::{Builder, Position};
pub(crate) use call_graph::CallGraph;
pub use constant::{Constant, ConstantId, ConstantValue};
pub use function::{Function, FunctionId, Stage};
pub(crate) use instruction::Detail;
pub use instruction::{Block, BlockId, Case, Instruction, InstructionId, Operand, Owner};
pub(crate) use layout::Holds;
pub use module::Module;
pub(crate) use per_value::PerValue;
pub(crate) use scalar::Number;
pub use scalar::Scalar;
pub use texture::{Sampler, Texels, Texture};
pub(crate) use texture::{Wanted, takes_texture};
pub use types::{AddressSpace, ArrayLength, Member, Opaque, Struct, Type, TypeId, Types};
pub use value::{
    BlockArgument, CarriedValue, Definition, FunctionArgument, InstructionResult, StatementResult,
    Use, Value, ValueId,
};
