//! A user's program, which names every public item of `attrium` and of generated code.

mod derives;
mod enums;
mod own_items;
mod pipelines;
mod stores;
mod traits;
