//! Targets: resolving each once, validating it, and keeping how it differs from its first parent.
//!
//! A target's lineage starts with that of its first parent. So one walk down the tree of first
//! parents, undoing each target on the way back, resolves them all.

use std::collections::HashSet;

use attrium_runtime::engine::attribute::Reach;
use attrium_runtime::engine::edit::Data;
use attrium_runtime::engine::store::Store;
use attrium_runtime::engine::validate;
use attrium_runtime::tables::{Patch, TargetRow, root};

use super::names::Identifiers;
use super::values::Given;
use super::{Checker, graph};

/// The state of the walk at one target.
struct Walk {
    given: Vec<Given>,
    stores: Vec<Store<Vec<u64>>>,
    /// For each target, whether it is in the lineage.
    is_applied: Vec<bool>,
    /// For each attribute, the targets of the lineage that wrote it.
    writers: Vec<Vec<u16>>,
    /// How many targets of the lineage have a fault of their own.
    partial: usize,
    /// What has been reported on the way down, which an heir need not repeat.
    reported: HashSet<String>,
}

/// What entering a target did.
struct Undo {
    target: u16,
    applied: Vec<u16>,
    reported: Vec<String>,
}

enum Move {
    Enter(u16),
    Leave(Undo),
}

impl Checker<'_, '_> {
    pub(super) fn targets(&mut self) -> Option<()> {
        let reach = Reach::configuration(&self.tables);
        let mut walk = Walk {
            given: self.target_rows(reach),
            stores: reach.scopes().map(|scope| Store::defaults(&self.tables, scope)).collect(),
            is_applied: vec![false; self.model.targets.len()],
            writers: vec![Vec::new(); self.model.attributes.len()],
            partial: 0,
            reported: HashSet::new(),
        };
        self.validate(&mut walk, None);

        let mut heirs = vec![Vec::new(); self.model.targets.len()];
        let mut moves = Vec::new();
        for id in (0..heirs.len() as u16).rev() {
            match self.tables.iter(self.tables.target(id).parents).next() {
                Some(parent) => heirs[usize::from(parent)].push(id),
                None => moves.push(Move::Enter(id)),
            }
        }
        while let Some(next) = moves.pop() {
            match next {
                Move::Enter(id) => {
                    moves.push(Move::Leave(self.enter(&mut walk, id)?));
                    moves.extend(heirs[usize::from(id)].iter().copied().map(Move::Enter));
                }
                Move::Leave(undo) => self.leave(&mut walk, undo),
            }
        }
        Some(())
    }

    /// Writes each target's row but for its patches, and gives its own values.
    fn target_rows(&mut self, reach: Reach) -> Vec<Given> {
        let targets = &self.model.targets;
        let mut variants = Identifiers::of_variants();
        let names = self.namespace(
            "target",
            targets.iter().map(|target| &target.header),
            |id, header, log| {
                if targets[id].is_abstract { String::new() } else { variants.variant(header, log) }
            },
        );
        self.tables.set(root::TARGET_NAMES, names);
        let mut parents: Vec<_> = targets
            .iter()
            .map(|target| self.resolve_all(names, &target.parents, &target.header))
            .collect();
        graph::order("`inherits`", &mut parents, |id| targets[id].header.name.value, self.log);

        let (rows, given): (Vec<_>, _) = targets
            .iter()
            .zip(&parents)
            .map(|(target, parents)| {
                let mut given = self.values(target.values, reach, &target.header);
                let is_lost = |name: &&crate::model::Text<'_>| {
                    let found = self.tables.find(names.lookup, name.value);
                    !found.is_some_and(|found| {
                        parents.iter().any(|parent| parent.value == found.index)
                    })
                };
                given.is_partial |= parents.len() < target.parents.len()
                    && target.parents.iter().any(|name| is_lost(&name));
                given
                    .edits
                    .iter_mut()
                    .for_each(|edit| edit.value.data = self.freeze(&edit.value.data));
                let parents = self.tables.push_list(&graph::ids(parents));
                (
                    TargetRow {
                        is_abstract: target.is_abstract,
                        parents,
                        values: given.text,
                        ..TargetRow::default()
                    },
                    given,
                )
            })
            .unzip();
        let rows = self.tables.push_list(&rows);
        self.tables.set(root::TARGETS, rows);
        given
    }

    fn enter(&mut self, walk: &mut Walk, target: u16) -> Option<Undo> {
        let before = walk.stores.clone();
        walk.is_applied[usize::from(target)] = true;
        let applied = self.tables.lineage_where(target, |id| {
            !std::mem::replace(&mut walk.is_applied[usize::from(id)], true)
        });
        for &id in &applied {
            self.apply(walk, id, id == target);
        }

        let patches = walk.stores.iter().zip(&before).flat_map(|(new, old)| {
            let flips = new.words.iter().zip(&old.words).map(|(new, old)| new ^ old).zip(0..);
            flips.filter(|&(flip, _)| flip != 0).map(|(flip, word)| Patch {
                scope: new.side.scope,
                word,
                flip,
            })
        });
        let patches: Vec<_> = patches.collect();
        let definition = &self.model.targets[usize::from(target)];
        self.reserve(2 * patches.len(), &definition.header)?;
        let row =
            TargetRow { patches: self.tables.push_list(&patches), ..self.tables.target(target) };
        self.tables.set(self.tables.get(root::TARGETS).at(target.into()), row);

        let is_judged = !definition.is_abstract && walk.partial == 0;
        let reported = if is_judged { self.validate(walk, Some(target)) } else { Vec::new() };
        Some(Undo { target, applied, reported })
    }

    fn apply(&mut self, walk: &mut Walk, target: u16, is_own: bool) {
        let given = &walk.given[usize::from(target)];
        walk.partial += usize::from(given.is_partial);
        for edit in &given.edits {
            let (attribute, data) = (self.tables.attribute(edit.value.attribute), &edit.value.data);
            for store in &mut walk.stores {
                attribute.slot(store.side.scope).inspect(|slot| {
                    store.view_mut(&self.tables).write(attribute.row.ty, slot.value, data)
                });
            }
            let writers = &mut walk.writers[usize::from(attribute.id)];
            if let (true, Data::Members { replace: true, .. }, Some(&writer)) =
                (is_own, data, writers.last())
            {
                let [target, writer] = [target, writer].map(|id| self.tables.target_name(id));
                let message = format!(
                    "in target `{target}`: the plain list of `{}` replaces what `{writer}` wrote",
                    attribute.name()
                );
                self.log
                    .warn(edit.place, message)
                    .help("write `+name` and `-name` to edit the set instead");
            }
            writers.push(target);
        }
    }

    fn leave(&self, walk: &mut Walk, undo: Undo) {
        for patch in self.tables.iter(self.tables.target(undo.target).patches) {
            let store = walk.stores.iter_mut().find(|store| store.side.scope == patch.scope);
            store.expect("a patch comes from a store").words[patch.word as usize] ^= patch.flip;
        }
        for id in undo.applied.into_iter().map(usize::from) {
            walk.is_applied[id] = false;
            walk.partial -= usize::from(walk.given[id].is_partial);
            walk.given[id]
                .edits
                .iter()
                .for_each(|edit| _ = walk.writers[usize::from(edit.value.attribute)].pop());
        }
        undo.reported.iter().for_each(|message| _ = walk.reported.remove(message));
    }

    /// Validates a target or the defaults, and gives the messages that are new.
    fn validate(&mut self, walk: &mut Walk, target: Option<u16>) -> Vec<String> {
        let stores: Vec<_> = walk.stores.iter().map(|store| store.view(&self.tables)).collect();
        let mut breaches = validate::all_breaches(&stores);
        breaches.retain(|(fault, _)| walk.reported.insert(fault.message().into()));
        for breach in &breaches {
            match target.map(usize::from) {
                Some(id) => {
                    let header = &self.model.targets[id].header;
                    self.breach(
                        breach,
                        &header.title(),
                        &walk.given[id].edits,
                        Some(header.name.place),
                    );
                }
                None => self.breach(breach, "the defaults", &[], None),
            }
        }
        breaches.iter().map(|(fault, _)| fault.message().into()).collect()
    }
}
