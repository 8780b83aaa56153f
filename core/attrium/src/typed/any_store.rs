//! What every store and `Config` can do without a key.

use alloc::string::String;
use alloc::vec::Vec;

use attrium_engine::{fingerprint, merge, saving, stores};

use super::edit::{self, Editable};
use super::enums::{self, Enum};
use super::store::{self, Generated, HasStore};
use crate::{Error, Named, Value, Warning};

/// Each scope's `Attrs`, and `Config`. Only `registry!` implements it.
///
/// `S::Attr` is the registry's `Attr`, which is an [`Attribute`](crate::Attribute). A `Config` does
/// each of these in all its scopes, and reads an attribute from the first scope that has it.
///
/// ```
/// use attrium::{Error, Store};
/// use attrium_defs::{Config, kernel};
///
/// fn parse<S: Store>(text: &str) -> Result<S, Error> {
///     let mut store = S::default();
///     store.apply(text)?;
///     Ok(store)
/// }
///
/// assert_eq!(parse::<kernel::Attrs>("SimdSize=16")?.to_toml()?, "SimdSize = 16\n");
/// assert!(parse::<Config>("NumGRF=256")?.covers(&parse("NumGRF=128")?).is_ok());
/// # Ok::<(), Error>(())
/// ```
pub trait Store: Generated {
    /// The registry's `Target`.
    type Target: Named;

    /// The values of `target`, with none set.
    fn for_target(target: Self::Target) -> Self {
        Self::for_target_index(Some(target.index()))
    }

    /// The target that it was made for, unless that came from a file.
    fn target(&self) -> Option<Self::Target> {
        self.target_index().and_then(enums::from_index)
    }

    /// The name of its target, whether that is built in or came from a file.
    fn target_name(&self) -> Option<&'static str> {
        self.target_index().map(|id| Self::Attr::TABLES.target_name(id))
    }

    /// The values of the same target, with none set.
    #[must_use]
    fn fresh(&self) -> Self {
        Self::for_target_index(self.target_index())
    }

    /// Applies text such as `SimdSize=16, NoBarrier, +fp64`, and gives its warnings.
    ///
    /// # Errors
    ///
    /// Each item that is malformed, unknown or outside its limits, or each formula that would fail.
    /// Nothing changes.
    fn apply(&mut self, text: &str) -> Result<Vec<Warning>, Error> {
        stores::apply(self, text)
    }

    /// Sets one attribute from the text of its whole value. Only a string can be empty.
    ///
    /// # Errors
    ///
    /// The name is unknown, the value is malformed or outside its limits, or a formula would fail.
    /// Nothing changes.
    fn set_text(&mut self, name: &str, value: &str) -> Result<Vec<Warning>, Error> {
        store::set_text(self, name, value)
    }

    /// An attribute's value, if it has the attribute.
    #[inline]
    fn value(&self, attr: Self::Attr) -> Option<Value> {
        self.views().as_ref().iter().find_map(|store| store.value_of(attr.index()))
    }

    /// Gives an attribute a value, and marks it as set.
    ///
    /// # Errors
    ///
    /// It lacks the attribute, the attribute doesn't take the value, or a formula would fail.
    /// Nothing changes.
    fn set_value(&mut self, attr: Self::Attr, value: &Value) -> Result<(), Error> {
        stores::set_value(self, attr.index(), value)
    }

    /// Gives an attribute the target's value again, if it has the attribute.
    ///
    /// # Errors
    ///
    /// A formula would fail. Nothing changes.
    fn unset_value(&mut self, attr: Self::Attr) -> Result<(), Error> {
        stores::unset(self, attr.index())
    }

    /// Lends a view of it to `body`, and then writes the fields that `body` changed.
    ///
    /// # Errors
    ///
    /// `body` fails, a new value is refused, or a formula would fail. Nothing changes.
    fn edit<E: Editable<Self>, T>(
        &mut self,
        body: impl FnOnce(&mut E) -> Result<T, Error>,
    ) -> Result<T, Error> {
        edit::edit(self, body)
    }

    /// Each attribute and its value, scope by scope, in declaration order.
    fn iter(&self) -> impl Iterator<Item = (Self::Attr, Value)> {
        store::values(self)
    }

    /// As [`iter`](Self::iter), for the attributes that are set.
    fn iter_set(&self) -> impl Iterator<Item = (Self::Attr, Value)> {
        store::set_values(self)
    }

    /// Takes in an inlined callee's values, by each attribute's `merge` policy.
    ///
    /// # Errors
    ///
    /// Each attribute whose policy refuses, or each formula that would fail. Nothing changes.
    fn merge(&mut self, callee: &Self) -> Result<(), Error> {
        merge::merge_static(self, callee)
    }

    /// Checks that merging `request` into this would be accepted, and would change no value.
    ///
    /// # Errors
    ///
    /// Each attribute for which that is not so, with both values. So is each tracked attribute that
    /// differs and has no `merge`, unless it follows a formula on both sides.
    fn covers(&self, request: &Self) -> Result<(), Error> {
        merge::covers_static(self, request)
    }

    /// A hash of the target and the tracked attributes, for cache keys.
    fn fingerprint(&self) -> u128 {
        self.own_fingerprint()
    }

    /// Whether each attribute has the same value in both, whatever their targets and set flags.
    fn values_eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.views(), other.views());
        ours.as_ref()
            .iter()
            .zip(theirs.as_ref())
            .all(|(ours, &theirs)| ours.has_same_values(theirs))
    }

    /// As [`fingerprint`](Self::fingerprint), without the target's name or the set flags.
    fn values_fingerprint(&self) -> u128 {
        fingerprint::values(self.views().as_ref())
    }

    /// What is set, as text for [`apply`](Self::apply).
    ///
    /// # Errors
    ///
    /// In a `Config`, an attribute is set differently in two scopes, which text can't say.
    fn to_text(&self) -> Result<String, Error> {
        saving::to_text(self.views().as_ref())
    }

    /// What is set, as a configuration file.
    ///
    /// # Errors
    ///
    /// As for [`to_text`](Self::to_text); or a set lacks a member that its `implied_by_all` would add.
    fn to_toml(&self) -> Result<String, Error> {
        saving::to_toml(self.views().as_ref())
    }
}

impl<S: Generated> Store for S {
    type Target = S::TargetEnum;
}

/// What takes the keys of the store `S`: that store, and a `Config` that has it.
pub trait Holds<S: Store>: HasStore<S> {}

impl<S: Store, H: HasStore<S>> Holds<S> for H {}
