//! The keys of the format. The reader, the JSON Schema and `diff` all go by this one table.

use crate::diagnostic::Code;

/// The kinds of table that a file is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    File,
    Extend,
    Columns,
    Scope,
    Attribute,
    Enum,
    EnumMember,
    Subset,
    Group,
    GroupMember,
    Target,
    Preset,
    Rule,
    Force,
    Pass,
    Pipeline,
    Step,
    Checkpoint,
    Splice,
    Flags,
    FlagGroup,
    Pattern,
}

impl TableKind {
    /// What a message calls such a table, before its name. A step goes by its pipeline's.
    pub fn noun(self) -> &'static str {
        match self {
            Self::File => "a registry",
            Self::Extend => "`extend`",
            Self::Columns => "`columns`",
            Self::Scope => "scope",
            Self::Attribute => "attribute",
            Self::Enum => "enum",
            Self::EnumMember | Self::GroupMember => "member",
            Self::Subset => "subset",
            Self::Group => "property group",
            Self::Target => "target",
            Self::Preset => "preset",
            Self::Rule => "rule",
            Self::Force => "force",
            Self::Pass => "pass",
            Self::Pipeline => "pipeline",
            Self::Step | Self::Splice => "a step of pipeline",
            Self::Checkpoint => "a checkpoint of pipeline",
            Self::Flags => "`flags`",
            Self::FlagGroup => "group of flags",
            Self::Pattern => "a pattern",
        }
    }

    pub fn keys(self) -> impl Iterator<Item = Key> + Clone {
        Key::ALL.iter().copied().filter(move |key| self.key(key.name()) == Some(*key))
    }

    pub fn required_key(self) -> Option<Key> {
        match self {
            Self::Attribute => Some(Key::Type),
            Self::Rule => Some(Key::Check),
            Self::Pattern => Some(Key::Flag),
            Self::Force => Some(Key::ForceWhen),
            _ => None,
        }
    }

    pub fn is_step(self) -> bool {
        matches!(self, Self::Step | Self::Checkpoint | Self::Splice)
    }

    /// Whether a string may stand for a table with just that `doc`.
    pub fn is_member(self) -> bool {
        matches!(self, Self::EnumMember | Self::GroupMember)
    }
}

/// What a key takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Bool,
    Integer,
    Text,
    /// Text that means nothing to the checker. The definition keeps it, and `show`, `doc` and `diff`
    /// tell of it.
    Note,
    Paths,
    Name,
    Names,
    /// A list of names, or a list of such lists. None is empty.
    NameLists,
    /// A list of names, or one without brackets.
    NameOrNames,
    TypeName,
    Policy,
    /// One of a few words.
    Word(&'static [&'static str]),
    /// A list of such words.
    Words(&'static [&'static str]),
    Expression,
    /// An integer of the attribute's type.
    Bound,
    /// A list of the attribute's integers or strings.
    Choices,
    /// A value of the attribute's type.
    Value,
    /// Values by attribute.
    Values,
    /// Definitions by name.
    Definitions(TableKind),
    Steps,
    /// A list of the patterns of flags, each a string or a table.
    Patterns,
    /// Such lists, by the name of a group of attributes.
    PatternGroups,
    /// A table that has no name.
    Table(TableKind),
}

impl Key {
    /// Whether it holds a list of names, which `extend` can edit with `+name` and `-name`.
    pub fn takes_edits(self) -> bool {
        matches!(
            self.shape(),
            Shape::Names | Shape::NameLists | Shape::NameOrNames | Shape::Words(_)
        )
    }

    /// Whether a plain list in `extend` must repeat every earlier item. Dropping an item of one of
    /// these lists by accident would change values, or lift a check, with no other sign.
    pub fn guards_earlier_items(self) -> bool {
        use Key::*;
        matches!(
            self,
            Implies | ImpliedByAll | Conflicts | Inherits | TargetPresets | PassAfter | PassBefore
        ) || matches!(self, Requires | Forbids | Removes | Adds | MayAdd)
    }
}

macro_rules! keys {
    ($($key:ident $name:literal in $($kind:ident)|+: $shape:expr, $doc:literal;)*) => {
        /// A key of the format. Two that are spelt alike but take other things are two keys.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Key {
            $(#[doc = $doc] $key,)*
        }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$key => $name,)*
                }
            }

            pub fn shape(self) -> Shape {
                use Shape::*;
                match self {
                    $(Self::$key => $shape,)*
                }
            }

            pub fn doc(self) -> &'static str {
                match self {
                    $(Self::$key => $doc,)*
                }
            }
        }

        impl TableKind {
            /// The key that is spelt `name` in such a table.
            pub fn key(self, name: &str) -> Option<Key> {
                match (self, name) {
                    $(($(Self::$kind)|+, $name) => Some(Key::$key),)*
                    _ => None,
                }
            }
        }
    };
}

keys! {
    Format "format" in File: Integer, "The version of the format.";
    Include "include" in File: Paths, "Files to read first, relative to this one. No globs.";
    Scopes "scopes" in File | Extend: Definitions(TableKind::Scope),
        "What has attributes. Without any, there is one: `attr`.";
    Attributes "attributes" in File | Extend: Definitions(TableKind::Attribute),
        "Named, typed values with defaults.";
    Enums "enums" in File | Extend: Definitions(TableKind::Enum), "Closed lists of members.";
    Properties "properties" in File | Extend: Definitions(TableKind::Group),
        "Property groups, whose members are held in sets.";
    Targets "targets" in File | Extend: Definitions(TableKind::Target), "Named values, with inheritance.";
    Presets "presets" in File | Extend: Definitions(TableKind::Preset),
        "Named values that can be applied on top of any target.";
    Rules "rules" in File | Extend: Definitions(TableKind::Rule), "Conditions that values must meet.";
    Forces "forces" in File | Extend: Definitions(TableKind::Force),
        "Values that overrule all others while a condition holds.";
    Passes "passes" in File | Extend: Definitions(TableKind::Pass),
        "What each pass needs of the IR's properties, and does to them.";
    Pipelines "pipelines" in File | Extend: Definitions(TableKind::Pipeline),
        "Orders of passes, which are proved against the contracts.";
    ColumnScopes "columns" in File | Extend: Table(TableKind::Columns),
        "The scopes that hold the columns of attributes, targets and passes.";
    FlagSection "flags" in File | Extend: Table(TableKind::Flags),
        "The command-line flags that are shared, or that belong to no attribute or preset.";
    RequireTarget "require_target" in File: Bool,
        "Makes a configuration with no target invalid, and exempts the defaults from the rules.";
    Extend "extend" in File: Table(TableKind::Extend), "Changes to definitions, once all files are read.";

    AttributeColumns "attributes" in Columns: Name, "The scope that holds each attribute's columns.";
    TargetColumns "targets" in Columns: Name, "The scope that holds each target's columns.";
    PassColumns "passes" in Columns: Name, "The scope that holds each pass's columns.";
    Columns "columns" in Attribute | EnumMember | GroupMember | Target | Pass: Values,
        "Its row: values by attribute of the scope that holds its columns.";

    Doc "doc" in Scope | Attribute | Enum | EnumMember | Subset | Group | GroupMember | Target
        | Preset | Rule | Force | Pass | Pipeline | Pattern: Text, "What it is for, in listings and rustdoc.";
    Ident "ident" in Scope | Attribute | Enum | EnumMember | Subset | Group | GroupMember | Target
        | Preset | Rule | Pass | Pipeline: Name, "Replaces the name as the source of its identifiers.";
    Aliases "aliases" in Attribute | EnumMember | GroupMember | Target | Preset: Names,
        "Other names that are accepted, and never printed.";
    DeprecatedAliases "deprecated_aliases" in Attribute | EnumMember | GroupMember | Target | Preset: Names,
        "Other names that are accepted with a warning.";
    Deprecated "deprecated" in Attribute | EnumMember | GroupMember | Target | Preset | Pattern: Note,
        "Why not to use it. Naming it gives a warning.";

    Allow "allow" in Attribute | Enum | EnumMember | Group | GroupMember | Target | Rule | Pass | Pipeline
        | Force | Step | Checkpoint | Splice: Words(Code::LINTS), "Findings of `attrium lint` about it that are meant.";

    Within "within" in Scope: Name, "The scope whose attributes this one's rules may also read.";

    Getters "getters" in Scope: Bool, "Gives its store a method that reads each attribute, as in `flags.is_pic()`.";
    Struct "struct" in Scope: Name, "The name of a plain struct to generate, with a field for each attribute.";
    Scope "scope" in Attribute: NameOrNames,
        "Its scope, or several. It may be left out if only one scope holds no columns.";
    Type "type" in Attribute: TypeName,
        "A built-in type, an enum or subset (one member), a list of those, or a property group (a set).";
    Default "default" in Attribute: Value, "When left out: false, 0, empty, or the first member.";
    Formula "formula" in Attribute: Expression, "What it always is. Nothing can give it a value.";
    DefaultFormula "default_formula" in Attribute: Expression, "What it is until something gives it a value.";
    Min "min" in Attribute: Bound, "The least that an integer, or each item of a list, may be.";
    Max "max" in Attribute: Bound, "The most that an integer, or each item of a list, may be.";
    OneOf "one_of" in Attribute: Choices, "All that an integer, a string or a list's item may be.";
    Merge "merge" in Attribute: Policy,
        "What happens to it when a callee is inlined. Without it, a merge keeps the value, and `covers` refuses a difference.";
    Tracked "tracked" in Attribute: Bool, "`false` leaves it out of the fingerprint.";
    Group "group" in Attribute: Note, "A heading in listings.";

    Flags "flags" in Attribute | Preset | FlagGroup: Patterns,
        "Its command-line flags, such as `-f[no-]inline` or `-O{}`. They replace any shared ones.";
    FlagGroups "groups" in Flags: PatternGroups, "Patterns that the attributes of each `group` share.";
    DefaultFlags "default" in Flags: Patterns, "Patterns that all other attributes share.";
    TargetFlags "target" in Flags: Patterns, "Patterns whose `{}` selects a target.";
    TextFlags "text" in Flags: Patterns, "Patterns whose `{}` is text to apply.";
    HelpFlags "help" in Flags: Patterns, "Patterns that ask for help.";
    IgnoredFlags "ignore" in Flags: Patterns, "Patterns that are accepted and do nothing.";
    ResponseFiles "response_files" in Flags: Word(&["gnu", "lines"]),
        "How an `@file` is split into arguments. Without it, `@` is ordinary.";
    Flag "flag" in Pattern: Text, "The pattern.";
    FixedValue "value" in Pattern: Value, "What the flag gives its attribute, in place of a hole.";
    Hidden "hidden" in Pattern: Bool, "Keeps the flag out of help, suggestions and completion.";

    ColumnScope "scope" in Enum | Group: Name,
        "Makes it a table, whose columns are the attributes of this scope.";
    Ir "ir" in Group: Bool, "Marks the group that contracts speak of.";
    EnumMembers "members" in Enum: Definitions(TableKind::EnumMember), "Its members, in order.";
    GroupMembers "members" in Group: Definitions(TableKind::GroupMember), "Its members, in order.";
    Subsets "subsets" in Enum | Group: Definitions(TableKind::Subset), "Narrower enums of the same members.";
    SubsetMembers "members" in Subset: Names, "Members, or other subsets of the same type.";

    Where "where" in Subset: Expression, "A condition on its type's columns, which picks its members.";
    Code "code" in EnumMember | GroupMember: Integer,
        "Its number in the outside world. All members have one, or none.";
    MemberValues "values" in EnumMember | GroupMember: Values, "Another spelling of `columns`.";
    Implies "implies" in GroupMember: Names, "Members that are enabled with it.";
    Conflicts "conflicts" in GroupMember: Names, "Members that no valid set holds together with it.";
    ImpliedByAll "implied_by_all" in GroupMember: NameLists,
        "It is enabled when the last of these is. Each of several lists is one way.";
    MemberMerge "merge" in GroupMember: Word(&["keep", "equal", "subset", "superset"]),
        "Replaces a set's `equal`, `subset` or `superset` for this member.";

    Inherits "inherits" in Target | Preset: NameOrNames, "Those whose values apply first, from left to right.";
    Abstract "abstract" in Target | Pipeline: Bool,
        "Marks a target that is only inherited from, or a pipeline that is only spliced.";
    TargetPresets "presets" in Target: Names, "Presets that apply in order, just before its `values`.";
    Values "values" in Target | Preset | Force: Values,
        "Values by attribute. In a set, `+name` and `-name` edit it.";

    Check "check" in Rule: Expression, "A condition on attributes, in Rust syntax: `Size % 4 == 0`.";
    Level "level" in Rule: Word(&["error", "warn"]), "`warn` makes a broken rule a warning.";
    Message "message" in Rule: Note, "What users are told when the rule is broken.";

    ForceWhen "when" in Force: Expression, "While it holds, each attribute in `values` reads as its value there.";

    Requires "requires" in Pass | Checkpoint: Names,
        "Properties that the module must have at this point.";
    Forbids "forbids" in Pass | Checkpoint: Names,
        "Properties that the module must not have at this point.";
    Removes "removes" in Pass: Names, "Properties that are disabled before its body runs.";
    Adds "adds" in Pass: Names, "Properties that are enabled before its body runs.";
    MayAdd "may_add" in Pass: Names, "Properties that its body may enable.";

    PassAfter "after" in Pass: Names, "Passes that must come earlier, in each pipeline that has both.";
    PassBefore "before" in Pass: Names, "Passes that must come later, in each pipeline that has both.";
    Has "has" in Pipeline: Names, "Properties that a module certainly has on entry.";
    MayHave "may_have" in Pipeline: Names,
        "Properties that it may have on entry. All others are absent.";
    Steps "steps" in Pipeline: Steps, "Passes by name, steps with a `pass`, checkpoints and splices.";

    Pass "pass" in Step: Name, "The pass to run.";
    Splice "pipeline" in Splice: Name, "The pipeline whose steps go here.";
    Id "id" in Step | Checkpoint | Splice: Name,
        "The step's name. It defaults to that of its pass or pipeline.";
    When "when" in Step | Checkpoint | Splice: Expression,
        "A condition on the configuration, without which it is skipped.";
    After "after" in Step: Names, "Ids of steps that must be listed earlier. It reorders nothing.";
    Before "before" in Step: Names, "Ids of steps that must be listed later. It reorders nothing.";
}
