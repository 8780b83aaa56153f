//! From files to syntax: tables whose keys and shapes are right, with no name resolved.
//!
//! `files` follows the includes and parses each file once. `shapes` reads each table by the table of
//! keys. `syntax` then gathers the definitions of all files by kind, and applies every `extend` to
//! them, so no later phase knows that a definition was written in parts. Every value keeps its place,
//! so an error points at the file that wrote it.

mod extend;
mod files;
mod list_edits;
mod list_fix;
mod parse;
mod shapes;
mod syntax;
mod table;

pub(crate) use files::{LostFiles, documents};
pub(crate) use syntax::{Syntax, syntax};
pub(crate) use table::{Raw, Table, Text, ValuesTable};
