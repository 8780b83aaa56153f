//! What every generated enum does.

use alloc::format;
use alloc::string::String;
use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::ops::RangeInclusive;

use attrium_engine::attribute::AttributeRef;
use attrium_engine::report::Report;
use attrium_engine::tables::{Encode, Entry, Found, Namespace, Shape, Tables};

use crate::{Error, Fault, FaultKind};

/// An enum's `ALL`. Evaluating that takes rustc the square of its length, and the parameter puts
/// it off until code is generated, so `cargo check` never pays.
pub trait Members<Later>: Sized + 'static {
    const MEMBERS: &'static [Self];
}

pub trait Enum: Members<()> + Copy + Ord + Hash + Debug + Display + Send + Sync {
    const TABLES: &'static Tables;
    /// Its [`Namespace`], as a constant, so that a lookup in any crate loads none of it.
    const NAMES: &'static [u8];
    /// The name of a subset, whose discriminants are its parent's.
    const SUBSET: Option<&'static str>;

    fn index(self) -> u16;
}

/// A registry's `Attr`.
pub trait AttrEnum: Enum {
    /// The length of `ALL`, without the cost of evaluating that.
    const COUNT: usize;
}

#[inline]
fn names<E: Enum>() -> Namespace {
    Namespace::read(E::NAMES)
}

#[inline]
pub(super) fn entry<E: Enum>(member: E) -> Entry {
    E::TABLES.entry(names::<E>(), member.index())
}

/// Whether `E` is the type at position `ty` of `tables`. A subset shares its parent's names.
#[inline]
pub(super) fn is_type<E: Enum>(tables: &Tables, ty: u16) -> bool {
    let row = tables.ty(ty);
    let subset = matches!(row.shape, Shape::Subset).then(|| tables.str(row.name));
    core::ptr::eq(tables, E::TABLES)
        && row.members.entries.offset() == names::<E>().entries.offset()
        && subset == E::SUBSET
}

#[inline]
pub fn from_index<E: Enum>(index: u16) -> Option<E> {
    let position = match E::SUBSET {
        Some(_) => E::MEMBERS.binary_search_by_key(&index, |member| member.index()).ok()?,
        None => index.into(),
    };
    E::MEMBERS.get(position).copied()
}

#[inline]
pub fn name<E: Enum>(member: E) -> &'static str {
    E::TABLES.str(entry(member).name)
}

pub fn ident<E: Enum>(member: E) -> &'static str {
    E::TABLES.str(entry(member).ident)
}

pub fn doc<E: Enum>(member: E) -> &'static str {
    E::TABLES.str(entry(member).doc)
}

#[inline]
pub fn code<E: Enum>(member: E) -> i64 {
    E::TABLES.item(names::<E>().codes, member.index())
}

#[inline]
pub(super) fn find<E: Enum>(name: &str) -> Option<Found> {
    names::<E>().lookup.find(E::TABLES, name)
}

#[inline]
pub fn from_name<E: Enum>(name: &str) -> Option<E> {
    from_index(find::<E>(name)?.index)
}

pub fn from_code<E: Enum>(code: i64) -> Option<E> {
    from_index(E::TABLES.find_code(names::<E>(), code)?)
}

pub fn parse<E: Enum>(name: &str) -> Result<E, Error> {
    narrow(Report::expect(|report| report.resolve(E::TABLES, names::<E>(), name, &None))?)
}

/// Fails for what shares the enum's names but is not in it.
#[inline]
pub fn narrow<E: Enum>(index: u16) -> Result<E, Error> {
    from_index(index).ok_or_else(|| not_in_enum(E::TABLES.name(names::<E>(), index), E::SUBSET))
}

#[cold]
fn not_in_enum(name: &str, subset: Option<&str>) -> Error {
    match subset {
        Some(subset) => {
            Fault::new(FaultKind::Name, format!("`{name}` is not in the subset `{subset}`"))
        }
        None => attrium_engine::target::abstract_target(name),
    }
    .into()
}

/// Converts a member of a subset to an enum that has all of that subset.
#[inline]
pub fn widen<E: Enum>(index: u16) -> E {
    from_index(index).expect("the checker converts only to enums that have the member")
}

#[inline(always)]
pub fn attribute<A: Enum>(attr: A) -> AttributeRef<'static> {
    A::TABLES.attribute(attr.index())
}

pub fn type_name<A: Enum>(attr: A) -> String {
    A::TABLES.type_name(attribute(attr).row.ty)
}

pub fn range<A: Enum>(attr: A) -> Option<RangeInclusive<i128>> {
    attribute(attr).range()
}
