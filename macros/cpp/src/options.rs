//! The choices that the command gives its users.

use std::fmt;
use std::str::FromStr;

use crate::Namespace;
use crate::names::is_keyword;

/// How a registry is written as C++.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where the header declares its names.
    pub namespace: Namespace,
    /// How definitions are named.
    pub names: NameStyle,
    /// With this, the tables and the engine go in a source.
    pub source: Option<SourceOptions>,
}

/// How a definition's name becomes a C++ identifier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NameStyle {
    /// A key or an enumerator is `k` and its name in UpperCamelCase.
    #[default]
    Prefixed,
    /// Each `ident` or name is as it is written, where C++ allows that.
    Verbatim,
}

/// How a source and its header refer to each other.
#[derive(Clone, Debug)]
pub struct SourceOptions {
    /// What goes between the quotes of the source's `#include`.
    pub header: String,
    /// Without this, the source's symbols are local to its library or program.
    pub export_macro: Option<MacroName>,
}

/// An identifier that a user's macro can have.
#[derive(Clone, Debug)]
pub struct MacroName(String);

impl FromStr for MacroName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if !is_identifier(text) || is_keyword(text) || text == "defined" {
            return Err("expected the name of a macro, such as `GPU_API`");
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Display for MacroName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
