//! Changes to command-line flags.
//!
//! A change breaks users if a line that was valid is now refused or means something else. So both
//! versions parse some lines, and what those do is compared. The lines are each old spelling that
//! takes no value, and for each new head some arguments that start with it, since an old hole may
//! have taken those, or they may have been operands. An old hole must keep its owner and meaning.

use std::collections::HashMap;

use attrium_codegen::model::{
    AttributeId, Flag, FlagOwner, Item, Meaning, PresetId, Spelling, TargetId,
};
use attrium_engine::data::Change as Write;
use attrium_engine::wording::Quoted;
use attrium_engine::{Value, flags};
use attrium_report::catalog::{Catalog, Term, owner_kind};

use super::pairing::{Pairing, Version};
use super::report::{Change, Kind};

/// Values to try in any hole. They suit strings, and integers of several lengths.
const SAMPLES: [&str; 7] = ["x", "1", "0", "00", "000", "0000", ""];

type Heads<'c> = HashMap<&'c str, (&'c Flag, &'c Spelling)>;

pub(super) fn between<'c>(pairing: &Pairing<'c>) -> Vec<Change<'c>> {
    let Pairing { old, new } = pairing;
    let both =
        Comparison { old, new, old_heads: heads(old.catalog), new_heads: heads(new.catalog) };
    let mut changes = Vec::new();
    for flag in &old.catalog.flags().all {
        let mut note = |kind, breaks, what: &str| {
            changes.push(change(old.catalog, flag, kind, breaks, what));
        };
        let successor = same_flag(old, new, flag);
        let kind = if successor.is_some() { Kind::Changed } else { Kind::Removed };
        match (flag.spellings.iter().find_map(|it| both.loss(flag, it)), successor) {
            (Some(why), _) => note(kind, true, &format!(": {why}")),
            (None, None) => note(kind, false, ", whose spellings other flags keep"),
            (None, Some(successor)) => {
                for edit in edits(flag, successor) {
                    note(kind, false, &format!(": {edit}"));
                }
            }
        }
    }
    for flag in &new.catalog.flags().all {
        let is_new = same_flag(new, old, flag).is_none();
        let kind = if is_new { Kind::Added } else { Kind::Changed };
        if let Some(why) = flag.spellings.iter().find_map(|it| both.capture(flag, it)) {
            changes.push(change(new.catalog, flag, kind, true, &format!(": {why}")));
        } else if is_new {
            changes.push(change(new.catalog, flag, kind, false, ""));
        }
    }
    let [was, is] = [old, new].map(|it| it.catalog.response_files().unwrap_or("(none)"));
    if was != is {
        let message = format!("response_files: {was} -> {is}");
        changes.push(Change::new(Kind::Changed, true, None, message));
    }
    changes
}

fn heads(catalog: &Catalog) -> Heads<'_> {
    let mut heads = Heads::new();
    for flag in &catalog.flags().all {
        heads.extend(flag.spellings.iter().map(|it| (it.head.as_str(), (flag, it))));
    }
    heads
}

fn change<'c>(catalog: &Catalog, flag: &Flag, kind: Kind, breaks: bool, rest: &str) -> Change<'c> {
    let item = flag.owner.item();
    let owner =
        item.map_or_else(|| format!("`flags.{}`", owner_kind(flag.owner)), |it| catalog.title(it));
    let message = format!("flag {} of {owner}{rest}", Quoted(&catalog.flag_usage(flag)));
    Change::new(kind, breaks, item.map(|item| (catalog, item)), message)
}

/// What `owner` is in the other version.
fn partner(version: &Version<'_>, owner: FlagOwner) -> Option<FlagOwner> {
    let Some(item) = owner.item() else { return Some(owner) };
    match version.partner(item)? {
        Item::Attribute(id) => Some(FlagOwner::Attribute(id)),
        Item::Preset(id) => Some(FlagOwner::Preset(id)),
        _ => None,
    }
}

/// The flag in `theirs` that has the same owner and pattern.
fn same_flag<'c>(ours: &Version<'_>, theirs: &Version<'c>, flag: &Flag) -> Option<&'c Flag> {
    theirs.catalog.flags().of(partner(ours, flag.owner)?).iter().find(|it| it.text == flag.text)
}

/// The changes to a flag that leave every line as it was.
fn edits(was: &Flag, is: &Flag) -> impl Iterator<Item = &'static str> {
    let edits = [
        (
            was.is_hidden != is.is_hidden,
            if is.is_hidden { "now hidden" } else { "no longer hidden" },
        ),
        (
            was.deprecated != is.deprecated,
            match (&was.deprecated, &is.deprecated) {
                (None, _) => "now deprecated",
                (_, None) => "no longer deprecated",
                _ => "deprecated for another reason",
            },
        ),
        (was.doc != is.doc, "its doc is edited"),
    ];
    edits.into_iter().filter_map(|(is_so, what)| is_so.then_some(what))
}

struct Comparison<'p, 'c> {
    old: &'p Version<'c>,
    new: &'p Version<'c>,
    old_heads: Heads<'c>,
    new_heads: Heads<'c>,
}

impl Comparison<'_, '_> {
    /// Why an old spelling no longer does what it did.
    fn loss(&self, flag: &Flag, spelling: &Spelling) -> Option<String> {
        let head = spelling.head.as_str();
        if flag.pattern.hole.is_none() {
            return self.difference(head.trim_end());
        }
        let shown = format!("{head}<value>");
        let Some(&(successor, spelled)) = self.new_heads.get(head) else {
            return Some(format!("{} is removed", Quoted(&shown)));
        };
        let is_same = partner(self.old, flag.owner) == Some(successor.owner)
            && successor.pattern.hole.is_some()
            && spelled.meaning == spelling.meaning;
        (!is_same).then(|| format!("{} now means something else", Quoted(&shown)))
    }

    /// What a new spelling takes from a shorter head, or from the operands.
    fn capture(&self, flag: &Flag, spelling: &Spelling) -> Option<String> {
        let head = spelling.head.as_str();
        if self.old_heads.contains_key(head) {
            return None;
        }
        let mut lines = Vec::new();
        if flag.pattern.hole.is_none() {
            lines.push(head.trim_end().to_owned());
        } else {
            for (end, _) in head.char_indices() {
                let (start, rest) = head.split_at(end);
                if let Some((shorter, Spelling { meaning: Meaning::Hole { .. }, .. })) =
                    self.old_heads.get(start)
                {
                    let words = known_values(self.old.catalog, shorter.owner).into_iter();
                    lines.extend(
                        words.filter(|it| it.starts_with(rest)).map(|it| format!("{start}{it}")),
                    );
                }
            }
            lines.extend(SAMPLES.map(|value| format!("{head}{value}")));
        }
        // An argument that only starts a head is a fault, though it may have been an operand.
        let first = head.split_once(' ').filter(|_| !head.starts_with('-'));
        lines.extend(first.map(|(first, _)| first.to_owned()));
        lines.iter().find_map(|line| self.difference(line))
    }

    /// How a line that was valid has changed. A space stands between each two arguments.
    fn difference(&self, line: &str) -> Option<String> {
        let was = effects(self.old, line)?;
        let what = match effects(self.new, line) {
            Some(is) if is == was => return None,
            _ if was.iter().all(|it| *it == Effect::Operand) && !was.is_empty() => {
                "is no longer an operand"
            }
            Some(_) => "now means something else",
            None => "is now refused",
        };
        Some(format!("{} {what}", Quoted(line)))
    }
}

/// Words that a hole of `owner` may take, which the samples would miss.
fn known_values(catalog: &Catalog, owner: FlagOwner) -> Vec<String> {
    let names = |items: Vec<Item>| {
        let names = items.into_iter().flat_map(|item| catalog.header(item).spellings());
        Vec::from_iter(names.map(String::from))
    };
    let signed = |names: Vec<String>| {
        let forms = names.into_iter().flat_map(|it| [format!("+{it}"), format!("-{it}"), it]);
        Vec::from_iter(forms)
    };
    match owner {
        FlagOwner::Attribute(id) => {
            let attribute = &catalog.attributes[id];
            let ty = attribute.ty.type_id().map(|ty| Item::Type(catalog.definer(ty)));
            let mut words =
                signed(names(ty.map(|ty| catalog.member_items(ty)).unwrap_or_default()));
            let limits = attribute.range().into_iter().flat_map(|it| [*it.start(), *it.end()]);
            words.extend(limits.map(|limit| limit.to_string()));
            words.extend(attribute.choices().into_iter().map(|choice| match choice {
                Value::String(text) => text,
                other => other.to_string(),
            }));
            words.extend(["true", "false"].map(String::from));
            words
        }
        FlagOwner::Target => names(catalog.targets.ids().map(Item::Target).collect()),
        FlagOwner::Text => {
            let mut words = signed(names(catalog.items()));
            for (id, attribute) in catalog.attributes.entries() {
                let value = catalog.default_value(id);
                words.extend(attribute.header.spellings().map(|name| format!("{name}={value}")));
            }
            words
        }
        FlagOwner::Preset(_) | FlagOwner::Help | FlagOwner::Ignore => Vec::new(),
    }
}

/// One thing that a line does, under the names of the new version.
#[derive(PartialEq)]
enum Effect {
    Give(String, Value),
    Append(String, Value),
    Preset(String),
    Target(String),
    Help,
    Operand,
}

/// All that a line does, unless it is refused.
fn effects(version: &Version<'_>, line: &str) -> Option<Vec<Effect>> {
    let catalog = version.catalog;
    let arguments = Vec::from_iter(line.split(' ').map(str::as_bytes));
    let line = flags::parse(&catalog.analysis.tables, &arguments, &flags::no_files);
    if !line.faults.is_empty() {
        return None;
    }
    let name = |item| version.meaning(&Term::Item(item));
    let mut effects = Vec::from_iter(line.changes.iter().map(|write| match write {
        Write::Edit(edit) | Write::Append(edit) => {
            let id = AttributeId(edit.attribute);
            let value = version.value(catalog.attributes[id].ty, catalog.value(id, &edit.data));
            let effect = if let Write::Append(_) = write { Effect::Append } else { Effect::Give };
            effect(name(Item::Attribute(id)), value)
        }
        &Write::Preset(id) => Effect::Preset(name(Item::Preset(PresetId(id)))),
    }));
    effects.extend(line.target.map(|(id, _)| Effect::Target(name(Item::Target(TargetId(id))))));
    effects.extend(line.wants_help.then_some(Effect::Help));
    effects.extend(line.operands.iter().map(|_| Effect::Operand));
    Some(effects)
}
