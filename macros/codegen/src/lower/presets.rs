//! A preset's values as words and masks.
//!
//! Most of what a preset writes is bits that don't depend on what the store held before. All of
//! those in one word can be written at once.

use std::collections::{BTreeMap, BTreeSet};

use attrium_engine::attribute::AttributeRef;
use attrium_engine::data::{Data, Edit};
use attrium_engine::tables::{Fill, PresetValues, ScopedBatch, Slot, Tables, Type};

use super::constants::edit_rows;

/// `edits` change only a store's words.
pub(super) fn values(edits: Vec<Edit>, tables: &mut Tables) -> PresetValues {
    let (mut fills, mut watched_fills) = (Fills::default(), Fills::default());
    let (mut unfilled, mut readers) = (Vec::new(), BTreeSet::new());
    for edit in &edits {
        let attribute = tables.attribute(edit.attribute);
        let is_watched = attribute.slots().any(|slot| {
            tables.is_exported(slot)
                || slot.watch.is_some_and(|it| !tables.get(it).batches.is_empty())
        });
        if !changes_only_bits(attribute) {
            unfilled.push(edit.clone());
            continue;
        }
        let fills = if is_watched { &mut watched_fills } else { &mut fills };
        for slot in attribute.slots().filter(|slot| !tables.scope(slot.scope).is_column) {
            fills.add_edit(attribute, slot, &edit.data);
            let batches = slot.watch.map(|watch| tables.get(watch).batches).unwrap_or_default();
            readers
                .extend(tables.iter(batches).map(|batch| ScopedBatch { scope: slot.scope, batch }));
        }
    }
    PresetValues {
        edits: edit_rows(&edits, tables),
        fills: tables.push_list(&Vec::from_iter(fills.0.into_values())),
        watched_fills: tables.push_list(&Vec::from_iter(watched_fills.0.into_values())),
        readers: tables.push_list(&Vec::from_iter(readers)),
        unfilled: edit_rows(&unfilled, tables),
    }
}

fn changes_only_bits(attribute: AttributeRef<'_>) -> bool {
    let is_plain = match attribute.row.ty {
        Type::Set(group) => !attribute.tables.group(group).row.has_implied_by_all,
        ty => !ty.is_on_heap(),
    };
    is_plain && attribute.slots().all(|slot| attribute.tables.forces(slot).next().is_none())
}

/// By scope and word.
#[derive(Default)]
struct Fills(BTreeMap<(u8, u32), Fill>);

impl Fills {
    fn add_edit(&mut self, attribute: AttributeRef<'_>, slot: Slot, data: &Data) {
        let (tables, scope) = (attribute.tables, slot.scope);
        self.add(scope, slot.flag, 1, 1);
        if let Some(given) = attribute.formula().and_then(|formula| formula.given) {
            self.add(scope, given, 1, 1);
        }
        match (data, attribute.row.ty) {
            (Data::Members { replace, switches }, Type::Set(ty)) => {
                // A bit depends on the edit alone if it is the same from an empty and a full set.
                let group = tables.group(ty);
                let mut from_empty = vec![0; group.words()];
                let mut from_full = vec![if *replace { 0 } else { u64::MAX }; group.words()];
                for &switch in switches {
                    group.switch(&mut from_empty, switch);
                    group.switch(&mut from_full, switch);
                }
                let starts = (slot.value..).step_by(64);
                for ((bits, other), at) in from_empty.into_iter().zip(from_full).zip(starts) {
                    self.add(scope, at, !(bits ^ other), bits);
                }
            }
            (&Data::Field(bits), ty) => {
                self.add(scope, slot.value, u64::MAX >> (64 - tables.width(ty)), bits)
            }
            _ => unreachable!("a written value is in words, or lists members"),
        }
    }

    /// Writes `bits` under `mask`, both counted from bit `at` of a store.
    fn add(&mut self, scope: u8, at: u32, mask: u64, bits: u64) {
        let (word, mask, bits) = (at / 64, mask << (at % 64), (bits & mask) << (at % 64));
        if mask != 0 {
            let fill =
                self.0.entry((scope, word)).or_insert(Fill { scope, word, mask: 0, bits: 0 });
            fill.mask |= mask;
            fill.bits = fill.bits & !mask | bits;
        }
    }
}
