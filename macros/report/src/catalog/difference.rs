//! How a value changed.

use std::collections::HashSet;
use std::fmt::{self, Display};

use attrium_engine::Value;
use attrium_engine::wording::joined;
use serde::Serialize;

/// The names of the fields are keys of `diff --format json`, and so are permanent.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Difference {
    /// There is no `old` value if the attribute is new.
    Replaced {
        old: Option<Value>,
        new: Value,
    },
    Members {
        added: Vec<String>,
        removed: Vec<String>,
    },
}

pub fn difference(old: &Value, new: &Value) -> Option<Difference> {
    let (Value::Set(old), Value::Set(new)) = (old, new) else {
        return (old != new)
            .then(|| Difference::Replaced { old: Some(old.clone()), new: new.clone() });
    };
    let only = |ours: &[String], theirs: &[String]| -> Vec<String> {
        let theirs: HashSet<_> = theirs.iter().collect();
        ours.iter().filter(|name| !theirs.contains(name)).cloned().collect()
    };
    let (added, removed) = (only(new, old), only(old, new));
    (!added.is_empty() || !removed.is_empty()).then_some(Difference::Members { added, removed })
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Replaced { old: Some(old), new } => write!(f, "{old} -> {new}"),
            Self::Replaced { old: None, new } => write!(f, "(new) {new}"),
            Self::Members { added, removed } => {
                let added = added.iter().map(|name| format!("+{name}"));
                f.write_str(&joined(
                    added.chain(removed.iter().map(|name| format!("-{name}"))),
                    ", ",
                ))
            }
        }
    }
}
