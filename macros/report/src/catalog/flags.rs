//! What the tools say of a command-line flag.

use attrium_codegen::model::{Flag, FlagOwner, Item};
use attrium_engine::Value;
use attrium_engine::data::Data;
use attrium_engine::listing::one_line;
use attrium_engine::tables::ResponseFiles;

use super::Catalog;

/// The kind of a flag's owner, or else the key of `[flags]` that lists the flag.
pub fn owner_kind(owner: FlagOwner) -> &'static str {
    match owner {
        FlagOwner::Attribute(_) => "attribute",
        FlagOwner::Preset(_) => "preset",
        FlagOwner::Target => "target",
        FlagOwner::Text => "text",
        FlagOwner::Help => "help",
        FlagOwner::Ignore => "ignore",
    }
}

impl Catalog {
    /// Only an attribute or a preset has any.
    pub fn flags_of(&self, item: Item) -> &[Flag] {
        match item {
            Item::Attribute(id) => self.flags().of(FlagOwner::Attribute(id)),
            Item::Preset(id) => self.flags().of(FlagOwner::Preset(id)),
            _ => &[],
        }
    }

    /// What a flag is for, such as `Opt=1`, `preset fast` or `[flags] help`.
    pub(crate) fn flag_purpose(&self, flag: &Flag) -> String {
        match (flag.owner.item(), flag.value.as_ref().and_then(|it| self.flag_value(flag, it))) {
            (Some(item), Some(value)) => format!("{}={value}", self.name(item)),
            (Some(item @ Item::Preset(_)), _) => format!("preset {}", self.name(item)),
            (Some(item), _) => self.name(item).into(),
            (None, _) => format!("[flags] {}", owner_kind(flag.owner)),
        }
    }

    /// The flag's doc, or else its owner's, on one line and after any note that it is deprecated.
    pub(crate) fn flag_summary(&self, flag: &Flag) -> String {
        let doc = match flag.owner.item() {
            Some(item) if flag.doc.is_empty() => &self.header(item).doc,
            _ => &flag.doc,
        };
        one_line(doc, flag.deprecated.as_deref())
    }

    /// `data` as a value of the attribute that owns `flag`.
    pub(crate) fn flag_value(&self, flag: &Flag, data: &Data) -> Option<Value> {
        let FlagOwner::Attribute(id) = flag.owner else { return None };
        Some(self.value(id, data))
    }

    /// The word that `response_files` is given.
    pub fn response_files(&self) -> Option<&'static str> {
        self.flags().response_files.map(|syntax| match syntax {
            ResponseFiles::Gnu => "gnu",
            ResponseFiles::Lines => "lines",
        })
    }
}
