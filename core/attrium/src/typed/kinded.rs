//! What `derive(Kinded)` calls.

use super::enums::{self, Enum};

pub trait Kinded {
    type Kind: Enum;

    fn kind(&self) -> Self::Kind;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of a registry's enums, so it can't be the kinds",
    label = "name an enum or a subset that the definitions have"
)]
pub trait Kind {}

#[diagnostic::do_not_recommend]
impl<E: Enum> Kind for E {}

pub const fn is_kind<K: Kind>() -> bool {
    true
}

/// The type of a field that is marked `kind`: the enum of kinds, or a subset of it.
#[diagnostic::on_unimplemented(
    message = "this field gives the kind, but `{Self}` is neither `{K}` nor a subset of it",
    label = "write `{K}`"
)]
pub trait GivesKind<K> {
    fn kind(&self) -> K;
}

#[diagnostic::do_not_recommend]
impl<E: Copy + Into<K>, K> GivesKind<K> for E {
    #[inline]
    fn kind(&self) -> K {
        (*self).into()
    }
}

/// What `isa` takes on a `V` that derives `Kinded`: the type in a variant, or a subset of its kinds.
///
/// Only the derive and `registry!` implement it. Two implementations conflict if two variants hold
/// one type under two names, as with an alias. Spell it alike in both.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither the type in a variant of `{V}` nor a subset of its kinds",
    label = "name a type that a variant holds as its one unnamed field, or a subset"
)]
pub trait ClassOf<V> {
    /// `Held` or `Subset`.
    #[doc(hidden)]
    type Sort;

    #[doc(hidden)]
    fn admits(value: &V) -> bool;

    #[doc(hidden)]
    fn get(_: &V) -> Option<&Self> {
        None
    }

    #[doc(hidden)]
    fn get_mut(_: &mut V) -> Option<&mut Self> {
        None
    }
}

pub enum Held {}

pub enum Subset {}

/// A bound, which gets a better error than `Sort = Held` would.
pub trait IsHeld {}

impl IsHeld for Held {}

/// What a `V` can be cast to: the type in one of its variants.
#[diagnostic::on_unimplemented(
    message = "no variant of `{V}` holds a `{Self}` to cast to",
    label = "name a type that a variant holds as its one unnamed field"
)]
pub trait Payload<V>: ClassOf<V> {}

#[diagnostic::do_not_recommend]
impl<V, T: ClassOf<V, Sort: IsHeld>> Payload<V> for T {}

#[inline]
#[track_caller]
pub fn cast<V: Kinded, T: Payload<V>>(value: &V) -> &T {
    let Some(found) = T::get(value) else {
        panic!(
            "a value of kind `{}` was cast to `{}`",
            enums::name(value.kind()),
            core::any::type_name::<T>()
        )
    };
    found
}
