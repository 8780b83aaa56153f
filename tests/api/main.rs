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
mod plain;
mod presets;
mod serial;
mod sets;
mod settings;
mod sizes;
mod stores;
mod target_files;
mod text;
mod view_fields;
mod views;

mod old {
    attrium::registry!("registries/old.toml");
}
