//! Functions and entry points.

use attrium_defs::kernel;

use super::{Annotation, BlockId, Operand, TypeId};
use crate::Span;

/// A handle to a [`Function`].
pub type FunctionId = la_arena::Idx<Function>;

/// The stage of the pipeline that an entry point serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// A compute shader, with its workgroup's size: constants, or values of the root block.
    Compute([Operand; 3]),
    /// A vertex shader.
    Vertex,
    /// A fragment shader.
    Fragment,
}

/// A function. Its parameters are those of its body.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// Its name, which other functions may share.
    pub name: String,
    /// The type that it returns.
    pub result: Option<TypeId>,
    /// The annotations on what it returns.
    pub result_annotations: Vec<Annotation>,
    /// Its stage, if it is an entry point.
    pub stage: Option<Stage>,
    /// Its vISA attributes.
    pub attrs: kernel::Attrs,
    /// Where it came from.
    pub span: Option<Span>,
    /// The subgroup size that a compute shader asks for, until `substitute-overrides` has made
    /// that its `SimdSize`. It is a constant or a value of the root block, and has its own place.
    pub(crate) subgroup_size: Option<(Operand, Span)>,
    pub(crate) body: BlockId,
    pub(crate) alive: bool,
}

impl Function {
    /// Its outermost block.
    pub fn body(&self) -> BlockId {
        self.body
    }

    pub(crate) fn workgroup_size(&self) -> Option<[Operand; 3]> {
        match self.stage {
            Some(Stage::Compute(size)) => Some(size),
            _ => None,
        }
    }
}
