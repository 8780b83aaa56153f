//! The keys of a command-line flag in the export. None may ever change or go.

use attrium_codegen::model::{Flag, Meaning, Spelling};
use attrium_engine::Value;
use serde::Serialize;

use crate::catalog::{Catalog, owner_kind};

#[derive(Serialize)]
pub(super) struct ExportedFlag<'c> {
    pattern: &'c str,
    usage: String,
    kind: &'static str,
    owner: Option<&'c str>,
    value: Option<Value>,
    doc: &'c str,
    hidden: bool,
    deprecated: Option<&'c str>,
    spellings: Vec<ExportedSpelling<'c>>,
}

#[derive(Serialize)]
struct ExportedSpelling<'c> {
    head: &'c str,
    alias: Option<&'c str>,
    value: Option<Value>,
    has_hole: bool,
    splits: bool,
    enables: Option<bool>,
}

pub(super) fn all(catalog: &Catalog) -> Vec<ExportedFlag<'_>> {
    let flags = catalog.flags().all.iter().map(|flag| ExportedFlag {
        pattern: &flag.text,
        usage: catalog.flag_usage(flag),
        kind: owner_kind(flag.owner),
        owner: flag.owner.item().map(|item| catalog.name(item)),
        value: flag.value.as_ref().and_then(|data| catalog.flag_value(flag, data)),
        doc: &flag.doc,
        hidden: flag.is_hidden,
        deprecated: flag.deprecated.as_deref(),
        spellings: flag.spellings.iter().map(|it| spelling(catalog, flag, it)).collect(),
    });
    flags.collect()
}

fn spelling<'c>(catalog: &'c Catalog, flag: &Flag, spelling: &'c Spelling) -> ExportedSpelling<'c> {
    let (value, splits, enables) = match &spelling.meaning {
        Meaning::Fixed(data) => (catalog.flag_value(flag, data), false, None),
        &Meaning::Hole { splits, sign } => (None, splits, sign),
        Meaning::Plain => (None, false, None),
    };
    let alias = flag.owner.item().zip(spelling.alias);
    ExportedSpelling {
        head: &spelling.head,
        alias: alias.map(|(item, at)| catalog.header(item).aliases[at].name.as_str()),
        value,
        has_hole: flag.pattern.hole.is_some(),
        splits,
        enables,
    }
}
