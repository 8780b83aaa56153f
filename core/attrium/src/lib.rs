//! Typed attribute tables, property sets and proved pass pipelines for compilers, from TOML.
//!
//! Given these definitions,
//!
//! ```toml
#![doc = include_str!("../examples/driver/registry.toml")]
//! ```
//!
//! [`registry!`] makes a store, a key for each attribute, and an enum for each list of names:
//!
//! ```
//! attrium::registry!("examples/driver/registry.toml");
//!
//! # fn main() -> Result<(), attrium::Error> {
//! let mut config = Config::for_target(Target::Audio);
//! assert_eq!(config.get(attr::UNROLL), 2);
//! assert!(config.get(attr::FEATURES).contains(Feature::Mul));
//!
//! config.apply("Unroll=4, -mul")?;
//! assert!(config.set(attr::UNROLL, 3).is_err());
//! config.validate()?;
//! # Ok(())
//! # }
//! ```
//!
//! [`Loader`] builds a `Config` from a target, files, variables and text. [`View`] shows one to a
//! pass as a plain struct. [`Settings`] goes by names, as `dyn`. [`Step`] runs a pass under its contract.
//!
//! # Features
//!
//! | Feature | Gives |
//! |---|---|
//! | `std` (default) | `Loader::env` and response files. Without it, the crate needs only `alloc`. |
//! | `macros` (default) | `registry!`, `View` and `Kinded` |
//! | `registry` | `registry!` alone, which builds sooner |
//! | `toml` | `Loader::file`, and targets in files |
//! | `serde` | `Serialize` and `Deserialize`, by name, for enums, sets, stores and `Config` |
//! | `clap` | `ConfigArgs` |

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[cfg(feature = "clap")]
mod args;
#[allow(missing_docs, reason = "its functions are reached through `__private` alone")]
mod flags;
mod load;
#[allow(missing_docs, reason = "most of it is reached through `__private` alone")]
mod typed;
mod wrappers;

#[cfg(feature = "clap")]
pub use args::{ConfigArgs, FlagNames, PlainFlags};
#[doc(inline)]
pub use attrium_engine::{Error, Fault, FaultKind, Value, Warning};
#[cfg(feature = "registry")]
#[doc(hidden)]
pub use attrium_macros::registry as __registry;
#[cfg(feature = "macros")]
#[doc(inline)]
pub use attrium_macros::{Kinded, View};
pub use flags::ParsedArgs;
pub use load::{Explanation, Loaded, Loader};
pub use typed::any_store::{Holds, Store};
pub use typed::assign::Assign;
pub use typed::key::Key;
pub use typed::kinded::ClassOf;
pub use typed::member_list::MemberList;
pub use typed::pipeline::{Contract, Step};
pub use typed::reflection::{Attribute, MergePolicy, Named, Relations};
pub use typed::set::{Member, Set, SetIter};
pub use typed::settings::{Setting, SettingKind, Settings};
pub use typed::store::Configuration;
pub use typed::stored::{Formula, Readable, Writable};

/// Expands a registry's TOML into types. The path starts at the crate's `Cargo.toml`.
///
/// | Item | Is |
/// |---|---|
/// | a module for each scope | its store, `Attrs`, and a [`Key`] for each attribute |
/// | `Config` | a store for each scope |
/// | `Attr`, `Target`, `Pass`, `Pipeline` | enums of those things, as is `Preset` if there are any |
/// | a struct for each scope that has `struct` | a public field for each attribute of the scope |
/// | an enum for each enum, subset and property group | with `ALL`, `name`, `doc` and `from_name` |
///
/// `registry!("defs.toml", freeze = "!Public")` freezes the attributes whose columns meet the
/// condition, for a release build. Users can't name those, and most become constants.
///
/// `cargo doc` shows them all, with the definitions' docs. Each fault in the definitions is a
/// compile error that shows its line of TOML, and an edit to any of the files rebuilds the crate.
///
/// ```
/// mod defs {
///     attrium::registry!("examples/driver/registry.toml");
/// }
///
/// assert_eq!(defs::Target::from_name("audio"), Some(defs::Target::Audio));
/// ```
#[cfg(feature = "registry")]
#[macro_export]
macro_rules! registry {
    ($($path:tt)*) => {
        $crate::__registry! { $crate $($path)* }
    };
}
