//! The masks that tell a merge in C++, and its `covers`, which differences between two stores to look at.
//!
//! A mask may have a bit that turns out not to matter, but never lacks one that does. What a policy
//! then makes of a difference is the engine's business.

use attrium_engine::bits;
use attrium_engine::tables::{Differences, Merge};

use super::Lowering;
use super::layout::Position;
use crate::model::{Attribute, ScopeId, Ty};

struct Masks {
    gained: Vec<u64>,
    lost: Vec<u64>,
}

impl Masks {
    fn add(&mut self, bit: u32, (gained, lost): (bool, bool)) {
        if gained {
            bits::put(&mut self.gained, bit as usize, true);
        }
        if lost {
            bits::put(&mut self.lost, bit as usize, true);
        }
    }

    /// Any difference in a value matters.
    fn add_value(&mut self, Position { value, width, .. }: Position) {
        for at in (value..value + width).step_by(64) {
            bits::put_field(&mut self.gained, at as usize, width.min(64), u64::MAX);
            bits::put_field(&mut self.lost, at as usize, width.min(64), u64::MAX);
        }
    }
}

/// For a bool or a member of a set: whether a policy acts when only the callee has it, and whether
/// it does when only the caller has it.
fn directions(policy: Merge) -> (bool, bool) {
    match policy {
        Merge::Keep | Merge::Fill => (false, false),
        Merge::Subset | Merge::AtMost | Merge::Or | Merge::Max => (true, false),
        Merge::Superset | Merge::AtLeast | Merge::And | Merge::Min => (false, true),
        Merge::Equal | Merge::Agree => (true, true),
    }
}

impl Lowering<'_> {
    /// The differences that matter to a merge, and those that matter to `covers`.
    pub(super) fn differences(&mut self, scope: ScopeId) -> [Differences; 2] {
        let (definitions, words) = (self.definitions, self.layout.words[scope]);
        let mut masks = Masks { gained: vec![0; words], lost: vec![0; words] };
        for &id in &definitions.scopes[scope].attributes {
            self.add_policy(
                &mut masks,
                &definitions.attributes[id],
                self.layout.position(scope, id),
            );
        }
        let merged = self.push_masks(&masks);
        for &id in &definitions.scopes[scope].attributes {
            let attribute = &definitions.attributes[id];
            if attribute.is_tracked && !attribute.has_merge_key && !attribute.is_read_only() {
                masks.add_value(self.layout.position(scope, id));
            }
        }
        [merged, self.push_masks(&masks)]
    }

    fn add_policy(&self, masks: &mut Masks, attribute: &Attribute, position: Position) {
        let policy = attribute.merge;
        if let Merge::Agree | Merge::Fill = policy {
            masks.add(position.flag, (true, false));
        }
        match (attribute.ty, policy) {
            (_, Merge::Keep | Merge::Fill) => {}
            (Ty::Bool, _) => masks.add(position.value, directions(policy)),
            (Ty::Set(group), _) => {
                let compares = matches!(policy, Merge::Equal | Merge::Subset | Merge::Superset);
                for (id, member) in self.definitions.types[group].members.entries() {
                    let policy = member.merge.filter(|_| compares).unwrap_or(policy);
                    masks.add(position.value + u32::from(id.0), directions(policy));
                }
            }
            _ => masks.add_value(position),
        }
    }

    fn push_masks(&mut self, Masks { gained, lost }: &Masks) -> Differences {
        let len = if bits::count(gained) + bits::count(lost) == 0 { 0 } else { gained.len() };
        Differences {
            gained: self.tables.push_list(&gained[..len]),
            lost: self.tables.push_list(&lost[..len]),
        }
    }
}
