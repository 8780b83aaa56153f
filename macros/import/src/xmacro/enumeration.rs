//! An enum with a member for each call.

use attrium_codegen::ident;

use super::c::{Call, Constant};
use super::reader::{Entry, Reader};
use crate::Error;
use crate::document::Fields;
use crate::members::{self, Member};
use crate::naming::Names;
use crate::notes::Notes;

pub(super) fn write<'a>(
    reader: &mut Reader<'a>,
    name: &str,
    calls: &'a [Call],
) -> Result<(), Error> {
    let mut members = Vec::new();
    for call in calls {
        let Some(mut entry) = reader.entry(call)? else { continue };
        let mut code = None;
        if let Some(argument) = entry.argument(&reader.flags.code, "code")? {
            if let Some(Constant::Integer(value)) = argument.constant {
                code = value.try_into().ok();
            }
            if code.is_none() {
                reader.leave_out(&entry, &argument.why_not("i64"));
                continue;
            }
        }
        reader.wrappers.append(&mut entry.wrappers);
        let Entry { name, ident, aliases, doc, columns, notes, .. } = entry;
        let doc = doc.into();
        members.push(Member {
            name,
            ident,
            aliases,
            doc,
            code,
            columns,
            notes,
            ..Member::default()
        });
    }
    if members.is_empty() {
        return Err(reader.all_left_out());
    }

    let (mut types, mut notes) = (Names::of_types(), Notes::default());
    let name = types.name(name, &mut notes);
    let has_columns = !reader.flags.columns.is_empty();
    let scope = has_columns.then(|| ident::module(&format!("{name}_info")));
    if let Some(scope) = &scope {
        reader.write_columns(scope, &mut Names::of_attributes())?;
    }
    let ident = types.ident(&name);
    if ident.is_some() || has_columns || !notes.is_empty() {
        let fields = Fields::default().string("ident", ident).string("scope", scope);
        reader.document.table(&["enums", &name], fields.noting(notes));
    }
    members::write(&mut reader.document, ["enums", &name], members).map(drop)
}
