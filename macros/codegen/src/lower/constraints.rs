//! The sets that can be invalid, and the conditions that say whether they are.

use attrium_engine::tables::{ConstrainedSet, List};

use super::Lowering;
use super::expression::{apply, term};
use crate::functions::{Address, Term, TermKind, TermTy};
use crate::model::{Arena, AttributeId, MemberId, ScopeId, Ty, TypeDef, TypeId};
use crate::operators::Operator;

/// How many members the conditions of one scope's sets may name. Each is code that must be compiled,
/// so past this the engine walks the group's lists instead.
const MAX_MEMBERS: usize = 256;

/// A set is invalid if it has all of `has`, and lacks `lacks` if there is one.
pub(super) struct Violation {
    has: Vec<MemberId>,
    lacks: Option<MemberId>,
}

/// The first ways in which a set of `group` can be invalid. A mask has 64 bits, so 65 show that there
/// are too many.
pub(super) fn violations(group: &TypeDef) -> Vec<Violation> {
    let all = group.members.entries().flat_map(|(id, member)| {
        let conflicts = member.conflicts.iter().filter(move |&&other| other >= id);
        let conflicts =
            conflicts.map(move |&other| Violation { has: vec![id, other], lacks: None });
        let ways = member.implied_by_all.iter();
        conflicts.chain(ways.map(move |way| Violation { has: way.clone(), lacks: Some(id) }))
    });
    all.take(65).collect()
}

impl Violation {
    /// The condition that the set at `set` is free of it.
    fn is_absent(&self, set: Address) -> Term {
        let has = |member: MemberId| {
            term(TermKind::Bit(Address { bit: set.bit + u32::from(member.0), ..set }), TermTy::Bool)
        };
        let lacks_one = self.has.iter().map(|&member| apply(Operator::Not, vec![has(member)]));
        let either = |a, b| apply(Operator::Or, vec![a, b]);
        let is_absent = lacks_one.chain(self.lacks.map(has)).reduce(either);
        is_absent.expect("a violation names a member")
    }
}

impl Lowering<'_> {
    pub(super) fn constrained_sets(
        &mut self,
        scope: ScopeId,
        sets: &[AttributeId],
        of_types: &Arena<TypeId, Vec<Violation>>,
    ) -> List<ConstrainedSet> {
        let (mut rows, mut spare_members) = (Vec::new(), MAX_MEMBERS);
        for &id in sets {
            let Ty::Set(ty) = self.definitions.attributes[id].ty else { continue };
            let violations = &of_types[ty];
            if violations.is_empty() {
                continue;
            }
            let value = self.layout.position(scope, id).value;
            let members: usize = violations.iter().map(|it| it.has.len() + 1).sum();
            let mask = (violations.len() <= 64 && members <= spare_members).then(|| {
                spare_members -= members;
                self.constraint_mask(violations, Address { scope: scope.0, bit: value })
            });
            rows.push(ConstrainedSet { attribute: id.0, value, group: ty.0, mask });
        }
        self.tables.push_list(&rows)
    }

    fn constraint_mask(&mut self, violations: &[Violation], set: Address) -> u32 {
        let (first, functions) = (self.functions.terms.len() as u32, &mut self.functions);
        functions.terms.extend(violations.iter().map(|it| it.is_absent(set)));
        functions.masks.push((first..functions.terms.len() as u32).collect());
        functions.masks.len() as u32 - 1
    }
}
