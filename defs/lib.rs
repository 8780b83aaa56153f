//! The definitions that `attriumc` is built from, as `attrium::registry!` expands them.
//!
//! The enums gain members as the TOML grows, so match them with a wildcard arm.
//!
//! ```
//! use attrium_defs::{Config, Target, kernel};
//!
//! let mut config = Config::for_target(Target::Dg2);
//! config.apply("SimdSize=16, NumGRF=256")?;
//! config.validate()?;
//! assert_eq!(config.get(kernel::SIMD_SIZE), 16);
//! # Ok::<(), attrium::Error>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

attrium::registry!("registry.toml");
