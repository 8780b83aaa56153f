//! Defining names, and finding them.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use attrium_engine::wording::{Quoted, unknown};

use super::Resolver;
use crate::diagnostic::{Code, Log, Subject};
use crate::ident;
use crate::keys::{Key, Shape};
use crate::model::*;
use crate::read::{Syntax, Table, Text};
use crate::source::{Located, Place};

/// The names and aliases of one kind of definition, or of one type's members.
pub(super) struct Index<'a, I> {
    noun: &'static str,
    /// The name of the type whose members these are.
    owner: Option<&'a str>,
    tables: &'a [Table<'a>],
    spellings: HashMap<&'a str, Spelling>,
    item: Box<dyn Fn(I) -> Item>,
}

#[derive(Clone, Copy)]
struct Spelling {
    position: usize,
    place: Place,
    is_deprecated: bool,
    /// If so, nobody can tell which definition a use of it means.
    is_defined_twice: bool,
}

pub(super) struct Names<'a> {
    pub(super) scopes: Index<'a, ScopeId>,
    pub(super) attributes: Index<'a, AttributeId>,
    pub(super) types: Index<'a, TypeId>,
    /// A subset has none of its own.
    pub(super) members: Arena<TypeId, Index<'a, MemberId>>,
    pub(super) targets: Index<'a, TargetId>,
    pub(super) presets: Index<'a, PresetId>,
    pub(super) passes: Index<'a, PassId>,
    pub(super) pipelines: Index<'a, PipelineId>,
}

impl<'a> Names<'a> {
    pub(super) fn define(syntax: &'a Syntax<'a>, log: &mut Log) -> Self {
        // Nothing refers to rules or forces, so they need only be valid and distinct.
        define(&syntax.rules, log);
        define(&syntax.forces, log);

        let mut members = Arena::default();
        for (at, ty) in syntax.types.iter().enumerate() {
            let item = move |member| Item::Member(TypeId::new(at), member);
            members.push(Index {
                owner: Some(ty.name().value),
                ..Index::new("member", ty.members(), item, log)
            });
        }
        let names = Self {
            scopes: Index::new("scope", &syntax.scopes, Item::Scope, log),
            attributes: Index::new("attribute", &syntax.attributes, Item::Attribute, log),
            types: Index::new("type", &syntax.types, Item::Type, log),
            members,
            targets: Index::new("target", &syntax.targets, Item::Target, log),
            passes: Index::new("pass", &syntax.passes, Item::Pass, log),
            presets: Index::new("preset", &syntax.presets, Item::Preset, log),
            pipelines: Index::new("pipeline", &syntax.pipelines, Item::Pipeline, log),
        };
        // Text names presets and attributes alike.
        for preset in &syntax.presets {
            for (name, _) in spellings_of(preset) {
                if let Some(first) = names.attributes.spellings.get(name.value) {
                    report_twice(
                        name,
                        preset,
                        first.place,
                        &syntax.attributes[first.position],
                        log,
                    );
                }
            }
        }
        names
    }
}

impl<'a, I: Id> Index<'a, I> {
    fn new(
        noun: &'static str,
        tables: &'a [Table<'a>],
        item: impl Fn(I) -> Item + 'static,
        log: &mut Log,
    ) -> Self {
        Self { noun, owner: None, tables, spellings: define(tables, log), item: Box::new(item) }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.spellings.contains_key(name)
    }

    pub(super) fn is_defined_twice(&self, name: &str) -> bool {
        self.spellings.get(name).is_some_and(|spelling| spelling.is_defined_twice)
    }

    /// The names and aliases that are worth suggesting.
    pub(super) fn suggestions(&self) -> impl Iterator<Item = &'a str> + use<'a, I> {
        current_spellings(self.tables)
    }
}

/// It stands outside [`Index`] so that its iterators are compiled once, and not for each kind of id.
fn current_spellings<'a>(tables: &'a [Table<'a>]) -> impl Iterator<Item = &'a str> {
    let aliases = tables.iter().flat_map(|table| table.texts(Key::Aliases));
    tables.iter().map(|table| table.name().value).chain(aliases.map(|alias| alias.value))
}

/// A definition's name and its aliases, each with whether it is deprecated.
fn spellings_of<'a>(table: &'a Table<'a>) -> impl Iterator<Item = (Text<'a>, bool)> {
    let aliases =
        |key, is_deprecated| table.texts(key).iter().map(move |&alias| (alias, is_deprecated));
    [(table.name(), false)]
        .into_iter()
        .chain(aliases(Key::Aliases, false))
        .chain(aliases(Key::DeprecatedAliases, true))
}

fn define<'a>(tables: &'a [Table<'a>], log: &mut Log) -> HashMap<&'a str, Spelling> {
    let mut spellings = HashMap::with_capacity(tables.len());
    for (position, table) in tables.iter().enumerate() {
        for (text, is_deprecated) in spellings_of(table) {
            check_name(text, table.subject, log);
            match spellings.entry(text.value) {
                Entry::Vacant(slot) => {
                    slot.insert(Spelling {
                        position,
                        place: text.place,
                        is_deprecated,
                        is_defined_twice: false,
                    });
                }
                Entry::Occupied(mut first) => {
                    let first = first.get_mut();
                    first.is_defined_twice = true;
                    report_twice(text, table, first.place, &tables[first.position], log);
                }
            }
        }
        if let Some(ident) = table.text(Key::Ident) {
            check_name(ident, table.subject, log);
        }
    }
    spellings
}

pub(super) fn check_name(name: Text<'_>, subject: Subject<'_>, log: &mut Log) {
    if let Some(why) = ident::name_fault(name.value) {
        let message = format!("{} is not a valid name: {why}", Quoted(name.value));
        log.error(Code::InvalidName, subject, Some(name.place), message);
    }
}

fn report_twice(
    name: Text<'_>,
    owner: &Table<'_>,
    first: Place,
    first_owner: &Table<'_>,
    log: &mut Log,
) {
    let role = |place, owner: &Table<'_>| {
        format!(
            "{} of {}",
            if place == owner.place { "the name" } else { "an alias" },
            owner.subject
        )
    };
    let is_same_kind = owner.kind == first_owner.kind;
    let message = if is_same_kind && name.place == owner.place && first == first_owner.place {
        format!("{} is defined twice", owner.subject)
    } else {
        let (first, second) = (role(first, first_owner), role(name.place, owner));
        format!("{} is defined twice: as {first} and as {second}", Quoted(name.value))
    };
    log.error(Code::DuplicateDefinition, owner.subject, Some(name.place), message)
        .also(first, "first defined here");
    log.mark_faulty(first_owner.subject);
}

pub(super) fn header(table: &Table<'_>) -> Header {
    let aliases = spellings_of(table).skip(1);
    let mut notes = Vec::new();
    for key in table.keys().filter(|key| key.shape() == Shape::Note) {
        if let Some(text) = table.text(key) {
            notes.push((key, text.value.into()));
        }
    }
    Header {
        name: table.name().value.into(),
        place: table.place,
        doc: table.text(Key::Doc).unwrap_or_default().value.into(),
        ident: table.text(Key::Ident).map(|it| Located { value: it.value.into(), place: it.place }),
        aliases: aliases
            .map(|(alias, is_deprecated)| Alias { name: alias.value.into(), is_deprecated })
            .collect(),
        notes,
        allows: allows(table),
    }
}

pub(super) fn allows(table: &Table<'_>) -> Vec<String> {
    table.texts(Key::Allow).iter().map(|code| code.value.into()).collect()
}

impl Resolver<'_, '_> {
    /// Finds a name that `user` wrote, or reports that it is unknown.
    pub(super) fn find<I: Id>(
        &mut self,
        index: &Index<'_, I>,
        name: Text<'_>,
        user: Subject<'_>,
    ) -> Option<I> {
        let Some(spelling) = index.spellings.get(name.value) else {
            if self.may_be_in_other_definition(index) {
                self.log.mark_faulty(user);
                return None;
            }
            let mut message = unknown(index.noun, name.value, index.owner);
            let Names { targets, presets, passes, pipelines, .. } = self.names;
            message += match index.noun {
                "target" if presets.has(name.value) => {
                    "; it is a preset, which a target lists in `presets`"
                }
                "preset" if targets.has(name.value) => {
                    "; it is a target, which only a target's `inherits` names"
                }
                "pass" if pipelines.has(name.value) => {
                    "; it is a pipeline, which `{ pipeline = \"...\" }` splices in"
                }
                "pipeline" if passes.has(name.value) => {
                    "; it is a pass, which a step names with `pass`"
                }
                _ => "",
            };
            self.report_unknown(name, user, &message, index.suggestions());
            return None;
        };
        if spelling.is_defined_twice {
            self.log.mark_faulty(user);
            return None;
        }
        if spelling.is_deprecated {
            let meant = index.tables[spelling.position].name().value;
            let message = format!("`{}` is a deprecated name for `{meant}`", name.value);
            self.log.warning_in(Code::DeprecatedAlias, user, name.place, &message);
        }
        let id = I::new(spelling.position);
        self.references.push(Reference { item: (index.item)(id), place: name.place });
        Some(id)
    }

    /// Whether `index` is of the members of a type that is defined twice.
    pub(super) fn may_be_in_other_definition<I>(&self, index: &Index<'_, I>) -> bool {
        index.owner.is_some_and(|owner| self.names.types.is_defined_twice(owner))
    }

    /// Reports an unknown name, unless it may be defined in a file that could not be read.
    pub(super) fn report_unknown<'k>(
        &mut self,
        name: Text<'_>,
        user: Subject<'_>,
        message: &str,
        known: impl Iterator<Item = &'k str>,
    ) {
        if self.syntax.lost.may_mention(name.value) {
            return self.log.mark_faulty(user);
        }
        let suggestion = self.log.suggester.suggest(name.value, known);
        self.log.error_in(Code::UnknownName, user, name.place, message).suggest(suggestion);
    }

    /// Finds each name of a list, and drops repeats with a warning.
    pub(super) fn find_all<I: Id>(
        &mut self,
        index: &Index<'_, I>,
        names: &[Text<'_>],
        user: Subject<'_>,
    ) -> Vec<Located<I>> {
        let (mut found, mut seen) = (Vec::with_capacity(names.len()), HashSet::new());
        for &name in names {
            let Some(id) = self.find(index, name, user) else { continue };
            if names.len() == 1 || seen.insert(id.index()) {
                found.push(Located { value: id, place: name.place });
            } else {
                self.warn_repeated(name, user);
            }
        }
        found
    }

    pub(super) fn warn_repeated(&mut self, name: Text<'_>, user: Subject<'_>) {
        self.log.warning_in(
            Code::RepeatedName,
            user,
            name.place,
            &format!("`{}` is repeated", name.value),
        );
    }
}

pub(super) fn without_places<I: Id>(ids: &[Located<I>]) -> Vec<I> {
    ids.iter().map(|id| id.value).collect()
}
