//! Typed keys, and reading and writing through them.

use core::fmt;
use core::marker::PhantomData;

use attrium_engine::attribute::AttributeRef;
use attrium_engine::stores;
use attrium_engine::tables::{At, Slot};
use attrium_engine::write::{Source, StoreMut};

use super::enums::{self, Enum, Members};
use super::source::Constant;
use super::store::{Generated, HasStore, view};
use super::stored::{Read, Stored};
use crate::{Error, Holds, Readable, Writable};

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
    flag: u32,
    /// Where its `Watch` is in the tables, or 0 if no formula bears on it.
    watch: u32,
    /// Whether a write to it can leave a formula without a result.
    can_fail: bool,
    has_limits: bool,
    /// Whether every write is refused, since it is frozen or has a `formula`.
    is_locked: bool,
    /// The value of a constant, which no store has.
    pub(super) constant: Option<Constant>,
}

impl Place {
    /// Whether a formula or a force bears on it, so that a write may change other attributes.
    pub(super) const fn is_watched(self) -> bool {
        self.watch != 0
    }

    /// Whether [`admit`] can refuse a value, sets aside.
    pub(super) const fn can_refuse(self) -> bool {
        self.has_limits || self.is_locked
    }
}

pub const fn key<S, T>(id: u16, value: u32, flag: u32, has_limits: bool) -> Key<S, T> {
    let (watch, can_fail, is_locked, constant) = (0, false, false, None);
    Key::at(Place { id, value, flag, watch, can_fail, has_limits, is_locked, constant })
}

pub const fn constant_key<S, T>(id: u16, value: Constant) -> Key<S, T> {
    let mut key = key(id, 0, 0, false).frozen();
    key.place.constant = Some(value);
    key
}

impl<S, T> Key<S, T> {
    #[doc(hidden)]
    #[must_use]
    pub const fn watched(mut self, watch: u32, can_fail: bool) -> Self {
        (self.place.watch, self.place.can_fail) = (watch, can_fail);
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn frozen(mut self) -> Self {
        self.place.is_locked = true;
        self
    }

    const fn at(place: Place) -> Self {
        Self { place, types: PhantomData }
    }
}

impl<S: Generated, T> Key<S, T> {
    /// The attribute, as a member of the registry's `Attr`.
    pub const fn attr(self) -> S::Attr {
        S::Attr::MEMBERS[self.place.id as usize]
    }

    /// The key of an attribute that is known only at run time, if it has the type `T` and is in the
    /// scope of `S`. An attribute with a `formula` has a key of its plain type too, and a write
    /// through that fails.
    ///
    /// ```
    /// use attrium::Key;
    /// use attrium_defs::{Attr, kernel};
    ///
    /// let key = Key::<kernel::Attrs, bool>::of(Attr::NoBarrier).unwrap();
    /// assert!(!kernel::Attrs::default().get(key));
    /// assert!(Key::<kernel::Attrs, String>::of(Attr::NoBarrier).is_none());
    /// ```
    #[inline(always)]
    pub fn of(attr: S::Attr) -> Option<Self>
    where
        T: Readable,
    {
        let (attribute, scope) = (enums::attribute(attr), S::SCOPE?);
        let (id, row) = (attribute.id, attribute.row);
        if !T::is_type_of(attribute) {
            return None;
        }
        let Some(slot) = attribute.slot(scope) else {
            let value = Constant::of(attribute)?;
            return attribute.constant_scopes().has(scope).then(|| constant_key(id, value));
        };
        let mut key = key(id, slot.value, slot.flag, row.limits.is_some());
        if let Some(watch) = slot.watch {
            key = key.watched(watch.offset(), attribute.tables.can_fail(slot));
        }
        key.place.is_locked = row.is_frozen || row.is_read_only;
        Some(key)
    }
}

/// For code that is generic over the store. `holder` is that store, or a `Config` that has it.
impl<S: Generated, T> Key<S, T> {
    /// As the store's own `get`.
    #[inline]
    pub fn get_from(self, holder: &impl Holds<S>) -> T::Ref<'_>
    where
        T: Readable,
    {
        get(holder, self)
    }

    /// As the store's own `is_set`.
    #[inline]
    pub fn is_set_in(self, holder: &impl Holds<S>) -> bool {
        is_set(holder, self)
    }

    /// As the store's own `set`.
    ///
    /// # Errors
    ///
    /// The attribute doesn't take the value, or a formula would fail. Nothing changes.
    #[inline]
    pub fn set_in(self, holder: &mut impl Holds<S>, value: T) -> Result<(), Error>
    where
        T: Writable,
    {
        set(holder, self, value)
    }
}

impl<S, T> Clone for Key<S, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, T> Copy for Key<S, T> {}

impl<S: Generated, T> fmt::Debug for Key<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").field(&enums::name(self.attr())).finish()
    }
}

#[inline]
pub fn get<S: Generated, T: Read>(holder: &impl HasStore<S>, key: Key<S, T>) -> T::Ref<'_> {
    match key.place.constant {
        Some(value) => T::read(value, 0),
        None => T::read(view(holder.scope()), key.place.value),
    }
}

#[inline]
pub fn is_set<S: Generated, T>(holder: &impl HasStore<S>, key: Key<S, T>) -> bool {
    key.place.constant.is_none() && view(holder.scope()).field(key.place.flag, 1) != 0
}

#[inline]
pub fn set<S: Generated, T: Stored>(
    holder: &mut impl HasStore<S>,
    key: Key<S, T>,
    value: T,
) -> Result<(), Error> {
    admit(key, &value)?;
    write(holder, key, |store, slot| put(store, slot, value, Source::Explicit))
}

#[inline]
pub fn set_default<S: Generated, T: Stored>(
    holder: &mut impl HasStore<S>,
    key: Key<S, T>,
    value: T,
) -> Result<(), Error> {
    admit(key, &value)?;
    if is_set(holder, key) {
        return Ok(());
    }
    write(holder, key, |store, slot| put(store, slot, value, Source::Implicit))
}

#[inline]
pub fn unset<S: Generated, T>(holder: &mut impl HasStore<S>, key: Key<S, T>) -> Result<(), Error> {
    require_unlocked(key)?;
    write(holder, key, |store, slot| store.unset(enums::attribute(key.attr()).row.ty, slot))
}

#[inline]
pub(super) fn put<T: Stored>(store: &mut StoreMut<'_>, slot: Slot, value: T, source: Source) {
    value.write(store, slot.value);
    store.end_write(slot, source);
}

/// As [`write_unjudged`], and undoes the write if it leaves a formula without a result.
#[inline]
fn write<S: Generated, T>(
    holder: &mut impl HasStore<S>,
    key: Key<S, T>,
    change: impl FnOnce(&mut StoreMut<'_>, Slot),
) -> Result<(), Error> {
    if !key.place.can_fail {
        write_unjudged(holder, key, change);
        return Ok(());
    }
    let slot = slot(holder, key);
    stores::transact(holder, |stores| {
        let store = stores.iter_mut().find(|store| store.scope == slot.scope);
        change(store.expect("a holder has the store of its key"), slot);
        stores::adopt_all(stores);
    })
}

/// Lets `change` write to the key's slot, and then updates the stores of `holder` that remember it.
#[inline]
pub(super) fn write_unjudged<S: Generated, T>(
    holder: &mut impl HasStore<S>,
    key: Key<S, T>,
    change: impl FnOnce(&mut StoreMut<'_>, Slot),
) {
    let slot = slot(holder, key);
    change(&mut holder.scope_mut().views_mut().as_mut()[0], slot);
    if S::Attr::TABLES.is_exported(slot) {
        stores::adopt_all(holder.views_mut().as_mut());
    }
}

#[inline]
fn slot<S: Generated, T>(holder: &impl HasStore<S>, key: Key<S, T>) -> Slot {
    let Place { value, flag, watch, .. } = key.place;
    let watch = (watch != 0).then_some(At::new(watch as usize));
    Slot { scope: view(holder.scope()).scope, value, flag, watch }
}

#[inline]
pub(super) fn admit<S: Generated, T: Stored>(key: Key<S, T>, value: &T) -> Result<(), Error> {
    require_unlocked(key)?;
    if key.place.has_limits || T::IS_SET {
        value.admit(enums::attribute(key.attr()))?;
    }
    Ok(())
}

/// Fails if nothing can be written through the key.
#[inline]
pub(super) fn require_unlocked<S: Generated, T>(key: Key<S, T>) -> Result<(), Error> {
    if key.place.is_locked { Err(locked(enums::attribute(key.attr()))) } else { Ok(()) }
}

#[cold]
fn locked(attribute: AttributeRef<'_>) -> Error {
    attribute.refuse_if_frozen().err().unwrap_or_else(|| attribute.read_only_fault().into())
}
