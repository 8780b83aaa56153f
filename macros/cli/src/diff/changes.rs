//! What was added, removed and changed.

use std::collections::{HashMap, HashSet};

use attrium_runtime::tables::{Tables, root};
use attrium_runtime::wording::joined;

use super::breaking::{fact_breaks, is_named_by_users, is_narrowed};
use super::pairing::{Pairing, Side};
use super::values::Comparison;
use crate::catalog::{Fact, Item, Key, Term, column_values, difference, step_facts};

pub(super) struct Change {
    pub(super) kind: Kind,
    pub(super) text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Breaking,
    Added,
    Removed,
    Changed,
}

pub(super) fn between(pairing: &Pairing<'_>) -> Vec<Change> {
    let Pairing { old, new } = pairing;
    let mut log = Log { old, new, values: Comparison::new(pairing), changes: Vec::new() };
    for &item in &old.items {
        let title = || item.title(old.tables);
        match old.partner(item) {
            Some(partner) => log.compare(item, partner),
            None if item.ident(old.tables).is_some() => {
                log.push(Kind::Breaking, format!("{} is removed", title()));
            }
            None => log.push(Kind::Removed, title()),
        }
    }
    for &item in new.items.iter().filter(|&&item| new.partner(item).is_none()) {
        log.push(Kind::Added, item.title(new.tables));
    }
    log.ir_group();
    log.changes
}

struct Log<'p> {
    old: &'p Side<'p>,
    new: &'p Side<'p>,
    values: Comparison<'p>,
    changes: Vec<Change>,
}

impl Log<'_> {
    fn push(&mut self, kind: Kind, text: String) {
        self.changes.push(Change { kind, text });
    }

    /// Notes a change to `item`, which is on the new side.
    fn note(&mut self, item: Item, breaks: bool, what: &str) {
        let kind = if breaks { Kind::Breaking } else { Kind::Changed };
        self.push(kind, format!("{}: {what}", item.title(self.new.tables)));
    }

    fn compare(&mut self, before: Item, after: Item) {
        let (old, new) = (self.old.tables, self.new.tables);
        self.names(before, after);
        self.identifiers(before, after);
        if before.noun(old) != after.noun(new) {
            return self.note(after, true, &format!("was {}", before.title(old)));
        }
        for (was, is) in before.facts(old).iter().zip(&after.facts(new)) {
            self.fact(before, after, was, is);
        }
        if before.doc(old) != after.doc(new) {
            self.note(after, false, "its doc is edited");
        }
        match (before, after) {
            (Item::Scope(was), Item::Scope(is)) => {
                match (old.scope(was).is_column, new.scope(is).is_column) {
                    (false, true) => {
                        self.note(after, true, "holds columns, and so leaves `Config`")
                    }
                    (true, false) => {
                        self.note(after, false, "holds no columns, and so joins `Config`")
                    }
                    _ => {}
                }
            }
            (Item::Type(_), _) => self.member_order(before, after),
            (Item::Member(old_ty, was), Item::Member(new_ty, is)) => {
                let (was, is) = (column_values(old, old_ty, was), column_values(new, new_ty, is));
                for (column, change) in self.values.of_columns(new_ty, &was, &is) {
                    self.note(after, false, &format!("{column}: {change}"));
                }
            }
            (Item::Pipeline(was), Item::Pipeline(is)) => self.steps(was, is),
            _ => {}
        }
    }

    fn names(&mut self, before: Item, after: Item) {
        let (old, new) = (self.old.tables, self.new.tables);
        let (name, matters) = (before.name(old), is_named_by_users(old, before));
        let kept: HashSet<_> = after.spellings(new).collect();
        if name != after.name(new) && kept.contains(name) {
            self.note(after, false, &format!("renamed from `{name}`, which is now an alias"));
        } else if name != after.name(new) {
            self.note(after, matters, &format!("renamed from `{name}`, with no alias"));
        }
        for alias in before.spellings(old).skip(1).filter(|alias| !kept.contains(alias)) {
            self.note(after, matters, &format!("the alias `{alias}` is removed"));
        }
    }

    fn identifiers(&mut self, before: Item, after: Item) {
        let (old, new) = (self.old.tables, self.new.tables);
        let key = |item, tables: &Tables| match item {
            Item::Attribute(id) => Some(tables.str(tables.attribute(id).row.key).to_owned()),
            _ => None,
        };
        let (old_key, new_key) = (key(before, old), key(after, new));
        let pairs =
            [before.ident(old).zip(after.ident(new)), old_key.as_deref().zip(new_key.as_deref())];
        let changed = pairs.into_iter().flatten().filter(|(was, is)| was != is);
        let changed = joined(changed.map(|(was, is)| format!("`{was}` is now `{is}`")), " and ");
        if !changed.is_empty() {
            self.note(after, true, &format!("in Rust, {changed}; `ident` can keep the old"));
        }
    }

    fn fact(&mut self, before: Item, after: Item, was: &Fact, is: &Fact) {
        let (old, new, key) = (self.old, self.new, is.key);
        if let ([Term::Value(old_ty, was)], [Term::Value(_, is)]) = (&was.terms[..], &is.terms[..])
        {
            if let Some(change) = difference(&old.value(*old_ty, was.clone()), is) {
                self.note(after, false, &format!("{}: {change}", key.label()));
            }
            return;
        }
        let mut lost = old.lacking(&was.terms, new, &is.terms);
        let mut gained = new.lacking(&is.terms, old, &was.terms);
        if let Key::Aliases | Key::DeprecatedAliases = key {
            // `names` tells of those that are gone, and of a name that became one.
            lost.clear();
            gained.retain(|alias| alias.text(new.tables) != before.name(old.tables));
        }
        let is_reordered = key == Key::Inherits
            && was
                .terms
                .iter()
                .map(|it| old.meaning(it))
                .ne(is.terms.iter().map(|it| new.meaning(it)));
        if lost.is_empty() && gained.is_empty() && !is_reordered {
            return;
        }

        let is_narrowed = matches!((key, before, after), (Key::Limits, Item::Attribute(was), Item::Attribute(is))
            if is_narrowed(old.tables.attribute(was), new.tables.attribute(is)));
        let change = if key.is_unordered_list() {
            let gained = gained.iter().map(|term| format!("+{}", term.text(new.tables)));
            joined(
                gained.chain(lost.iter().map(|term| format!("-{}", term.text(old.tables)))),
                ", ",
            )
        } else {
            let text = |fact: &Fact, tables| match fact.terms[..] {
                [] => "(none)".into(),
                _ => fact.text(tables),
            };
            format!("{} -> {}", text(was, old.tables), text(is, new.tables))
        };
        let breaks = is_narrowed || fact_breaks(before, key, !lost.is_empty(), !gained.is_empty());
        let label = if is_narrowed { "limits narrowed" } else { key.label() };
        self.note(after, breaks, &format!("{label}: {change}"));
    }

    /// Rules and `Ord` compare an enum's members by their order. A set is the same in any.
    fn member_order(&mut self, before: Item, after: Item) {
        let (old, new) = (self.old, self.new.tables);
        let kept = before.members(old.tables).into_iter().filter_map(|member| old.partner(member));
        let kept = kept.filter_map(|member| match member {
            Item::Member(_, position) => Some((position.into(), member.name(new))),
            _ => None,
        });
        if let Some(swap) = first_swap(kept.collect()) {
            self.note(after, !after.is_group(new), &swap);
        }
    }

    fn steps(&mut self, before: u16, after: u16) {
        let (was, is, item) =
            (steps(self.old, before), steps(self.new, after), Item::Pipeline(after));
        let positions: HashMap<_, _> = is.iter().map(|step| &step.identity).zip(0..).collect();
        let known: HashSet<_> = was.iter().map(|step| &step.identity).collect();
        for step in was.iter().filter(|step| !positions.contains_key(&step.identity)) {
            self.note(item, false, &format!("loses step {}", step.text));
        }
        for step in is.iter().filter(|step| !known.contains(&step.identity)) {
            self.note(item, false, &format!("gains step {}", step.text));
        }
        let kept =
            was.iter().filter_map(|step| Some((*positions.get(&step.identity)?, &*step.name)));
        if let Some(swap) = first_swap(kept.collect()) {
            self.note(item, false, &swap);
        }
    }

    /// Running a pass takes a set of this group.
    fn ir_group(&mut self) {
        let (old, new) = (self.old.tables, self.new.tables);
        let runs = !old.get(root::PASSES).is_empty() || !old.get(root::PIPELINES).is_empty();
        if let Some(group) = old.get(root::IR_GROUP).and_then(|ty| self.old.partner(Item::Type(ty)))
            && runs
            && new.get(root::IR_GROUP).map(Item::Type) != Some(group)
        {
            self.note(group, true, "passes no longer run on it; `ir = true` marks their group");
        }
        if let (None, Some(group)) = (old.get(root::IR_GROUP), new.get(root::IR_GROUP))
            && runs
        {
            self.note(
                Item::Type(group),
                true,
                "passes now run on it, so a module needs a set of it",
            );
        }
    }
}

struct Step {
    /// What it means, and how many steps before it mean the same.
    identity: (Vec<Vec<String>>, usize),
    name: String,
    text: String,
}

fn steps(side: &Side<'_>, pipeline: u16) -> Vec<Step> {
    let (tables, mut seen) = (side.tables, HashMap::new());
    let steps = tables.iter(tables.pipeline(pipeline).steps).zip(1_u32..).map(|(step, number)| {
        let facts = step_facts(tables, step);
        let meaning = facts.iter().map(|fact| {
            let mut terms: Vec<_> = fact.terms.iter().map(|term| side.meaning(term)).collect();
            terms.sort();
            terms
        });
        let meaning: Vec<_> = meaning.collect();
        let repeats = *seen.entry(meaning.clone()).and_modify(|count| *count += 1).or_insert(0);
        let said = facts.iter().filter(|fact| !fact.terms.is_empty());
        let said = said.map(|fact| format!("{} {}", fact.key.label(), fact.text(tables)));
        Step {
            identity: (meaning, repeats),
            name: step.id.map_or("checkpoint", |id| tables.str(id)).into(),
            text: format!("{number} ({})", joined(said, "; ")),
        }
    });
    steps.collect()
}

/// Tells of the first two things that changed places, given each one's new position in the old order.
fn first_swap(things: Vec<(usize, &str)>) -> Option<String> {
    let pair = things.windows(2).find(|pair| pair[0].0 > pair[1].0)?;
    Some(format!("reordered, so that `{}` now comes before `{}`", pair[1].1, pair[0].1))
}
