//! Definitions from a C file of macro calls.

mod args;
mod attributes;
mod c;
mod enumeration;
mod positions;
mod reader;
mod types;
mod values;

use std::collections::HashSet;

use attrium_engine::wording::{Quoted, abridged, joined};

pub(super) use self::args::Args;
use self::reader::Reader;
use super::document::Document;
use super::notes::Notes;
use crate::console::count;

pub(super) fn import(args: &Args, bytes: &[u8]) -> Result<Document, String> {
    let macros = args.macros.iter().map(|(name, _)| name).chain(&args.group_macro);
    let macros: Vec<_> = macros.map(String::as_str).collect();
    // Old files have comments in other encodings.
    let calls = c::calls(&String::from_utf8_lossy(bytes), &macros, &args.defines())?;
    let others =
        calls.others.iter().map(|(name, &calls)| format!("`{name}` ({})", count(calls, "call")));
    let others = Vec::from_iter(others);
    if calls.wanted.iter().all(|call| args.group_macro.as_ref() == Some(&call.name)) {
        let wanted = abridged(args.macros.iter().map(|(name, _)| Quoted(name)), " or ");
        let only = format!("only {}", abridged(&others, ", "));
        let found = if others.is_empty() { "none of any macro" } else { &only };
        return Err(format!("expected a C file with calls of {wanted}, but it has {found}"));
    }

    let mut document = Document::new("xmacro");
    for name in macros.iter().filter(|&name| calls.wanted.iter().all(|call| call.name != *name)) {
        document.note(format!("there is no call of {}", Quoted(name)));
    }
    if !others.is_empty() {
        let others = joined(others, ", ");
        document.note(format!("left out the macros that no --macro names: {others}"));
    }
    let mut included = HashSet::new();
    for include in calls.includes.iter().filter(|include| included.insert(&include.text)) {
        let mut notes = Notes::at_line(include.line);
        notes.add(format!("left out what {} brings in", Quoted(&include.text)));
        document.note_all(&notes);
    }

    let mut reader = Reader::new(args, document);
    match &args.enumeration {
        Some(name) => enumeration::write(&mut reader, name, &calls.wanted)?,
        None => attributes::write(&mut reader, &calls.wanted)?,
    }
    Ok(reader.finish())
}
