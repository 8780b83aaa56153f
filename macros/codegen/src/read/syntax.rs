//! The definitions of all files, gathered by kind.

use super::extend::{extend, merge};
use super::files::{Documents, LostFiles};
use super::list_edits;
use super::shapes::{Reader, report_faults};
use super::table::{Content, Table};
use crate::diagnostic::{Code, Log, Subject};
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
    pub(crate) presets: Vec<Table<'a>>,
    pub(crate) rules: Vec<Table<'a>>,
    pub(crate) forces: Vec<Table<'a>>,
    pub(crate) passes: Vec<Table<'a>>,
    /// Those that can be run come first.
    pub(crate) pipelines: Vec<Table<'a>>,
    /// The `[columns]` of all files, as one table.
    pub(crate) columns: Table<'a>,
    /// The `[flags]` of all files, as one table.
    pub(crate) flags: Table<'a>,
    pub(crate) requires_target: bool,
    pub(crate) lost: &'a LostFiles,
}

impl<'a> Syntax<'a> {
    pub(super) fn definitions_mut(&mut self) -> impl Iterator<Item = &mut Table<'a>> {
        let Self { scopes, attributes, types, targets, presets, rules, passes, pipelines, .. } =
            self;
        [scopes, attributes, types, targets, presets, rules, passes, pipelines]
            .into_iter()
            .flatten()
            .chain(&mut self.forces)
    }
}

pub(crate) fn syntax<'a>(documents: &'a Documents<'a>, log: &mut Log) -> Syntax<'a> {
    let mut files = Vec::new();
    for document in &documents.read {
        let mut reader = Reader { source: document.source, log, is_in_extension: false };
        files.push(reader.table(
            TableKind::File,
            Subject::REGISTRY,
            Place::default(),
            &document.table,
        ));
    }
    let extensions = take(&mut files, &[Key::Extend]);
    let mut sections = Sections { files, extensions, lost: &documents.lost, log };
    let mut syntax = Syntax {
        scopes: sections.gather(&[Key::Scopes]),
        attributes: sections.gather(&[Key::Attributes]),
        types: sections.gather(&[Key::Enums, Key::Properties]),
        targets: sections.gather(&[Key::Targets]),
        presets: sections.gather(&[Key::Presets]),
        rules: sections.gather(&[Key::Rules]),
        forces: sections.gather(&[Key::Forces]),
        passes: sections.gather(&[Key::Passes]),
        pipelines: sections.gather(&[Key::Pipelines]),
        columns: sections.combine(Key::ColumnScopes, TableKind::Columns),
        flags: sections.combine(Key::FlagSection, TableKind::Flags),
        requires_target: sections
            .files
            .iter()
            .any(|file| file.bool(Key::RequireTarget) == Some(true)),
        lost: &documents.lost,
    };
    list_edits::apply(&mut syntax, sections.log);
    for definition in syntax.definitions_mut() {
        report_faults(definition, sections.log);
    }
    for mut ty in std::mem::take(&mut syntax.types) {
        let subsets = ty.take_tables(Key::Subsets);
        syntax.types.push(ty);
        syntax.types.extend(subsets);
    }
    for file in sections.files.iter().chain(&sections.extensions) {
        report_faults(file, sections.log);
    }
    for tables in [&mut syntax.targets, &mut syntax.pipelines] {
        tables.sort_by_key(|table| table.bool(Key::Abstract) == Some(true));
    }
    syntax
}

/// What is left of each file, and of each `extend`.
struct Sections<'a, 'l> {
    files: Vec<Table<'a>>,
    extensions: Vec<Table<'a>>,
    lost: &'a LostFiles,
    log: &'l mut Log,
}

fn take<'a>(files: &mut [Table<'a>], sections: &[Key]) -> Vec<Table<'a>> {
    let mut tables = Vec::new();
    for file in files {
        for &section in sections {
            tables.append(&mut file.take_tables(section));
        }
    }
    tables
}

impl<'a> Sections<'a, '_> {
    /// The definitions in some sections. Each has its extensions merged into it.
    fn gather(&mut self, sections: &[Key]) -> Vec<Table<'a>> {
        let mut definitions = take(&mut self.files, sections);
        if sections == [Key::Scopes] && definitions.is_empty() {
            definitions.push(implicit_scope());
        }
        extend(&mut definitions, take(&mut self.extensions, sections), self.lost, self.log);
        definitions
    }

    /// A section that has no definitions, with its extensions merged into it. Each file may add keys
    /// to it, and groups of flags.
    fn combine(&mut self, section: Key, kind: TableKind) -> Table<'a> {
        let subject = Subject { noun: kind.noun(), ..Subject::REGISTRY };
        let mut all = Table { kind, subject, place: Place::default(), fields: Vec::new() };
        for mut field in take(&mut self.files, &[section]).into_iter().flat_map(|it| it.fields) {
            let Some(first) = all.fields.iter_mut().find(|first| first.key == field.key) else {
                all.fields.push(field);
                continue;
            };
            if let (Key::FlagGroups, Content::Tables(groups), Content::Tables(more)) =
                (field.key, &mut first.content, &mut field.content)
            {
                groups.append(more);
                continue;
            }
            let message = format!("`{}.{}` is defined twice", section.name(), field.key.name());
            self.log
                .error(Code::DuplicateDefinition, subject, Some(field.place), message)
                .also(first.place, "first defined here");
        }
        for extension in take(&mut self.extensions, &[section]) {
            merge(&mut all, extension, self.log);
        }
        report_faults(&all, self.log);
        all
    }
}

fn implicit_scope() -> Table<'static> {
    let (kind, place) = (TableKind::Scope, Place::default());
    let subject =
        Subject { noun: kind.noun(), name: Some(Located { value: "attr", place }), parent: None };
    Table { kind, subject, place, fields: Vec::new() }
}
