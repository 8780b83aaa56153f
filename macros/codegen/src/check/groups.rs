//! Property groups: their relations, and the closure rows behind `enable` and `disable`.

use attrium_runtime::engine::bits;
use attrium_runtime::engine::group::Group;
use attrium_runtime::tables::{GroupRow, Namespace, Relations, Shape};

use super::Checker;
use super::graph::{self, Edges};
use crate::model::{self, Member, Text};

impl<'a> Checker<'a, '_> {
    pub(super) fn group(&mut self, ty: &'a model::Type<'a>, members: Namespace) -> Option<Shape> {
        let size = ty.members.len();
        self.reserve(2 * size * size.div_ceil(64), &ty.header)?;
        let mut resolve = |list: fn(&'a Member<'a>) -> &'a [Text<'a>]| -> Vec<Edges> {
            ty.members
                .iter()
                .map(|member| self.resolve_all(members, list(member), &member.header))
                .collect()
        };
        let mut implies = resolve(|member| &member.implies);
        let conflicts = resolve(|member| &member.conflicts);
        let premises = resolve(|member| &member.premises);
        let order = graph::order(
            "`implies`",
            &mut implies,
            |id| ty.members[id].header.name.value,
            self.log,
        );

        let [implies, mut conflicts, premises] = [implies, conflicts, premises]
            .map(|lists| lists.iter().map(graph::ids).collect::<Vec<_>>());
        for (own, others) in reversed(&conflicts).into_iter().zip(&mut conflicts) {
            others.extend(own);
            others.sort_unstable();
            others.dedup();
        }
        let itself: Vec<_> = (0..size as u16).map(|member| [member]).collect();
        let enables = closure(&itself, &implies, order.iter());
        let disables = closure(&itself, &reversed(&implies), order.iter().rev());

        let premise_of = reversed(&premises);
        let relations = (0..size).map(|member| Relations {
            implies: self.tables.push_list(&implies[member]),
            conflicts: self.tables.push_list(&conflicts[member]),
            premises: self.tables.push_list(&premises[member]),
            premise_of: self.tables.push_list(&premise_of[member]),
        });
        let relations: Vec<_> = relations.collect();
        let row = GroupRow {
            members,
            enables: self.tables.push_list(&enables.concat()),
            disables: self.tables.push_list(&disables.concat()),
            relations: self.tables.push_list(&relations),
            has_conflicts: conflicts.iter().any(|list| !list.is_empty()),
            has_premises: premises.iter().any(|list| !list.is_empty()),
        };

        if row.has_conflicts {
            let excludes = closure(&conflicts, &implies, order.iter());
            let is_torn = |member: usize| {
                enables[member].iter().zip(&excludes[member]).any(|(a, b)| a & b != 0)
            };
            // What implies a torn member is torn too, and says nothing new.
            for member in (0..size).filter(|&member| {
                is_torn(member) && !implies[member].iter().any(|&other| is_torn(other.into()))
            }) {
                let problem = &Group { tables: &self.tables, row }.problems(&enables[member])[0];
                let header = &ty.members[member].header;
                self.log.error(
                    header.name.place,
                    format!("{} conflicts with itself: {problem}", header.title()),
                );
            }
        }
        Some(Shape::Group(self.tables.push(row)))
    }
}

fn reversed(edges: &[Vec<u16>]) -> Vec<Vec<u16>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (targets, from) in edges.iter().zip(0..) {
        targets.iter().for_each(|&to| reversed[usize::from(to)].push(from));
    }
    reversed
}

/// For each member, a row of its `own` bits and those of all that it reaches.
/// In `order`, each member follows all that it reaches.
fn closure<'a>(
    own: &[impl AsRef<[u16]>],
    edges: &[Vec<u16>],
    order: impl Iterator<Item = &'a usize>,
) -> Vec<Vec<u64>> {
    let mut rows = vec![Vec::new(); own.len()];
    for &member in order {
        let mut row = vec![0; own.len().div_ceil(64)];
        own[member].as_ref().iter().for_each(|&bit| bits::put(&mut row, bit.into(), true));
        for &next in &edges[member] {
            row.iter_mut()
                .zip(&rows[usize::from(next)])
                .for_each(|(word, reached)| *word |= reached);
        }
        rows[member] = row;
    }
    rows
}
