//! From files to syntax: tables whose keys and shapes are right, with no name resolved.

mod extend;
mod files;
mod parse;
mod shapes;
mod syntax;
mod table;

pub(crate) use files::documents;
pub(crate) use syntax::{Syntax, syntax};
pub(crate) use table::{Raw, Table, Text, ValuesTable};
