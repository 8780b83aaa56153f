//! Users' crates, built with Cargo, and the `attrium` command beside the macro.

mod agreement;
mod awkward;
mod builds;
mod project;
mod ui;
