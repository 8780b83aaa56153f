//! How the resolved values of targets and of rows of columns differ.
//!
//! Resolving a target takes time in proportion to its ancestry. So the targets are compared one
//! attribute at a time, in a single walk over all of them, and only for the attributes that the edit
//! could have reached.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use attrium_codegen::model::{AttributeId, Item, ScopeId, TargetId, Ty};
use attrium_engine::Value;
use attrium_report::catalog::{Catalog, Difference, Values, difference, items};

use super::budget::Budget;
use super::pairing::Pairing;
use super::report::TargetValue;

/// Each value that differs, of each target that can be selected on both sides.
pub(super) fn of_targets<'c>(pairing: &Pairing<'c>, budget: &mut Budget) -> Vec<TargetValue<'c>> {
    let (old, new) = (pairing.old.catalog, pairing.new.catalog);
    let mut targets = Vec::new();
    for id in new.selectable_targets() {
        if let Some(Item::Target(was)) = pairing.new.partner(Item::Target(id))
            && !old.targets[was].is_abstract
        {
            targets.push((was, id));
        }
    }
    if targets.is_empty() {
        return Vec::new();
    }

    let comparison = Comparison::new(pairing);
    let (mut by_target, mut count) = (BTreeMap::<TargetId, Vec<_>>::new(), 0);
    let mut is_cut_short = false;
    for id in suspects(&comparison) {
        let partner = pairing.new.partner_attribute(id);
        let mut was =
            partner.map(|it| old.read_in_targets(it, |it| it.value())).unwrap_or_default();
        let mut is = new.read_in_targets(id, |it| it.value());
        for (before, after) in &targets {
            let (was, is) = (was.remove(before).flatten(), is.remove(after).flatten());
            if let Some(difference) = comparison.change(id, was, is) {
                let (target, attribute) =
                    (new.name(Item::Target(*after)), new.name(Item::Attribute(id)));
                by_target.entry(*after).or_default().push(TargetValue {
                    target,
                    attribute,
                    difference,
                });
                count += 1;
            }
        }
        // The targets that the budget is sure to refuse are dropped early, to bound the memory.
        while let Some(last) =
            by_target.last_entry().filter(|it| count - it.get().len() >= Budget::MAX_LINES)
        {
            targets.truncate(targets.partition_point(|(_, after)| after < last.key()));
            count -= last.remove().len();
            is_cut_short = true;
        }
    }

    let mut rows = Vec::new();
    for mut values in by_target.into_values() {
        if budget.allows_more() {
            values.iter().for_each(|value| budget.spend(&value.difference));
            rows.append(&mut values);
        }
    }
    budget.has_refused |= is_cut_short;
    rows
}

/// The new attributes that may have another value in some target.
fn suspects(comparison: &Comparison<'_, '_>) -> BTreeSet<AttributeId> {
    let (pairing, Pairing { old, new }) = (comparison.pairing, comparison.pairing);
    let mut suspects = BTreeSet::from_iter(comparison.new_defaults.values().flatten().copied());
    for (id, attribute) in new.catalog.attributes.entries() {
        let was_derived =
            new.partner_attribute(id).is_some_and(|it| old.catalog.attributes[it].is_derived());
        // The same writes give another set if what its members imply has changed.
        if was_derived || attribute.is_derived() || matches!(attribute.ty, Ty::Set(_)) {
            suspects.insert(id);
        }
    }

    let targets = items(new.catalog.targets.ids(), Item::Target);
    for after in targets.into_iter().chain(new.catalog.presets.ids().map(Item::Preset)) {
        let Some(before) = new.partner(after) else { continue };
        let [was, is] = pairing.own_writes(before, after);
        if !pairing.keeps_its_layers(before, after) {
            let written = written_through(old.catalog, before).into_iter();
            suspects.extend(written.filter_map(|id| old.partner_attribute(id)));
            suspects.extend(written_through(new.catalog, after));
        } else if was != is {
            suspects.extend(was.iter().chain(&is).map(|write| write.attribute));
        }
    }
    suspects.retain(|&id| new.catalog.is_configured(id));
    suspects
}

/// The attributes that a target or a preset writes, itself or through what it inherits.
fn written_through(catalog: &Catalog, item: Item) -> Vec<AttributeId> {
    let layers = match item {
        Item::Target(id) => catalog.target_layers(id),
        Item::Preset(id) => items(catalog.preset_lineage(id), Item::Preset),
        _ => Vec::new(),
    };
    layers.into_iter().flat_map(|layer| catalog.assignments(layer)).map(|it| it.attribute).collect()
}

pub(super) struct Comparison<'p, 'c> {
    pairing: &'p Pairing<'c>,
    /// By new scope, the attributes whose default changed. They differ wherever nothing gives them.
    new_defaults: HashMap<ScopeId, Vec<AttributeId>>,
}

impl<'p, 'c> Comparison<'p, 'c> {
    pub(super) fn new(pairing: &'p Pairing<'c>) -> Self {
        let mut comparison = Self { pairing, new_defaults: HashMap::new() };
        for (id, attribute) in pairing.new.catalog.attributes.entries() {
            if comparison.change(id, None, None).is_some() {
                for &scope in &attribute.scopes {
                    comparison.new_defaults.entry(scope).or_default().push(id);
                }
            }
        }
        comparison
    }

    /// The name and the change of each column that differs.
    pub(super) fn of_columns(&self, before: Item, after: Item) -> Vec<(&'c str, Difference)> {
        let (old, new) = (self.pairing.old.catalog, self.pairing.new.catalog);
        let Some(scope) = new.column_scope(after) else { return Vec::new() };
        let (was, is): (Values, Values) = (old.column_values(before), new.column_values(after));
        let mut suspects: BTreeSet<_> = is.keys().copied().collect();
        suspects.extend(was.keys().filter_map(|&id| self.pairing.old.partner_attribute(id)));
        suspects.extend(self.new_defaults.get(&scope).into_iter().flatten());
        let mut changes = Vec::new();
        for id in suspects.into_iter().filter(|&id| new.attributes[id].scopes.contains(&scope)) {
            let was = self.pairing.new.partner_attribute(id).and_then(|it| was.get(&it));
            let change = self.change(id, was.cloned(), is.get(&id).cloned());
            changes.extend(change.map(|change| (new.name(Item::Attribute(id)), change)));
        }
        changes
    }

    /// How the value of the new attribute `id` differs. A side with no value has its default.
    fn change(&self, id: AttributeId, was: Option<Value>, is: Option<Value>) -> Option<Difference> {
        let Pairing { old, new } = self.pairing;
        let Some(partner) = new.partner_attribute(id) else {
            let is = is.filter(|value| *value != new.catalog.default_value(id))?;
            return Some(Difference::Replaced { old: None, new: is });
        };
        let before = was.unwrap_or_else(|| old.catalog.default_value(partner));
        let after = is.unwrap_or_else(|| new.catalog.default_value(id));
        difference(&old.value(old.catalog.attributes[partner].ty, before), &after)
    }
}
