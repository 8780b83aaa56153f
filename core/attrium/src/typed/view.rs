//! What `derive(View)` calls.
//!
//! The derive binds each field once, in a constant, so each misuse is one error.
//!
//! Writing a view goes over its fields twice. The first time it writes those that differ from the
//! configuration. One such write can change another field's attribute, through `implies` or a
//! formula, so the second time it checks that each field reads back as it was written.

use alloc::format;
use alloc::vec::Vec;

use attrium_engine::attribute::AttributeRef;
use attrium_engine::store::StoreRef;
use attrium_engine::tables::Switch;
use attrium_engine::validate;
use attrium_engine::write::Source;

use super::enums::{self, Enum, Members};
use super::key::{self, Key, Place};
use super::set::{self, Member, Set};
use super::store::{Generated, HasStore, RegistryConfig, view};
use super::stored::{Formula, Stored};
use crate::{Error, Fault, FaultKind};

/// The type of a field that shows an attribute of type `T`.
#[diagnostic::on_unimplemented(
    message = "the attribute's type is `{T}`, but this field's is `{Self}`",
    label = "write `{T}`, or `Option<{T}>` to know whether it is set"
)]
pub trait Field<T>: PartialEq {
    /// Whether it shows a `formula`, which is read and never written.
    const IS_FORMULA: bool = false;

    fn read<S: Generated>(store: &impl HasStore<S>, key: Key<S, T>) -> Self;

    /// It may leave a formula failing, which a later field may mend.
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
        key::admit(key, self)?;
        key::write_unjudged(store, key, |store, slot| {
            key::put(store, slot, self.clone(), Source::Explicit);
        });
        Ok(())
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
        if let Some(value) = self {
            return Field::<T>::write(value, store, key);
        }
        key::require_unlocked(key)?;
        let ty = enums::attribute(key.attr()).row.ty;
        key::write_unjudged(store, key, |store, slot| store.unset(ty, slot));
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Stored> Field<Formula<T>> for T {
    const IS_FORMULA: bool = true;

    #[inline]
    fn read<S: Generated>(store: &impl HasStore<S>, key: Key<S, Formula<T>>) -> Self {
        T::own(key::get(store, key))
    }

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
    is_formula: bool,
    /// For a `has` field.
    member: Option<&'static dyn Indexed>,
    read: fn(&Self, &C) -> F,
    write: fn(&Self, &mut C, &F) -> Result<(), Error>,
}

pub const fn bind<C: HasStore<S>, F: Field<T>, S: Generated, T>(key: Key<S, T>) -> Binding<C, F> {
    Binding {
        place: key.place,
        is_formula: F::IS_FORMULA,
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
        is_formula: false,
        member: Some(member),
        read: |binding, config| {
            binding
                .place
                .source(view(config.scope()))
                .field(binding.place.value + u32::from(binding.member()), 1)
                != 0
        },
        write: |binding, config, &on| {
            let (group, switch) = (set::group::<P>(), Switch { member: binding.member(), on });
            let key = Key::<S, Set<P>>::at(binding.place);
            key::require_unlocked(key)?;
            key::write_unjudged(config, key, |store, slot| {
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

/// A struct that derives `View`.
pub trait Fields<C> {
    /// Shows `visitor` each field that is bound to an attribute, in order.
    fn visit(&self, visitor: &mut impl Visitor<C>);
}

pub trait Visitor<C> {
    fn field<F: PartialEq>(&mut self, name: &str, binding: &Binding<C, F>, value: &F);
}

/// Which fields must read back as the view has them.
#[derive(Clone, Copy, PartialEq)]
pub enum Checked {
    All,
    /// Those that differed from the configuration. The rest may follow whatever they follow.
    Written,
}

/// Writes the fields that differ from `config`, or none.
pub fn write<C: RegistryConfig>(
    view: &impl Fields<C>,
    config: &mut C,
    checked: Checked,
) -> Result<(), Error> {
    let mut writer = Writer { old: config, new: None, faults: Vec::new() };
    view.visit(&mut writer);
    let Writer { new, faults, .. } = writer;
    Error::unless_empty(faults)?;
    let Some(new) = new else { return Ok(()) };
    Error::unless_empty(validate::failing_formulas(new.views().as_ref()))?;

    let mut checker = Checker { old: config, new: &new, checked, faults: Vec::new() };
    view.visit(&mut checker);
    Error::unless_empty(checker.faults)?;
    *config = new;
    Ok(())
}

struct Writer<'a, C> {
    old: &'a C,
    /// A copy of `old`, which is made for the first field that differs.
    new: Option<C>,
    faults: Vec<Fault>,
}

impl<C: RegistryConfig> Visitor<C> for Writer<'_, C> {
    #[inline]
    fn field<F: PartialEq>(&mut self, _: &str, binding: &Binding<C, F>, value: &F) {
        if !binding.is_formula && binding.read(self.old) != *value {
            let new = self.new.get_or_insert_with(|| self.old.clone());
            if let Err(error) = (binding.write)(binding, new, value) {
                self.faults.extend(error.into_faults());
            }
        }
    }
}

struct Checker<'a, C> {
    old: &'a C,
    new: &'a C,
    checked: Checked,
    faults: Vec<Fault>,
}

impl<C: RegistryConfig> Visitor<C> for Checker<'_, C> {
    #[inline]
    fn field<F: PartialEq>(&mut self, name: &str, binding: &Binding<C, F>, value: &F) {
        if binding.is_formula || binding.read(self.new) == *value {
            return;
        }
        if self.checked == Checked::All || binding.read(self.old) != *value {
            let attribute = enums::attribute(binding.attr());
            let stores = self.new.views();
            self.faults.push(not_read_back(name, attribute, stores.as_ref(), self.checked));
        }
    }
}

#[cold]
fn not_read_back(
    field: &str,
    attribute: AttributeRef<'_>,
    stores: &[StoreRef<'_>],
    checked: Checked,
) -> Fault {
    let cause = match stores.iter().find_map(|it| it.holding_force(attribute.slot(it.scope)?)) {
        Some(force) => {
            format!("force `{}` decides `{}`", attribute.tables.str(force.name), attribute.name())
        }
        None => format!("another field changes `{}` too", attribute.name()),
    };
    let advice = match checked {
        Checked::All => "; to change some fields and let the others follow, use `edit`",
        Checked::Written => "",
    };
    let message =
        format!("the field `{field}` would not read back as it is written, since {cause}{advice}");
    attribute.fault(FaultKind::View, message)
}
