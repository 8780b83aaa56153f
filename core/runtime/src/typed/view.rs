//! What `derive(View)` calls.
//!
//! The derive binds each field once, in a constant, so each misuse is one error.

use alloc::vec::Vec;

use super::enums::{Enum, Members};
use super::key::{self, Key, Place};
use super::set::{self, Member, Set};
use super::store::{Generated, HasStore, RegistryConfig, view};
use super::stored::{Formula, Stored};
use crate::{Error, Fault};
use attrium_engine::tables::Switch;
use attrium_engine::write::Source;

/// The type of a field that shows an attribute of type `T`.
#[diagnostic::on_unimplemented(
    message = "the attribute's type is `{T}`, but this field's is `{Self}`",
    label = "write `{T}`, or `Option<{T}>` to know whether it is set"
)]
pub trait Field<T>: PartialEq {
    fn read<S: Generated>(store: &impl HasStore<S>, key: Key<S, T>) -> Self;
    fn write<S: Generated>(
        &self,
        store: &mut impl HasStore<S>,
        key: Key<S, T>,
    ) -> Result<(), Error>;
}

#[diagnostic::do_not_recommend]
impl<T: Stored> Field<T> for T {
    #[inline]
    fn read<S: Generated>(store: &impl HasStore<S>, key: Key<S, T>) -> Self {
        T::own(key::get(store, key))
    }

    fn write<S: Generated>(
        &self,
        store: &mut impl HasStore<S>,
        key: Key<S, T>,
    ) -> Result<(), Error> {
        key::set(store, key, self.clone())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Stored> Field<T> for Option<T> {
    #[inline]
    fn read<S: Generated>(store: &impl HasStore<S>, key: Key<S, T>) -> Self {
        key::is_set(store, key).then(|| T::own(key::get(store, key)))
    }

    fn write<S: Generated>(
        &self,
        store: &mut impl HasStore<S>,
        key: Key<S, T>,
    ) -> Result<(), Error> {
        match self {
            Some(value) => return key::set(store, key, value.clone()),
            None => key::unset(store, key),
        }
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Stored> Field<Formula<T>> for T {
    #[inline]
    fn read<S: Generated>(store: &impl HasStore<S>, key: Key<S, Formula<T>>) -> Self {
        T::own(key::get(store, key))
    }

    /// The formula decides, so what the field holds is of no account.
    fn write<S: Generated>(
        &self,
        _: &mut impl HasStore<S>,
        _: Key<S, Formula<T>>,
    ) -> Result<(), Error> {
        Ok(())
    }
}

/// Ties a field of type `F` to an attribute in the configuration `C`.
pub struct Binding<C, F> {
    place: Place,
    /// For a `has` field.
    member: Option<&'static dyn Indexed>,
    read: fn(&Self, &C) -> F,
    write: fn(&Self, &mut C, &F) -> Result<(), Error>,
}

pub const fn bind<C: HasStore<S>, F: Field<T>, S: Generated, T>(key: Key<S, T>) -> Binding<C, F> {
    Binding {
        place: key.place,
        member: None,
        read: |binding, config| F::read::<S>(config, Key::at(binding.place)),
        write: |binding, config, value| value.write::<S>(config, Key::at(binding.place)),
    }
}

pub const fn bind_member<C: HasStore<S>, S: Generated, P: Member>(
    key: Key<S, Set<P>>,
    member: &'static P,
) -> Binding<C, bool> {
    Binding {
        place: key.place,
        member: Some(member),
        read: |binding, config| {
            view(config.scope()).field(binding.place.value + u32::from(binding.member()), 1) != 0
        },
        write: |binding, config, &on| {
            let (group, switch) = (set::group::<P>(), Switch { member: binding.member(), on });
            key::write(config, Key::<S, Set<P>>::at(binding.place), |store, slot| {
                group.switch(store.members_mut(slot.value, group.words()), switch);
                store.end_write(slot, Source::Explicit);
            });
            Ok(())
        },
    }
}

/// A member whose type is forgotten. Generic code can't take its discriminant in a constant.
trait Indexed {
    fn index(&self) -> u16;
}

impl<E: Enum> Indexed for E {
    fn index(&self) -> u16 {
        Enum::index(*self)
    }
}

impl<C, F> Binding<C, F> {
    #[inline]
    fn member(&self) -> u16 {
        self.member.map_or(0, Indexed::index)
    }
}

impl<C: RegistryConfig, F> Binding<C, F> {
    #[inline]
    pub fn read(&self, config: &C) -> F {
        (self.read)(self, config)
    }

    pub const fn id(&self) -> u16 {
        self.place.id
    }

    pub const fn attr(&self) -> C::Attr {
        C::Attr::MEMBERS[self.place.id as usize]
    }
}

/// The attributes that a view reads, each once.
pub struct Reads<A, const N: usize> {
    attrs: [A; N],
    len: usize,
}

impl<A: Copy, const N: usize> Reads<A, N> {
    pub const fn new(mut attrs: [A; N], ids: [u16; N]) -> Self {
        let (mut len, mut at) = (0, 0);
        while at < N {
            let mut first = 0;
            while ids[first] != ids[at] {
                first += 1;
            }
            if first == at {
                attrs[len] = attrs[at];
                len += 1;
            }
            at += 1;
        }
        Self { attrs, len }
    }

    pub const fn as_slice(&self) -> &[A] {
        self.attrs.split_at(self.len).0
    }
}

/// Writes fields to a copy of a configuration, which replaces it if all are admitted.
pub struct Writer<'a, C> {
    config: &'a mut C,
    copy: C,
    faults: Vec<Fault>,
}

impl<'a, C: RegistryConfig> Writer<'a, C> {
    pub fn new(config: &'a mut C) -> Self {
        Self { copy: config.clone(), config, faults: Vec::new() }
    }

    #[must_use]
    pub fn field<F: PartialEq>(mut self, binding: &Binding<C, F>, value: &F) -> Self {
        if binding.read(self.config) != *value
            && let Err(error) = (binding.write)(binding, &mut self.copy, value)
        {
            self.faults.extend(error.into_faults());
        }
        self
    }

    pub fn finish(self) -> Result<(), Error> {
        Error::unless_empty(self.faults).map(|()| *self.config = self.copy)
    }
}
