//! The values of all targets, with where each came from, in about the space of their definitions.
//!
//! A table of targets by attributes grows as their product, so this gives only changes. Targets are
//! put in an order in which each is followed by its descendants, and so an inherited value is one
//! [`Run`] of them. A set is given as the [`SetEdit`]s that lead to it from that of the target's
//! first parent, less the members that `implies` accounts for.

use std::collections::{HashMap, HashSet};

use attrium_codegen::model::{AttributeId, ForceId, Id, Item, MemberId, TargetId, Ty, TypeId};
use attrium_engine::data::Data;
use attrium_engine::{Value, bits};

use super::{Catalog, Configuration};

/// What has the last word on a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Default,
    /// A target or a preset.
    Layer(Item),
    Formula,
    Force(ForceId),
}

/// The value of an attribute in the targets from a position up to that of the next run.
pub(crate) struct Run {
    /// Position 0 is for no target, and the targets count from 1.
    pub(crate) first: usize,
    pub(crate) value: Value,
    pub(crate) source: Source,
}

/// What one target or preset does to a set.
pub(crate) struct SetEdit {
    pub(crate) attribute: AttributeId,
    pub(crate) layer: Item,
    /// Whether it empties the set first.
    pub(crate) replaces: bool,
    /// These go, with all that imply them.
    pub(crate) removes: Vec<MemberId>,
    /// These come in, with all that they imply.
    pub(crate) adds: Vec<MemberId>,
}

impl Catalog {
    /// Every target, each followed by those that descend from it through first parents.
    pub(crate) fn targets_by_descent(&self) -> Vec<TargetId> {
        let mut children = HashMap::<_, Vec<_>>::new();
        for id in self.targets.ids().rev() {
            children.entry(self.targets[id].parents.first().copied()).or_default().push(id);
        }
        let (mut order, mut pending) = (Vec::new(), children.remove(&None).unwrap_or_default());
        while let Some(id) = pending.pop() {
            order.push(id);
            pending.extend(children.remove(&Some(id)).unwrap_or_default());
        }
        order
    }

    /// The runs of each attribute over the targets in `order`. A set or a column has none.
    pub(crate) fn value_runs(&self, order: &[TargetId]) -> Vec<Vec<Run>> {
        let mut all = Vec::from_iter(self.attributes.iter().map(|_| Vec::<Run>::new()));
        let derived = self.configuration_scopes().flat_map(|scope| &self.scopes[scope].formulas);
        let derived = Vec::from_iter(derived.copied());
        // Beside what is derived, only what this target or the one before it writes can change.
        let mut written_before = Vec::from_iter(self.attributes.ids());
        let targets = [None].into_iter().chain(order.iter().copied().map(Some));
        for (position, target) in targets.enumerate() {
            let mut writers = HashMap::new();
            for layer in target.map_or(Vec::new(), |id| self.target_layers(id)) {
                writers.extend(self.assignments(layer).iter().map(|it| (it.attribute, layer)));
            }
            let config = self.configuration(target);
            for &id in written_before.iter().chain(writers.keys()).chain(&derived) {
                if matches!(self.attributes[id].ty, Ty::Set(_)) {
                    continue;
                }
                let Some(value) = config.value(id) else { continue };
                let source = self.source(&config, id, writers.get(&id).copied());
                let runs = &mut all[id.index()];
                if runs.last().is_none_or(|run| run.value != value || run.source != source) {
                    runs.push(Run { first: position, value, source });
                }
            }
            written_before = writers.into_keys().collect();
        }
        all
    }

    fn source(&self, config: &Configuration<'_>, id: AttributeId, writer: Option<Item>) -> Source {
        if let Some(force) = config.holding_force(id) {
            Source::Force(force)
        } else if let Some(layer) = writer {
            Source::Layer(layer)
        } else if self.attributes[id].formula.is_some() {
            Source::Formula
        } else {
            Source::Default
        }
    }

    /// What turns the sets of a target's first parent, or else the default ones, into its own.
    pub(crate) fn set_edits(&self, target: TargetId) -> Vec<SetEdit> {
        let parent = self.targets[target].parents.first().copied();
        let layers = self.target_layers(target);
        let inherited = layers.iter().position(|&it| Some(it) == parent.map(Item::Target));
        let (mut config, mut edits) = (self.configuration(parent), Vec::new());
        for &layer in &layers[inherited.map_or(0, |last| last + 1)..] {
            for assignment in self.assignments(layer) {
                let attribute = assignment.attribute;
                let Ty::Set(ty) = self.attributes[attribute].ty else { continue };
                let mut before = config.set_bits(attribute);
                config.assign(assignment);
                let after = config.set_bits(attribute);
                let replaces = !matches!(assignment.data, Data::Members { replace: false, .. });
                if replaces {
                    before.fill(0);
                }
                let removes = self.implying_no_other(ty, bits::outside(&before, &after));
                let adds = self.implied_by_no_other(ty, bits::outside(&after, &before));
                edits.push(SetEdit { attribute, layer, replaces, removes, adds });
            }
        }
        edits
    }

    /// The members of a default set that, with all that they imply, make it up.
    pub(crate) fn default_members(&self, id: AttributeId, ty: TypeId) -> Vec<MemberId> {
        let Data::Set(set) = self.default_data(id) else { return Vec::new() };
        self.implied_by_no_other(ty, bits::ones(set))
    }

    fn implied_by_no_other(&self, ty: TypeId, members: impl Iterator<Item = u16>) -> Vec<MemberId> {
        let mut members = Vec::from_iter(members.map(MemberId));
        let implied = members.iter().flat_map(|&it| &self.member(ty, it).implies);
        let implied = HashSet::<&MemberId>::from_iter(implied);
        members.retain(|it| !implied.contains(it));
        members
    }

    fn implying_no_other(&self, ty: TypeId, members: impl Iterator<Item = u16>) -> Vec<MemberId> {
        let mut members = Vec::from_iter(members.map(MemberId));
        let all = HashSet::<MemberId>::from_iter(members.iter().copied());
        members.retain(|&it| !self.member(ty, it).implies.iter().any(|it| all.contains(it)));
        members
    }
}
