//! The outer values that a scope's formulas read, and how they are copied a word at a time.

use std::collections::BTreeMap;

use attrium_engine::tables::{Batch, Input, List, Move, Transfer};

use super::Lowering;
use crate::model::{AttributeId, ScopeId};

/// The fields of a `ScopeRow` of the same names.
pub(super) struct Inputs {
    pub(super) inputs: List<Input>,
    pub(super) transfers: List<Transfer>,
    pub(super) other_inputs: List<u16>,
}

impl Lowering<'_> {
    pub(super) fn inputs(&mut self, scope: ScopeId, batches: List<Batch>) -> Inputs {
        let rows =
            Vec::from_iter(self.definitions.scopes[scope].inputs.iter().map(|input| Input {
                attribute: input.attribute.0,
                ty: self.definitions.attributes[input.attribute].ty.lowered(),
                outer: self.slot(input.outer, input.attribute),
                copy: self.slot(scope, input.attribute),
                has_flag: input.has_flag,
            }));
        // A batch with no function is evaluated only with cause, so inputs share a transfer only if
        // the same such batches read them.
        let first_batches = self.tables.iter(batches).zip(0..64);
        let slow: u64 =
            first_batches.map(|(it, bit)| u64::from(it.function.is_none()) << bit).sum();

        let (mut transfers, mut others) = (BTreeMap::new(), Vec::new());
        for (input, position) in rows.iter().zip(0..=u16::MAX) {
            let readers = input.copy.watch.and_then(|watch| self.tables.get(watch).batch_mask);
            let Some(readers) = readers.filter(|_| !input.ty.is_on_heap()) else {
                others.push(position);
                continue;
            };
            let width = self.layout.position(scope, AttributeId(input.attribute)).width;
            let words = (0..width).step_by(64);
            let values =
                words.map(|at| (input.outer.value + at, input.copy.value + at, width.min(64)));
            let flag = input.has_flag.then_some((input.outer.flag, input.copy.flag, 1));
            for (from, to, width) in values.chain(flag) {
                let key = (input.outer.scope, from / 64, to / 64, readers & slow);
                let (moves, batches): &mut (BTreeMap<u8, u64>, u64) =
                    transfers.entry(key).or_default();
                *moves.entry((to.wrapping_sub(from) % 64) as u8).or_default() |=
                    u64::MAX >> (64 - width) << (to % 64);
                *batches |= readers;
            }
        }
        let transfers = Vec::from_iter(transfers.into_iter().map(
            |((outer, from, to, _), (moves, batches))| {
                let mask = moves.values().sum();
                let moves = Vec::from_iter(
                    moves.into_iter().map(|(rotation, mask)| Move { rotation, mask }),
                );
                Transfer { outer, from, to, moves: self.tables.push_list(&moves), mask, batches }
            },
        ));
        Inputs {
            inputs: self.tables.push_list(&rows),
            transfers: self.tables.push_list(&transfers),
            other_inputs: self.tables.push_list(&others),
        }
    }
}
