//! An argument as a name, a text, or a value of some type.

use attrium_engine::Value;
use attrium_engine::tables::Type;
use attrium_engine::wording::{Quoted, abridged};

use super::c::{Argument, Constant};
use crate::notes::Notes;

impl Argument {
    /// As a name: the text of a string, or else the argument itself.
    pub(super) fn label(&self) -> &str {
        self.constant.as_ref().and_then(Constant::text).unwrap_or(&self.text)
    }

    /// As a name, where a table writes an empty string or a null pointer for none.
    pub(super) fn optional_label(&self) -> Option<&str> {
        let is_null = matches!(&*self.text, "NULL" | "nullptr" | "0");
        Some(self.label()).filter(|label| !is_null && !label.is_empty())
    }

    /// A null pointer and an empty argument are empty strings.
    pub(super) fn string(&self) -> Option<&str> {
        match &self.constant {
            Some(Constant::String(text)) => Some(text),
            Some(Constant::Integer(0)) => Some(""),
            _ => self.text.is_empty().then_some(""),
        }
    }

    /// Its value as C would store it in a `ty`. The notes call it `what`.
    pub(super) fn value(&self, ty: Type, what: &str, notes: &mut Notes) -> Option<Value> {
        match (ty, &self.constant, self.string()) {
            (Type::String, constant, Some(text)) => {
                if *constant == Some(Constant::Integer(0)) {
                    notes.add(format!(
                        "{what} is a null pointer, which becomes the empty string: code that tests for null must change"
                    ));
                }
                Some(Value::String(text.into()))
            }
            (Type::Bool, &Some(Constant::Integer(value)), _) => {
                if !matches!(value, 0 | 1) {
                    notes.add(format!("{what} is {value}, which C stores as true"));
                }
                Some(Value::Bool(value != 0))
            }
            // This lets in `-1` for all ones, and the reverse. Any other value would lose bits.
            (Type::Int(int), &Some(Constant::Integer(value)), _)
                if (-1 << (int.bits() - 1)..1 << int.bits()).contains(&value) =>
            {
                let stored = int.widen(value as u64);
                if stored != value {
                    notes.add(format!("{what} is {value}, which C stores as {stored}"));
                }
                Some(Value::Int(stored))
            }
            _ => {
                notes.add(format!("{what} is left out: {}", self.why_not(&ty.name(&|_| ""))));
                None
            }
        }
    }

    /// As [`value`](Self::value), but a column of strings holds any argument, as it is written.
    pub(super) fn cell(&self, ty: Type, what: &str, notes: &mut Notes) -> Option<Value> {
        match (ty, &*self.text) {
            (Type::String, "NULL" | "nullptr") => None,
            (Type::String, text) if !self.wrappers.is_empty() => Some(Value::String(text.into())),
            (Type::String, _) => Some(Value::String(self.label().into())),
            _ => self.value(ty, what, notes),
        }
    }

    /// Why it can't be used as a `what`.
    pub(super) fn why_not(&self, what: &str) -> String {
        let names = abridged(self.unknown_names.iter().map(|name| Quoted(name)), " and ");
        match (&self.constant, self.unknown_names.len()) {
            (Some(Constant::Word(word)), _) => {
                format!("{} is unknown; --define can give it a value", Quoted(word))
            }
            (Some(_), _) => format!("{} is not a valid {what}", Quoted(&self.text)),
            (None, 0) => format!("{} can't be evaluated", Quoted(&self.text)),
            (None, 1) => format!("{names} is unknown; --define can give it a value"),
            (None, _) => format!("{names} are unknown; --define can give each a value"),
        }
    }
}
