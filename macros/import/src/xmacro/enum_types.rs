//! The enums that `--enum-type` names, which attributes have as their types.

use attrium_engine::Value;
use attrium_engine::wording::Quoted;

use super::c::{Argument, Constant};
use super::types::{EnumType, last_part};
use crate::Error;
use crate::document::{Document, Fields};
use crate::members::{self, Member, Written};
use crate::naming::Names;
use crate::notes::Notes;

/// An enum that has been written.
pub(super) struct WrittenEnum<'a> {
    pub(super) given: &'a EnumType,
    pub(super) name: String,
    members: Written<'a>,
}

pub(super) fn write<'a>(
    document: &mut Document,
    all: &'a [EnumType],
) -> Result<Vec<WrittenEnum<'a>>, Error> {
    let mut names = Names::of_types().expecting(all.iter().map(|it| last_part(&it.c_type)));
    let mut written = Vec::new();
    for given in all {
        let mut notes = Notes::default();
        let name = names.name(last_part(&given.c_type), &mut notes);
        let ident = names.ident(&name);
        if ident.is_some() || !notes.is_empty() {
            document
                .table(&["enums", &name], Fields::default().string("ident", ident).noting(notes));
        }
        let members =
            given.members.iter().map(|name| Member { id: name, name, ..Member::default() });
        let members = members::write(document, ["enums", &name], members.collect())?;
        written.push(WrittenEnum { given, name, members });
    }
    Ok(written)
}

impl WrittenEnum<'_> {
    /// The member that an argument names, with or without its qualifier. The notes call it `what`.
    pub(super) fn member(
        &self,
        argument: &Argument,
        what: &str,
        notes: &mut Notes,
    ) -> Option<Value> {
        let named = |name: &str| {
            let names = self.members.names(&[last_part(name)]).ok()?;
            Some(Value::String(names[0].into()))
        };
        let member = match argument.constant {
            Some(Constant::Word(ref word)) => named(word),
            // A member may be called `TRUE` or `NULL`.
            Some(Constant::Integer(number)) => named(&argument.text).or_else(|| {
                let member = self.given.members.get(usize::try_from(number).ok()?)?;
                notes.add(format!(
                    "{what} is a guess: {number} is taken as `{member}`, counting from 0"
                ));
                named(member)
            }),
            _ => None,
        };
        if member.is_none() {
            let (text, name) = (Quoted(&argument.text), &self.name);
            notes.add(format!("{what} is left out: --enum-type gives `{name}` no member {text}"));
        }
        member
    }
}
