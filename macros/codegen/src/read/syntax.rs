//! The definitions of all files, gathered by kind.

use super::files::{Documents, LostFiles};
use super::shapes::{Reader, report_faults};
use super::table::Table;
use crate::diagnostic::{Log, Subject};
use crate::keys::{Key, TableKind};
use crate::source::{Located, Place};

/// A definition's position here is its id in the model.
pub(crate) struct Syntax<'a> {
    pub(crate) scopes: Vec<Table<'a>>,
    pub(crate) attributes: Vec<Table<'a>>,
    /// Each enum or group is followed by its subsets.
    pub(crate) types: Vec<Table<'a>>,
    /// Those that can be selected come first.
    pub(crate) targets: Vec<Table<'a>>,
    pub(crate) rules: Vec<Table<'a>>,
    pub(crate) passes: Vec<Table<'a>>,
    pub(crate) pipelines: Vec<Table<'a>>,
    pub(crate) lost: &'a LostFiles,
}

pub(crate) fn syntax<'a>(documents: &'a Documents<'a>, log: &mut Log) -> Syntax<'a> {
    let mut files = Vec::new();
    for document in &documents.read {
        let mut reader = Reader { source: document.source, log };
        files.push(reader.table(
            TableKind::File,
            Subject::REGISTRY,
            Place::default(),
            &document.table,
        ));
    }
    for file in &files {
        report_faults(file, log);
    }

    let mut gather = |sections: &[Key]| {
        let mut definitions = Vec::new();
        for file in &mut files {
            for &section in sections {
                definitions.append(&mut file.take_tables(section));
            }
        }
        definitions
    };
    let mut syntax = Syntax {
        scopes: gather(&[Key::Scopes]),
        attributes: gather(&[Key::Attributes]),
        types: Vec::new(),
        targets: gather(&[Key::Targets]),
        rules: gather(&[Key::Rules]),
        passes: gather(&[Key::Passes]),
        pipelines: gather(&[Key::Pipelines]),
        lost: &documents.lost,
    };
    for mut ty in gather(&[Key::Enums, Key::Properties]) {
        let subsets = ty.take_tables(Key::Subsets);
        syntax.types.push(ty);
        syntax.types.extend(subsets);
    }
    if syntax.scopes.is_empty() {
        syntax.scopes.push(implicit_scope());
    }
    syntax.targets.sort_by_key(|target| target.bool(Key::Abstract) == Some(true));
    syntax
}

fn implicit_scope() -> Table<'static> {
    let (kind, place) = (TableKind::Scope, Place::default());
    let subject =
        Subject { noun: kind.noun(), name: Some(Located { value: "attr", place }), parent: None };
    Table { kind, subject, place, fields: Vec::new() }
}
