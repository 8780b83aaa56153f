//! Enums, property groups and subsets.

use attrium_engine::bits;
use attrium_engine::tables::Merge;

use super::{Arena, Definitions, Expression, Header, Id, MemberId, ScopeId, TypeId};

#[derive(Debug)]
pub struct TypeDef {
    pub header: Header,
    pub kind: TypeKind,
    /// A subset has none of its own.
    pub members: Arena<MemberId, Member>,
    /// The scope that holds its members' columns.
    pub column_scope: Option<ScopeId>,
}

#[derive(Debug)]
pub enum TypeKind {
    Enum,
    Group(Group),
    Subset(Subset),
}

#[derive(Debug)]
pub struct Member {
    pub header: Header,
    pub code: Option<i64>,
    pub implies: Vec<MemberId>,
    /// Each conflict is listed on both sides, in the order of the ids.
    pub conflicts: Vec<MemberId>,
    /// Each list is one way to enable it.
    pub implied_by_all: Vec<Vec<MemberId>>,
    pub merge: Option<Merge>,
}

#[derive(Debug)]
pub struct Subset {
    pub parent: TypeId,
    /// The other subsets that it lists.
    pub subsets: Vec<TypeId>,
    /// The members that it and they list, in order.
    pub listed: Vec<MemberId>,
    /// Its `where`. If it has one, it lists nothing.
    pub condition: Option<Expression>,
}

/// The closure of a property group's `implies`, as a row of bits for each member.
#[derive(Debug)]
pub struct Group {
    /// The words in a row.
    pub words: usize,
    pub(crate) implied: Vec<u64>,
    pub(crate) implying: Vec<u64>,
}

impl Group {
    /// The member and all that it implies.
    pub fn implied(&self, member: MemberId) -> &[u64] {
        &self.implied[member.index() * self.words..][..self.words]
    }

    /// The member and all that imply it.
    pub fn implying(&self, member: MemberId) -> &[u64] {
        &self.implying[member.index() * self.words..][..self.words]
    }

    pub fn implies(&self, member: MemberId, other: MemberId) -> bool {
        bits::get(self.implied(member), other.index())
    }

    /// Some members and all that they imply.
    pub fn closure(&self, members: impl IntoIterator<Item = MemberId>) -> Vec<u64> {
        let mut set = vec![0; self.words];
        for member in members {
            bits::add_all(&mut set, self.implied(member));
        }
        set
    }
}

impl TypeDef {
    pub fn group(&self) -> Option<&Group> {
        if let TypeKind::Group(group) = &self.kind { Some(group) } else { None }
    }

    pub fn subset(&self) -> Option<&Subset> {
        if let TypeKind::Subset(subset) = &self.kind { Some(subset) } else { None }
    }

    /// Whether it is a subset whose members a `where` picks.
    pub fn has_condition(&self) -> bool {
        self.subset().is_some_and(|subset| subset.condition.is_some())
    }

    pub fn has_codes(&self) -> bool {
        self.members.iter().any(|member| member.code.is_some())
    }
}

impl Definitions {
    /// The type that defines the members of `ty`: itself, or a subset's parent.
    pub fn definer(&self, ty: TypeId) -> TypeId {
        self.types[ty].subset().map_or(ty, |subset| subset.parent)
    }

    /// A member of an enum, a group or a subset.
    pub fn member(&self, ty: TypeId, member: MemberId) -> &Member {
        &self.types[self.definer(ty)].members[member]
    }
}
