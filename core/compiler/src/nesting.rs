//! How deep input may nest, and room on the stack for code that follows its nesting.

use crate::{Diagnostic, Span};

/// The deepest that blocks may nest in WGSL or IR text. A function's body is at depth 1.
pub(crate) const MAX_BLOCK_DEPTH: usize = 512;

/// The deepest that types may nest. A scalar, vector or matrix is at depth 1.
pub(crate) const MAX_TYPE_DEPTH: usize = 255;

pub(crate) fn blocks_too_deep(span: Option<Span>) -> Diagnostic {
    Diagnostic::error(format!("blocks nest deeper than the limit of {MAX_BLOCK_DEPTH}")).at(span)
}

pub(crate) fn types_too_deep(span: Option<Span>) -> Diagnostic {
    Diagnostic::error(format!("types nest deeper than the limit of {MAX_TYPE_DEPTH}")).at(span)
}

/// Runs one level of a recursion, on a new piece of stack if this one is nearly full.
pub(crate) fn descend<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
