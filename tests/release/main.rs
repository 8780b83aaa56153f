//! What release 0.1.0 promised. These tests must pass unchanged in every later version, so a failure
//! is mended in attrium and never here.
//!
//! That release wrote the files in `data/`, apart from the inputs in `data/config/` and the `.ir`
//! sources. `registries/gpu/` is a copy of its `defs/`. `api/` lists its public items for
//! `.ci/check-api`.
//!
//! Nothing here depends on the wording of a message or a listing, or on the size of a store.

#![allow(deprecated, reason = "deprecated definitions must keep working too")]

mod configuration;
mod definitions;
mod ir;
mod program;
mod stored;
mod support;

/// A registry that uses every key of the format.
mod dsp {
    attrium::registry!("registries/dsp/registry.toml");
}

/// The definitions that the release shipped.
mod gpu {
    attrium::registry!("registries/gpu/registry.toml");
}
