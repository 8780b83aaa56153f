//! Property groups: how their members bear on each other.

use attrium_engine::bits;
use attrium_engine::tables::Merge;

use super::names::without_places;
use super::{Resolver, graph};
use crate::keys::Key;
use crate::limits::OverLimit;
use crate::model::{Arena, Group, Id, Member, MemberId, TypeId};
use crate::read::Table;

impl Resolver<'_, '_> {
    /// Gives `members` their relations, and works out the closure of `implies`.
    pub(super) fn group(
        &mut self,
        id: TypeId,
        ty: &Table<'_>,
        members: &mut Arena<MemberId, Member>,
    ) -> Result<Group, OverLimit> {
        let (index, words) = (&self.names.members[id], members.len().div_ceil(64));
        self.budget.reserve(2 * members.len() * words, ty.subject, self.log)?;

        let mut implies = Vec::with_capacity(members.len());
        for (member, table) in members.ids().zip(ty.members()) {
            implies.push(self.find_all(index, table.texts(Key::Implies), table.subject));
            for other in self.find_all(index, table.texts(Key::Conflicts), table.subject) {
                members[member].conflicts.push(other.value);
                members[other.value].conflicts.push(member);
            }
            for names in table.lists(Key::ImpliedByAll) {
                let sources = without_places(&self.find_all(index, names, table.subject));
                if !sources.is_empty() {
                    members[member].implied_by_all.push(sources);
                }
            }
            let policy = table.text(Key::MemberMerge).unwrap_or_default().value;
            members[member].merge = Merge::ALL.into_iter().find(|merge| merge.name() == policy);
        }
        let order = graph::order("`implies`", &mut implies, ty.members(), self.log);
        for (id, implies) in members.ids().zip(implies) {
            let member = &mut members[id];
            member.implies = without_places(&implies);
            member.conflicts.sort_unstable();
            member.conflicts.dedup();
        }

        let mut implied = vec![0; members.len() * words];
        for id in members.ids() {
            bits::put(&mut implied[id.index() * words..], id.index(), true);
        }
        let mut implying = implied.clone();
        for &member in &order {
            for &other in &members[member].implies {
                add_row(&mut implied, words, member, other);
            }
        }
        for &member in order.iter().rev() {
            for &other in &members[member].implies {
                add_row(&mut implying, words, other, member);
            }
        }
        Ok(Group { words, implied, implying })
    }
}

fn add_row(rows: &mut [u64], words: usize, to: MemberId, from: MemberId) {
    for word in 0..words {
        rows[to.index() * words + word] |= rows[from.index() * words + word];
    }
}
