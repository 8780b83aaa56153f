//! The group `Feature`, its columns, and the attribute that holds it.

use std::collections::HashSet;

use attrium_engine::Value;
use attrium_engine::tables::{IntType, Merge, Type};
use attrium_engine::wording::Quoted;

use super::dump::{Dump, Feature, Record, ids};
use super::name_or_id;
use crate::Error;
use crate::columns::{self, Column, PLAIN_SCOPE};
use crate::document::{Document, Fields};
use crate::members::{self, Member, Written};
use crate::naming::Names;
use crate::notes::Notes;

const COLUMN_SCOPE: &str = "feature_info";

type Cell = fn(&Feature) -> Option<Value>;

const COLUMNS: [(Column<'_>, Cell); 5] = [
    (
        Column {
            name: "FieldName",
            ty: Type::String,
            doc: "The field of LLVM's subtarget that the feature sets.",
        },
        |feature| feature.field_name.clone().map(Value::String),
    ),
    (
        Column { name: "Value", ty: Type::String, doc: "What it sets that field to, in C++." },
        |feature| feature.value.clone().map(Value::String),
    ),
    (
        Column {
            name: "MajorVersion",
            ty: Type::Int(IntType::U32),
            doc: "The extension's major version.",
        },
        |feature| Some(Value::Int(feature.major_version?.into())),
    ),
    (
        Column {
            name: "MinorVersion",
            ty: Type::Int(IntType::U32),
            doc: "The extension's minor version.",
        },
        |feature| Some(Value::Int(feature.minor_version?.into())),
    ),
    (
        Column {
            name: "Experimental",
            ty: Type::Bool,
            doc: "Whether LLVM's support for the extension is experimental.",
        },
        |feature| Some(Value::Bool(feature.experimental? != 0)),
    ),
];

pub(super) fn write<'d>(document: &mut Document, dump: &'d Dump) -> Result<Written<'d>, Error> {
    let mut columns = Vec::new();
    for (column, cell) in COLUMNS {
        if dump.features.iter().any(|feature| cell(&feature.fields).is_some()) {
            columns.push(column);
        }
    }
    let tells_of_inlining = dump.features.iter().any(|it| it.fields.inline_behavior.is_some());
    if !columns.is_empty() {
        document.table(&["scopes", PLAIN_SCOPE], Fields::default());
    }
    let fields = Fields::default()
        .string("doc", Some("What the processor can do."))
        .string("scope", (!columns.is_empty()).then_some(PLAIN_SCOPE))
        .string("type", Some("Feature"))
        .string("merge", tells_of_inlining.then(|| Merge::Subset.name()));
    document.table(&["attributes", "Features"], fields);
    if !columns.is_empty() {
        columns::write(document, COLUMN_SCOPE, &columns, &mut Names::of_attributes());
        let fields = Fields::default().string("scope", Some(COLUMN_SCOPE));
        document.table(&["properties", "Feature"], fields);
    }

    let (used, mut members) = (used_ids(dump), Vec::new());
    for feature in &dump.features {
        if feature.fields.name.is_empty() && !used.contains(feature.id.as_str()) {
            let id = Quoted(&feature.id);
            document.note(format!("left out the feature {id}, whose name is empty"));
        } else {
            members.push(member(feature));
        }
    }
    members::write(document, ["properties", "Feature"], members)
}

/// The features that a feature or a processor lists.
fn used_ids(dump: &Dump) -> HashSet<&str> {
    let mut used = HashSet::new();
    for feature in &dump.features {
        used.extend(ids(&feature.fields.implies));
    }
    for processor in &dump.processors {
        used.extend(ids(&processor.fields.features));
        used.extend(ids(&processor.fields.tune_features));
    }
    used
}

fn member(record: &Record<Feature>) -> Member<'_> {
    let (feature, mut notes) = (&record.fields, Notes::default());
    let name = name_or_id(&feature.name, &record.id, &mut notes);
    let merge = match feature.inline_behavior.as_ref().map(|it| it.def.as_str()) {
        None | Some("InlineDefault") => None,
        Some("InlineIgnore") => Some(Merge::Keep),
        Some("InlineInverse") => Some(Merge::Superset),
        Some("InlineMustMatch") => Some(Merge::Equal),
        Some(unknown) => {
            notes.add(format!(
                "{} has the unknown `InlineBehavior` {}, so it gets the strictest `merge`",
                Quoted(name),
                Quoted(unknown)
            ));
            Some(Merge::Equal)
        }
    };
    let cells =
        COLUMNS.into_iter().filter_map(|(column, cell)| Some((column.name, cell(feature)?)));
    Member {
        id: &record.id,
        name,
        doc: feature.desc.clone().unwrap_or_default(),
        implies: ids(&feature.implies),
        merge,
        columns: cells.collect(),
        notes,
        ..Member::default()
    }
}
