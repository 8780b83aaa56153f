//! Finding a target and a text that the old registry accepts, and the new one refuses.
//!
//! There are two ways for that to happen. The new registry may no longer understand an item, such as
//! a removed name or a value past a new limit. `vocabulary` finds those without a solver. Or it may
//! understand every item, and find the result invalid. Rules, formulas, forces and conflicts tie
//! attributes into independent components, and a `question` asks the solver about one of those.
//!
//! The answer is "none" only if both have been ruled out. Every example is replayed through both
//! registries before it is returned, and anything in between is [`Undecided`].

mod question;
mod sets;
mod starts;
mod timeline;
mod values;
mod vocabulary;

use std::collections::HashSet;

use attrium_codegen::diagnostic::Example;
use attrium_codegen::model::{AttributeId, Item, TargetId, Ty};
use attrium_engine::Error;
use attrium_report::catalog::{Catalog, Configuration};
use attrium_solve::{
    Answer, Circuit, Component, Components, Effort, Solver, Space, Start, Undecided,
};

use self::question::Question;
use super::pairing::Pairing;
use super::presets::PresetChanges;
use super::report::Refusal;

/// The position of each version in an array that has something for both.
const OLD: usize = 0;
const NEW: usize = 1;

pub(super) fn find(pairing: &Pairing<'_>) -> Answer<Option<Refusal>> {
    let new = pairing.new.catalog;
    let search = Search { pairing, old_components: Components::new(pairing.old.catalog, &[]) };
    let components = Components::new(new, &[]);
    let components = Vec::from_iter(components.iter().filter(|it| can_be_invalid(new, it)));
    let constrained = HashSet::<_>::from_iter(components.iter().flat_map(|it| &it.attributes));
    let is_constrained = |id: AttributeId| constrained.contains(&id);

    let mut answer = vocabulary::find(&search, &is_constrained);
    let mut presets = PresetChanges::new(pairing, &is_constrained);
    for component in components {
        if let Ok(Some(_)) = answer {
            break;
        }
        match Question::ask(&search, component, &mut presets) {
            Ok(None) => {}
            found => answer = found,
        }
    }
    answer
}

/// Whether any values of these attributes, within their types and limits, could be refused.
fn can_be_invalid(catalog: &Catalog, component: &Component) -> bool {
    let is_constrained = |&id: &AttributeId| match catalog.attributes[id].ty {
        Ty::Set(group) => {
            let mut members = catalog.types[group].members.iter();
            members.any(|it| !it.conflicts.is_empty() || !it.implied_by_all.is_empty())
        }
        _ => catalog.attributes[id].is_derived(),
    };
    component.rules.iter().any(|&id| !catalog.rules[id].is_warning)
        || component.attributes.iter().any(is_constrained)
}

fn is_writable(catalog: &Catalog, id: AttributeId) -> bool {
    catalog.is_configured(id) && !catalog.attributes[id].is_read_only()
}

/// What the engine makes of a target and some items.
fn resolve(catalog: &Catalog, target: Option<&str>, items: &[String]) -> Result<(), Error> {
    let target = target.map(|name| catalog.select_target(name)).transpose()?;
    let mut config = catalog.configuration(target.map(|(id, _)| id));
    config.write(&catalog.parse_texts(items)?.0);
    config.validate()
}

struct Search<'s, 'c> {
    pairing: &'s Pairing<'c>,
    old_components: Components,
}

impl Search<'_, '_> {
    /// Where an old text can start: with no target if that was allowed, and with each target.
    fn old_targets(&self) -> Vec<Option<TargetId>> {
        let old = self.pairing.old.catalog;
        let none = (!old.requires_target).then_some(None);
        none.into_iter().chain(old.selectable_targets().map(Some)).collect()
    }

    /// Why the new registry refuses a text, if the old one accepts it.
    fn refusal(&self, target: Option<&str>, items: &[String]) -> Option<Refusal> {
        let error = resolve(self.pairing.new.catalog, target, items).err()?;
        resolve(self.pairing.old.catalog, target, items).ok()?;
        let example = Example { target: target.map(Into::into), set: items.join(", ") };
        Some(Refusal { example, message: error.faults()[0].to_string() })
    }

    /// Makes an example of some items, by adding what the old registry needs beside them and then
    /// dropping each item that is not needed.
    fn example(&self, target: Option<TargetId>, mut items: Vec<String>) -> Option<Refusal> {
        let name = target.map(|id| self.pairing.old.catalog.name(Item::Target(id)));
        items.append(&mut self.repair(target, &items).ok()?);
        let mut refusal = self.refusal(name, &items)?;
        let mut before = usize::MAX;
        while items.len() < before {
            before = items.len();
            for at in (0..items.len()).rev() {
                if let Some(shorter) =
                    self.refusal(name, &[&items[..at], &items[at + 1..]].concat())
                {
                    items.remove(at);
                    refusal = shorter;
                }
            }
        }
        Some(refusal)
    }

    /// What to write after `items` for the old registry to accept the whole.
    fn repair(&self, target: Option<TargetId>, items: &[String]) -> Answer<Vec<String>> {
        let old = self.pairing.old.catalog;
        let (items, _) = old.parse_texts(items).map_err(|_| Undecided)?;
        let mut config = old.configuration(target);
        config.write(&items);
        if config.validate().is_ok() {
            return Ok(Vec::new());
        }
        let edits = items.iter().flat_map(|item| old.edits_of(item));
        let part = self.old_components.around(edits.map(|edit| AttributeId(edit.attribute)));
        let mut circuit = Circuit::default();
        let space = Space::new(old, &old.analysis.tables, &part, &mut circuit);
        let start = Start::new(&space, config.engine().clone(), &mut circuit);
        let solver = &mut Solver::new(circuit, Effort::Command);
        let text = start.shortest_text(solver, &space.validity(), &|_, config| {
            Configuration::from(config.clone()).validate().is_ok()
        });
        text?.ok_or(Undecided)
    }
}
