//! A value whose type is known only at run time.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display};

use crate::escape::write_quoted;
use crate::wording::joined;

/// The value of any attribute. It displays in the text syntax.
///
/// ```
/// use attrium::Value;
///
/// let widths = Value::List(vec![Value::Int(16), Value::Int(32)]);
/// assert_eq!(widths.to_string(), "[16, 32]");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer of any width.
    Int(i128),
    /// A `string`.
    String(String),
    /// The name of a member of an enum or subset.
    Member(String),
    /// The names of the members of a set, in declaration order.
    Set(Vec<String>),
    /// A list of integers or of strings.
    List(Vec<Value>),
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            // Printing takes far longer in 128 bits.
            &Self::Int(value) => match u64::try_from(value) {
                Ok(value) => write!(f, "{value}"),
                Err(_) => write!(f, "{value}"),
            },
            Self::String(text) | Self::Member(text) => write_quoted(f, text),
            Self::Set(names) => write!(f, "{{{}}}", names.join(", ")),
            Self::List(items) => write!(f, "[{}]", joined(items, ", ")),
        }
    }
}
