//! What `derive(Kinded)` calls.

use super::enums::{self, Enum};

pub trait Kinded {
    type Kind: Enum;

    fn kind(&self) -> Self::Kind;
}

/// What `isa` takes on a `V`: the type in one of its variants, or a subset of its kinds.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither the type in a variant of `{V}` nor a subset of its kinds"
)]
pub trait Class<V> {
    /// [`Variant`] or [`Subset`]. There is nothing to cast to in a subset.
    type Form;

    fn admits(value: &V) -> bool {
        Self::get(value).is_some()
    }

    fn get(_: &V) -> Option<&Self> {
        None
    }

    fn get_mut(_: &mut V) -> Option<&mut Self> {
        None
    }
}

pub enum Variant {}

pub enum Subset {}

#[inline]
#[track_caller]
pub fn cast<V: Kinded, T: Class<V>>(value: &V) -> &T {
    let Some(found) = T::get(value) else {
        panic!(
            "a value of kind `{}` was cast to `{}`",
            enums::name(value.kind()),
            core::any::type_name::<T>()
        )
    };
    found
}
