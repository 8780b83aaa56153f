//! The rows of the tables. A `u16` that names a thing is its position in declaration order.

use super::encoding::{choices, rows};
use super::{At, Encode, List, Lookup, Str};

/// The cells at fixed places from which every row is reached.
pub mod root {
    use super::*;

    const fn cell<T: Encode>(index: usize) -> At<T> {
        assert!(T::SIZE <= Namespace::SIZE && index * Namespace::SIZE < SIZE);
        At::new(index * Namespace::SIZE)
    }

    pub const SIZE: usize = 12 * Namespace::SIZE;
    pub const ATTRIBUTE_NAMES: At<Namespace> = cell(0);
    pub const ATTRIBUTES: At<List<AttributeRow>> = cell(1);
    pub const SCOPES: At<List<ScopeRow>> = cell(2);
    /// Enums, subsets and property groups.
    pub const TYPES: At<List<TypeRow>> = cell(3);
    /// The targets that can be selected come before the abstract ones.
    pub const TARGET_NAMES: At<Namespace> = cell(4);
    pub const TARGETS: At<List<TargetRow>> = cell(5);
    pub const RULES: At<List<RuleRow>> = cell(6);
    pub const PASS_NAMES: At<Namespace> = cell(7);
    pub const PASSES: At<List<ContractRow>> = cell(8);
    pub const PIPELINE_NAMES: At<Namespace> = cell(9);
    pub const PIPELINES: At<List<PipelineRow>> = cell(10);
    /// The type that contracts speak of.
    pub const IR_GROUP: At<Option<u16>> = cell(11);
}

rows! {
    /// What every named thing has.
    pub struct Entry {
        pub name: Str,
        /// Its type, variant or module in Rust.
        pub ident: Str,
        pub doc: Str,
        pub deprecated: Option<Str>,
        pub aliases: List<Alias>,
    }

    pub struct Alias {
        pub name: Str,
        pub deprecated: bool,
    }

    /// The members of one generated enum.
    pub struct Namespace {
        /// What a message calls one of them.
        pub noun: Str,
        pub entries: List<Entry>,
        pub lookup: Lookup,
        pub codes: List<i64>,
        pub by_code: List<u16>,
    }

    pub struct ScopeRow {
        pub entry: At<Entry>,
        pub within: Option<u8>,
        /// Whether it holds a table's columns, and so is no part of a configuration.
        pub is_column: bool,
        pub attributes: List<u16>,
        /// Those of its attributes that are sets.
        pub sets: List<u16>,
        pub rules: List<u16>,
        /// The words of a store with no target.
        pub defaults: List<u64>,
    }

    pub struct AttributeRow {
        pub ty: Type,
        pub slots: List<Slot>,
        pub limits: Option<At<Limits>>,
        pub merge: Merge,
        pub tracked: bool,
        /// The name of its key in Rust.
        pub key: Str,
        pub group: Option<Str>,
    }

    /// Where an attribute is in the words of one scope's store, in bits.
    pub struct Slot {
        pub scope: u8,
        pub value: u32,
        pub flag: u32,
    }

    pub struct Limits {
        pub min: Option<i128>,
        pub max: Option<i128>,
        pub ints: List<i128>,
        pub strings: List<Str>,
        /// The positions in `ints` or `strings`, in the order of their values.
        pub sorted: List<u32>,
    }

    pub struct TypeRow {
        pub entry: At<Entry>,
        /// A subset shares its parent's.
        pub members: Namespace,
        pub shape: Shape,
    }

    pub struct GroupRow {
        pub members: Namespace,
        /// For each member, a row of bits: itself and all that it implies.
        pub enables: List<u64>,
        /// For each member, a row of bits: itself and all that imply it.
        pub disables: List<u64>,
        pub relations: List<Relations>,
        pub has_conflicts: bool,
        pub has_premises: bool,
    }

    /// How one member of a group bears on the others.
    pub struct Relations {
        pub implies: List<u16>,
        /// Listed on both sides.
        pub conflicts: List<u16>,
        /// Its `implied_by_all`.
        pub premises: List<u16>,
        pub premise_of: List<u16>,
    }

    #[derive(Default)]
    pub struct TargetRow {
        pub is_abstract: bool,
        pub parents: List<u16>,
        /// Its own values, in the text syntax.
        pub values: Str,
        /// How its words differ from its first parent's, or from the defaults. Sorted.
        pub patches: List<Patch>,
    }

    pub struct Patch {
        pub scope: u8,
        pub word: u32,
        pub flip: u64,
    }

    #[derive(Default)]
    pub struct Expression {
        pub text: Str,
        /// In postfix order.
        pub code: List<Op>,
        /// Those that it reads, each once.
        pub attributes: List<u16>,
    }

    pub struct RuleRow {
        pub entry: At<Entry>,
        pub check: Expression,
        pub message: Option<Str>,
        pub scopes: List<u8>,
    }

    #[derive(Default)]
    pub struct ContractRow {
        pub requires: List<u16>,
        pub forbids: List<u16>,
        pub removes: List<u16>,
        pub adds: List<u16>,
        pub may_add: List<u16>,
    }

    pub struct PipelineRow {
        pub has: List<u16>,
        pub may_have: List<u16>,
        pub steps: List<StepRow>,
    }

    pub struct StepRow {
        pub id: Option<Str>,
        pub pass: Option<u16>,
        pub contract: ContractRow,
        pub when: Option<Expression>,
    }
}

choices! {
    #[derive(PartialEq, Eq)]
    pub enum Type {
        Bool,
        Int(int: IntType),
        String,
        /// One member of an enum or a subset, stored as its discriminant.
        Member(ty: u16),
        Set(ty: u16),
        Ints(int: IntType),
        Strings,
    }

    #[derive(PartialEq, Eq)]
    pub enum IntType {
        U8,
        U16,
        U32,
        U64,
        I8,
        I16,
        I32,
        I64,
    }

    #[derive(PartialEq, Eq)]
    pub enum Merge {
        Keep,
        Equal,
        Subset,
        Min,
        Max,
        And,
        Or,
    }

    pub enum Shape {
        Enum,
        /// An enum with columns: their scope, and each member's values in the text syntax.
        Table(scope: u8, values: List<Str>),
        /// Its parent, its members' discriminants in order, and the subsets that it lists.
        Subset(parent: u16, members: List<u16>, listed: List<u16>),
        Group(row: At<GroupRow>),
    }

    /// One step of an expression. Bools and enum members are integers on the stack.
    pub enum Op {
        Int(value: i128),
        Text(text: Str),
        Load(attribute: u16),
        IsSet(attribute: u16),
        Len(attribute: u16),
        HasMember(attribute: u16, member: u16),
        /// Takes the item from the stack.
        HasItem(attribute: u16),
        Not,
        Negate,
        Binary(operator: Operator),
    }

    #[derive(PartialEq, Eq, Hash)]
    pub enum Operator {
        Or,
        And,
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
    }
}

impl Type {
    /// Bits in a member's slot.
    pub const MEMBER_BITS: u32 = 16;
    /// Bits in the slot of a string or list, which holds the position of a constant.
    pub const HEAP_BITS: u32 = 32;

    /// The type of an integer, or of the items of a list of them.
    pub fn int(self) -> Option<IntType> {
        match self {
            Self::Int(int) | Self::Ints(int) => Some(int),
            _ => None,
        }
    }
}

impl IntType {
    pub const ALL: [Self; 8] = {
        use IntType::*;
        [U8, U16, U32, U64, I8, I16, I32, I64]
    };

    pub fn name(self) -> &'static str {
        ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"][self as usize]
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        8 << (self as u32 % 4)
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        self as u8 >= Self::I8 as u8
    }

    #[inline]
    pub fn min(self) -> i128 {
        if self.is_signed() { -self.max() - 1 } else { 0 }
    }

    #[inline]
    pub fn max(self) -> i128 {
        (u64::MAX >> (64 - self.bits() + u32::from(self.is_signed()))).into()
    }

    /// The number that the low bits of `raw` stand for.
    #[inline]
    pub fn widen(self, raw: u64) -> i128 {
        let spare = 64 - self.bits();
        if self.is_signed() {
            ((raw << spare) as i64 >> spare).into()
        } else {
            (raw << spare >> spare).into()
        }
    }
}

impl Merge {
    pub const ALL: [Self; 7] = {
        use Merge::*;
        [Keep, Equal, Subset, Min, Max, And, Or]
    };

    pub fn name(self) -> &'static str {
        ["keep", "equal", "subset", "min", "max", "and", "or"][self as usize]
    }
}
