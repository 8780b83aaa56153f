//! The namespace that a header declares its names in.

use std::fmt;
use std::str::FromStr;

use crate::names::is_reserved;
use crate::options::is_identifier;

/// A C++ namespace that a header can use, such as `gpu` or `tint::core`.
#[derive(Clone, Debug)]
pub struct Namespace(String);

/// Why some text can't be a header's namespace.
#[derive(Debug, PartialEq, Eq)]
pub enum NamespaceError {
    /// It is not identifiers that are joined by `::`.
    Malformed,
    /// This part is a keyword or a common macro.
    Reserved(String),
    /// This part would hide a namespace that the header needs.
    Taken(String),
}

impl Namespace {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Namespace {
    fn default() -> Self {
        Self("registry".into())
    }
}

impl FromStr for Namespace {
    type Err = NamespaceError;

    fn from_str(text: &str) -> Result<Self, NamespaceError> {
        for part in text.split("::") {
            if !is_identifier(part) {
                return Err(NamespaceError::Malformed);
            }
            if is_reserved(part) {
                return Err(NamespaceError::Reserved(part.into()));
            }
            if part == "std" || part == "attrium" {
                return Err(NamespaceError::Taken(part.into()));
            }
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Display for NamespaceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => {
                f.write_str("expected a C++ namespace, such as `gpu` or `tint::core`")
            }
            Self::Reserved(part) => write!(f, "`{part}` is a keyword or a common macro of C++"),
            Self::Taken(part) => write!(f, "the header uses the namespace `{part}` itself"),
        }
    }
}

impl std::error::Error for NamespaceError {}
