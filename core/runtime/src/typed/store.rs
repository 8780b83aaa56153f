//! What ties a generated store or `Config` to the engine.

use alloc::vec::Vec;
use core::fmt::Debug;
use core::hash::Hash;

use super::enums::{self, Enum};
use crate::engine::plain;
use crate::engine::store::{Store, StoreMut, StoreRef};
use crate::engine::stores::{self, Stores, Whole};
use crate::tables::Tables;
use crate::{Error, Value, Warning};

/// The store of one scope.
pub trait Scope: Clone + Default + 'static {
    type Attr: Enum;

    fn view(&self) -> StoreRef<'_>;
    fn view_mut(&mut self) -> StoreMut<'_>;
}

impl<S: Scope> Stores for S {
    #[inline]
    fn tables(&self) -> &Tables {
        S::Attr::TABLES
    }

    #[inline]
    fn views(&self) -> impl AsRef<[StoreRef<'_>]> {
        [self.view()]
    }

    #[inline]
    fn views_mut(&mut self) -> impl AsMut<[StoreMut<'_>]> {
        [self.view_mut()]
    }
}

pub trait Typed: Whole + Default + Eq + Hash + Debug + Send + Sync + 'static {
    type Attr: Enum;
}

/// The `Config` of a registry. Only `registry!` implements it.
pub trait Configuration: Typed {}

impl<C: Typed> Configuration for C {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` holds no `{S}`",
    label = "this key is of a table's columns, or of another registry"
)]
pub trait Has<S: Scope> {
    fn scope(&self) -> &S;
    fn scope_mut(&mut self) -> &mut S;
}

#[inline]
pub fn fresh<const N: usize>(tables: &Tables, scope: u8, target: Option<u16>) -> Store<[u64; N]> {
    let mut store = Store::from_parts(scope, [0; N], &[]);
    store.view_mut(tables).reset(target);
    store
}

pub fn apply<A: Enum>(to: &mut impl Stores, text: &str) -> Result<Vec<Warning>, Error> {
    stores::apply(A::TABLES, to.views_mut().as_mut(), text)
}

#[inline]
pub fn set_text<A: Enum>(
    to: &mut impl Stores,
    name: &str,
    text: &str,
) -> Result<Vec<Warning>, Error> {
    if let Some(found) = enums::find::<A>(name).filter(|found| !found.warns)
        && plain::set(A::TABLES, to.views_mut().as_mut(), found.index, text)
    {
        return Ok(Vec::new());
    }
    stores::set_text(A::TABLES, to.views_mut().as_mut(), name, text)
}

/// Each attribute and its value, or only those that are set.
pub fn values<S: Scope>(store: &S, only_set: bool) -> impl Iterator<Item = (S::Attr, Value)> {
    let store = store.view();
    let attributes = store.attributes().filter(move |&(_, slot)| !only_set || store.is_set(slot));
    attributes.map(move |(attribute, slot)| {
        (enums::widen(attribute.id), store.value(attribute.row.ty, slot))
    })
}
