//! Why a file can't be imported.

use std::io;
use std::str::Utf8Error;

use attrium_codegen::diagnostic::Diagnostics;
use attrium_engine::wording::{Quoted, abridged};

use crate::notes::count;
use crate::xmacro::SyntaxError;
use crate::{spirv, tablegen};

/// Each message follows the words "the file can't be imported".
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is over the limit of {max_mib} MiB")]
    TooLarge { max_mib: usize },
    #[error("it is not UTF-8, and looks like UTF-16: save it as UTF-8")]
    Utf16,
    #[error("it is not UTF-8: {0}")]
    NotUtf8(#[from] Utf8Error),
    #[error("expected {expected}, but {}{source}", if source.is_data() { "" } else { "it is not JSON: " })]
    Json { expected: &'static str, source: serde_json::Error },
    #[error("{} implies {}, which is not defined", Quoted(member), Quoted(implied))]
    UnknownImplied { member: String, implied: String },
    #[error("the definitions that it gives are invalid")]
    Invalid(Diagnostics),

    #[error("expected {}, but it has no enumerants and no instructions", spirv::EXPECTED)]
    EmptyGrammar,
    #[error("the value of {} must be an integer, not {}", Quoted(name), Quoted(value))]
    NotAnInteger { name: String, value: String },

    #[error("expected {}, but {} is missing", tablegen::EXPECTED, Quoted(.0))]
    MissingRecord(String),
    #[error("expected {}, but {} is malformed: {source}", tablegen::EXPECTED, Quoted(id))]
    MalformedRecord { id: String, source: serde_json::Error },
    #[error("it has no `SubtargetFeature` record: dump a back end's main .td file")]
    NoFeatures,
    #[error("processor `{processor}` has {}, which is not a feature", Quoted(feature))]
    UnknownFeature { processor: String, feature: String },

    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(
        "expected a C file with calls of {}, but it has {}",
        abridged(wanted.iter().map(|name| Quoted(name)), " or "),
        if others.is_empty() { "none of any macro".into() } else { format!("only {}", abridged(others, ", ")) }
    )]
    NoCalls { wanted: Vec<String>, others: Vec<String> },
    #[error("every call was left out:\n{}", abridged(warnings, "\n"))]
    AllLeftOut { warnings: Vec<String> },
    #[error(
        "line {line}: `{name}` has {}, but {flag} is {wanted}; `{name}=N` or `{name}=none` gives it a position of its own",
        count(*found, "argument")
    )]
    MissingArgument { line: usize, name: String, found: usize, flag: &'static str, wanted: usize },
    #[error("it defines `{0}`, so --column-arg needs another name")]
    ColumnNameTaken(String),
}
