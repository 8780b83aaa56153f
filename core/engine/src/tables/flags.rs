//! The rows that describe command-line flags.

use super::encoding::{choices, rows};
use super::{At, EditRow, List, Str};

rows! {
    /// Every field is empty in a registry that has no flags.
    pub struct FlagTables {
        /// The root of a radix tree of all heads. Its label is empty.
        pub heads: HeadNode,
        /// Those of one owner are together, in the order in which its patterns give them.
        pub spellings: List<FlagRow>,
        pub of_presets: List<List<FlagRow>>,
        pub of_target: List<FlagRow>,
        pub of_text: List<FlagRow>,
        /// The attributes of a configuration, in the order in which the canonical line visits them.
        pub line: List<LineRow>,
        pub response_files: Option<ResponseFiles>,
        pub help: Str,
    }

    pub struct HeadNode {
        /// The bytes that it adds to those of its parent.
        pub label: List<u8>,
        /// The first byte of each child's label.
        pub first_bytes: List<u8>,
        pub children: List<HeadNode>,
        /// The spelling whose head ends here.
        pub spelling: Option<At<FlagRow>>,
    }

    /// One spelling of a pattern.
    pub struct FlagRow {
        /// Its text before the hole, or all of it. A space stands for the end of an argument.
        pub head: Str,
        pub has_hole: bool,
        pub action: Action,
        /// Whether suggestions and completion offer it.
        pub is_visible: bool,
        /// If so, the canonical line doesn't use it.
        pub is_deprecated: bool,
        pub warning: Option<Str>,
    }

    pub struct LineRow {
        pub attribute: u16,
        pub spellings: List<FlagRow>,
        /// Whether an expression asks if it is set.
        pub is_flag_read: bool,
        /// Whether that or a merge policy does, so that the line must set it if it is set.
        pub keeps_flag: bool,
    }
}

choices! {
    /// What a flag does.
    pub enum Action {
        /// Gives a fixed value, or appends one to a list.
        Give(edit: EditRow),
        /// Reads the hole as a value. With a `sign`, it enables or disables the members in it.
        Read(attribute: u16, splits: bool, sign: Option<bool>),
        Preset(id: u16),
        Target,
        Text,
        Help,
        Ignore,
    }

    #[derive(Debug, PartialEq, Eq)]
    pub enum ResponseFiles {
        Gnu,
        Lines,
    }
}
