//! Command-line flags.

use attrium_engine::data::Data;
use attrium_engine::tables::ResponseFiles;

use super::{AttributeId, Definitions, Item, PresetId, Ty};
use crate::pattern::Pattern;
use crate::source::Place;

#[derive(Debug, Default)]
pub struct Flags {
    /// In the order of their owners, and then as they are written.
    pub all: Vec<Flag>,
    pub response_files: Option<ResponseFiles>,
}

/// A pattern, for one owner. A shared pattern is here once for each attribute that it fits.
#[derive(Clone, Debug)]
pub struct Flag {
    pub owner: FlagOwner,
    /// The pattern as it is written.
    pub text: String,
    pub place: Place,
    pub pattern: Pattern,
    pub value: Option<Data>,
    pub doc: String,
    pub is_hidden: bool,
    pub deprecated: Option<String>,
    /// Those for the owner's name, and then for each alias. No two in a registry have one head.
    pub spellings: Vec<Spelling>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FlagOwner {
    Attribute(AttributeId),
    Preset(PresetId),
    Target,
    Text,
    Help,
    Ignore,
}

#[derive(Clone, Debug)]
pub struct Spelling {
    /// Its text before the hole, or all of it. A space stands for the end of an argument.
    pub head: String,
    pub meaning: Meaning,
    /// The position of the alias that it has in place of the owner's name.
    pub alias: Option<usize>,
}

/// What a spelling does to its owner.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// It gives an attribute this value, or appends it to a list.
    Fixed(Data),
    /// It takes a value. With a `sign`, it enables or disables the members in that.
    Hole { splits: bool, sign: Option<bool> },
    /// It takes no value, and its owner is no attribute.
    Plain,
}

impl FlagOwner {
    pub fn item(self) -> Option<Item> {
        match self {
            Self::Attribute(id) => Some(Item::Attribute(id)),
            Self::Preset(id) => Some(Item::Preset(id)),
            Self::Target | Self::Text | Self::Help | Self::Ignore => None,
        }
    }
}

impl Flags {
    pub fn of(&self, owner: FlagOwner) -> &[Flag] {
        let start = self.all.partition_point(|flag| flag.owner < owner);
        &self.all[start..self.all.partition_point(|flag| flag.owner <= owner)]
    }
}

impl Definitions {
    /// The flag as a user would type it, such as `-f[no-]inline` or `-I<DIR>`.
    pub fn flag_usage(&self, flag: &Flag) -> String {
        let start = flag.pattern.usage(flag.owner.item().map_or("", |item| self.name(item)));
        let Some(hole) = &flag.pattern.hole else { return start };
        let label = match flag.owner {
            FlagOwner::Attribute(id) => match self.attributes[id].ty {
                Ty::Bool => "BOOL",
                Ty::Int(_) | Ty::Ints(_) => "N",
                Ty::String | Ty::Strings => "TEXT",
                _ => "NAME",
            },
            FlagOwner::Target => "TARGET",
            _ => "TEXT",
        };
        let mut meanings = flag.spellings.iter().map(|it| &it.meaning);
        let splits = meanings.any(|it| matches!(it, Meaning::Hole { splits: true, .. }));
        let more = if splits { ",..." } else { "" };
        format!("{start}<{}{more}>", hole.label.as_deref().unwrap_or(label))
    }
}
