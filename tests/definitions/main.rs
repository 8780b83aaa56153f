//! Reading, checking and proving definitions.

mod diagnostics;
mod folder;
mod limits;
mod lookup;
mod proof;
mod recovery;
