//! The Rust API, used as a compiler uses it.

mod args;
mod attributes;
mod enums;
mod fingerprint;
mod kinded;
mod loader;
mod merge;
mod pipelines;
mod serial;
mod sets;
mod stores;
mod text;
mod views;

mod old {
    attrium::registry!("registries/old.toml");
}
