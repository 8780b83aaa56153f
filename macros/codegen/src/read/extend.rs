//! Applying `extend` to the definitions that it names.
//!
//! Tables merge key by key, and most other values replace the earlier one. A list of names is only
//! put after the earlier lists of its key here. `list_edits` combines them afterwards, once every
//! alias is known.

use std::collections::HashMap;

use attrium_engine::wording::{Quoted, unknown};

use super::files::LostFiles;
use super::table::{Content, Field, Table};
use crate::diagnostic::{Code, Log};
use crate::keys::{Key, Shape};

/// Merges each of `extensions` into the one of `definitions` that has its kind and name.
pub(super) fn extend<'a>(
    definitions: &mut [Table<'a>],
    extensions: Vec<Table<'a>>,
    lost: &LostFiles,
    log: &mut Log,
) {
    if extensions.is_empty() {
        return;
    }
    let positions: HashMap<_, _> =
        definitions.iter().map(|it| (it.kind.noun(), it.name().value)).zip(0..).collect();
    for extension in extensions {
        match positions.get(&(extension.kind.noun(), extension.name().value)) {
            Some(&at) => merge(&mut definitions[at], extension, log),
            None if lost.may_mention(extension.name().value) => {}
            None => report_unknown(&extension, definitions, log),
        }
    }
}

fn report_unknown(extension: &Table<'_>, definitions: &[Table<'_>], log: &mut Log) {
    let name = extension.name().value;
    let same_kind = definitions.iter().filter(|it| it.kind == extension.kind);
    let has_alias = |it: &&Table<'_>| {
        it.texts(Key::Aliases)
            .iter()
            .chain(it.texts(Key::DeprecatedAliases))
            .any(|alias| alias.value == name)
    };
    let aliased = same_kind.clone().find(has_alias);
    let suggestion = log.suggester.suggest(name, same_kind.map(|it| it.name().value));
    let message = format!("`extend` names the {}", unknown(extension.kind.noun(), name, None));
    let error = log.error(Code::UnknownName, extension.subject, Some(extension.place), message);
    match aliased {
        Some(owner) => {
            error.help(&format!("that is an alias; write the name, {}", Quoted(owner.name().value)))
        }
        None => error.suggest(suggestion),
    };
}

/// The keys that giving `key` takes away.
fn replaced_by(key: Key) -> &'static [Key] {
    match key {
        Key::Default => &[Key::Formula, Key::DefaultFormula],
        Key::DefaultFormula => &[Key::Default, Key::Formula],
        Key::Formula => &[Key::Default, Key::DefaultFormula, Key::Merge],
        Key::SubsetMembers => &[Key::Where],
        Key::Where => &[Key::SubsetMembers],
        _ => &[],
    }
}

pub(super) fn merge<'a>(base: &mut Table<'a>, mut extension: Table<'a>, log: &mut Log) {
    if log.is_faulty(extension.subject) {
        log.mark_faulty(base.subject);
    }
    // An error in one of its members or steps is one in the definition itself.
    for inner in extension.tables_mut() {
        if inner.subject.parent.is_some() {
            inner.subject.parent = base.subject.name;
        } else if inner.kind.is_step() {
            inner.subject.name = base.subject.name;
        }
    }
    if let (Some(condition), Some(members)) =
        (base.place_of(Key::Where), extension.place_of(Key::SubsetMembers))
        && extension.texts(Key::SubsetMembers).iter().any(|it| it.value.starts_with(['+', '-']))
    {
        let message = "`members` has no list to edit, since a `where` picks the members";
        log.error_in(Code::MisplacedKey, base.subject, members, message)
            .also(condition, "the `where` is here");
        extension.fields.retain(|field| field.key != Key::SubsetMembers);
    }
    base.fields.retain(|old| !extension.keys().any(|key| replaced_by(key).contains(&old.key)));
    for field in extension.fields {
        match base.fields.iter_mut().find(|old| old.key == field.key) {
            Some(old) if !field.key.takes_edits() => merge_field(old, field, log),
            _ => base.fields.push(field),
        }
    }
}

fn merge_field<'a>(old: &mut Field<'a>, new: Field<'a>, log: &mut Log) {
    match (&mut old.content, new.content) {
        // Which of their values replace earlier ones depends on the attributes' types.
        (Content::Values(earlier), Content::Values(mut later)) => earlier.append(&mut later),
        (Content::Tables(tables), Content::Tables(extensions))
            if !matches!(new.key.shape(), Shape::Steps | Shape::Patterns) =>
        {
            let positions: HashMap<_, _> =
                tables.iter().map(|it| it.name().value).zip(0..).collect();
            for extension in extensions {
                match positions.get(extension.name().value) {
                    Some(&at) => merge(&mut tables[at], extension, log),
                    None => tables.push(extension),
                }
            }
        }
        (_, content) => *old = Field { content, ..new },
    }
}
