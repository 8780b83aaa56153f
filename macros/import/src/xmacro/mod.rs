//! Definitions from a C file of macro calls.
//!
//! The module `c` runs as much of the preprocessor as it takes to find the calls and evaluate their
//! arguments. The `reader` picks from each call the arguments that the [`Options`] name, and
//! `attributes` or `enumeration` writes a definition for it.

mod attributes;
mod c;
mod enum_types;
mod enumeration;
mod options;
mod patterns;
mod positions;
mod reader;
mod types;
mod values;

use std::collections::HashSet;

use attrium_engine::wording::{Quoted, joined};

pub use self::c::SyntaxError;
pub use self::options::{
    BadFlag, Misuse, Options, parse_definition, parse_macro, parse_macro_name,
};
pub use self::positions::{ColumnPosition, Position};
use self::reader::Reader;
pub use self::types::{EnumType, parse_mapping};
use super::document::Document;
use super::notes::Notes;
use crate::Error;
use crate::notes::count;

pub(super) fn import(options: &Options, bytes: &[u8]) -> Result<Document, Error> {
    let macros = options.macros.iter().map(|(name, _)| name).chain(&options.group_macro);
    let macros: Vec<_> = macros.map(String::as_str).collect();
    // Old files have comments in other encodings.
    let calls = c::calls(&String::from_utf8_lossy(bytes), &macros, &options.defines())?;
    let others =
        calls.others.iter().map(|(name, &calls)| format!("`{name}` ({})", count(calls, "call")));
    let others = Vec::from_iter(others);
    if calls.wanted.iter().all(|call| options.group_macro.as_ref() == Some(&call.name)) {
        let wanted = options.macros.iter().map(|(name, _)| name.clone()).collect();
        return Err(Error::NoCalls { wanted, others });
    }

    let mut document = Document::new("xmacro");
    for name in macros.iter().filter(|&name| calls.wanted.iter().all(|call| call.name != *name)) {
        document.note(format!("there is no call of {}", Quoted(name)));
    }
    if !others.is_empty() {
        let others = joined(others, ", ");
        document.note(format!("left out the macros that no --macro names: {others}"));
    }
    for (name, uses) in &calls.unexpanded {
        let uses = joined(uses.iter().map(|text| Quoted(text)), ", ");
        document.note(format!(
            "left out the calls that `{name}` makes from its arguments, which --macro can read instead: {uses}"
        ));
    }
    let mut included = HashSet::new();
    for include in calls.includes.iter().filter(|include| included.insert(&include.text)) {
        let mut notes = Notes::at_line(include.line);
        notes.add(format!("left out what {} brings in", Quoted(&include.text)));
        document.note_all(&notes);
    }

    let mut reader = Reader::new(options, &calls.wanted, document);
    match &options.enumeration {
        Some(name) => enumeration::write(&mut reader, name, &calls.wanted)?,
        None => attributes::write(&mut reader, &calls.wanted)?,
    }
    Ok(reader.finish())
}
