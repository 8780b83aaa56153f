//! Packing each scope's attributes into words.
//!
//! Wider values come first, so each is aligned with no padding. The set flags come last.

use std::cmp::Reverse;

use attrium_engine::tables::Slot;

use crate::diagnostic::Log;
use crate::limits::{Budget, OverLimit};
use crate::model::{Arena, AttributeId, Definitions, Item, ScopeId, TypeId};

pub(super) struct Layout {
    /// One for each of an attribute's scopes.
    pub(super) slots: Arena<AttributeId, Vec<Slot>>,
    /// The words in a store.
    pub(super) words: Arena<ScopeId, usize>,
}

impl Layout {
    pub(super) fn new(
        definitions: &Definitions,
        budget: &mut Budget,
        log: &mut Log,
    ) -> Result<Self, OverLimit> {
        let width = |id: AttributeId| {
            definitions.attributes[id]
                .ty
                .lowered()
                .width(|group| definitions.types[TypeId(group)].members.len())
        };
        let mut layout = Self {
            slots: vec![Vec::new(); definitions.attributes.len()].into(),
            words: Arena::default(),
        };
        for (id, scope) in definitions.scopes.entries() {
            let mut attributes = scope.attributes.clone();
            attributes.sort_by_key(|&id| Reverse(width(id)));
            let first_flag: u32 = attributes.iter().map(|&id| width(id)).sum();
            let words = (first_flag as usize + attributes.len()).div_ceil(64);
            budget.reserve(words, definitions.subject(Item::Scope(id)), log)?;
            layout.words.push(words);

            let mut value = 0;
            for (attribute, flag) in attributes.into_iter().zip(first_flag..) {
                layout.slots[attribute].push(Slot { scope: id.0, value, flag });
                value += width(attribute);
            }
        }
        for (id, ty) in definitions.types.entries() {
            if let Some(scope) = ty.column_scope {
                budget.reserve(
                    ty.members.len() * layout.words[scope],
                    definitions.subject(Item::Type(id)),
                    log,
                )?;
            }
        }
        Ok(layout)
    }
}
