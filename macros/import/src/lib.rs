//! Writes definitions from another system's table.
//!
//! Each importer reads its own format and builds a `Document`, which lays the TOML out as a person
//! would. `naming` turns foreign names into legal ones whose identifiers don't collide. Whatever an
//! importer leaves out, renames or guesses becomes a note, which is both a warning and a comment in
//! the TOML. [`import`] then runs the checker on the result, so invalid definitions are never
//! returned.
//!
//! This crate is internal, and any release may change it. The `attrium` command is its interface.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

mod columns;
mod document;
mod error;
mod json;
mod members;
mod naming;
mod notes;
mod spirv;
mod tablegen;
pub mod xmacro;

use std::path::Path;

use attrium_codegen::OneFile;
use attrium_toml::read_bytes;

pub use self::error::Error;

/// The kind of file to import.
#[derive(Clone, Copy)]
pub enum Table<'a> {
    Spirv,
    Tablegen,
    Xmacro(&'a xmacro::Options),
}

pub struct Imported {
    pub toml: String,
    pub warnings: Vec<String>,
}

pub fn import(path: &Path, table: Table<'_>) -> Result<Imported, Error> {
    // A back end's whole dump holds every instruction too.
    let max_mib = if matches!(table, Table::Tablegen) { 1000 } else { 32 };
    let bytes = read_bytes(path, max_mib << 20)?.ok_or(Error::TooLarge { max_mib })?;
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=0xff, ..] | [1..=0xff, 0, ..] = bytes[..] {
        return Err(Error::Utf16);
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let document = match table {
        Table::Spirv => spirv::import(bytes)?,
        Table::Tablegen => tablegen::import(bytes)?,
        Table::Xmacro(options) => xmacro::import(options, bytes)?,
    };
    let (toml, warnings) = document.finish();

    let analysis = attrium_solve::analyze(Path::new("(imported)"), &OneFile(&toml));
    if !analysis.is_valid() {
        return Err(Error::Invalid(analysis.diagnostics));
    }
    Ok(Imported { toml, warnings })
}
