//! A valid registry, and what `show`, `doc` and `diff` tell of each definition.

mod difference;
mod facts;
mod values;

use std::ops::Deref;
use std::path::Path;

use attrium_codegen::keys::Key;
use attrium_codegen::model::{Item, Over, Registry};
use attrium_codegen::{Analysis, Disk};
use attrium_engine::listing::one_line;

pub(crate) use difference::{Difference, difference};
pub(crate) use facts::{Fact, Term, label, plain_line};
pub(crate) use values::{NamedValues, Values};

use crate::console::{self, Failed, Outcome};

pub(crate) struct Catalog {
    pub(crate) analysis: Analysis,
}

impl Deref for Catalog {
    type Target = Registry;

    fn deref(&self) -> &Registry {
        &self.analysis.registry
    }
}

impl Catalog {
    /// Reads the registry at `path`. Its errors are shown, and its warnings left to `check`.
    pub(crate) fn load(path: &Path) -> Outcome<Self> {
        Self::load_with_query(path, None)
    }

    /// Also checks a condition from the command line.
    pub(crate) fn load_with_query(path: &Path, query: Option<(&str, Over)>) -> Outcome<Self> {
        let analysis = attrium_codegen::analyze_with_query(path, &Disk(Path::new("")), query);
        console::report(&analysis.diagnostics, false);
        if analysis.is_valid() { Ok(Self { analysis }) } else { Err(Failed) }
    }

    /// The type, variant or module of `item` in Rust.
    pub(crate) fn ident(&self, item: Item) -> Option<&str> {
        self.analysis.rust_names.ident(item)
    }

    /// The doc of `item` on one line, after any note that it is deprecated.
    pub(crate) fn summary(&self, item: Item) -> String {
        one_line(&self.header(item).doc, self.header(item).note(Key::Deprecated))
    }
}

/// The items that some ids name.
pub(crate) fn items<I>(ids: impl IntoIterator<Item = I>, item: fn(I) -> Item) -> Vec<Item> {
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
