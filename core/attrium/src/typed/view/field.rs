//! The fields that have their attribute's own type, and those that show one member of a set.

use attrium_engine::write::Source;

use super::{Access, Binding, Effort, Offers, Shown};
use crate::Error;
use crate::typed::enums;
use crate::typed::key::{self, Key};
use crate::typed::set::{Member, Set};
use crate::typed::store::{Generated, HasStore};
use crate::typed::stored::{Formula, Read, Stored};

/// The type in a key, as a view writes it.
pub trait Written: Read + Sized {
    /// Itself, or the result of a `formula`.
    type Value: Stored;
    /// Whether it is a `formula`, which is read and never written.
    const IS_FORMULA: bool;

    /// With `None`, whether it can be unset.
    fn admit<S: Generated>(value: Option<&Self>, key: Key<S, Self>) -> Result<(), Error>;

    /// Sets it, or with `None` unsets it.
    fn write<S: Generated + HasStore<S>>(value: Option<&Self>, store: &mut S, key: Key<S, Self>);
}

impl<T: Stored> Written for T {
    type Value = T;
    const IS_FORMULA: bool = false;

    #[inline(always)]
    fn admit<S: Generated>(value: Option<&T>, key: Key<S, T>) -> Result<(), Error> {
        match value {
            Some(value) => key::admit(key, value),
            None => key::require_unlocked(key),
        }
    }

    #[inline(always)]
    fn write<S: Generated + HasStore<S>>(value: Option<&T>, store: &mut S, key: Key<S, T>) {
        key::write_unjudged(store, key, |store, slot| match value {
            Some(value) => key::put(store, slot, value.clone(), Source::Explicit),
            None => store.unset(enums::attribute(key.attr()).row.ty, slot),
        });
    }
}

impl<T: Stored> Written for Formula<T> {
    type Value = T;
    const IS_FORMULA: bool = true;

    fn admit<S: Generated>(_: Option<&Self>, _: Key<S, Self>) -> Result<(), Error> {
        Ok(())
    }

    fn write<S: Generated>(_: Option<&Self>, _: &mut S, _: Key<S, Self>) {}
}

/// The type of a field that shows an attribute of type `T`.
#[diagnostic::on_unimplemented(
    message = "the attribute's type is `{T}`, but this field's is `{Self}`",
    label = "write `{T}`, or `Option<{T}>` to know whether it is set, or convert it with `#[attrium(with = ..)]`",
    note = "a field that is itself a view needs `#[attrium(flatten)]`"
)]
pub trait Field<T: Read> {
    fn read(value: T::Ref<'_>, is_set: bool) -> Self;

    /// Whether [`read`](Self::read) would give this. It copies no string or list.
    fn equals(&self, value: T::Ref<'_>, is_set: bool) -> bool;

    /// What to set the attribute to, or `None` to unset it.
    fn value(&self) -> Option<&T>;
}

#[diagnostic::do_not_recommend]
impl<T: Stored + for<'a> Same<T::Ref<'a>>> Field<T> for T {
    #[inline(always)]
    fn read(value: T::Ref<'_>, _: bool) -> Self {
        T::own(value)
    }

    #[inline(always)]
    fn equals(&self, value: T::Ref<'_>, _: bool) -> bool {
        self.is_same(value)
    }

    #[inline(always)]
    fn value(&self) -> Option<&T> {
        Some(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Stored + for<'a> Same<T::Ref<'a>>> Field<T> for Option<T> {
    #[inline(always)]
    fn read(value: T::Ref<'_>, is_set: bool) -> Self {
        is_set.then(|| T::own(value))
    }

    #[inline(always)]
    fn equals(&self, value: T::Ref<'_>, is_set: bool) -> bool {
        self.as_ref().map_or(!is_set, |own| is_set && own.is_same(value))
    }

    #[inline(always)]
    fn value(&self) -> Option<&T> {
        self.as_ref()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Stored + for<'a> Same<T::Ref<'a>>> Field<Formula<T>> for T {
    #[inline(always)]
    fn read(value: T::Ref<'_>, _: bool) -> Self {
        T::own(value)
    }

    fn equals(&self, value: T::Ref<'_>, _: bool) -> bool {
        self.is_same(value)
    }

    fn value(&self) -> Option<&Formula<T>> {
        None
    }
}

/// A value that compares with `R`, which is how `get` lends one.
pub trait Same<R> {
    fn is_same(&self, lent: R) -> bool;
}

impl<T, R: PartialEq<T>> Same<R> for T {
    #[inline(always)]
    fn is_same(&self, lent: R) -> bool {
        lent == *self
    }
}

impl<C, F, S, T> Access<C, F> for Key<S, T>
where
    C: Offers<S>,
    F: Field<T>,
    S: Generated + HasStore<S>,
    T: Written,
{
    #[inline(always)]
    fn read(&self, over: &C) -> F {
        F::read(key::get(over.part(), *self), key::is_set(over.part(), *self))
    }

    #[inline(always)]
    fn differs(&self, over: &C, field: &F) -> bool {
        !field.equals(key::get(over.part(), *self), key::is_set(over.part(), *self))
    }

    #[inline(always)]
    fn admit(&self, field: &F) -> Result<(), Error> {
        T::admit(field.value(), *self)
    }

    #[inline(always)]
    fn write(&self, over: &mut C, field: &F) {
        T::write(field.value(), over.part_mut(), *self);
    }
}

pub const fn bind<C, F, S, T>(key: &'static Key<S, T>) -> Binding<C, F>
where
    C: Offers<S>,
    F: Field<T>,
    S: Generated + HasStore<S>,
    T: Written,
{
    let place = key.place;
    let effort = if T::IS_FORMULA {
        Effort::Never
    } else if place.constant.is_some() {
        Effort::Refuse
    } else if place.is_watched() {
        Effort::ReadBack
    } else if place.can_refuse() || T::Value::IS_SET {
        Effort::Admit
    } else {
        Effort::Put
    };
    let shown = Shown::Value { id: place.id, scope: S::SCOPE, is_converted: false };
    Binding { shown, id: place.id, effort, access: key }
}

/// Puts a field's value in its slot, and nothing else: no limit, formula or force has a say. Only
/// serialising may read such a store.
#[cfg(feature = "serde")]
pub fn overwrite<S: Generated, T: Written>(store: &mut S, key: Key<S, T>, field: &T::Value) {
    if key.place.constant.is_none() {
        field.clone().write(&mut store.views_mut().as_mut()[0], key.place.value);
    }
}

/// The type of a field that says whether a set has a member.
#[diagnostic::on_unimplemented(
    message = "a field with `has` is a `bool`, but this field's type is `{Self}`",
    label = "write `bool`"
)]
pub trait Flag: Copy + From<bool> + Into<bool> {}

#[diagnostic::do_not_recommend]
impl Flag for bool {}

/// The type of an attribute that can have the member `P`.
#[diagnostic::on_unimplemented(
    message = "`has` is for a set, but the attribute's type is `{Self}`",
    label = "`has` takes a member of the attribute's set"
)]
pub trait SetOf<P>: Stored {
    fn has(set: Self::Ref<'_>, member: P) -> bool;
    fn switched(set: Self::Ref<'_>, member: P, on: bool) -> Self;
}

#[diagnostic::do_not_recommend]
impl<P: Member> SetOf<P> for Set<P> {
    #[inline(always)]
    fn has(set: Self, member: P) -> bool {
        set.contains(member)
    }

    fn switched(mut set: Self, member: P, on: bool) -> Self {
        if on {
            set.enable(member);
        } else {
            set.disable(member);
        }
        set
    }
}

impl<C, F, S, T, P> Access<C, F> for (Key<S, T>, P)
where
    C: Offers<S>,
    F: Flag,
    S: Generated + HasStore<S>,
    T: SetOf<P>,
    P: Copy,
{
    #[inline(always)]
    fn read(&self, over: &C) -> F {
        T::has(key::get(over.part(), self.0), self.1).into()
    }

    #[inline(always)]
    fn differs(&self, over: &C, &field: &F) -> bool {
        T::has(key::get(over.part(), self.0), self.1) != field.into()
    }

    fn admit(&self, _: &F) -> Result<(), Error> {
        key::require_unlocked(self.0)
    }

    fn write(&self, over: &mut C, &field: &F) {
        let set = T::switched(key::get(over.part(), self.0), self.1, field.into());
        Written::write(Some(&set), over.part_mut(), self.0);
    }
}

pub const fn bind_member<C, F, S, T, P>(member: &'static (Key<S, T>, P)) -> Binding<C, F>
where
    C: Offers<S>,
    F: Flag,
    S: Generated + HasStore<S>,
    T: SetOf<P>,
    P: Copy,
{
    let id = member.0.place.id;
    let shown = Shown::Member { id, scope: S::SCOPE };
    Binding { shown, id, effort: Effort::ReadBack, access: member }
}

#[diagnostic::on_unimplemented(
    message = "a field that is skipped starts as its `Default`, and `{Self}` has none",
    label = "give this type a `Default`, or put it in an `Option`"
)]
pub trait Skipped: Default {}

#[diagnostic::do_not_recommend]
impl<T: Default> Skipped for T {}

#[inline]
pub fn skipped<T: Skipped>() -> T {
    T::default()
}
