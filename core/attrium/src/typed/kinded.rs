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
    fn admits(value: &V) -> bool;
}

/// What a `V` can be cast to: the type in one of its variants.
#[diagnostic::on_unimplemented(message = "no variant of `{V}` holds a `{Self}` to cast to")]
pub trait Payload<V> {
    fn get(value: &V) -> Option<&Self>;
    fn get_mut(value: &mut V) -> Option<&mut Self>;
}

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
