//! The compiler's tests, in one binary. The ignored ones need `spirv-val` and a Vulkan device.
//!
//! `UPDATE_EXPECT=1 cargo test` rewrites the `.out` files.

mod arithmetic;
mod builtins;
mod command;
mod command_line;
mod definitions;
mod files;
mod graph;
mod kernels;
mod layouts;
mod limits;
mod manual;
mod module;
mod output;
mod programs;
mod reflect;
mod settings;
mod spirv;
mod support;
mod texels;
mod textures;
mod vulkan;
mod wgsl;
