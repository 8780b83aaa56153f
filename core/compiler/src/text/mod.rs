//! The IR as text: [`parse`] reads it, and a [`Module`](crate::ir::Module)'s `Display` writes it.
//! Printing what was parsed is a fixed point.

mod lexer;
mod names;
mod parse_types;
mod parser;
mod printer;
mod tokens;

pub use parser::parse;
pub(crate) use printer::{instruction_lines, type_name};

/// The newest version of the text form.
const VERSION: u32 = 1;
