//! What each preset now writes differently.
//!
//! Working out all that a preset writes takes time in proportion to its ancestry, so doing that for
//! every preset would be quadratic in a long chain. Only an edited preset and its descendants can
//! differ at all. An unedited one with a single parent differs just where its parent does, less what
//! it overwrites.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use attrium_codegen::model::{AttributeId, Item, PresetId};
use attrium_engine::Value;

use super::pairing::{Pairing, Write};

/// For each new attribute that is written differently, the old writes and the new ones.
pub(super) type Differences = BTreeMap<AttributeId, [Vec<Value>; 2]>;

/// Presets go by their new ids.
pub(super) struct PresetChanges<'p, 'c> {
    pairing: &'p Pairing<'c>,
    is_wanted: &'p dyn Fn(AttributeId) -> bool,
    edited: HashSet<PresetId>,
    /// Those that are edited, or inherit from one that is.
    affected: HashSet<PresetId>,
    known: HashMap<PresetId, Rc<Differences>>,
}

impl<'p, 'c> PresetChanges<'p, 'c> {
    /// It tells only of the attributes that are wanted.
    pub(super) fn new(
        pairing: &'p Pairing<'c>,
        is_wanted: &'p dyn Fn(AttributeId) -> bool,
    ) -> Self {
        let (mut edited, mut children) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
        for (id, preset) in pairing.new.catalog.presets.entries() {
            let is_as_it_was = pairing.new.partner(Item::Preset(id)).is_some_and(|before| {
                let [was, is] = pairing.own_writes(before, Item::Preset(id));
                was == is && pairing.keeps_its_layers(before, Item::Preset(id))
            });
            if !is_as_it_was {
                edited.insert(id);
            }
            for &parent in &preset.parents {
                children.entry(parent).or_default().push(id);
            }
        }
        let (mut affected, mut pending) = (HashSet::new(), Vec::from_iter(edited.iter().copied()));
        while let Some(id) = pending.pop() {
            affected.insert(id);
            pending.extend(children.remove(&id).unwrap_or_default());
        }
        Self { pairing, is_wanted, edited, affected, known: HashMap::new() }
    }

    /// The differences of a preset that both versions have.
    pub(super) fn of(&mut self, id: PresetId) -> Rc<Differences> {
        let (mut chain, mut top) = (Vec::new(), id);
        let mut differences = loop {
            if !self.affected.contains(&top) {
                break Rc::default();
            }
            if let Some(known) = self.known.get(&top) {
                break known.clone();
            }
            match self.pairing.new.catalog.presets[top].parents[..] {
                [parent] if !self.edited.contains(&top) => {
                    chain.push(top);
                    top = parent;
                }
                _ => _ = self.known.insert(top, Rc::new(self.compare_whole(top))),
            }
        };
        for id in chain.into_iter().rev() {
            let [_, writes] = self.pairing.own_writes(self.old_preset(id), Item::Preset(id));
            for Write { attribute, value, replaces } in writes {
                if differences.contains_key(&attribute) {
                    let differences = Rc::make_mut(&mut differences);
                    if let Some(mut sides) = differences.remove(&attribute).filter(|_| !replaces) {
                        sides.iter_mut().for_each(|side| side.push(value.clone()));
                        differences.insert(attribute, sides);
                    }
                }
            }
            self.known.insert(id, differences.clone());
        }
        differences
    }

    fn old_preset(&self, id: PresetId) -> Item {
        self.pairing
            .new
            .partner(Item::Preset(id))
            .expect("only a preset with a partner is compared")
    }

    fn compare_whole(&self, after: PresetId) -> Differences {
        let (Pairing { old, new }, mut sides) = (self.pairing, Differences::new());
        let Item::Preset(before) = self.old_preset(after) else { return sides };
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
        sides.retain(|&id, [was, is]| was != is && (self.is_wanted)(id));
        sides
    }
}
