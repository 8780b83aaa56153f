//! A compiler from WGSL compute shaders to SPIR-V, whose targets, attributes, opcodes and order of
//! passes are defined in TOML.
//!
//! ```
//! use attrium_compiler::defs::{Config, Target, kernel};
//! use attrium_compiler::{passes, wgsl};
//!
//! let source = "
//!     @group(0) @binding(0) var<storage, read_write> data: array<f32>;
//!
//!     @compute @workgroup_size(64)
//!     fn main(@builtin(global_invocation_id) id: vec3u) {
//!         data[id.x] *= 2.0;
//!     }";
//! let mut module = wgsl::parse(source, &Config::for_target(Target::Dg2))?;
//! let spirv = passes::compile(&mut module)?;
//!
//! let main = module.entry_points().next().unwrap();
//! assert_eq!(module[main].attrs.get(kernel::SIMD_SIZE), 32);
//! assert_eq!(spirv[0], 0x0723_0203);
//! # Ok::<(), attrium_compiler::Error>(())
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | [`wgsl`], [`text`] | read a program; `text` also writes it |
//! | [`ir`] | holds it |
//! | [`graph`] | says what encloses what, and when a variable is released |
//! | [`passes`] | lowers it, and ends with SPIR-V |
//! | [`reflect`] | tells a host program how to run it |

mod device_errors;
mod diagnostic;
mod fold;
pub mod graph;
pub mod ir;
mod nesting;
pub mod passes;
pub mod reflect;
mod spirv;
pub mod text;
mod validate;
pub mod wgsl;

/// The registry that the compiler is built from.
pub use attrium_defs as defs;
pub use diagnostic::{Diagnostic, Error, MAX_SOURCE_BYTES, Severity, Span};
use nesting::{MAX_BLOCK_DEPTH, MAX_TYPE_DEPTH};
pub use validate::validate;
