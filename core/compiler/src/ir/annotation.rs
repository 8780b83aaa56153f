//! What ties a declaration to the world outside the shader.

use attrium_defs::Builtin;

/// A note on a module's variable, an override, a parameter, a result or a struct member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Annotation {
    /// A resource's group, and its binding in that group.
    Binding(u32, u32),
    /// An input or output that the pipeline knows.
    Builtin(Builtin),
    /// The number of an input or output.
    Location(u32),
    /// The input or output is interpolated.
    Interpolate,
    /// Which source of a dual-source blend an output is.
    BlendSrc(u32),
    /// The attachment that a handle reads.
    InputAttachmentIndex(u32),
    /// The matrix is stored row by row.
    RowMajor,
    /// The bytes between the columns of a matrix.
    MatrixStride(u32),
    /// The number by which an override can be given a value.
    Id(u32),
    /// Writes to the buffer are seen by other workgroups.
    Coherent,
    /// The buffer may change at any time.
    Volatile,
    /// The variable does not start as zero: code writes it before reading it.
    Uninitialized,
}

impl Annotation {
    pub(crate) fn binding(self) -> Option<(u32, u32)> {
        match self {
            Self::Binding(group, binding) => Some((group, binding)),
            _ => None,
        }
    }

    pub(crate) fn builtin(self) -> Option<Builtin> {
        match self {
            Self::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }
}
