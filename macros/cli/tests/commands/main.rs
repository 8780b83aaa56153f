//! The `attrium` command, run as a user runs it.

mod brute_force;
mod check;
mod cmake;
#[cfg(unix)]
mod completions;
mod diff;
mod doc;
mod export;
mod flags;
mod folder;
mod forces;
mod formulas;
mod generate;
mod import;
mod init;
mod lint;
#[cfg(unix)]
mod manual;
mod merge;
mod output;
mod preprocessor;
mod questions;
mod resolve;
mod show;
mod target_files;
mod template;
mod xmacro;
mod xmacro_styles;

/// A registry with one of nearly everything.
const DSP: &str = include_str!("dsp.toml");
