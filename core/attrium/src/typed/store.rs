//! What ties a generated store or `Config` to the engine.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::hash::Hash;

use attrium_engine::plain;
use attrium_engine::store::{Fields, StoreRef};
use attrium_engine::stores::{self, ConfigStores, Stores};
use attrium_engine::tables::Tables;

use super::enums::{self, Enum};
use crate::{Attribute, Error, Value, Warning};

/// A store or a `Config`.
pub trait Generated: Stores + Default + Eq + Hash + Debug + Send + Sync + 'static {
    type Attr: Attribute;
    type TargetEnum: Enum;
    /// The scope of a store. A `Config` has none.
    const SCOPE: Option<u8>;

    fn for_target_index(target: Option<u16>) -> Self;
    fn target_index(&self) -> Option<u16>;
    fn own_fingerprint(&self) -> u128;
}

pub trait RegistryConfig: Generated + ConfigStores {}

/// The `Config` of a registry. Only `registry!` implements it.
pub trait Configuration: RegistryConfig {}

impl<C: RegistryConfig> Configuration for C {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` holds no `{S}`",
    label = "this key is of another scope or registry, or of a table's columns"
)]
pub trait HasStore<S>: Stores {
    fn scope(&self) -> &S;
    fn scope_mut(&mut self) -> &mut S;
}

/// The one view of a scope's store.
#[inline]
pub fn view(store: &impl Stores) -> StoreRef<'_> {
    store.views().as_ref()[0]
}

#[inline]
pub fn set_text<S: Generated>(to: &mut S, name: &str, text: &str) -> Result<Vec<Warning>, Error> {
    let literal = plain::Literal::of(text);
    if let Some(found) = enums::find::<S::Attr>(name).filter(|found| !found.warns)
        && plain::set(S::Attr::TABLES, to.views_mut().as_mut(), found.index, literal)
    {
        return Ok(Vec::new());
    }
    stores::set_text(to, name, text)
}

/// The views of some stores, which outlive the array that they come in.
#[inline]
fn each_view(stores: &impl Stores) -> impl Iterator<Item = StoreRef<'_>> {
    (0..).map_while(|position| stores.views().as_ref().get(position).copied())
}

/// Each attribute and its value.
#[inline]
pub fn values<S: Generated>(stores: &S) -> impl Iterator<Item = (S::Attr, Value)> {
    each_view(stores).flat_map(|store| typed_values(store, store.ids()))
}

/// Each attribute that is set, and its value.
#[inline]
pub fn set_values<S: Generated>(stores: &S) -> impl Iterator<Item = (S::Attr, Value)> {
    each_view(stores).flat_map(|store| typed_values(store, store.set_ids()))
}

#[inline]
fn typed_values<A: Enum>(
    store: StoreRef<'_>,
    ids: impl Iterator<Item = u16>,
) -> impl Iterator<Item = (A, Value)> {
    let fields = Fields::of(store);
    ids.map(
        #[inline(always)]
        move |id| {
            let (ty, slot) = fields.place(id);
            (enums::widen(id), store.value(ty, slot))
        },
    )
}

/// The words of `N` rows of columns, which take `BYTES` bytes at `offset` in the tables' data.
///
/// One cast reads them all, since rustc is slow to evaluate a loop over every word.
pub const fn column_words<const WORDS: usize, const N: usize, const BYTES: usize>(
    tables: &Tables,
    offset: usize,
) -> [[u64; WORDS]; N] {
    let Cow::Borrowed(data) = &tables.data else { panic!("generated tables are borrowed") };
    let bytes: &[u8; BYTES] = data.split_at(offset).1.first_chunk().expect("the rows are whole");
    let mut rows: [[u64; WORDS]; N] = bytemuck::must_cast(*bytes);
    if cfg!(target_endian = "big") {
        let mut words = rows.as_flattened_mut();
        while let [word, rest @ ..] = words {
            *word = word.swap_bytes();
            words = rest;
        }
    }
    rows
}
