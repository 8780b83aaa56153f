//! An enum with a member for each call.

use attrium_engine::wording::Quoted;

use super::c::{Call, Constant};
use super::{Reader, argument};
use crate::import::document::Fields;
use crate::import::members::{self, Member};
use crate::import::naming::Names;

pub(super) fn write<'a>(
    reader: &mut Reader<'a>,
    name: &str,
    calls: &'a [Call],
) -> Result<(), String> {
    let mut members = Vec::new();
    for call in calls {
        let Some(name) = reader.name(call)? else { continue };
        let mut member = Member { name, doc: reader.doc(call, name)?.into(), ..Member::default() };
        if let Some(position) = reader.args.code_arg {
            let code = argument(call, position, "--code-arg")?;
            if let Some(Constant::Integer(code)) = code.constant {
                member.code = code.try_into().ok();
            }
            if member.code.is_none() {
                reader.note(call, &format!("left out {}: {}", Quoted(name), code.is_no("i64")));
                continue;
            }
        }
        members.push(member);
    }
    if members.is_empty() {
        return Err(reader.all_left_out());
    }
    let mut types = Names::of_types();
    let name = types.name(name, &mut reader.document);
    if let ident @ Some(_) = types.ident(&name) {
        reader.document.table(&["enums", &name], Fields::default().string("ident", ident));
    }
    members::write(&mut reader.document, ["enums", &name], members).map(drop)
}
