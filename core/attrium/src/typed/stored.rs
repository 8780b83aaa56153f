//! How each Rust type sits in a store.

use alloc::borrow::{Cow, ToOwned};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::marker::PhantomData;

use attrium_engine::attribute::AttributeRef;
use attrium_engine::tables::{Heap, IntType, Type};
use attrium_engine::wording::Quoted;
use attrium_engine::write::StoreMut;

use super::enums::{self, Enum};
use super::member_list::MemberList;
use super::set::{self, Bits, Member, Set};
use super::source::Source;
use crate::Error;

/// The type in a [`Key`](crate::Key) that `get` takes, which is every key's. `get` gives a `T::Ref<'_>`.
#[diagnostic::on_unimplemented(
    message = "no attribute has the type `{Self}`",
    label = "write `bool`, an integer, `String`, a registry's enum, a `Set` or a `Vec`"
)]
pub trait Readable: Read {}

#[diagnostic::do_not_recommend]
impl<T: Read> Readable for T {}

/// The type in a [`Key`](crate::Key) that `set` takes, which is all but a [`Formula`].
pub trait Writable: Stored + Readable {}

impl<T: Stored> Writable for T {}

/// In a [`Key`](crate::Key), the type of an attribute that has a `formula`. It can be read as a
/// `T`, and can't be set.
#[derive(Debug)]
pub struct Formula<T>(pub(super) PhantomData<T>);

pub trait Read: 'static {
    /// What `get` gives.
    type Ref<'a>: Copy + Debug + PartialEq;

    fn read<'a>(source: impl Source<'a>, at: u32) -> Self::Ref<'a>;
    fn is_type_of(attribute: AttributeRef<'_>) -> bool;
}

impl<T: Stored> Read for Formula<T> {
    type Ref<'a> = T::Ref<'a>;

    #[inline]
    fn read<'a>(source: impl Source<'a>, at: u32) -> T::Ref<'a> {
        T::read(source, at)
    }

    #[inline]
    fn is_type_of(attribute: AttributeRef<'_>) -> bool {
        attribute.row.is_read_only && T::is_type_of(attribute)
    }
}

/// The Rust type of an attribute.
#[diagnostic::on_unimplemented(
    message = "an attribute of type `{Self}` can't be set",
    note = "an attribute with a `formula` is always its result; one with a `default_formula` can be set"
)]
pub trait Stored: Read + Clone + PartialEq {
    /// Whether it is a set of members, which must be checked even if its attribute has no limits.
    const IS_SET: bool = false;

    fn own(value: Self::Ref<'_>) -> Self;
    fn write(self, store: &mut StoreMut<'_>, at: u32);

    /// Checks the value against the attribute's limits.
    fn admit(&self, _: AttributeRef<'_>) -> Result<(), Error> {
        Ok(())
    }
}

/// Implements [`Read`], for the attributes whose type matches a pattern and names any enum.
macro_rules! read {
    ([$($generics:tt)*] $type:ty => $ref:ty, $pattern:pat $(if $id:ident is $enum:ty)?, |$store:ident, $at:ident| $body:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Read for $type {
            type Ref<'a> = $ref;

            #[inline]
            fn read<'a>($store: impl Source<'a>, $at: u32) -> Self::Ref<'a> {
                $body
            }

            #[inline]
            fn is_type_of(attribute: AttributeRef<'_>) -> bool {
                matches!(attribute.row.ty, $pattern $(if enums::is_type::<$enum>(attribute.tables, $id))?)
            }
        }
    };
}

/// The items of the list at `at`, which is a `Heap::$variant`.
macro_rules! items {
    ($variant:ident, $store:ident, $at:ident) => {
        match $store.list($at) {
            Heap::$variant(items) => &items[..],
            _ => unreachable!("a key has its slot's type"),
        }
    };
}

read!([] bool => bool, Type::Bool, |store, at| store.field(at, 1) != 0);
read!([E: Enum] E => E, Type::Member(id) if id is E, |store, at| enums::widen(store.field(at, Type::MEMBER_BITS) as u16));
read!([] String => &'a str, Type::String, |store, at| store.text(at));
read!([] Vec<String> => &'a [Cow<'static, str>], Type::Strings, |store, at| items!(Strings, store, at));
read!([E: Enum] Vec<E> => MemberList<'a, E>, Type::Members(id) if id is E, |store, at| MemberList::new(items!(U16, store, at)));
read!([P: Member] Set<P> => Self, Type::Set(id) if id is P, |store, at| {
    let mut set = Self::empty();
    set.combine(store.members(at, set::group::<P>().words()), |_, stored| stored);
    set
});

/// [`Stored::own`] for a type that `get` gives by value.
macro_rules! by_value {
    () => {
        #[inline]
        fn own(value: Self) -> Self {
            value
        }
    };
}

#[diagnostic::do_not_recommend]
impl<E: Enum> Stored for Vec<E> {
    fn own(members: MemberList<'_, E>) -> Self {
        members.to_vec()
    }

    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        store.put_heap(at, Heap::U16(self.into_iter().map(Enum::index).collect()));
    }
}

#[diagnostic::do_not_recommend]
impl Stored for bool {
    by_value!();

    #[inline]
    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        store.put_field(at, 1, self.into());
    }
}

#[diagnostic::do_not_recommend]
impl<E: Enum> Stored for E {
    by_value!();

    #[inline]
    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        store.put_field(at, Type::MEMBER_BITS, self.index().into());
    }
}

#[diagnostic::do_not_recommend]
impl<P: Member> Stored for Set<P> {
    const IS_SET: bool = true;

    by_value!();

    #[inline]
    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        self.bits.read(|set| store.members_mut(at, set.len()).copy_from_slice(set));
    }

    fn admit(&self, attribute: AttributeRef<'_>) -> Result<(), Error> {
        Error::unless_empty(self.bits.read(|set| attribute.missing_members(set)))
    }
}

#[diagnostic::do_not_recommend]
impl Stored for String {
    fn own(value: &str) -> Self {
        value.to_owned()
    }

    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        store.put_heap(at, Heap::String(self.into()));
    }

    fn admit(&self, attribute: AttributeRef<'_>) -> Result<(), Error> {
        admit_str(attribute, self)
    }
}

#[diagnostic::do_not_recommend]
impl Stored for Vec<String> {
    fn own(items: Self::Ref<'_>) -> Self {
        items.iter().map(|item| item.clone().into_owned()).collect()
    }

    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        store.put_heap(at, Heap::Strings(self.into_iter().map(Cow::Owned).collect()));
    }

    fn admit(&self, attribute: AttributeRef<'_>) -> Result<(), Error> {
        self.iter().try_for_each(|item| admit_str(attribute, item))
    }
}

fn admit_str(attribute: AttributeRef<'_>, text: &str) -> Result<(), Error> {
    attribute.admit_str(text).map_err(|must_be| attribute.refusal(&must_be, &Quoted(text)).into())
}

macro_rules! integers {
    ($($variant:ident $int:ty),*) => {$(
        read!([] $int => $int, Type::Int(IntType::$variant), |store, at| store.field(at, Self::BITS) as Self);
        read!([] Vec<$int> => &'a [$int], Type::Ints(IntType::$variant), |store, at| items!($variant, store, at));

        #[diagnostic::do_not_recommend]
        impl Stored for $int {
            by_value!();

            #[inline]
            fn write(self, store: &mut StoreMut<'_>, at: u32) {
                store.put_field(at, Self::BITS, self as u64);
            }

            #[inline]
            fn admit(&self, attribute: AttributeRef<'_>) -> Result<(), Error> {
                let admitted = attribute.admit_int(IntType::$variant, (*self).into());
                admitted.map_err(|must_be| attribute.refusal(&must_be, self).into())
            }
        }

        #[diagnostic::do_not_recommend]
        impl Stored for Vec<$int> {
            fn own(items: &[$int]) -> Self {
                items.to_vec()
            }

            fn write(self, store: &mut StoreMut<'_>, at: u32) {
                store.put_heap(at, Heap::$variant(self.into()));
            }

            fn admit(&self, attribute: AttributeRef<'_>) -> Result<(), Error> {
                self.iter().try_for_each(|item| item.admit(attribute))
            }
        }
    )*};
}
integers!(U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16, I32 i32, I64 i64);
