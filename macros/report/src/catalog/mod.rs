//! A checked registry, as the tools see it.
//!
//! A [`Catalog`] dereferences to the model. On top of that it gives each definition's [`Fact`]s,
//! the values that targets and rows of columns resolve to, and a [`Configuration`] to try text on.
//! The engine's stores and slots stay within this module.

mod configuration;
mod difference;
mod facts;
mod flags;
mod sources;
mod values;

use std::ops::Deref;

use attrium_codegen::Analysis;
use attrium_codegen::keys::Key;
use attrium_codegen::model::{Id, Item, MemberId, Registry, TypeId};
use attrium_engine::bits;
use attrium_engine::listing::one_line;
use attrium_engine::wording::{Suggester, did_you_mean, unknown};

pub use configuration::{Configuration, Entry, Origin, TextItem};
pub use difference::{Difference, difference};
pub use facts::{Fact, Term, label, plain_line};
pub use flags::owner_kind;
pub(crate) use sources::{Run, Source};
pub use values::{NamedValues, Reading, Undefined, Values};

pub struct Catalog {
    pub analysis: Analysis,
}

impl Deref for Catalog {
    type Target = Registry;

    fn deref(&self) -> &Registry {
        &self.analysis.registry
    }
}

impl Catalog {
    /// The type, variant or module of `item` in Rust.
    pub fn ident(&self, item: Item) -> Option<&str> {
        self.analysis.identifiers.ident(item)
    }

    /// The doc of `item` on one line, after any note that it is deprecated.
    pub fn summary(&self, item: Item) -> String {
        one_line(&self.header(item).doc, self.header(item).note(Key::Deprecated))
    }

    /// What a member implies, less what follows from the rest of that. A graph needs no other arrows.
    pub(crate) fn direct_implications(&self, ty: TypeId, id: MemberId) -> Vec<MemberId> {
        let Some(group) = self.types[ty].group() else { return Vec::new() };
        let mut direct = self.member(ty, id).implies.clone();
        let mut indirect = vec![0; group.words];
        for &implied in &direct {
            let was_indirect = bits::get(&indirect, implied.index());
            bits::add_all(&mut indirect, group.implied(implied));
            bits::put(&mut indirect, implied.index(), was_indirect);
        }
        direct.retain(|it| !bits::get(&indirect, it.index()));
        direct
    }
}

/// A name from the command line that the registry doesn't define.
#[derive(Debug, thiserror::Error)]
#[error("{}{suggestion}", unknown(noun, name, owner.as_deref()))]
pub struct UnknownName {
    noun: &'static str,
    name: String,
    /// The type that was searched for a member.
    owner: Option<String>,
    suggestion: String,
}

impl UnknownName {
    /// The error suggests the nearest of the `known` names.
    pub fn new<'a>(noun: &'static str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let suggestion = did_you_mean(Suggester::default().suggest(name, known).as_ref());
        Self { noun, name: name.into(), owner: None, suggestion }
    }

    pub(crate) fn within(self, owner: &str) -> Self {
        Self { owner: Some(owner.into()), ..self }
    }
}

/// The items that some ids name.
pub fn items<I>(ids: impl IntoIterator<Item = I>, item: fn(I) -> Item) -> Vec<Item> {
    ids.into_iter().map(item).collect()
}

/// Drops each column that has nothing below its heading, which is in the first row.
pub(crate) fn without_empty_columns(mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    for column in (0..rows[0].len()).rev() {
        if rows[1..].iter().all(|row| row[column].is_empty()) {
            for row in &mut rows {
                row.remove(column);
            }
        }
    }
    rows
}
