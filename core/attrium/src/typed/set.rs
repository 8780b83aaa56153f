//! Sets of the members of a property group.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::iter::FusedIterator;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub, SubAssign};
use core::str::FromStr;

use attrium_engine::tables::{Encode, GroupRow};
use attrium_engine::wording::joined;
use attrium_engine::{bits, group, text};
use bytemuck::Pod;

use super::enums::{self, Enum};
use crate::{Error, Fault, FaultKind};

pub trait Group: Enum {
    /// Its [`GroupRow`], as a constant.
    const ROW: &'static [u8];
    type Bits: Bits;
    /// The bits of every member.
    const FULL: Self::Bits;
}

/// The smallest array that has a bit for each member. The engine sees it as words.
pub trait Bits: Pod + Eq + Hash + Send + Sync {
    const EMPTY: Self;
    type Words: AsRef<[u64]> + Clone;

    fn into_words(self) -> Self::Words;
    fn read<R>(&self, read: impl FnOnce(&[u64]) -> R) -> R;
    fn edit(&mut self, edit: impl FnOnce(&mut [u64]));
}

impl<const N: usize> Bits for [u64; N] {
    const EMPTY: Self = [0; N];
    type Words = Self;

    #[inline]
    fn into_words(self) -> Self {
        self
    }

    #[inline]
    fn read<R>(&self, read: impl FnOnce(&[u64]) -> R) -> R {
        read(self)
    }

    #[inline]
    fn edit(&mut self, edit: impl FnOnce(&mut [u64])) {
        edit(self);
    }
}

macro_rules! narrow_bits {
    ($($int:ty)*) => {$(
        impl Bits for [$int; 1] {
            const EMPTY: Self = [0];
            type Words = [u64; 1];

            #[inline]
            fn into_words(self) -> [u64; 1] {
                [self[0].into()]
            }

            #[inline]
            fn read<R>(&self, read: impl FnOnce(&[u64]) -> R) -> R {
                read(&self.into_words())
            }

            #[inline]
            fn edit(&mut self, edit: impl FnOnce(&mut [u64])) {
                let mut words = self.into_words();
                edit(&mut words);
                self[0] = words[0] as $int;
            }
        }
    )*};
}
narrow_bits!(u8 u16 u32);

/// The enum of a property group, whose members a [`Set`] holds. Only `registry!` implements it.
pub trait Member: Group {}

impl<P: Group> Member for P {}

/// A property group in which each member's code is the position of a bit.
#[diagnostic::on_unimplemented(
    message = "a set of `{Self}` has no bits",
    note = "give each member a `code` from 0 to 127, which is the position of its bit"
)]
pub trait Coded: Member {
    /// `u64` if every code fits that, and otherwise `u128`.
    type Int;
}

/// A set of the members of a property group, one bit for each.
///
/// [`enable`](Self::enable) and [`disable`](Self::disable) follow `implies`. All else touches
/// just the members that it names. The group's `set_of` makes a set in a `const`.
///
/// ```
/// use attrium::Set;
/// use attrium_defs::Feature;
///
/// let mut features = Set::empty();
/// features.enable(Feature::Int64Atomics);
/// assert_eq!(features.to_string(), "{int64, int64-atomics}");
///
/// features.remove(Feature::Int64);
/// assert!(features.validate().is_err());
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Set<P: Member> {
    pub(super) bits: P::Bits,
}

pub const fn from_bits<P: Member>(bits: P::Bits) -> Set<P> {
    Set { bits }
}

#[inline]
pub(super) fn group<P: Member>() -> group::Group<'static> {
    group::Group { tables: P::TABLES, row: GroupRow::read(P::ROW) }
}

impl<P: Member> Set<P> {
    /// The set with no members.
    #[must_use]
    pub const fn empty() -> Self {
        from_bits(P::Bits::EMPTY)
    }

    /// The set with every member, whether or not some conflict.
    #[must_use]
    pub const fn all() -> Self {
        from_bits(P::FULL)
    }

    /// `self | other`, in a `const`.
    #[inline]
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        self.select(Self::all(), other)
    }

    /// `self & other`, in a `const`.
    #[inline]
    #[must_use]
    pub const fn intersection(self, other: Self) -> Self {
        self.select(other, Self::empty())
    }

    /// `self - other`, in a `const`.
    #[inline]
    #[must_use]
    pub const fn difference(self, other: Self) -> Self {
        other.select(Self::empty(), self)
    }

    /// Each bit from `then` where this set has it, and from `otherwise` elsewhere. It works on
    /// bytes, since a `const fn` can't call the methods of [`Bits`].
    #[inline]
    const fn select(mut self, then: Self, otherwise: Self) -> Self {
        let bytes: &mut [u8] = bytemuck::must_cast_slice_mut(core::slice::from_mut(&mut self.bits));
        let then: &[u8] = bytemuck::must_cast_slice(core::slice::from_ref(&then.bits));
        let otherwise: &[u8] = bytemuck::must_cast_slice(core::slice::from_ref(&otherwise.bits));
        let mut at = 0;
        while at < bytes.len() {
            bytes[at] = bytes[at] & then[at] | !bytes[at] & otherwise[at];
            at += 1;
        }
        self
    }

    /// The set with each of its members enabled, and so with all that they imply.
    #[must_use]
    pub fn with_implied(self) -> Self {
        let mut closed = Self::empty();
        for member in self {
            closed.enable(member);
        }
        closed
    }

    /// Disables each member that `host` lacks, and so each that implies one of those.
    pub fn restrict(&mut self, host: Self) {
        for member in *self - host {
            self.disable(member);
        }
    }

    /// Adds `member` and all that it implies.
    #[inline]
    pub fn enable(&mut self, member: P) {
        self.bits.edit(|set| group::<P>().enable(set, member.index()));
    }

    /// Removes `member` and all that imply it. What it implied stays.
    #[inline]
    pub fn disable(&mut self, member: P) {
        self.bits.edit(|set| group::<P>().disable(set, member.index()));
    }

    /// Adds `member` alone.
    #[inline]
    pub fn insert(&mut self, member: P) {
        self.bits.edit(|set| bits::put(set, member.index().into(), true));
    }

    /// Removes `member` alone.
    #[inline]
    pub fn remove(&mut self, member: P) {
        self.bits.edit(|set| bits::put(set, member.index().into(), false));
    }

    /// Whether `member` is in the set.
    #[inline]
    pub fn contains(&self, member: P) -> bool {
        self.bits.read(|set| bits::get(set, member.index().into()))
    }

    /// Whether `other` has every member of this set.
    #[inline]
    pub fn is_subset(&self, other: Self) -> bool {
        (*self - other).is_empty()
    }

    /// The number of members.
    #[inline]
    pub fn len(&self) -> usize {
        self.bits.read(bits::count)
    }

    /// Whether there are no members.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bits.read(|set| set.iter().fold(0, |any, word| any | word) == 0)
    }

    /// The members, in declaration order.
    #[inline]
    pub fn iter(&self) -> SetIter<P> {
        SetIter(bits::ones(self.bits.into_words()))
    }

    /// Checks that the set is closed under `implies` and `implied_by_all`, and has no conflict.
    ///
    /// # Errors
    ///
    /// One fault for each missing member and each conflict.
    pub fn validate(&self) -> Result<(), Error> {
        self.bits.read(|set| {
            let problems = group::<P>().gaps(set).chain(group::<P>().problems(set));
            Error::unless_empty(
                problems.map(|problem| Fault::new(FaultKind::Set, problem)).collect(),
            )
        })
    }

    #[inline]
    pub(super) fn combine(&mut self, other: &[u64], combine: impl Fn(u64, u64) -> u64) {
        self.bits.edit(|set| {
            for (ours, &theirs) in set.iter_mut().zip(other) {
                *ours = combine(*ours, theirs);
            }
        });
    }
}

/// For a group whose members have codes from 0 to 127. The integer is a `u64` if every code is below
/// 64, and otherwise a `u128`.
impl<P: Member> Set<P> {
    /// The integer in which each member has the bit at its code.
    pub fn bits<I: TryFrom<u128>>(&self) -> I
    where
        P: Coded<Int = I>,
    {
        let bits = self.iter().fold(0_u128, |bits, member| bits | 1 << enums::code(member));
        bits.try_into().ok().expect("the type has a bit for each code")
    }

    /// The set of just the members whose bits are on, or `None` if some bit is no member's.
    pub fn from_bits<I: Into<u128>>(bits: I) -> Option<Self>
    where
        P: Coded<Int = I>,
    {
        let bits: u128 = bits.into();
        let codes = bits::ones([bits as u64, (bits >> 64) as u64]);
        codes.map(|code| enums::from_code::<P>(code.into())).collect()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident, $assign_trait:ident $assign:ident: $combine:expr;)*) => {$(
        impl<P: Member> $assign_trait for Set<P> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                other.bits.read(|other| self.combine(other, $combine));
            }
        }

        impl<P: Member> $trait for Set<P> {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }
    )*};
}
operators! {
    BitOr bitor, BitOrAssign bitor_assign: |ours, theirs| ours | theirs;
    BitAnd bitand, BitAndAssign bitand_assign: |ours, theirs| ours & theirs;
    Sub sub, SubAssign sub_assign: |ours, theirs| ours & !theirs;
}

/// The members that it lacks.
impl<P: Member> Not for Set<P> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::all() - self
    }
}

impl<P: Member> Default for Set<P> {
    fn default() -> Self {
        Self::empty()
    }
}

impl<P: Member> Hash for Set<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits.hash(state);
    }
}

/// Lets a bare set stand for a module in [`Step::run`](crate::Step::run).
impl<P: Member> AsMut<Self> for Set<P> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

/// Writes `{a, b}`.
impl<P: Member> fmt::Display for Set<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&["{", &joined(self.iter().map(enums::name), ", "), "}"].concat())
    }
}

impl<P: Member> fmt::Debug for Set<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads `{a, b}`, `[a, b]` or `a, b`, and enables each member.
impl<P: Member> FromStr for Set<P> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut set = Self::empty();
        for switch in text::lone_set(group::<P>(), text)? {
            set.bits.edit(|set| group::<P>().switch(set, switch));
        }
        Ok(set)
    }
}

/// Inserts each member.
impl<P: Member> Extend<P> for Set<P> {
    fn extend<I: IntoIterator<Item = P>>(&mut self, members: I) {
        for member in members {
            self.insert(member);
        }
    }
}

/// Inserts each member.
impl<P: Member> FromIterator<P> for Set<P> {
    fn from_iter<I: IntoIterator<Item = P>>(members: I) -> Self {
        let mut set = Self::empty();
        set.extend(members);
        set
    }
}

impl<P: Member> IntoIterator for Set<P> {
    type Item = P;
    type IntoIter = SetIter<P>;

    #[inline]
    fn into_iter(self) -> SetIter<P> {
        self.iter()
    }
}

impl<P: Member> IntoIterator for &Set<P> {
    type Item = P;
    type IntoIter = SetIter<P>;

    #[inline]
    fn into_iter(self) -> SetIter<P> {
        self.iter()
    }
}

/// The members of a [`Set`], in declaration order.
#[derive(Clone)]
pub struct SetIter<P: Member>(bits::Ones<<P::Bits as Bits>::Words>);

impl<P: Member> Iterator for SetIter<P> {
    type Item = P;

    #[inline]
    fn next(&mut self) -> Option<P> {
        enums::from_index(self.0.next()?)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<P: Member> ExactSizeIterator for SetIter<P> {}

impl<P: Member> FusedIterator for SetIter<P> {}

impl<P: Member> fmt::Debug for SetIter<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SetIter").field(&self.clone().collect::<Set<P>>()).finish()
    }
}
