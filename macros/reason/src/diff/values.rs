//! How the resolved values of targets and of rows of columns differ.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use attrium_codegen::model::{AttributeId, Item, PresetId, ScopeId};
use attrium_engine::wording::joined;
use attrium_report::catalog::{Difference, Values, difference};

use super::budget::Budget;
use super::pairing::Pairing;
use super::report::TargetValue;

/// Each value that differs, of each target that can be selected on both sides.
pub(super) fn of_targets<'c>(pairing: &Pairing<'c>, budget: &mut Budget) -> Vec<TargetValue<'c>> {
    let (old, new, comparison) =
        (pairing.old.catalog, pairing.new.catalog, Comparison::new(pairing));
    let scopes: Vec<_> = new.configuration_scopes().collect();
    let mut rows = Vec::new();
    for id in new.selectable_targets() {
        let Some(Item::Target(was)) = pairing.new.partner(Item::Target(id)) else { continue };
        if old.targets[was].is_abstract || !budget.allows_more() {
            continue;
        }
        let target = new.name(Item::Target(id));
        for (attribute, difference) in
            comparison.within(&scopes, &old.target_values(was), &new.target_values(id))
        {
            budget.spend(&difference);
            rows.push(TargetValue { target, attribute, difference });
        }
    }
    rows
}

pub(super) struct Comparison<'p, 'c> {
    pairing: &'p Pairing<'c>,
    /// By new scope, the attributes whose default changed. They differ wherever nothing gives them.
    new_defaults: HashMap<ScopeId, Vec<AttributeId>>,
}

impl<'p, 'c> Comparison<'p, 'c> {
    pub(super) fn new(pairing: &'p Pairing<'c>) -> Self {
        let (mut comparison, none) =
            (Self { pairing, new_defaults: HashMap::new() }, Values::new());
        for (id, attribute) in pairing.new.catalog.attributes.entries() {
            if comparison.change(id, &none, &none).is_some() {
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
        self.within(&[scope], &old.column_values(before), &new.column_values(after))
    }

    /// A line for each attribute that a preset now writes otherwise.
    pub(super) fn of_presets(&self, before: PresetId, after: PresetId) -> Vec<String> {
        let Pairing { old, new } = self.pairing;
        let mut sides = BTreeMap::<_, [Vec<_>; 2]>::new();
        for (id, values) in old.catalog.preset_values(before) {
            if let Some(partner) = old.partner_attribute(id) {
                let ty = old.catalog.attributes[id].ty;
                sides.entry(partner).or_default()[0] =
                    values.into_iter().map(|it| old.value(ty, it)).collect();
            }
        }
        for (id, values) in new.catalog.preset_values(after) {
            sides.entry(id).or_default()[1] = values;
        }
        let line = |(id, sides): (_, [Vec<_>; 2])| {
            let [was, is] =
                sides.map(|it| if it.is_empty() { "(none)".into() } else { joined(it, ", then ") });
            format!("{}: {was} -> {is}", new.catalog.name(Item::Attribute(id)))
        };
        sides.into_iter().filter(|(_, [was, is])| was != is).map(line).collect()
    }

    fn within(&self, scopes: &[ScopeId], was: &Values, is: &Values) -> Vec<(&'c str, Difference)> {
        let Pairing { old, new } = self.pairing;
        let mut suspects: BTreeSet<_> = is.keys().copied().collect();
        suspects.extend(was.keys().filter_map(|&id| old.partner_attribute(id)));
        suspects.extend(scopes.iter().filter_map(|scope| self.new_defaults.get(scope)).flatten());
        suspects.retain(|&id| {
            new.catalog.attributes[id].scopes.iter().any(|scope| scopes.contains(scope))
        });
        let change = |id| Some((new.catalog.name(Item::Attribute(id)), self.change(id, was, is)?));
        suspects.into_iter().filter_map(change).collect()
    }

    /// How the value of the new attribute `id` differs.
    fn change(&self, id: AttributeId, was: &Values, is: &Values) -> Option<Difference> {
        let Pairing { old, new } = self.pairing;
        let Some(partner) = new.partner_attribute(id) else {
            return is.get(&id).map(|value| Difference::Replaced { old: None, new: value.clone() });
        };
        let before =
            was.get(&partner).cloned().unwrap_or_else(|| old.catalog.default_value(partner));
        let after = is.get(&id).cloned().unwrap_or_else(|| new.catalog.default_value(id));
        difference(&old.value(old.catalog.attributes[partner].ty, before), &after)
    }
}
