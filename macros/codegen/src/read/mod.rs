//! From files to the model. Only shapes are checked here.

mod fields;
mod files;
mod items;
pub mod keys;

pub(crate) use files::documents;
pub(crate) use items::model;
