//! Definitions from the features and processors in a dump of TableGen's records.

mod dump;
mod features;
mod processors;

use std::collections::BTreeSet;

use attrium_engine::wording::{Quoted, joined};

pub(crate) use self::dump::EXPECTED;
use self::dump::{Dump, Record};
use super::document::Document;
use super::notes::Notes;
use crate::Error;

pub(super) fn import(bytes: &[u8]) -> Result<Document, Error> {
    let dump = Dump::read(bytes)?;
    if dump.features.is_empty() {
        return Err(Error::NoFeatures);
    }
    let mut document = Document::new("tablegen");
    let written = features::write(&mut document, &dump)?;
    processors::write(&mut document, &dump, &written)?;

    note_unread_fields(&mut document, "features", &dump.features);
    note_unread_fields(&mut document, "processors", &dump.processors);
    note_unread_fields(&mut document, "aliases", &dump.aliases);
    // With a count, each new instruction would fail `--check`.
    if dump.has_other_records {
        document.note("left out the records that are not features, processors or aliases".into());
    }
    Ok(document)
}

fn note_unread_fields<T>(document: &mut Document, kind: &str, records: &[Record<T>]) {
    let fields = BTreeSet::from_iter(records.iter().flat_map(Record::unread_fields));
    if !fields.is_empty() {
        let fields = joined(fields.into_iter().map(Quoted), ", ");
        document.note(format!("left out these fields of {kind}: {fields}"));
    }
}

fn name_or_id<'a>(name: &'a str, id: &'a str, notes: &mut Notes) -> &'a str {
    if !name.is_empty() {
        return name;
    }
    notes.add(format!("{} has an empty name, so it goes by that of its record", Quoted(id)));
    id
}
