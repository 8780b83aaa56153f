//! What a flag does to its attribute.

use alloc::vec::Vec;

use crate::attribute::AttributeRef;
use crate::data::{Change, Data, Edit};
use crate::lookup::Setting;
use crate::raw::{Form, RawValue};
use crate::report::Report;
use crate::tables::{EditRow, Switch, Tables, Type};
use crate::text;

/// The change of a flag whose value is fixed.
#[inline]
pub(super) fn fixed(tables: &Tables, row: EditRow) -> Change {
    let edit = tables.edit(row);
    if tables.attribute(row.attribute).row.ty.is_list() {
        Change::Append(edit)
    } else {
        Change::Edit(edit)
    }
}

/// The change of a flag with `text` in its hole. With a `sign`, a member has none of its own.
#[inline]
pub(super) fn read(
    attribute: AttributeRef<'_>,
    text: &str,
    splits: bool,
    sign: Option<bool>,
    report: &mut Report,
) -> Option<Change> {
    let pieces = text.split(|c| splits && c == ',').filter(|piece| !splits || !piece.is_empty());
    match attribute.row.ty {
        Type::String => attribute.check(&RawValue::word(text, None), report).map(Change::Edit),
        Type::Bool | Type::Int(_) | Type::Member(_) => {
            text::lone_value(attribute.tables, Setting::Attribute(attribute), text, report)
        }
        Type::Set(ty) => {
            let switches = switches(attribute, ty, pieces, sign, report)?;
            let data = Data::Members { replace: false, switches };
            Some(Change::Edit(Edit { attribute: attribute.id, data }))
        }
        Type::Strings | Type::Ints(_) | Type::Members(_) => {
            let is_text = attribute.row.ty == Type::Strings;
            let items = pieces.map(|it| RawValue::word(if is_text { it } else { it.trim() }, None));
            let list = RawValue { form: Form::List(items.collect()), ..RawValue::word(text, None) };
            attribute.check(&list, report).map(Change::Append)
        }
    }
}

fn switches<'a>(
    attribute: AttributeRef<'_>,
    ty: u16,
    pieces: impl Iterator<Item = &'a str>,
    sign: Option<bool>,
    report: &mut Report,
) -> Option<Vec<Switch>> {
    let (tables, known, mut switches) = (attribute.tables, report.faults.len(), Vec::new());
    for piece in pieces.map(str::trim) {
        let (name, on) = match sign {
            Some(on) => (piece, on),
            None => (piece.strip_prefix(['+', '-']).unwrap_or(piece), !piece.starts_with('-')),
        };
        if let Some(member) = report.resolve(tables, tables.ty(ty).members, name, &None) {
            switches.push(Switch { member, on });
        }
        if report.faults.len() - known == crate::check::MAX_BAD_ITEMS {
            break;
        }
    }
    for fault in &mut report.faults[known..] {
        attribute.blame(fault);
    }
    (report.faults.len() == known).then_some(switches)
}
