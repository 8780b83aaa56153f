//! A registry's reference page, in GitHub's Markdown or as one HTML file.
//!
//! A [`Selection`] first decides which definitions the page may name. For Markdown, `sections`
//! then writes a table for each kind from the catalog's facts, `matrix` puts the targets side by side, and
//! `graphs` draws implications and pipelines. All text from the definitions passes through
//! `markdown` or `mermaid`, which keep it from being read as markup. `html` is the other format.

mod flags;
mod graphs;
mod html;
mod markdown;
mod matrix;
mod mermaid;
mod sections;
mod selection;

pub use self::html::page;
pub use self::sections::reference;
pub use self::selection::{Selection, SelectionError};
