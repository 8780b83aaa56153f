//! Typed attribute tables, property sets and proved pass pipelines for compilers, from TOML.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "clap")]
extern crate std;

#[cfg(feature = "clap")]
mod args;

#[cfg(feature = "clap")]
pub use args::ConfigArgs;
#[cfg(feature = "macros")]
#[doc(hidden)]
pub use attrium_macros::registry as __registry;
#[cfg(feature = "macros")]
pub use attrium_macros::{Kinded, View};
#[doc(hidden)]
pub use attrium_runtime::__private;
pub use attrium_runtime::{
    Assign, Configuration, Contract, Error, Explanation, Fault, FaultKind, Key, Loaded, Loader,
    Member, Set, SetIter, Step, Value, Warning,
};

/// Expands a registry's TOML into types.
#[cfg(feature = "macros")]
#[macro_export]
macro_rules! registry {
    ($($path:tt)*) => {
        $crate::__registry! { $crate $($path)* }
    };
}
