//! What every definition has.

use crate::keys::Key;
use crate::source::{Located, Place};

#[derive(Debug)]
pub struct Header {
    pub name: String,
    /// Where its name is.
    pub place: Place,
    pub doc: String,
    pub ident: Option<Located<String>>,
    pub aliases: Vec<Alias>,
    /// The text of each key whose shape is `Note`, in the order of the table of keys.
    pub notes: Vec<(Key, String)>,
    /// The codes of the findings of `lint` that are meant.
    pub allows: Vec<String>,
}

#[derive(Debug)]
pub struct Alias {
    pub name: String,
    pub is_deprecated: bool,
}

impl Header {
    pub fn note(&self, key: Key) -> Option<&str> {
        self.notes.iter().find(|(own, _)| *own == key).map(|(_, text)| text.as_str())
    }

    /// What a back end makes its identifiers from.
    pub fn ident_source(&self) -> Located<&str> {
        match &self.ident {
            Some(ident) => Located { value: &ident.value, place: ident.place },
            None => Located { value: &self.name, place: self.place },
        }
    }

    /// Its name, and then every alias.
    pub fn spellings(&self) -> impl Iterator<Item = &str> + Clone {
        [self.name.as_str()].into_iter().chain(self.aliases.iter().map(|alias| alias.name.as_str()))
    }
}
