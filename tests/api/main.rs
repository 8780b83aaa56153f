//! The Rust API, used as a compiler uses it.

mod args;
mod attributes;
mod columns;
mod enums;
mod fingerprint;
mod flags;
mod forces;
mod formulas;
mod freeze;
mod generic;
mod kinded;
mod loader;
mod merge;
mod pipelines;
mod presets;
mod serial;
mod sets;
mod sizes;
mod stores;
mod target_files;
mod text;
mod views;

mod old {
    attrium::registry!("registries/old.toml");
}
