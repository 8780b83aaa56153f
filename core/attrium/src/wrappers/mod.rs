//! The methods of generated types, written once as macros that forward to [`crate::typed`].
//!
//! They expand beside the user's names, which may be anything. So paths start at `::core` or
//! `$crate`, generic parameters start with `__`, and no path goes through `Self::`, where a variant
//! could be in the way. Their docs hold no code blocks, which would become the user's doctests.

mod enums;
mod flags;
mod passes;
mod serial;
mod settings;
mod stores;
mod target_files;
mod view;
