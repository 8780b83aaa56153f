//! Why a text can't be read as C.

use std::fmt;

#[derive(Debug)]
pub enum SyntaxError {
    InFile {
        line: usize,
        column: usize,
        why: String,
    },
    /// In the text that the command line gives to a name.
    InDefinition {
        name: String,
        why: &'static str,
    },
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InFile { line, column, why } => write!(f, "line {line}, column {column}: {why}"),
            Self::InDefinition { name, why } => write!(f, "in the value of `{name}`, {why}"),
        }
    }
}

impl std::error::Error for SyntaxError {}
