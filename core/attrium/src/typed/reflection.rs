//! What the definitions say of attributes and members, for code that is generic over registries.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use attrium_engine::tables::{List, Merge, Type};

use super::enums::{self, AttrEnum, Enum};
use super::set::{self, Member, Set};
use crate::Value;

/// Every generated enum. Only `registry!` implements it.
///
/// ```
/// fn names<E: attrium::Named>() -> Vec<&'static str> {
///     E::all().iter().map(|member| member.name()).collect()
/// }
///
/// assert!(names::<attrium_defs::Target>().contains(&"dg2"));
/// ```
pub trait Named: Enum {
    /// All of them, in declaration order.
    fn all() -> &'static [Self] {
        Self::MEMBERS
    }

    /// The one with this name or alias.
    fn from_name(name: &str) -> Option<Self> {
        enums::from_name(name)
    }

    /// Its name, as the definitions write it.
    fn name(self) -> &'static str {
        enums::name(self)
    }

    /// Its doc, or an empty string.
    fn doc(self) -> &'static str {
        enums::doc(self)
    }

    /// Its other names, deprecated ones too.
    fn aliases(self) -> impl Iterator<Item = &'static str> {
        Self::TABLES.iter(enums::entry(self).aliases).map(|alias| Self::TABLES.str(alias.name))
    }

    /// Why not to use it, if it is deprecated.
    fn deprecated(self) -> Option<&'static str> {
        enums::entry(self).deprecated.map(|why| Self::TABLES.str(why))
    }
}

impl<E: Enum> Named for E {}

/// A registry's `Attr`. Only `registry!` implements it.
///
/// ```
/// use attrium::{Attribute, MergePolicy};
/// use attrium_defs::Attr;
///
/// assert!(Attr::Features.members().contains(&"fp64"));
/// assert_eq!(Attr::NumGRF.merge_policy(), MergePolicy::Max);
/// ```
pub trait Attribute: AttrEnum + Named {
    /// Its type, as the definitions write it.
    fn type_name(self) -> String {
        enums::type_name(self)
    }

    /// The names of the scopes that have it.
    fn scopes(self) -> impl Iterator<Item = &'static str> {
        enums::attribute(self).scope_names()
    }

    /// Its value with no target.
    fn default_value(self) -> Value {
        enums::attribute(self).default_value()
    }

    /// What its type, `min` and `max` allow of an integer, or of a list's integers.
    fn range(self) -> Option<RangeInclusive<i128>> {
        enums::range(self)
    }

    /// The only values, or items of a list, that it takes. Empty if it has no such limit.
    fn one_of(self) -> Vec<Value> {
        enums::attribute(self).one_of()
    }

    /// Its heading in listings.
    fn group(self) -> Option<&'static str> {
        enums::attribute(self).group()
    }

    /// The names of the members that it can hold. Empty unless its type has members.
    fn members(self) -> Vec<&'static str> {
        let tables = Self::TABLES;
        let (Type::Member(ty) | Type::Members(ty) | Type::Set(ty)) = enums::attribute(self).row.ty
        else {
            return Vec::new();
        };
        tables.members(ty).map(|member| tables.name(tables.ty(ty).members, member)).collect()
    }

    /// Its `merge`.
    fn merge_policy(self) -> MergePolicy {
        MergePolicy::of(enums::attribute(self).row.merge)
    }

    /// The text of its `formula` or its `default_formula`.
    fn formula(self) -> Option<&'static str> {
        enums::attribute(self).formula_text()
    }

    /// Whether it has a `formula`, and so can't be given a value.
    fn is_read_only(self) -> bool {
        enums::attribute(self).row.is_read_only
    }

    /// Whether this build has frozen it. If it is also a constant, its name is `<frozen>`.
    fn is_frozen(self) -> bool {
        enums::attribute(self).row.is_frozen
    }
}

impl<A: AttrEnum> Attribute for A {}

/// How a member of a property group bears on the others. Only `registry!` implements it.
///
/// ```
/// use attrium::Relations;
/// use attrium_defs::Feature;
///
/// assert!(Feature::Int64Atomics.implies().contains(Feature::Int64));
/// ```
pub trait Relations: Member {
    /// The members that its `implies` lists. [`Set::enable`] also follows theirs.
    fn implies(self) -> Set<Self> {
        set_of(set::group::<Self>().relations(self.index()).implies)
    }

    /// The members that it conflicts with, whichever of the two says so.
    fn conflicts(self) -> Set<Self> {
        set_of(set::group::<Self>().relations(self.index()).conflicts)
    }

    /// Each set of members that together enable it.
    fn implied_by_all(self) -> Vec<Set<Self>> {
        let ways = set::group::<Self>().relations(self.index()).implied_by_all;
        Self::TABLES.iter(ways).map(set_of).collect()
    }

    /// Its own `merge`.
    fn merge_policy(self) -> Option<MergePolicy> {
        set::group::<Self>().relations(self.index()).merge.map(MergePolicy::of)
    }
}

impl<P: Member> Relations for P {}

pub(super) fn set_of<P: Member>(members: List<u16>) -> Set<P> {
    P::TABLES.iter(members).map(enums::widen).collect()
}

macro_rules! policies {
    ($($policy:ident $doc:literal,)*) => {
        /// What the caller gets when a callee is merged into it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum MergePolicy {
            $(#[doc = $doc] $policy,)*
        }

        impl MergePolicy {
            fn of(merge: Merge) -> Self {
                match merge {
                    $(Merge::$policy => Self::$policy,)*
                }
            }

            /// Its name, as the definitions write it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$policy => Merge::$policy.name(),)*
                }
            }
        }
    };
}

policies! {
    Keep "Its own value.",
    Equal "A refusal if the two differ.",
    Subset "A refusal if the callee has a member that it lacks.",
    Superset "A refusal if it has a member that the callee lacks.",
    Min "The smaller of the two.",
    Max "The larger of the two.",
    And "What both have.",
    Or "What either has.",
    Agree "The callee's value if only that is set, and a refusal if both are set and differ.",
    Fill "The callee's value if only that is set.",
    AtMost "A refusal if the callee's is more.",
    AtLeast "A refusal if the callee's is less.",
}
