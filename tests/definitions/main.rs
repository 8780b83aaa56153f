//! Reading, checking and proving definitions.

mod diagnostics;
mod expressions;
mod extend;
mod flags;
mod folder;
mod freeze;
mod limits;
mod lookup;
mod proof;
mod recovery;
mod table_form;
mod target_files;
