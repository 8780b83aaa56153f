//! Typed keys, and how each Rust type sits in a store.

use alloc::borrow::{Cow, ToOwned};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::enums::{self, Enum, Members};
use super::set::{self, Member, Set};
use super::store::Scope;
use crate::Error;
use attrium_engine::attribute::Attribute;
use attrium_engine::store::StoreRef;
use attrium_engine::tables::{Heap, IntType, Slot, Type};
use attrium_engine::wording::Quoted;
use attrium_engine::write::{Source, StoreMut};

/// Names an attribute of type `T` in a store of type `S`, such as `kernel::SIMD_SIZE`.
///
/// It is a constant that holds the attribute's offset, so a read through it is one load.
///
/// ```
/// use attrium::Key;
/// use attrium_defs::kernel;
///
/// fn bump(store: &mut kernel::Attrs, key: Key<kernel::Attrs, i32>) -> Result<(), attrium::Error> {
///     store.set(key, store.get(key) + 1)
/// }
///
/// let mut store = kernel::Attrs::default();
/// assert!(bump(&mut store, kernel::SLM_SIZE).is_ok());
/// assert!(bump(&mut store, kernel::SIMD_SIZE).is_err());
/// ```
pub struct Key<S, T> {
    pub(super) place: Place,
    types: PhantomData<fn() -> (S, T)>,
}

/// A key without its types.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) id: u16,
    pub(super) value: u32,
    pub(super) flag: u32,
    has_limits: bool,
}

pub const fn key<S, T>(id: u16, value: u32, flag: u32, has_limits: bool) -> Key<S, T> {
    Key::at(Place { id, value, flag, has_limits })
}

impl<S, T> Key<S, T> {
    pub(super) const fn at(place: Place) -> Self {
        Self { place, types: PhantomData }
    }
}

impl<S: Scope, T> Key<S, T> {
    /// The attribute, as a member of the registry's `Attr`.
    pub const fn attr(self) -> S::Attr {
        S::Attr::MEMBERS[self.place.id as usize]
    }

    #[inline]
    pub(super) fn slot(self) -> Slot {
        Slot { scope: S::ID, value: self.place.value, flag: self.place.flag }
    }
}

impl<S, T> Clone for Key<S, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, T> Copy for Key<S, T> {}

impl<S: Scope, T> fmt::Debug for Key<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").field(&enums::name(self.attr())).finish()
    }
}

#[inline]
pub fn get<S: Scope, T: Stored>(store: &S, key: Key<S, T>) -> T::Ref<'_> {
    T::read(store.view(), key.place.value)
}

#[inline]
pub fn is_set<S: Scope, T>(store: &S, key: Key<S, T>) -> bool {
    store.view().field(key.place.flag, 1) != 0
}

#[inline]
pub fn set<S: Scope, T: Stored>(store: &mut S, key: Key<S, T>, value: T) -> Result<(), Error> {
    admit(key, &value)?;
    value.write(&mut store.view_mut(), key.place.value);
    store.view_mut().end_write(key.slot(), Source::Explicit);
    Ok(())
}

#[inline]
pub fn set_default<S: Scope, T: Stored>(
    store: &mut S,
    key: Key<S, T>,
    value: T,
) -> Result<(), Error> {
    admit(key, &value)?;
    if !is_set(store, key) {
        value.write(&mut store.view_mut(), key.place.value);
        store.view_mut().end_write(key.slot(), Source::Implicit);
    }
    Ok(())
}

pub fn unset<S: Scope, T>(store: &mut S, key: Key<S, T>) {
    let ty = enums::attribute(key.attr()).row.ty;
    store.view_mut().unset(ty, key.slot());
}

#[inline]
fn admit<S: Scope, T: Stored>(key: Key<S, T>, value: &T) -> Result<(), Error> {
    if key.place.has_limits { value.admit(enums::attribute(key.attr())) } else { Ok(()) }
}

/// The Rust type of an attribute.
pub trait Stored: Clone + PartialEq + 'static {
    /// What `get` gives.
    type Ref<'a>;

    fn read(store: StoreRef<'_>, at: u32) -> Self::Ref<'_>;
    fn own(value: Self::Ref<'_>) -> Self;
    fn write(self, store: &mut StoreMut<'_>, at: u32);

    /// Checks the value against the attribute's limits.
    fn admit(&self, _: Attribute<'_>) -> Result<(), Error> {
        Ok(())
    }
}

/// The items of [`Stored`] for a type that `get` gives by value.
macro_rules! by_value {
    () => {
        type Ref<'a> = Self;

        #[inline]
        fn own(value: Self) -> Self {
            value
        }
    };
}

impl Stored for bool {
    by_value!();

    #[inline]
    fn read(store: StoreRef<'_>, at: u32) -> Self {
        store.field(at, 1) != 0
    }

    #[inline]
    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        store.put_field(at, 1, self.into());
    }
}

impl<E: Enum> Stored for E {
    by_value!();

    #[inline]
    fn read(store: StoreRef<'_>, at: u32) -> Self {
        enums::widen(store.field(at, Type::MEMBER_BITS) as u16)
    }

    #[inline]
    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        store.put_field(at, Type::MEMBER_BITS, self.index().into());
    }
}

impl<P: Member> Stored for Set<P> {
    by_value!();

    #[inline]
    fn read(store: StoreRef<'_>, at: u32) -> Self {
        let mut set = Self::empty();
        set.combine(store.members(at, set::group::<P>().words()), |_, stored| stored);
        set
    }

    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        let group = set::group::<P>();
        let stored = store.members_mut(at, group.words());
        stored.fill(0);
        for member in self {
            group.enable(stored, member.index());
        }
    }
}

impl Stored for String {
    type Ref<'a> = &'a str;

    #[inline]
    fn read(store: StoreRef<'_>, at: u32) -> &str {
        store.text(at)
    }

    fn own(value: &str) -> Self {
        value.to_owned()
    }

    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        store.put_heap(at, Heap::String(self.into()));
    }

    fn admit(&self, attribute: Attribute<'_>) -> Result<(), Error> {
        admit_str(attribute, self)
    }
}

impl Stored for Vec<String> {
    type Ref<'a> = &'a [Cow<'static, str>];

    #[inline]
    fn read(store: StoreRef<'_>, at: u32) -> Self::Ref<'_> {
        let Heap::Strings(items) = store.list(at) else {
            unreachable!("a key has its slot's type")
        };
        items
    }

    fn own(items: Self::Ref<'_>) -> Self {
        items.iter().map(|item| item.clone().into_owned()).collect()
    }

    fn write(self, store: &mut StoreMut<'_>, at: u32) {
        store.put_heap(at, Heap::Strings(self.into_iter().map(Cow::Owned).collect()));
    }

    fn admit(&self, attribute: Attribute<'_>) -> Result<(), Error> {
        self.iter().try_for_each(|item| admit_str(attribute, item))
    }
}

fn admit_str(attribute: Attribute<'_>, text: &str) -> Result<(), Error> {
    attribute.admit_str(text).map_err(|must_be| attribute.refusal(&must_be, &Quoted(text)).into())
}

macro_rules! integers {
    ($($variant:ident $int:ty),*) => {$(
        impl Stored for $int {
            by_value!();

            #[inline]
            fn read(store: StoreRef<'_>, at: u32) -> Self {
                store.field(at, Self::BITS) as Self
            }

            #[inline]
            fn write(self, store: &mut StoreMut<'_>, at: u32) {
                store.put_field(at, Self::BITS, self as u64);
            }

            #[inline]
            fn admit(&self, attribute: Attribute<'_>) -> Result<(), Error> {
                let admitted = attribute.admit_int(IntType::$variant, (*self).into());
                admitted.map_err(|must_be| attribute.refusal(&must_be, self).into())
            }
        }

        impl Stored for Vec<$int> {
            type Ref<'a> = &'a [$int];

            #[inline]
            fn read(store: StoreRef<'_>, at: u32) -> &[$int] {
                let Heap::$variant(items) = store.list(at) else { unreachable!("a key has its slot's type") };
                items
            }

            fn own(items: &[$int]) -> Self {
                items.to_vec()
            }

            fn write(self, store: &mut StoreMut<'_>, at: u32) {
                store.put_heap(at, Heap::$variant(self.into()));
            }

            fn admit(&self, attribute: Attribute<'_>) -> Result<(), Error> {
                self.iter().try_for_each(|item| item.admit(attribute))
            }
        }
    )*};
}
integers!(U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16, I32 i32, I64 i64);
