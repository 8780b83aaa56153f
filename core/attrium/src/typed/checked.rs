//! A way for a derive to report a wrong type once, however often its output names that type.

/// `T`, where `OK` is a call such as `is_viewable::<T>()` that has the bound which `T` must meet.
///
/// If the call doesn't compile, rustc gives this alias no type, and says nothing about its uses.
pub type Checked<T, const OK: bool> = <Proof<OK> as Gives<T>>::Type;

pub struct Proof<const OK: bool>;

pub trait Gives<T> {
    type Type;
}

impl<T, const OK: bool> Gives<T> for Proof<OK> {
    type Type = T;
}
