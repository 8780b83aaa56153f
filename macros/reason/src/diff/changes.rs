//! What was added, removed and changed.

use std::collections::{HashMap, HashSet};

use attrium_codegen::keys::{Key, Shape, TableKind};
use attrium_codegen::model::{Id, Item, PipelineId};
use attrium_engine::wording::joined;
use attrium_report::catalog::{Catalog, Fact, NamedValues, Term, difference, label};

use super::breaking::{fact_breaks, is_named_by_users, is_narrowed};
use super::budget::Budget;
use super::pairing::{Pairing, Version};
use super::presets::PresetChanges;
use super::report::{Change, Kind};
use super::shadowing;
use super::values::Comparison;

/// `budget` limits the values of rows, of presets and of new targets.
pub(super) fn between<'c>(pairing: &Pairing<'c>, budget: &mut Budget) -> Vec<Change<'c>> {
    let Pairing { old, new } = pairing;
    let presets = PresetChanges::new(pairing, &|_| true);
    let mut log =
        Log { old, new, values: Comparison::new(pairing), presets, budget, changes: Vec::new() };
    for &item in &old.items {
        match old.partner(item) {
            Some(partner) => log.compare(item, partner),
            None => log.removed(item),
        }
    }
    for &item in new.items.iter().filter(|&&item| new.partner(item).is_none()) {
        log.added(item);
    }
    for (item, why) in shadowing::find(pairing) {
        log.note(item, true, &why);
    }
    log.ir_group();
    log.registry();
    log.changes
}

struct Log<'p, 'c> {
    old: &'p Version<'c>,
    new: &'p Version<'c>,
    values: Comparison<'p, 'c>,
    presets: PresetChanges<'p, 'c>,
    budget: &'p mut Budget,
    changes: Vec<Change<'c>>,
}

impl Log<'_, '_> {
    fn removed(&mut self, item: Item) {
        let old = self.old.catalog;
        let breaks = old.ident(item).is_some();
        let message = old.title(item) + if breaks { " is removed" } else { "" };
        self.changes.push(Change::new(Kind::Removed, breaks, Some((old, item)), message));
    }

    fn added(&mut self, item: Item) {
        let new = self.new.catalog;
        let mut change = Change::new(Kind::Added, false, Some((new, item)), new.title(item));
        match item {
            Item::Rule(id) => change.check = Some(&new.rules[id].check.text),
            Item::Target(id) if self.budget.allows_more() => {
                let mut values = Vec::new();
                for (attribute, value) in new.target_values(id) {
                    self.budget.spend(&value);
                    values.push((new.name(Item::Attribute(attribute)), value));
                }
                change.values = Some(NamedValues(values));
            }
            _ => {}
        }
        self.changes.push(change);
    }

    /// Notes a change to `item`, which is on the new version.
    fn note(&mut self, item: Item, breaks: bool, what: &str) {
        let new = self.new.catalog;
        let message = format!("{}: {what}", new.title(item));
        self.changes.push(Change::new(Kind::Changed, breaks, Some((new, item)), message));
    }

    fn note_value(&mut self, item: Item, what: &str) {
        self.budget.spend(&what);
        self.note(item, false, what);
    }

    fn note_of_registry(&mut self, breaks: bool, message: &str) {
        self.changes.push(Change::new(Kind::Changed, breaks, None, message.into()));
    }

    fn compare(&mut self, before: Item, after: Item) {
        let (old, new) = (self.old.catalog, self.new.catalog);
        self.names(before, after);
        self.identifiers(before, after);
        if old.kind(before).noun() != new.kind(after).noun() {
            return self.note(after, true, &format!("was {}", old.title(before)));
        }
        for (was, is) in old.facts(before).iter().zip(&new.facts(after)) {
            self.fact(before, after, was, is);
        }
        if old.header(before).doc != new.header(after).doc {
            self.note(after, false, "its doc is edited");
        }
        if new.column_scope(after).is_some() && self.budget.allows_more() {
            for (column, change) in self.values.of_columns(before, after) {
                self.note_value(after, &format!("{column}: {change}"));
            }
        }
        match (before, after) {
            (Item::Scope(was), Item::Scope(is)) => {
                match (old.scopes[was].holds_columns, new.scopes[is].holds_columns) {
                    (false, true) => {
                        self.note(after, true, "holds columns, and so leaves `Config`")
                    }
                    (true, false) => {
                        self.note(after, false, "holds no columns, and so joins `Config`")
                    }
                    _ => {}
                }
            }
            (_, Item::Preset(id)) if self.budget.allows_more() => {
                for (&attribute, sides) in self.presets.of(id).iter() {
                    let [was, is] = sides.each_ref().map(|writes| match &writes[..] {
                        [] => "(none)".into(),
                        _ => joined(writes, ", then "),
                    });
                    let name = new.name(Item::Attribute(attribute));
                    self.note_value(after, &format!("{name}: {was} -> {is}"));
                }
            }
            (Item::Type(_), _) => self.member_order(before, after),
            (Item::Pipeline(was), Item::Pipeline(is)) => self.steps(was, is),
            _ => {}
        }
    }

    fn names(&mut self, before: Item, after: Item) {
        let (old, new) = (self.old.catalog, self.new.catalog);
        let (name, matters) = (old.name(before), is_named_by_users(old, before));
        let kept: HashSet<_> = new.header(after).spellings().collect();
        if name != new.name(after) && kept.contains(name) {
            self.note(after, false, &format!("renamed from `{name}`, which is now an alias"));
        } else if name != new.name(after) {
            self.note(after, matters, &format!("renamed from `{name}`, with no alias"));
        }
        for alias in old.header(before).spellings().skip(1).filter(|alias| !kept.contains(alias)) {
            self.note(after, matters, &format!("the alias `{alias}` is removed"));
        }
    }

    fn identifiers(&mut self, before: Item, after: Item) {
        let (old, new) = (self.old.catalog, self.new.catalog);
        let key = |item, catalog: &Catalog| match item {
            Item::Attribute(id) => Some(catalog.analysis.identifiers.key(id).to_owned()),
            _ => None,
        };
        let (old_key, new_key) = (key(before, old), key(after, new));
        let pairs =
            [old.ident(before).zip(new.ident(after)), old_key.as_deref().zip(new_key.as_deref())];
        let changed = pairs.into_iter().flatten().filter(|(was, is)| was != is);
        let changed = joined(changed.map(|(was, is)| format!("`{was}` is now `{is}`")), " and ");
        if !changed.is_empty() {
            self.note(after, true, &format!("in Rust, {changed}; `ident` can keep the old"));
        }
    }

    fn fact(&mut self, before: Item, after: Item, was: &Fact<'_>, is: &Fact<'_>) {
        let (old, new, key) = (self.old, self.new, is.key);
        if let ([Term::Value(old_ty, was)], [Term::Value(_, is)]) = (&was.terms[..], &is.terms[..])
        {
            if let Some(change) = difference(&old.value(*old_ty, was.clone()), is) {
                self.note(after, false, &format!("{}: {change}", label(key)));
            }
            return;
        }
        let mut lost = old.lacking(&was.terms, new, &is.terms);
        let mut gained = new.lacking(&is.terms, old, &was.terms);
        if let Key::Aliases | Key::DeprecatedAliases = key {
            // `names` tells of those that are gone, and of a name that became one.
            lost.clear();
            gained.retain(|alias| alias.text(new.catalog) != old.catalog.name(before));
        }
        let is_reordered = matches!(key, Key::Inherits | Key::TargetPresets)
            && was
                .terms
                .iter()
                .map(|it| old.meaning(it))
                .ne(is.terms.iter().map(|it| new.meaning(it)));
        if lost.is_empty() && gained.is_empty() && !is_reordered {
            return;
        }

        let is_narrowed = matches!((key, before, after), (Key::OneOf, Item::Attribute(was), Item::Attribute(is))
            if is_narrowed(&old.catalog.attributes[was], &new.catalog.attributes[is]));
        let change = if is_unordered_list(key) {
            let gained = gained.iter().map(|term| format!("+{}", term.text(new.catalog)));
            joined(
                gained.chain(lost.iter().map(|term| format!("-{}", term.text(old.catalog)))),
                ", ",
            )
        } else {
            let text = |fact: &Fact<'_>, catalog| match fact.terms[..] {
                [] => "(none)".into(),
                _ => fact.text(catalog),
            };
            format!("{} -> {}", text(was, old.catalog), text(is, new.catalog))
        };
        let breaks = is_narrowed || fact_breaks(before, key, !lost.is_empty(), !gained.is_empty());
        let label = if is_narrowed { "limits narrowed" } else { &is.label };
        self.note(after, breaks, &format!("{label}: {change}"));
    }

    /// Rules and `Ord` compare an enum's members by their order. A set is the same in any.
    fn member_order(&mut self, before: Item, after: Item) {
        let (old, new) = (self.old, self.new.catalog);
        let kept =
            old.catalog.member_items(before).into_iter().filter_map(|member| old.partner(member));
        let kept = kept.filter_map(|member| match member {
            Item::Member(_, position) => Some((position.index(), new.name(member))),
            _ => None,
        });
        if let Some(swap) = first_swap(kept.collect()) {
            self.note(after, new.kind(after) != TableKind::Group, &swap);
        }
    }

    fn steps(&mut self, before: PipelineId, after: PipelineId) {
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

    /// What is so of the whole registry.
    fn registry(&mut self) {
        let (old, new) = (self.old.catalog, self.new.catalog);
        if old.requires_target != new.requires_target {
            self.note_of_registry(
                false,
                &format!("require_target: {} -> {}", old.requires_target, new.requires_target),
            );
        }
    }

    /// Running a pass takes a set of this group.
    fn ir_group(&mut self) {
        let (old, new) = (self.old.catalog, self.new.catalog);
        let runs = !old.passes.is_empty() || !old.pipelines.is_empty();
        if let Some(group) = old.ir_group.and_then(|ty| self.old.partner(Item::Type(ty)))
            && runs
            && new.ir_group.map(Item::Type) != Some(group)
        {
            self.note(group, true, "passes no longer run on it; `ir = true` marks their group");
        }
        if let (None, Some(group)) = (old.ir_group, new.ir_group)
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

/// Whether a key takes several terms, in an order that means nothing.
fn is_unordered_list(key: Key) -> bool {
    matches!(key, Key::Scope | Key::Values)
        || matches!(key.shape(), Shape::Names | Shape::NameLists) && key != Key::TargetPresets
}

struct Step {
    /// What it means, and how many steps before it mean the same.
    identity: (Vec<Vec<String>>, usize),
    name: String,
    text: String,
}

fn steps(version: &Version<'_>, pipeline: PipelineId) -> Vec<Step> {
    let (catalog, mut seen) = (version.catalog, HashMap::new());
    let steps = catalog.pipelines[pipeline].steps.iter().zip(1_u32..).map(|(step, number)| {
        let facts = catalog.step_facts(step);
        let meaning = facts.iter().map(|fact| {
            let mut terms: Vec<_> = fact.terms.iter().map(|term| version.meaning(term)).collect();
            terms.sort();
            terms
        });
        let meaning: Vec<_> = meaning.collect();
        let repeats = *seen.entry(meaning.clone()).and_modify(|count| *count += 1).or_insert(0);
        let said = facts.iter().filter(|fact| !fact.terms.is_empty());
        let said = said.map(|fact| format!("{} {}", fact.label, fact.text(catalog)));
        Step {
            identity: (meaning, repeats),
            name: step.id.as_deref().unwrap_or("checkpoint").into(),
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
