//! What `set` takes for each type of attribute.

use alloc::borrow::{Cow, ToOwned};
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::enums::Enum;
use super::member_list::MemberList;
use super::set::{Member, Set};
use super::stored::Formula;

/// A value that `set` takes for an attribute of type `T`.
///
/// That is `T` itself, `&str` for a string, a slice or an array for a list, and an array of members
/// to enable for a set. No integer converts to another, so a literal takes the attribute's type.
#[diagnostic::on_unimplemented(message = "an attribute of type `{T}` can't be set to a `{Self}`")]
pub trait Assign<T>: Convert<T> {}

impl<T, V: Convert<T>> Assign<T> for V {}

#[diagnostic::on_unimplemented(message = "an attribute of type `{T}` can't be set to a `{Self}`")]
pub trait Convert<T> {
    fn convert(self) -> T;
}

macro_rules! conversions {
    ($([$($generics:tt)*] $from:ty => $to:ty, $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Convert<$to> for $from {
            #[inline]
            fn convert(self) -> $to {
                $convert(self)
            }
        }
    )*};
}

fn strings(items: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect()
}

conversions! {
    [] bool => bool, From::from;
    [E: Enum] E => E, From::from;
    [P: Member] Set<P> => Set<P>, From::from;
    [P: Member, const N: usize] [P; N] => Set<P>, |members| Set::from_iter(members).with_implied();
    [E: Enum] Vec<E> => Vec<E>, From::from;
    [E: Enum] &Vec<E> => Vec<E>, Clone::clone;
    [E: Enum] &[E] => Vec<E>, From::from;
    [E: Enum, const N: usize] [E; N] => Vec<E>, From::from;
    [E: Enum, const N: usize] &[E; N] => Vec<E>, From::from;
    [E: Enum] MemberList<'_, E> => Vec<E>, Vec::from_iter;
    [] String => String, From::from;
    [] &str => String, From::from;
    [] &String => String, From::from;
    [] Cow<'_, str> => String, From::from;
    [S: AsRef<str>] Vec<S> => Vec<String>, strings;
    [S: AsRef<str>] &Vec<S> => Vec<String>, strings;
    [S: AsRef<str>] &[S] => Vec<String>, strings;
    [S: AsRef<str>, const N: usize] [S; N] => Vec<String>, strings;
    [S: AsRef<str>, const N: usize] &[S; N] => Vec<String>, strings;
    // `set` refuses a formula's key. This spares the user a second error about the value.
    [T, V] V => Formula<T>, |_| Formula(PhantomData);
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        conversions! {
            [] $int => $int, From::from;
            [] Vec<$int> => Vec<$int>, From::from;
            [] &Vec<$int> => Vec<$int>, Clone::clone;
            [] &[$int] => Vec<$int>, From::from;
            [const N: usize] [$int; N] => Vec<$int>, From::from;
            [const N: usize] &[$int; N] => Vec<$int>, From::from;
        }
    )*};
}
integers!(u8 u16 u32 u64 i8 i16 i32 i64);
