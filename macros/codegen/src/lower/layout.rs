//! Packing each scope's attributes into words.
//!
//! Wider values come first, so each is aligned with no padding. The outer values that formulas read
//! are among them, and so are the values that forced attributes remember. Then come the set flags
//! in declaration order, a bit for each `default_formula` that says whether it has been overridden,
//! and last of all the target.

use std::cmp::Reverse;
use std::collections::HashMap;

use attrium_engine::store::TARGET_BITS;

use crate::diagnostic::Log;
use crate::limits::{Budget, OverLimit};
use crate::model::{Arena, AttributeId, Definitions, Item, ScopeId, TypeId};

/// Where a store has an attribute's value and its set flag, in bits.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) scope: ScopeId,
    pub(super) value: u32,
    pub(super) width: u32,
    pub(super) flag: u32,
}

#[derive(Default)]
pub(super) struct Layout {
    /// One for each scope that has the attribute or remembers it.
    positions: Arena<AttributeId, Vec<Position>>,
    /// The bit that says whether an attribute with a `default_formula` has been given a value.
    pub(super) given: HashMap<AttributeId, u32>,
    /// Where an attribute that a force names keeps the value that it has when none holds.
    pub(super) remembered: HashMap<AttributeId, u32>,
    pub(super) first_flags: Arena<ScopeId, u32>,
    /// The words in a store.
    pub(super) words: Arena<ScopeId, usize>,
}

impl Layout {
    pub(super) fn new(
        definitions: &Definitions,
        budget: &mut Budget,
        log: &mut Log,
    ) -> Result<Self, OverLimit> {
        let positions = vec![Vec::new(); definitions.attributes.len()].into();
        let mut layout = Self { positions, ..Self::default() };
        for id in definitions.scopes.ids() {
            layout.place(id, definitions);
            budget.reserve(layout.words[id], definitions.subject(Item::Scope(id)), log)?;
        }
        let columns = definitions.column_scopes;
        let of_types = definitions.types.iter().map(|ty| (ty.column_scope, ty.members.len()));
        for (scope, rows) in of_types.chain([
            (columns.attributes, definitions.attributes.len()),
            (columns.targets, definitions.targets.len()),
            (columns.passes, definitions.passes.len()),
        ]) {
            if let Some(scope) = scope {
                let subject = definitions.subject(Item::Scope(scope));
                budget.reserve(rows * layout.words[scope], subject, log)?;
            }
        }
        Ok(layout)
    }

    /// Gives the attributes and inputs of one scope their positions, and counts its words.
    fn place(&mut self, id: ScopeId, definitions: &Definitions) {
        let scope = &definitions.scopes[id];
        let inputs = scope.inputs.iter().map(|input| input.attribute);
        let mut held = Vec::new();
        for (attribute, flag) in scope.attributes.iter().copied().chain(inputs).zip(0..) {
            let ty = definitions.attributes[attribute].ty.lowered();
            let width = ty.width(|group| definitions.types[TypeId(group)].members.len());
            held.push((attribute, width, Some(flag)));
            let definition = &definitions.attributes[attribute];
            if !definition.forces.is_empty() && definition.scopes[0] == id {
                held.push((attribute, width, None));
            }
        }
        held.sort_by_key(|&(_, width, _)| Reverse(width));

        let (mut value, first_flag) = (0, held.iter().map(|&(_, width, _)| width).sum::<u32>());
        for &(attribute, width, flag) in &held {
            if let Some(flag) = flag {
                let position = Position { scope: id, value, width, flag: first_flag + flag };
                self.positions[attribute].push(position);
            } else {
                self.remembered.insert(attribute, value);
            }
            value += width;
        }
        let mut end = first_flag + (scope.attributes.len() + scope.inputs.len()) as u32;
        for &attribute in &scope.formulas {
            if definitions.attributes[attribute].formula.as_ref().is_some_and(|it| it.is_default) {
                self.given.insert(attribute, end);
                end += 1;
            }
        }
        self.first_flags.push(first_flag);
        self.words.push((end + TARGET_BITS).div_ceil(64) as usize);
    }

    /// The bit at which a scope's bools start, and the attribute that has each byte before that and
    /// each bit after it. An input or a remembered value belongs to the attribute that it is of.
    pub(super) fn owners(&self, id: ScopeId, definitions: &Definitions) -> (u32, Vec<AttributeId>) {
        let (scope, mut values) = (&definitions.scopes[id], Vec::new());
        for attribute in scope.attributes.iter().chain(scope.inputs.iter().map(|it| &it.attribute))
        {
            let Position { value, width, .. } = self.position(id, *attribute);
            values.push((value, width, *attribute));
            if definitions.attributes[*attribute].scopes[0] == id {
                values.extend(self.remembered.get(attribute).map(|&at| (at, width, *attribute)));
            }
        }
        values.sort();
        let (mut first_bool, mut owners) = (0, Vec::new());
        for (_, width, attribute) in values {
            first_bool += if width == 1 { 0 } else { width };
            owners.extend(std::iter::repeat_n(attribute, width.div_ceil(8) as usize));
        }
        (first_bool, owners)
    }

    /// `scope` has the attribute, or remembers it.
    pub(super) fn position(&self, scope: ScopeId, attribute: AttributeId) -> Position {
        let found = self.positions[attribute].iter().find(|position| position.scope == scope);
        *found.expect("an attribute is read only where it is held")
    }
}
