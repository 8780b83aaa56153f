//! The kinds of diagnostic. Users' tools match their names, so none is ever changed or reused.

macro_rules! codes {
    ($($code:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($code,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$code),*];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $name,)*
                }
            }
        }
    };
}

codes! {
    UnreadableFile "unreadable-file",
    TomlSyntax "toml-syntax",
    FormatVersion "format-version",
    Limit "limit",
    UnknownKey "unknown-key",
    MissingKey "missing-key",
    MisplacedKey "misplaced-key",
    WrongShape "wrong-shape",
    InvalidName "invalid-name",
    UnknownName "unknown-name",
    AmbiguousName "ambiguous-name",
    DuplicateDefinition "duplicate-definition",
    IdentifierCollision "identifier-collision",
    Cycle "cycle",
    EmptyType "empty-type",
    InvalidValue "invalid-value",
    InvalidSet "invalid-set",
    ExpressionSyntax "expression-syntax",
    TypeMismatch "type-mismatch",
    WrongScope "wrong-scope",
    BrokenRule "broken-rule",
    InvalidFormula "invalid-formula",
    ConflictingForces "conflicting-forces",
    IrGroup "ir-group",
    StepOrder "step-order",
    Contract "contract",
    InvalidFlag "invalid-flag",
    HiddenChoice "hidden-choice",
    DeprecatedAlias "deprecated-alias",
    RepeatedName "repeated-name",
    ReplacedSet "replaced-set",
    DroppedItem "dropped-item",
    IdleEdit "idle-edit",
    Undecided "undecided",
    DeadMember "dead-member",
    DeadValue "dead-value",
    ConstantFormula "constant-formula",
    FailingFormula "failing-formula",
    IdleRule "idle-rule",
    DeadForce "dead-force",
    DeadStep "dead-step",
    UndefinedCondition "undefined-condition",
    IdleValue "idle-value",
    Unused "unused",
    Unread "unread",
}

impl Code {
    /// The names of the findings of `lint`, which `allow` takes.
    pub const LINTS: &[&str] = &[
        Self::DeadMember.name(),
        Self::DeadValue.name(),
        Self::ConstantFormula.name(),
        Self::FailingFormula.name(),
        Self::IdleRule.name(),
        Self::DeadForce.name(),
        Self::DeadStep.name(),
        Self::UndefinedCondition.name(),
        Self::IdleValue.name(),
        Self::Unused.name(),
        Self::Unread.name(),
    ];
}
