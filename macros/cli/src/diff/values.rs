//! How the resolved values of targets and of tables' members differ.

use std::collections::{BTreeSet, HashMap};

use attrium_runtime::engine::attribute::Reach;
use attrium_runtime::tables::Shape;
use attrium_runtime::wording::columns;

use super::pairing::Pairing;
use crate::catalog::{Item, TargetValues, Values, difference};

/// A line for each value that differs, of each target that can be selected on both sides.
pub(super) fn of_targets(pairing: &Pairing<'_>) -> String {
    let Pairing { old, new } = pairing;
    let (before, after) = (TargetValues::new(old.tables), TargetValues::new(new.tables));
    let (comparison, reach) = (Comparison::new(pairing), Reach::configuration(new.tables));
    let mut rows = Vec::new();
    for target in new.tables.targets() {
        if let Some(Item::Target(was)) = new.partner(Item::Target(target))
            && !old.tables.target(was).is_abstract
        {
            let name = format!("  {}", new.tables.target_name(target));
            let changes = comparison.within(reach, &before.of(was), &after.of(target));
            rows.extend(changes.into_iter().map(|(of, change)| [name.clone(), of.into(), change]));
        }
    }
    columns(&rows)
}

pub(super) struct Comparison<'p> {
    pairing: &'p Pairing<'p>,
    /// By new scope, the attributes whose default changed. They differ wherever nothing gives them.
    new_defaults: HashMap<u8, Vec<u16>>,
}

impl<'p> Comparison<'p> {
    pub(super) fn new(pairing: &'p Pairing<'p>) -> Self {
        let (mut comparison, none) =
            (Self { pairing, new_defaults: HashMap::new() }, Values::new());
        for attribute in pairing.new.tables.attributes() {
            if comparison.change(attribute.id, &none, &none).is_some() {
                for slot in attribute.slots() {
                    comparison.new_defaults.entry(slot.scope).or_default().push(attribute.id);
                }
            }
        }
        comparison
    }

    /// The name and the change of each column that differs in a member of the new type `ty`.
    pub(super) fn of_columns(&self, ty: u16, was: &Values, is: &Values) -> Vec<(&'p str, String)> {
        match self.pairing.new.tables.ty(ty).shape {
            Shape::Table(scope, _) => self.within(Reach::only(scope), was, is),
            _ => Vec::new(),
        }
    }

    fn within(&self, reach: Reach, was: &Values, is: &Values) -> Vec<(&'p str, String)> {
        let Pairing { old, new } = self.pairing;
        let mut suspects: BTreeSet<_> = is.keys().copied().collect();
        suspects.extend(was.keys().filter_map(|&id| old.partner_attribute(id)));
        suspects.extend(reach.scopes().filter_map(|scope| self.new_defaults.get(&scope)).flatten());
        let suspects = suspects.into_iter().map(|id| new.tables.attribute(id));
        let suspects = suspects.filter(|attribute| attribute.is_in(reach));
        suspects.filter_map(|it| Some((it.name(), self.change(it.id, was, is)?))).collect()
    }

    /// How the value of the new attribute `id` differs.
    fn change(&self, id: u16, was: &Values, is: &Values) -> Option<String> {
        let Pairing { old, new } = self.pairing;
        let Some(partner) = new.partner_attribute(id).map(|id| old.tables.attribute(id)) else {
            return is.get(&id).map(|value| format!("(new) {value}"));
        };
        let before = was.get(&partner.id).cloned().unwrap_or_else(|| partner.default_value());
        let after =
            is.get(&id).cloned().unwrap_or_else(|| new.tables.attribute(id).default_value());
        difference(&old.value(partner.row.ty, before), &after)
    }
}
