//! The fields that have a type of their own, through `#[attrium(with = module)]`.
//!
//! Such a field is compared as its own type. So one that hasn't changed is never written, even if
//! `read` loses something, and one whose `write` loses something doesn't read back.

use alloc::borrow::{Cow, ToOwned};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use super::field::Written;
use super::{Access, Binding, Effort, Offers, Shown};
use crate::typed::enums;
use crate::typed::key::{self, Key};
use crate::typed::store::{Generated, HasStore};
use crate::typed::stored::{Read, Stored};
use crate::{Assign, Error, FaultKind, MemberList, Named};

/// A key, and the user's functions between its type `T` and their type `R`.
pub struct Converted<S, T, R> {
    key: Key<S, T>,
    read: fn(&S, Key<S, T>) -> R,
    write: fn(&R) -> Result<T, String>,
}

impl<S, T, R> Converted<S, T, R> {
    pub const fn new(
        key: Key<S, T>,
        read: fn(&S, Key<S, T>) -> R,
        write: fn(&R) -> Result<T, String>,
    ) -> Self {
        Self { key, read, write }
    }
}

/// What the user's `read` can take, where `get` gives an `L`: that, or a copy that it owns.
#[diagnostic::on_unimplemented(
    message = "this module's `read` takes `{Self}`, but the attribute's value is `{L}`",
    label = "`read` must take what `get` gives"
)]
pub trait Argument<L> {
    fn of(lent: L) -> Self;
}

#[diagnostic::do_not_recommend]
impl<L> Argument<L> for L {
    #[inline]
    fn of(lent: L) -> L {
        lent
    }
}

#[diagnostic::do_not_recommend]
impl Argument<&str> for String {
    fn of(text: &str) -> Self {
        text.to_owned()
    }
}

#[diagnostic::do_not_recommend]
impl<I: Clone> Argument<&[I]> for Vec<I> {
    fn of(items: &[I]) -> Self {
        items.to_vec()
    }
}

#[diagnostic::do_not_recommend]
impl Argument<&[Cow<'static, str>]> for Vec<String> {
    fn of(items: &[Cow<'static, str>]) -> Self {
        Self::own(items)
    }
}

#[diagnostic::do_not_recommend]
impl<E: Named> Argument<MemberList<'_, E>> for Vec<E> {
    fn of(members: MemberList<'_, E>) -> Self {
        members.to_vec()
    }
}

#[inline]
pub fn argument<'a, S, T, A>(store: &'a S, key: Key<S, T>) -> A
where
    S: Generated + HasStore<S>,
    T: Read,
    A: Argument<T::Ref<'a>>,
{
    A::of(key::get(store, key))
}

/// What the user's `write` can return, for an attribute of type `T`.
#[diagnostic::on_unimplemented(
    message = "this module's `write` returns `{Self}`, which can't be given to the attribute",
    label = "`write` must return a `Result` of what `set` takes, with an error that has `Display`"
)]
pub trait Outcome<T> {
    fn into_result(self) -> Result<T, String>;
}

#[diagnostic::do_not_recommend]
impl<T, V: Assign<T>, E: Display> Outcome<T> for Result<V, E> {
    fn into_result(self) -> Result<T, String> {
        self.map(V::convert).map_err(|error| error.to_string())
    }
}

pub fn written<T>(outcome: impl Outcome<T>) -> Result<T, String> {
    outcome.into_result()
}

/// The type of a field whose module reads an `R`: that, or an `Option` that says whether it is set.
#[diagnostic::on_unimplemented(
    message = "this module's `read` returns `{R}`, but the field's type is `{Self}`",
    label = "write `{R}`, or `Option<{R}>` to know whether it is set"
)]
pub trait OwnField<R> {
    fn read(value: impl FnOnce() -> R, is_set: bool) -> Self;

    /// What to write, or `None` to unset the attribute.
    fn value(&self) -> Option<&R>;
}

#[diagnostic::do_not_recommend]
impl<R> OwnField<R> for R {
    #[inline]
    fn read(value: impl FnOnce() -> R, _: bool) -> R {
        value()
    }

    #[inline]
    fn value(&self) -> Option<&R> {
        Some(self)
    }
}

#[diagnostic::do_not_recommend]
impl<R> OwnField<R> for Option<R> {
    #[inline]
    fn read(value: impl FnOnce() -> R, is_set: bool) -> Self {
        is_set.then(value)
    }

    #[inline]
    fn value(&self) -> Option<&R> {
        self.as_ref()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `PartialEq`, which a view needs to tell whether the field has changed",
    label = "derive `PartialEq` for this type"
)]
pub trait Comparable: PartialEq {}

#[diagnostic::do_not_recommend]
impl<R: PartialEq> Comparable for R {}

impl<C, F, S, T, R> Access<C, F> for Converted<S, T, R>
where
    C: Offers<S>,
    F: OwnField<R>,
    S: Generated + HasStore<S>,
    T: Written,
    R: Comparable,
{
    #[inline]
    fn read(&self, over: &C) -> F {
        F::read(|| (self.read)(over.part(), self.key), key::is_set(over.part(), self.key))
    }

    #[inline]
    fn differs(&self, over: &C, field: &F) -> bool {
        let fresh: F = self.read(over);
        fresh.value() != field.value()
    }

    fn admit(&self, field: &F) -> Result<(), Error> {
        let value = field.value().map(self.write).transpose().map_err(|why| {
            let attribute = enums::attribute(self.key.attr());
            let message = format!("the field for `{}` can't be written: {why}", attribute.name());
            attribute.fault(FaultKind::Value, message)
        })?;
        T::admit(value.as_ref(), self.key)
    }

    fn write(&self, over: &mut C, field: &F) {
        // If the user's function gives another answer this time, the field won't read back.
        if let Ok(value) = field.value().map(self.write).transpose()
            && T::admit(value.as_ref(), self.key).is_ok()
        {
            T::write(value.as_ref(), over.part_mut(), self.key);
        }
    }
}

pub const fn bind_with<C, F, S, T, R>(converted: &'static Converted<S, T, R>) -> Binding<C, F>
where
    C: Offers<S>,
    F: OwnField<R>,
    S: Generated + HasStore<S>,
    T: Written,
    R: Comparable,
{
    let id = converted.key.place.id;
    let effort = if T::IS_FORMULA { Effort::Never } else { Effort::ReadBack };
    let shown = Shown::Value { id, scope: S::SCOPE, is_converted: true };
    Binding { shown, id, effort, access: converted }
}
