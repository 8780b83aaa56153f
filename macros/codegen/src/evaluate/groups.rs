//! Members that no valid set can hold, since they conflict with what they imply.

use attrium_engine::bits;

use super::Evaluation;
use crate::diagnostic::Code;
use crate::model::{Id, Item, MemberId};

impl Evaluation<'_> {
    pub(super) fn check_groups(&mut self) {
        for (id, ty) in self.definitions.types.entries() {
            let Some(group) = ty.group() else { continue };
            // A member conflicts with itself if it implies both sides of a conflict.
            let mut is_invalid = vec![0; group.words];
            for (one, member) in ty.members.entries() {
                for &other in &member.conflicts {
                    for (word, (a, b)) in is_invalid
                        .iter_mut()
                        .zip(group.implying(one).iter().zip(group.implying(other)))
                    {
                        *word |= a & b;
                    }
                }
            }
            for member in bits::ones(&is_invalid).map(MemberId) {
                // What implies such a member is invalid too, and says nothing new.
                if ty.members[member]
                    .implies
                    .iter()
                    .any(|other| bits::get(&is_invalid, other.index()))
                {
                    continue;
                }
                let problem = &self.tables.group(id.0).problems(group.implied(member))[0];
                let subject = self.definitions.subject(Item::Member(id, member));
                let message = format!("{subject} conflicts with itself: {problem}");
                self.log.error(Code::InvalidSet, subject, subject.place(), message);
            }
        }
    }
}
