//! The masks that tell a merge, and `covers`, which differences between two stores to look at.
//!
//! `refused` and `uncovered` are exact, so the engine acts on them without finding the attribute. The
//! others may have a bit that turns out not to matter, but never lack one that does.

use std::collections::BTreeMap;

use attrium_engine::tables::{Difference, Merge, PolicyMasks};

use super::Lowering;
use super::layout::Position;
use crate::model::{Attribute, ScopeId, Ty};

/// Which side alone has a bit on.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Callee,
    Caller,
    Either,
}

/// By word.
#[derive(Default)]
struct Mask(BTreeMap<u32, Difference>);

impl Mask {
    fn word(&mut self, at: u32) -> &mut Difference {
        self.0.entry(at / 64).or_insert(Difference { word: at / 64, ..Difference::default() })
    }

    fn add(&mut self, start: u32, width: u32, side: Side) {
        for at in (start..start + width).step_by(64) {
            let (word, bits) = (self.word(at), u64::MAX >> (64 - width.min(64)) << (at % 64));
            word.gained |= if side == Side::Caller { 0 } else { bits };
            word.lost |= if side == Side::Callee { 0 } else { bits };
        }
    }

    fn add_value(&mut self, ty: Ty, Position { value, width, .. }: Position, side: Side) {
        self.add(value, width, side);
        if ty.lowered().is_on_heap() {
            self.word(value).owned |= 1 << (value % 64);
        }
    }
}

#[derive(Default)]
struct Masks {
    refused: Mask,
    checked: Mask,
    taken: Mask,
    uncovered: Mask,
    doubtful: Mask,
}

/// For a bool or a member of a set, the side that makes a policy act by having it alone.
fn acting_side(policy: Merge) -> Side {
    match policy {
        Merge::Subset | Merge::AtMost | Merge::Or | Merge::Max => Side::Callee,
        Merge::Superset | Merge::AtLeast | Merge::And | Merge::Min => Side::Caller,
        Merge::Equal | Merge::Agree | Merge::Keep | Merge::Fill => Side::Either,
    }
}

impl Lowering<'_> {
    pub(super) fn policy_masks(&mut self, scope: ScopeId) -> PolicyMasks {
        let mut masks = Masks::default();
        for &id in &self.definitions.scopes[scope].attributes {
            let (attribute, position) =
                (&self.definitions.attributes[id], self.layout.position(scope, id));
            if attribute.has_merge_key {
                self.add_to_masks(&mut masks, attribute, position);
            } else if attribute.is_tracked && !attribute.is_read_only() {
                let is_exact = attribute.formula.is_none() && !attribute.ty.lowered().is_on_heap();
                let mask = if is_exact { &mut masks.uncovered } else { &mut masks.doubtful };
                mask.add_value(attribute.ty, position, Side::Either);
            }
        }
        let mut push = |mask: Mask| self.tables.push_list(&Vec::from_iter(mask.0.into_values()));
        PolicyMasks {
            refused: push(masks.refused),
            checked: push(masks.checked),
            taken: push(masks.taken),
            uncovered: push(masks.uncovered),
            doubtful: push(masks.doubtful),
        }
    }

    fn add_to_masks(&self, masks: &mut Masks, attribute: &Attribute, position: Position) {
        let Masks { refused, checked, taken, uncovered, doubtful } = masks;
        let (ty, policy) = (attribute.ty, attribute.merge);
        let is_bitwise = matches!(ty, Ty::Bool | Ty::Set(_));
        let side = if is_bitwise { acting_side(policy) } else { Side::Either };
        let masks = match (policy, ty) {
            (Merge::Keep, _) => return,
            (Merge::Agree | Merge::Fill, _) => {
                taken.add(position.flag, 1, Side::Callee);
                doubtful.add(position.flag, 1, Side::Callee);
                if policy == Merge::Agree { vec![checked, doubtful] } else { return }
            }
            (Merge::Equal | Merge::Subset | Merge::Superset, Ty::Set(group)) => {
                for (id, member) in self.definitions.types[group].members.entries() {
                    let (bit, policy) =
                        (position.value + u32::from(id.0), member.merge.unwrap_or(policy));
                    if let Merge::Equal | Merge::Subset | Merge::Superset = policy {
                        refused.add(bit, 1, acting_side(policy));
                        uncovered.add(bit, 1, acting_side(policy));
                    }
                }
                return;
            }
            // The combined set may be invalid.
            (_, Ty::Set(_)) => vec![checked, taken, uncovered],
            (Merge::And | Merge::Or | Merge::Min | Merge::Max, Ty::Bool) => vec![taken, uncovered],
            (Merge::And | Merge::Or | Merge::Min | Merge::Max, _) => vec![taken, doubtful],
            (_, Ty::Bool) | (Merge::Equal, Ty::Int(_) | Ty::Member(_)) => vec![refused, uncovered],
            _ => vec![checked, doubtful],
        };
        for mask in masks {
            mask.add_value(ty, position, side);
        }
    }
}
