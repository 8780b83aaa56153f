//! Giving each attribute and preset the patterns that fit it.

use std::collections::{HashMap, HashSet};

use attrium_engine::tables::ResponseFiles;
use attrium_engine::wording::{Quoted, unknown};

use super::Resolver;
use crate::diagnostic::{Code, Subject};
use crate::keys::Key;
use crate::limits::OverLimit;
use crate::model::{Definitions, Flag, FlagOwner, Ty};
use crate::pattern::Pattern;
use crate::read::{Raw, Table};

/// Flags that have no spellings yet, in the order of their owners.
pub(crate) struct RawFlags<'a> {
    pub(crate) all: Vec<RawFlag<'a>>,
    pub(crate) response_files: Option<ResponseFiles>,
}

#[derive(Clone)]
pub(crate) struct RawFlag<'a> {
    pub(crate) flag: Flag,
    pub(crate) value: Option<Raw<'a>>,
    /// If so, an attribute that refuses the value goes without the flag.
    pub(crate) is_shared: bool,
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn flags(&mut self, definitions: &Definitions) -> Result<RawFlags<'a>, OverLimit> {
        let (syntax, mut all) = (self.syntax, Vec::new());
        let groups = self.group_patterns(definitions);
        let default = self.shared_patterns(&syntax.flags, Key::DefaultFlags);
        for ((id, attribute), table) in definitions.attributes.entries().zip(&syntax.attributes) {
            let owner = FlagOwner::Attribute(id);
            if attribute.ty == Ty::Error || attribute.scopes.is_empty() {
                continue;
            }
            if table.place_of(Key::Flags).is_some() {
                all.append(&mut self.own_flags(owner, table, Key::Flags, definitions));
                continue;
            }
            let group = attribute.header.note(Key::Group).and_then(|name| groups.get(name));
            for shared in group.unwrap_or(&default) {
                let Flag { text, doc, deprecated, .. } = &shared.flag;
                let bytes = 8 * text.len() + doc.len() + deprecated.as_ref().map_or(0, String::len);
                self.budget.reserve((size_of::<Flag>() + bytes) / 8, table.subject, self.log)?;
                if misfit(owner, shared, definitions).is_none() {
                    let flag = Flag { owner, ..shared.flag.clone() };
                    all.push(RawFlag { flag, value: shared.value, is_shared: true });
                }
            }
        }
        for (id, table) in definitions.presets.ids().zip(&syntax.presets) {
            all.append(&mut self.own_flags(FlagOwner::Preset(id), table, Key::Flags, definitions));
        }
        for (owner, key) in [
            (FlagOwner::Target, Key::TargetFlags),
            (FlagOwner::Text, Key::TextFlags),
            (FlagOwner::Help, Key::HelpFlags),
            (FlagOwner::Ignore, Key::IgnoredFlags),
        ] {
            all.append(&mut self.own_flags(owner, &syntax.flags, key, definitions));
        }
        let response_files = syntax.flags.text(Key::ResponseFiles).map(|word| match word.value {
            "gnu" => ResponseFiles::Gnu,
            _ => ResponseFiles::Lines,
        });
        Ok(RawFlags { all, response_files })
    }

    fn group_patterns(&mut self, definitions: &Definitions) -> HashMap<&'a str, Vec<RawFlag<'a>>> {
        let used = definitions.attributes.iter().filter_map(|it| it.header.note(Key::Group));
        let (known, mut groups) = (HashSet::<&str>::from_iter(used.clone()), HashMap::new());
        for table in self.syntax.flags.tables(Key::FlagGroups) {
            let name = table.name().value;
            if !known.contains(name) && !self.syntax.lost.may_mention(name) {
                let suggestion = self.log.suggester.suggest(name, used.clone());
                let message = format!("`flags.groups` names the {}", unknown("group", name, None));
                self.log
                    .error(Code::UnknownName, table.subject, Some(table.place), message)
                    .suggest(suggestion);
            }
            if groups.insert(name, self.shared_patterns(table, Key::Flags)).is_some() {
                let message = format!("{} is defined twice", table.subject);
                self.log.error(
                    Code::DuplicateDefinition,
                    table.subject,
                    Some(table.place),
                    message,
                );
            }
        }
        groups
    }

    fn shared_patterns(&mut self, table: &'a Table<'a>, key: Key) -> Vec<RawFlag<'a>> {
        // Each attribute that takes one of these becomes its owner.
        let mut patterns = self.patterns(FlagOwner::Ignore, table, key);
        patterns.retain(|raw| {
            let has_name = raw.flag.pattern.has_name();
            if !has_name {
                self.refuse_flag(table.subject, &raw.flag, "is shared, so it needs a name in it");
            }
            has_name
        });
        patterns
    }

    fn own_flags(
        &mut self,
        owner: FlagOwner,
        table: &'a Table<'a>,
        key: Key,
        definitions: &Definitions,
    ) -> Vec<RawFlag<'a>> {
        let mut flags = self.patterns(owner, table, key);
        flags.retain(|raw| {
            let why = misfit(owner, raw, definitions);
            if let Some(why) = why {
                self.refuse_flag(table.subject, &raw.flag, &format!("doesn't fit: {why}"));
            }
            why.is_none()
        });
        flags
    }

    /// The patterns under `key` that are well formed.
    fn patterns(&mut self, owner: FlagOwner, table: &'a Table<'a>, key: Key) -> Vec<RawFlag<'a>> {
        let mut flags = Vec::new();
        for entry in table.tables(key) {
            let (Some(text), value) = (entry.text(Key::Flag), entry.raw(Key::FixedValue)) else {
                continue;
            };
            let pattern = match Pattern::parse(text.value) {
                Ok(pattern) => pattern,
                Err(why) => {
                    let message = format!("the pattern {} {why}", Quoted(text.value));
                    self.log.error_in(Code::InvalidFlag, table.subject, text.place, &message);
                    continue;
                }
            };
            let flag = Flag {
                owner,
                text: text.value.into(),
                place: text.place,
                pattern,
                value: None,
                doc: entry.text(Key::Doc).unwrap_or_default().value.into(),
                is_hidden: entry.bool(Key::Hidden) == Some(true),
                deprecated: entry.text(Key::Deprecated).map(|why| why.value.into()),
                spellings: Vec::new(),
            };
            if value.is_some() && (flag.pattern.hole.is_some() || flag.pattern.has_brackets()) {
                let why = "has a `value`, so it can have no hole and no brackets";
                self.refuse_flag(table.subject, &flag, why);
                continue;
            }
            flags.push(RawFlag { flag, value, is_shared: false });
        }
        flags
    }

    fn refuse_flag(&mut self, subject: Subject<'_>, flag: &Flag, why: &str) {
        let message = format!("the pattern {} {why}", Quoted(&flag.text));
        self.log.error_in(Code::InvalidFlag, subject, flag.place, &message);
    }
}

/// Why a pattern can't be a flag of `owner`. Whether a `value` is accepted is not judged here.
fn misfit(owner: FlagOwner, raw: &RawFlag<'_>, definitions: &Definitions) -> Option<&'static str> {
    let pattern = &raw.flag.pattern;
    let (hole, has_brackets) = (pattern.hole.as_ref(), pattern.has_brackets());
    let has_bool_hole = hole.is_some_and(|hole| hole.is_bool);
    let FlagOwner::Attribute(id) = owner else {
        return Some(match owner {
            _ if raw.value.is_some() => "only an attribute's flag has a `value`",
            _ if pattern.has_name() && owner.item().is_none() => "there is no name to put in it",
            FlagOwner::Ignore => return None,
            _ if has_brackets => "there is nothing for its brackets to turn off",
            FlagOwner::Target | FlagOwner::Text if hole.is_none() || has_bool_hole => {
                "it needs `{}`"
            }
            FlagOwner::Preset(_) | FlagOwner::Help if hole.is_some() => "it can take no value",
            _ => return None,
        });
    };
    let attribute = &definitions.attributes[id];
    Some(match attribute.ty {
        _ if attribute.is_read_only() => "an attribute with a `formula` takes no value",
        _ if !definitions.is_configured(id) => "a column is no part of a configuration",
        _ if raw.value.is_some() => return None,
        Ty::Bool if hole.is_none() => return None,
        Ty::Bool if !has_bool_hole => "the only hole for a bool is `{bool}`",
        _ if hole.is_none() => "anything but a bool needs a hole or a `value`",
        ty if has_bool_hole && ty != Ty::Bool => "`{bool}` is only for a bool",
        Ty::Set(_) => return None,
        _ if has_brackets => "brackets are for a bool with no hole, or a set with one",
        _ => return None,
    })
}
