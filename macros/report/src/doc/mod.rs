//! A registry's reference page, in GitHub's Markdown.
//!
//! A [`Selection`] first decides which definitions the page may name. `sections` then writes a
//! table for each kind from the catalog's facts, `matrix` puts the targets side by side, and
//! `graphs` draws implications and pipelines. All text from the definitions passes through
//! `markdown` or `mermaid`, which keep it from being read as markup.

mod flags;
mod graphs;
mod markdown;
mod matrix;
mod mermaid;
mod sections;
mod selection;

pub use self::sections::reference;
pub use self::selection::{Selection, SelectionError};
