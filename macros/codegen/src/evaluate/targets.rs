//! Targets: resolving each once, validating it, and keeping how it differs from its first parent.
//!
//! A target's lineage starts with that of its first parent. So one walk down the tree of first
//! parents, undoing each target on the way back, resolves them all.

use std::collections::HashSet;

use attrium_engine::data::{Data, Edit};
use attrium_engine::scope::ScopeSet;
use attrium_engine::tables::Patch;
use attrium_engine::target;
use attrium_engine::write::Source;

use super::Evaluation;
use crate::diagnostic::{Code, Subject};
use crate::dynamic::Store;
use crate::limits::OverLimit;
use crate::model::{Arena, Assignment, AttributeId, Id, Item, PresetId, TargetId, raw_ids};
use crate::resolve::RawTables;

/// What one target or preset itself gives.
struct OwnValues {
    assignments: Vec<Assignment>,
    /// For a target, those of its presets come first.
    edits: Vec<Edit>,
    /// If so, a value may be missing, and no target that inherits it is judged.
    is_faulty: bool,
}

/// The state of the walk at one target.
struct Walk {
    stores: Vec<Store>,
    /// For each target, whether it is in the lineage.
    is_applied: Vec<bool>,
    /// For each attribute, the targets of the lineage that wrote it.
    writers: Arena<AttributeId, Vec<TargetId>>,
    /// How many targets of the lineage are faulty.
    faulty: usize,
    /// What has been reported on the way down, which an heir need not repeat.
    reported: HashSet<String>,
}

/// What entering a target did.
struct Undo {
    target: TargetId,
    applied: Vec<TargetId>,
    reported: Vec<String>,
}

enum Move {
    Enter(TargetId),
    Leave(Undo),
}

impl Evaluation<'_> {
    pub(super) fn targets(&mut self) -> Result<(), OverLimit> {
        let (targets, scopes) = (&self.definitions.targets, ScopeSet::configuration(&self.tables));
        let presets: Arena<PresetId, _> = self
            .definitions
            .presets
            .ids()
            .map(|id| self.own_values(Item::Preset(id), self.raw.presets[id]))
            .collect();
        let mut own = Arena::default();
        for (id, target) in targets.entries() {
            let subject = self.definitions.subject(Item::Target(id));
            let mut values = self.own_values(Item::Target(id), self.raw.targets[id]);
            let mut edits = Vec::new();
            for preset in target.presets.iter().flat_map(|&it| self.definitions.preset_lineage(it))
            {
                self.budget.reserve(1 + 4 * presets[preset].edits.len(), subject, self.log)?;
                edits.extend_from_slice(&presets[preset].edits);
                values.is_faulty |= presets[preset].is_faulty;
            }
            values.edits.splice(..0, edits);
            own.push(values);
        }
        for (id, preset) in self.definitions.presets.ids().zip(Vec::from(presets)) {
            self.values.assignments.insert(Item::Preset(id), preset.assignments);
        }
        let mut walk = Walk {
            stores: scopes.iter().map(|scope| Store::defaults(&self.tables, scope)).collect(),
            is_applied: vec![false; targets.len()],
            writers: vec![Vec::new(); self.definitions.attributes.len()].into(),
            faulty: 0,
            reported: HashSet::new(),
        };
        if !self.definitions.requires_target {
            self.validate(&mut walk, Subject::DEFAULTS, &[]);
        }

        let mut heirs: Arena<TargetId, _> = vec![Vec::new(); targets.len()].into();
        let mut moves = Vec::new();
        for id in targets.ids().rev() {
            match targets[id].parents.first() {
                Some(&parent) => heirs[parent].push(id),
                None => moves.push(Move::Enter(id)),
            }
        }
        while let Some(next) = moves.pop() {
            match next {
                Move::Enter(id) => {
                    moves.push(Move::Leave(self.enter(&mut walk, &own, id)?));
                    moves.extend(heirs[id].iter().copied().map(Move::Enter));
                }
                Move::Leave(undo) => self.leave(&mut walk, &own, &undo),
            }
        }
        for (id, own) in targets.ids().zip(Vec::from(own)) {
            self.values.assignments.insert(Item::Target(id), own.assignments);
        }
        Ok(())
    }

    fn own_values(&mut self, item: Item, given: RawTables<'_>) -> OwnValues {
        let (scopes, subject) =
            (ScopeSet::configuration(&self.tables), self.definitions.subject(item));
        let assignments = self.assignments(given, scopes, subject);
        let edits = self.words.constants.edits(&assignments, &mut self.tables);
        OwnValues { assignments, edits, is_faulty: self.log.is_faulty(subject) }
    }

    fn enter(
        &mut self,
        walk: &mut Walk,
        own: &Arena<TargetId, OwnValues>,
        id: TargetId,
    ) -> Result<Undo, OverLimit> {
        let (targets, subject) =
            (&self.definitions.targets, self.definitions.subject(Item::Target(id)));
        let before = walk.stores.clone();
        let parents = |id| raw_ids(&targets[TargetId(id)].parents);
        let applied: Vec<_> = target::lineage(id.0, &mut walk.is_applied, &parents)
            .into_iter()
            .map(TargetId)
            .collect();
        let mut edits = Vec::new();
        for &ancestor in &applied {
            if ancestor == id {
                self.warn_of_replaced_sets(walk, subject, &own[id].assignments);
            }
            walk.faulty += usize::from(own[ancestor].is_faulty);
            edits.extend_from_slice(&own[ancestor].edits);
            for assignment in &own[ancestor].assignments {
                walk.writers[assignment.attribute].push(ancestor);
            }
        }

        for store in &mut walk.stores {
            store.view_mut(&self.tables).apply(&edits, Source::Implicit);
        }
        self.settle(&mut walk.stores);

        let mut patches = Vec::new();
        for (new, old) in walk.stores.iter().zip(&before) {
            for ((new_word, old_word), word) in new.words.iter().zip(&old.words).zip(0..) {
                if new_word != old_word {
                    patches.push(Patch { scope: new.scope, word, flip: new_word ^ old_word });
                }
            }
        }
        self.budget.reserve(2 * patches.len(), subject, self.log)?;
        self.words.patches[id] = patches;

        let is_judged = !targets[id].is_abstract && walk.faulty == 0;
        let reported =
            if is_judged { self.validate(walk, subject, &own[id].assignments) } else { Vec::new() };
        Ok(Undo { target: id, applied, reported })
    }

    fn warn_of_replaced_sets(
        &mut self,
        walk: &Walk,
        target: Subject<'_>,
        assignments: &[Assignment],
    ) {
        for assignment in assignments {
            if let Data::Members { replace: true, .. } = assignment.data
                && let Some(&writer) = walk.writers[assignment.attribute].last()
            {
                let message = format!(
                    "the plain list of `{}` replaces what `{}` wrote",
                    self.definitions.name(Item::Attribute(assignment.attribute)),
                    self.definitions.name(Item::Target(writer)),
                );
                self.log
                    .warning_in(Code::ReplacedSet, target, assignment.place, &message)
                    .help("write `+name` and `-name` to edit the set instead");
            }
        }
    }

    fn leave(&self, walk: &mut Walk, own: &Arena<TargetId, OwnValues>, undo: &Undo) {
        for patch in &self.words.patches[undo.target] {
            let store = walk.stores.iter_mut().find(|store| store.scope == patch.scope);
            store.expect("a patch comes from a store").words[patch.word as usize] ^= patch.flip;
        }
        for &id in &undo.applied {
            walk.is_applied[id.index()] = false;
            walk.faulty -= usize::from(own[id].is_faulty);
            for assignment in &own[id].assignments {
                walk.writers[assignment.attribute].pop();
            }
        }
        for message in &undo.reported {
            walk.reported.remove(message);
        }
    }

    /// Validates a target or the defaults, and gives the messages that are new.
    fn validate(
        &mut self,
        walk: &mut Walk,
        owner: Subject<'_>,
        assignments: &[Assignment],
    ) -> Vec<String> {
        let mut reported = Vec::new();
        for fault in self.faults(&walk.stores) {
            if walk.reported.insert(fault.message().into()) {
                self.report_invalid(&fault, owner, assignments);
                reported.push(fault.message().into());
            }
        }
        reported
    }
}
