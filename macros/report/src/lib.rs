//! Tells what a checked registry says: as text for a terminal, as Markdown, as HTML and as JSON.
//!
//! Everything starts from a [`catalog::Catalog`], which wraps the checker's result. It gives the
//! facts of each definition in one form, so that [`show`], [`doc`] and the comparison of two
//! registries can't disagree about what a key means. It is also the only part that asks the engine
//! for values. [`export`] writes the same definitions as JSON, [`template`] renders that data
//! through Jinja, and [`schema`] describes the format itself. [`config_file`] saves a configuration.
//! Each function returns its text or a
//! typed error, and none prints.
//!
//! This crate is internal, and any release may change it. The `attrium` command is its interface.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

pub mod catalog;
pub mod config_file;
pub mod doc;
pub mod export;
pub mod schema;
pub mod show;
pub mod template;
