//! The definitions as they are written: well shaped, with no name resolved.

use attrium_runtime::engine::toml::{Node, written};
use attrium_runtime::engine::written::Written;
use toml::de::DeTable;

use crate::source::{Place, Source};

#[derive(Clone, Copy, Default)]
pub(crate) struct Located<T> {
    pub(crate) value: T,
    pub(crate) place: Place,
}

pub(crate) type Text<'a> = Located<&'a str>;

/// A value that only an attribute's type gives a meaning to.
#[derive(Clone, Copy)]
pub(crate) struct Raw<'a> {
    pub(crate) node: &'a Node<'a>,
    pub(crate) source: &'a Source,
}

impl<'a> Raw<'a> {
    pub(crate) fn place(self) -> Place {
        self.source.place(self.node.span())
    }

    pub(crate) fn written(self) -> Written<'a> {
        written(self.node, self.source.text.as_str())
    }
}

/// The `values` of a target or of a table's member.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    pub(crate) table: &'a DeTable<'a>,
    pub(crate) source: &'a Source,
    pub(crate) place: Place,
}

#[derive(Default)]
pub(crate) struct Model<'a> {
    pub(crate) scopes: Vec<Scope<'a>>,
    pub(crate) attributes: Vec<Attribute<'a>>,
    /// Each enum is followed by its subsets.
    pub(crate) types: Vec<Type<'a>>,
    /// Those that can be selected come first.
    pub(crate) targets: Vec<Target<'a>>,
    pub(crate) rules: Vec<Rule<'a>>,
    pub(crate) passes: Vec<Pass<'a>>,
    pub(crate) pipelines: Vec<Pipeline<'a>>,
}

/// What every named thing has.
#[derive(Default)]
pub(crate) struct Header<'a> {
    /// What a message calls this kind of thing.
    pub(crate) noun: &'static str,
    pub(crate) name: Text<'a>,
    pub(crate) doc: &'a str,
    pub(crate) ident: Option<Text<'a>>,
    /// Each with whether it is deprecated.
    pub(crate) aliases: Vec<(Text<'a>, bool)>,
    pub(crate) deprecated: Option<&'a str>,
    /// Whether a key was refused, so that what seems to be missing may not be.
    pub(crate) is_malformed: bool,
}

impl Header<'_> {
    pub(crate) fn title(&self) -> String {
        title(self.noun, self.name.value)
    }

    /// What its identifiers are made from.
    pub(crate) fn ident_source(&self) -> Text<'_> {
        self.ident.unwrap_or(self.name)
    }
}

pub(crate) fn title(noun: &str, name: &str) -> String {
    format!("{noun} {}", attrium_runtime::wording::Quoted(name))
}

pub(crate) struct Scope<'a> {
    pub(crate) header: Header<'a>,
    pub(crate) within: Option<Text<'a>>,
}

pub(crate) struct Attribute<'a> {
    pub(crate) header: Header<'a>,
    pub(crate) scopes: Option<Located<Vec<Text<'a>>>>,
    pub(crate) ty: Option<Text<'a>>,
    pub(crate) default: Option<Raw<'a>>,
    pub(crate) min: Option<Raw<'a>>,
    pub(crate) max: Option<Raw<'a>>,
    pub(crate) one_of: Option<Raw<'a>>,
    pub(crate) merge: Option<Text<'a>>,
    pub(crate) tracked: bool,
    pub(crate) group: Option<&'a str>,
}

pub(crate) struct Type<'a> {
    pub(crate) header: Header<'a>,
    /// A subset has none of its own.
    pub(crate) members: Vec<Member<'a>>,
    pub(crate) shape: Shape<'a>,
}

pub(crate) enum Shape<'a> {
    Enum {
        scope: Option<Text<'a>>,
        /// How many of the types after it are its subsets.
        subsets: usize,
    },
    Subset {
        listed: Vec<Text<'a>>,
    },
    Group {
        /// Where it has `ir = true`.
        ir: Option<Place>,
    },
}

pub(crate) struct Member<'a> {
    pub(crate) header: Header<'a>,
    pub(crate) code: Option<Located<i64>>,
    pub(crate) values: Option<Values<'a>>,
    pub(crate) implies: Vec<Text<'a>>,
    pub(crate) conflicts: Vec<Text<'a>>,
    /// Its `implied_by_all`.
    pub(crate) premises: Vec<Text<'a>>,
}

pub(crate) struct Target<'a> {
    pub(crate) header: Header<'a>,
    pub(crate) parents: Vec<Text<'a>>,
    pub(crate) is_abstract: bool,
    pub(crate) values: Option<Values<'a>>,
}

pub(crate) struct Rule<'a> {
    pub(crate) header: Header<'a>,
    pub(crate) check: Option<Text<'a>>,
    pub(crate) message: Option<&'a str>,
}

#[derive(Default)]
pub(crate) struct Contract<'a> {
    pub(crate) requires: Vec<Text<'a>>,
    pub(crate) forbids: Vec<Text<'a>>,
    pub(crate) removes: Vec<Text<'a>>,
    pub(crate) adds: Vec<Text<'a>>,
    pub(crate) may_add: Vec<Text<'a>>,
}

pub(crate) struct Pass<'a> {
    pub(crate) header: Header<'a>,
    pub(crate) contract: Contract<'a>,
}

pub(crate) struct Pipeline<'a> {
    pub(crate) header: Header<'a>,
    pub(crate) has: Vec<Text<'a>>,
    pub(crate) may_have: Vec<Text<'a>>,
    pub(crate) steps: Vec<Step<'a>>,
}

#[derive(Default)]
pub(crate) struct Step<'a> {
    pub(crate) place: Place,
    pub(crate) pass: Option<Text<'a>>,
    pub(crate) id: Option<Text<'a>>,
    pub(crate) when: Option<Text<'a>>,
    pub(crate) after: Vec<Text<'a>>,
    pub(crate) before: Vec<Text<'a>>,
    /// A checkpoint's.
    pub(crate) contract: Contract<'a>,
}
