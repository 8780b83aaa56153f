//! Packing each scope's attributes into words.
//!
//! Wider values come first, so each is aligned with no padding. The outer values that formulas read
//! are among them. Then come the set flags, a bit for each `default_formula`, and the target.

use std::cmp::Reverse;
use std::collections::HashMap;

use attrium_engine::sort;
use attrium_engine::store::TARGET_BITS;
use attrium_engine::tables::{Slot, Tables, Watch};

use crate::diagnostic::Log;
use crate::limits::{Budget, OverLimit};
use crate::model::{Arena, AttributeId, Definitions, Item, ScopeId, TypeId};

#[derive(Default)]
pub(super) struct Layout {
    /// One for each of an attribute's scopes.
    pub(super) slots: Arena<AttributeId, Vec<Slot>>,
    /// Where a scope keeps each outer value that it remembers.
    pub(super) copies: HashMap<(ScopeId, AttributeId), Slot>,
    /// The bit that says whether an attribute with a `default_formula` has been given a value.
    pub(super) given: HashMap<AttributeId, u32>,
    /// The words in a store.
    pub(super) words: Arena<ScopeId, usize>,
}

impl Layout {
    pub(super) fn new(
        definitions: &Definitions,
        tables: &mut Tables,
        budget: &mut Budget,
        log: &mut Log,
    ) -> Result<Self, OverLimit> {
        let mut layout = Self {
            slots: vec![Vec::new(); definitions.attributes.len()].into(),
            ..Self::default()
        };
        let mut watches = watches(definitions);
        for id in definitions.scopes.ids() {
            let words = layout.place(id, definitions, &mut watches, tables);
            budget.reserve(words, definitions.subject(Item::Scope(id)), log)?;
            layout.words.push(words);
        }
        let columns = definitions.column_scopes;
        let of_types = definitions.types.iter().map(|ty| (ty.column_scope, ty.members.len()));
        for (scope, rows) in of_types.chain([
            (columns.attributes, definitions.attributes.len()),
            (columns.targets, definitions.targets.len()),
            (columns.passes, definitions.passes.len()),
        ]) {
            if let Some(scope) = scope {
                budget.reserve(
                    rows * layout.words[scope],
                    definitions.subject(Item::Scope(scope)),
                    log,
                )?;
            }
        }
        Ok(layout)
    }

    /// Gives the attributes and inputs of one scope their slots, and counts its words.
    fn place(
        &mut self,
        id: ScopeId,
        definitions: &Definitions,
        watches: &mut Watches,
        tables: &mut Tables,
    ) -> usize {
        let width = |id: AttributeId| {
            definitions.attributes[id]
                .ty
                .lowered()
                .width(|group| definitions.types[TypeId(group)].members.len())
        };
        let scope = &definitions.scopes[id];
        let mut attributes = scope.attributes.clone();
        attributes.extend(scope.inputs.iter().map(|input| input.attribute));
        sort::by_key(&mut attributes, |&id| Reverse(width(id)));
        let (mut value, mut flag) = (0, attributes.iter().map(|&id| width(id)).sum());
        for attribute in attributes {
            let watch = watches.remove(&(id, attribute)).map(|Watchers { own, readers }| {
                let readers = tables.push_list(&readers);
                tables.push(Watch { own, readers })
            });
            let slot = Slot { scope: id.0, value, flag, watch };
            if definitions.attributes[attribute].scopes.contains(&id) {
                self.slots[attribute].push(slot);
            } else {
                self.copies.insert((id, attribute), slot);
            }
            (value, flag) = (value + width(attribute), flag + 1);
        }
        for &attribute in
            scope.formulas.iter().filter(|&&it| !definitions.attributes[it].is_read_only())
        {
            self.given.insert(attribute, flag);
            flag += 1;
        }
        (flag + TARGET_BITS).div_ceil(64) as usize
    }

    pub(super) fn slot(&self, scope: ScopeId, attribute: AttributeId) -> Option<Slot> {
        self.slots[attribute].iter().copied().find(|slot| slot.scope == scope.0)
    }
}

/// The formulas that a write to an attribute bears on, by their positions in its scope.
#[derive(Default)]
struct Watchers {
    own: Option<u16>,
    readers: Vec<u16>,
}

type Watches = HashMap<(ScopeId, AttributeId), Watchers>;

fn watches(definitions: &Definitions) -> Watches {
    let mut watches = Watches::new();
    for (id, scope) in definitions.scopes.entries() {
        for (&attribute, position) in scope.formulas.iter().zip(0..=u16::MAX) {
            watches.entry((id, attribute)).or_default().own = Some(position);
            for &read in
                definitions.attributes[attribute].formula.iter().flat_map(|it| &it.expression.reads)
            {
                watches.entry((id, read)).or_default().readers.push(position);
            }
        }
        // A write to one of these must reach this scope, though no formula beside it may read it.
        for input in &scope.inputs {
            watches.entry((input.outer, input.attribute)).or_default();
        }
    }
    watches
}
