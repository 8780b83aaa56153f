//! What users stored with a release opens whole in every later one.
//!
//! The first release (36f68f3) wrote `data/dsp/`, `data/gpu/` and the `.out` files of `data/ir/`.
//! The second (2d7b33d) wrote `data/npu/`. The registries and `data/config/` are the inputs that
//! they were given. None of these files may be edited: if a test here fails, mend attrium.

#![allow(deprecated, reason = "deprecated definitions must keep working too")]

mod configuration;
mod definitions;
mod formulas;
mod ir;
mod stores;
mod support;

/// A registry that uses every key of the first release.
mod dsp {
    attrium::registry!("registries/dsp/registry.toml");
}

/// A registry that uses every key that the second release added.
mod npu {
    attrium::registry!("registries/npu/registry.toml");
}
