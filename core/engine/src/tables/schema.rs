//! The rows of the tables. A `u16` that names a thing is its position in declaration order.
//!
//! Most rows describe what the definitions declare. The values that they give, such as defaults and
//! targets, are in lists of their own, since the checker needs the other rows to work those out.

use super::encoding::{choices, rows};
use super::{At, Encode, FlagTables, List, Lookup, Str};

/// The cells at fixed places from which every row is reached.
pub mod root {
    use super::*;

    const fn cell<T: Encode>(index: usize) -> At<T> {
        assert!(T::SIZE <= Namespace::SIZE && index < CELLS);
        At::new(index * Namespace::SIZE)
    }

    /// The flags come after the cells, since they need more room than one has.
    pub const FLAGS: At<FlagTables> = At::new(CELLS * Namespace::SIZE);
    pub const SIZE: usize = CELLS * Namespace::SIZE + FlagTables::SIZE;
    const CELLS: usize = 30;

    pub const ATTRIBUTE_NAMES: At<Namespace> = cell(0);
    pub const ATTRIBUTES: At<List<AttributeRow>> = cell(1);
    pub const SCOPES: At<List<ScopeRow>> = cell(2);
    /// Enums, subsets and property groups.
    pub const TYPES: At<List<TypeRow>> = cell(3);
    /// The targets that can be selected come before the abstract ones.
    pub const TARGET_NAMES: At<Namespace> = cell(4);
    pub const TARGETS: At<List<TargetRow>> = cell(5);
    /// The columns of each kind of definition that `[columns]` gives some.
    pub const COLUMNS: At<DefinitionColumns> = cell(6);
    pub const PASS_NAMES: At<Namespace> = cell(7);
    pub const PASSES: At<List<ContractRow>> = cell(8);
    pub const PIPELINE_NAMES: At<Namespace> = cell(9);
    pub const PIPELINES: At<List<PipelineRow>> = cell(10);
    /// The type that contracts speak of.
    pub const IR_GROUP: At<Option<u16>> = cell(11);
    pub const PRESET_NAMES: At<Namespace> = cell(12);
    pub const PRESETS: At<List<PresetRow>> = cell(13);
    /// Every scope, each after those that it is within.
    pub const SCOPES_OUTERMOST_FIRST: At<List<u8>> = cell(14);
    pub const REQUIRES_TARGET: At<bool> = cell(15);
    /// The condition that a command was given, if any.
    pub const QUERY: At<Option<At<Expression>>> = cell(16);
    pub const SCOPES_BY_NAME: At<List<u8>> = cell(17);
    /// Whether some scope remembers a value of an outer one.
    pub const HAS_INPUTS: At<bool> = cell(18);
    /// Whether some formula can fail. If none can, no write needs to be undone.
    pub const HAS_FALLIBLE_FORMULAS: At<bool> = cell(19);

    /// For each scope, the words of a store with no target.
    pub const DEFAULTS: At<List<List<u64>>> = cell(20);
    /// For each table of [`Columns`], the words of all its rows.
    pub const ROWS: At<List<List<u64>>> = cell(21);
    /// For each type that is a subset, the discriminants of its members in order.
    pub const SUBSETS: At<List<List<u16>>> = cell(22);
    pub const TARGET_VALUES: At<List<TargetValues>> = cell(23);
    pub const PRESET_VALUES: At<List<PresetValues>> = cell(24);
    /// The value of each [`ForceRow`], as a slot holds it.
    pub const FORCED_VALUES: At<List<u64>> = cell(25);

    /// The names and aliases of the frozen attributes, in the order of their hashes.
    pub const FROZEN_NAMES: At<List<FrozenName>> = cell(26);
    /// What fingerprints take in for the tracked constants, if there are any.
    pub const CONSTANTS_DIGEST: At<Option<u128>> = cell(27);
    /// For each pass, its contract as masks, if masks can say it.
    pub const PASS_MASKS: At<List<Option<ContractMasks>>> = cell(28);
    /// Whether some scope has a rule, a formula that can fail, or a set that can be invalid.
    pub const CAN_BE_INVALID: At<bool> = cell(29);
}

rows! {
    /// What every named thing has.
    pub struct Entry {
        pub name: Str,
        /// Its variant in Rust, which `Debug` prints.
        pub ident: Str,
        pub doc: Str,
        pub deprecated: Option<Str>,
        pub aliases: List<Alias>,
        /// Whether it is a frozen attribute, which no lookup finds and nothing suggests.
        pub is_frozen: bool,
    }

    pub struct Alias {
        pub name: Str,
        pub deprecated: bool,
    }

    /// The members of one generated enum.
    pub struct Namespace {
        /// What a message calls one of them.
        pub noun: Str,
        /// The name of the type whose members these are.
        pub owner: Option<Str>,
        pub entries: List<Entry>,
        pub lookup: Lookup,
        pub codes: List<i64>,
        pub by_code: List<u16>,
    }

    pub struct ScopeRow {
        pub name: Str,
        pub within: Option<u8>,
        /// Whether it holds a table's columns, and so is no part of a configuration.
        pub is_column: bool,
        /// The words in a store.
        pub words: u32,
        /// In declaration order, which is also the order of their set flags.
        pub attributes: List<u16>,
        /// The bit that is the set flag of its first attribute.
        pub first_flag: u32,
        /// The bit at which the values of its bools start. Every earlier value takes whole bytes.
        pub first_bool: u32,
        /// The attribute that has each byte before `first_bool`, and then each bit up to `first_flag`.
        pub owners: List<u16>,
        /// The attributes that fingerprints cover, in the order of their names.
        pub tracked: List<u16>,
        /// Those of its attributes that are sets.
        pub sets: List<u16>,
        /// Those of them that can be invalid, since their groups have conflicts or `implied_by_all`.
        pub constrained_sets: List<ConstrainedSet>,
        pub rules: List<RuleRow>,
        /// For each 64 rules, the mask function that says which of them fail.
        pub rule_masks: List<u32>,
        /// Each comes after the formulas whose values it reads.
        pub formulas: List<FormulaRow>,
        /// Its formulas in the same order, as they are evaluated together.
        pub batches: List<Batch>,
        /// The positions of the formulas that can fail.
        pub fallible: List<u16>,
        /// In the order of their attributes.
        pub inputs: List<Input>,
        /// What copies most of those.
        pub transfers: List<Transfer>,
        /// The positions of the inputs that no transfer copies.
        pub other_inputs: List<u16>,
        /// The scopes that remember one of its values.
        pub adopters: u64,
        pub policies: PolicyMasks,
    }

    pub struct ConstrainedSet {
        pub attribute: u16,
        pub value: u32,
        pub group: u16,
        /// A mask function that tests each of its constraints, if they are few.
        pub mask: Option<u32>,
    }

    /// Where a difference between two stores matters to a merge, and to `covers`.
    pub struct PolicyMasks {
        /// Any of these refuses a merge.
        pub refused: List<Difference>,
        /// The attribute's policy may refuse these.
        pub checked: List<Difference>,
        /// The attribute's policy may give the caller a value for these.
        pub taken: List<Difference>,
        /// Any of these fails `covers`.
        pub uncovered: List<Difference>,
        /// These may fail it.
        pub doubtful: List<Difference>,
    }

    /// The bits of one word that matter when they differ between a caller and a callee.
    #[derive(Default)]
    pub struct Difference {
        pub word: u32,
        /// Those that matter when only the callee has them on.
        pub gained: u64,
        /// Those that matter when only the caller has them on.
        pub lost: u64,
        /// The first bit of each string and list that matters, whose value may not show in the word.
        pub owned: u64,
    }

    pub struct AttributeRow {
        pub ty: Type,
        pub slots: List<Slot>,
        /// The first of those again. Most attributes have no other, so this is all that is read.
        pub first_slot: Option<Slot>,
        pub limits: Option<At<Limits>>,
        pub merge: Merge,
        /// Whether the definitions give it a `merge`. Without one, `covers` refuses a difference.
        pub has_merge_key: bool,
        pub tracked: bool,
        pub formula: Option<At<FormulaRow>>,
        /// Whether it has a `formula`, and so takes no value.
        pub is_read_only: bool,
        /// The name of its key in Rust, which a variable may use.
        pub key: Str,
        pub group: Option<Str>,
        /// If so, only the definitions give it values.
        pub is_frozen: bool,
        /// If it has this, it has no slots.
        pub constant: Option<At<Constant>>,
    }

    /// A frozen attribute that has only one value.
    pub struct Constant {
        /// The scopes that have its key, one bit for each.
        pub scopes: u64,
        /// Where its value starts in [`Tables::constant_words`](super::Tables::constant_words).
        pub word: u32,
    }

    /// Lets stored data name a frozen attribute, whose name the program may not have.
    pub struct FrozenName {
        pub hash: u64,
        pub attribute: u16,
    }

    /// Where an attribute is in the words of one scope's store, in bits.
    pub struct Slot {
        pub scope: u8,
        pub value: u32,
        pub flag: u32,
        /// `None` unless it has a formula or a force, or one of those reads it.
        pub watch: Option<At<Watch>>,
    }

    /// The formulas that a write to one slot bears on, by their positions in its scope.
    pub struct Watch {
        pub own: Option<u16>,
        /// The positions of the batches that read it.
        pub batches: List<u16>,
        /// The same as bits, if all are among the first 64.
        pub batch_mask: Option<u64>,
        /// Whether the write can reach a formula that can fail, in this scope or an inner one.
        pub can_fail: bool,
    }

    /// A run of a scope's formulas that is brought up to date as one.
    pub struct Batch {
        pub first: u16,
        pub len: u8,
        /// What evaluates them all. A formula that can fail or gives a string is a batch of its
        /// own, and has none.
        pub function: Option<u32>,
        /// Whether a merge may stop one of them from following its formula. If so, each of them
        /// can also be evaluated alone.
        pub can_be_held: bool,
        /// The later batches that read one of its formulas, but for those that `watched` covers.
        pub readers: List<u16>,
        /// The same as bits, if all are among the first 64.
        pub reader_mask: Option<u64>,
        /// If it has a function, the positions of those of its formulas that a later batch with
        /// none reads.
        pub watched: List<u16>,
    }

    /// How an attribute that has a formula, or that a force names, gets its value.
    pub struct FormulaRow {
        pub attribute: u16,
        pub ty: Type,
        pub slot: Slot,
        /// The position of its batch.
        pub batch: u16,
        /// For a `default_formula`, the bit that says that something gave the attribute a value.
        pub given: Option<u32>,
        /// Whether it or a `when` may be undefined, or its result be one that its attribute refuses.
        pub can_fail: bool,
        /// `None` if the attribute has only forces.
        pub expression: Option<Expression>,
        /// In declaration order.
        pub forces: List<ForceRow>,
        /// The bit at which the value is kept that the attribute has when no force holds. With no
        /// forces, that is its slot's.
        pub remembered: u32,
    }

    /// A force, as it bears on one attribute.
    pub struct ForceRow {
        pub id: u16,
        pub name: Str,
        pub when: Expression,
        /// Its position in [`root::FORCED_VALUES`].
        pub value: u32,
        /// Whether no earlier row of the scope has this force. Only the first reports its `when`.
        pub is_first: bool,
    }

    /// A value of an outer scope that a store remembers, since its formulas read it.
    pub struct Input {
        pub attribute: u16,
        pub ty: Type,
        pub outer: Slot,
        pub copy: Slot,
        /// Whether a formula asks if it is set. If none does, the copy never is.
        pub has_flag: bool,
    }

    /// Copies some inputs from one word of an outer store to one word of an inner one.
    pub struct Transfer {
        pub outer: u8,
        pub from: u32,
        pub to: u32,
        pub moves: List<Move>,
        /// The bits of all the copies.
        pub mask: u64,
        /// The batches that read them, one bit for each.
        pub batches: u64,
    }

    /// Takes the bits under `mask` of a word that has been rotated left.
    pub struct Move {
        pub rotation: u8,
        pub mask: u64,
    }

    pub struct DefinitionColumns {
        pub attributes: Option<Columns>,
        pub targets: Option<Columns>,
        pub passes: Option<Columns>,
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
        pub name: Str,
        /// A subset shares its parent's.
        pub members: Namespace,
        pub shape: Shape,
        pub columns: Option<Columns>,
        /// The `where` of a subset. Only the checker evaluates it.
        pub condition: Option<At<Expression>>,
    }

    /// The columns of some things: the words of a store of `scope` for each, in order.
    pub struct Columns {
        pub scope: u8,
        /// Its position in [`root::ROWS`].
        pub table: u32,
    }

    pub struct GroupRow {
        pub members: Namespace,
        /// For each member, a row of bits: itself and all that it implies.
        pub enables: List<u64>,
        /// For each member, a row of bits: itself and all that imply it.
        pub disables: List<u64>,
        pub relations: List<Relations>,
        /// The members in the order of their names.
        pub by_name: List<u16>,
        /// A row of bits: the members that conflict with themselves or with a later one.
        pub conflicting: List<u64>,
        /// A row of bits: the members that have an `implied_by_all`.
        pub concluded: List<u64>,
        pub has_conflicts: bool,
        pub has_implied_by_all: bool,
    }

    /// How one member of a group bears on the others.
    pub struct Relations {
        pub implies: List<u16>,
        /// Listed on both sides.
        pub conflicts: List<u16>,
        /// Each list is one way to enable it.
        pub implied_by_all: List<List<u16>>,
        /// The members whose `implied_by_all` names it.
        pub helps_imply: List<u16>,
        pub merge: Option<Merge>,
    }

    pub struct TargetRow {
        pub is_abstract: bool,
        pub parents: List<u16>,
        pub presets: List<u16>,
    }

    pub struct TargetValues {
        /// Its own values, as they are written.
        pub edits: List<EditRow>,
        /// How its words differ from its first parent's, or from the defaults. Sorted.
        pub patches: List<Patch>,
    }

    pub struct PresetRow {
        pub parents: List<u16>,
        /// Its name in SHOUTY_SNAKE_CASE, which a variable may use.
        pub key: Str,
    }

    pub struct PresetValues {
        /// Its own values, as they are written.
        pub edits: List<EditRow>,
        /// Those of them that only change bits, set flags included, and that no formula reads.
        pub fills: List<Fill>,
        /// The same for those that a formula may read.
        pub watched_fills: List<Fill>,
        /// The batches that read those.
        pub readers: List<ScopedBatch>,
        /// The rest: strings, lists, what forces name, and sets with `implied_by_all`.
        pub unfilled: List<EditRow>,
    }

    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    pub struct ScopedBatch {
        pub scope: u8,
        pub batch: u16,
    }

    /// Gives the bits under `mask`, in one word of a store, the values that they have in `bits`.
    pub struct Fill {
        pub scope: u8,
        pub word: u32,
        pub mask: u64,
        pub bits: u64,
    }

    pub struct EditRow {
        pub attribute: u16,
        pub data: DataRow,
    }

    /// A member to enable or disable.
    #[derive(Debug, PartialEq, Eq)]
    pub struct Switch {
        pub member: u16,
        pub on: bool,
    }

    pub struct Patch {
        pub scope: u8,
        pub word: u32,
        pub flip: u64,
    }

    pub struct Expression {
        pub text: Str,
        /// Its position in [`Tables::code`](super::Tables::code).
        pub function: u32,
        /// The attributes that it names, each once.
        pub reads: List<Read>,
    }

    pub struct Read {
        pub attribute: u16,
        pub slot: Slot,
        /// If it is a set and the expression asks only about some members, a message shows those.
        pub asked: Option<At<AskedMembers>>,
        /// Whether the expression asks if it is set.
        pub has_flag: bool,
    }

    pub struct AskedMembers {
        /// Those that `has` names.
        pub members: List<u16>,
        /// The subsets that `count` names.
        pub subsets: List<u16>,
    }

    /// A rule, as one scope checks it.
    pub struct RuleRow {
        pub id: u16,
        pub name: Str,
        pub check: Expression,
        pub message: Option<Str>,
        pub has_several_scopes: bool,
        pub is_warning: bool,
    }

    #[derive(Default)]
    pub struct ContractRow {
        pub requires: List<u16>,
        pub forbids: List<u16>,
        pub removes: List<u16>,
        pub adds: List<u16>,
        pub may_add: List<u16>,
    }

    /// A contract over a group that takes one word. The last three include what `implies` adds.
    pub struct ContractMasks {
        pub requires: u64,
        pub forbids: u64,
        pub removes: u64,
        pub adds: u64,
        pub may_add: u64,
    }

    pub struct PipelineRow {
        /// A row of bits: what a module has on entry, with all that it implies.
        pub certain: List<u64>,
        /// As `certain`, with what a module may have too.
        pub possible: List<u64>,
        pub steps: List<StepRow>,
        /// For each condition of each step in turn, the position of that step.
        pub conditioned: List<u16>,
        /// For each 64 of those conditions, the mask function that says which of them fail.
        pub condition_masks: List<u32>,
    }

    pub struct StepRow {
        pub id: Option<Str>,
        pub pass: Option<u16>,
        pub contract: ContractRow,
        pub masks: Option<ContractMasks>,
        /// It runs if all of these hold.
        pub when: List<At<Expression>>,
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
        /// A list of members of an enum or a subset.
        Members(ty: u16),
    }

    #[derive(Debug, PartialEq, Eq)]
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

    #[derive(Debug, PartialEq, Eq)]
    pub enum Merge {
        Keep,
        Equal,
        Subset,
        Min,
        Max,
        And,
        Or,
        Superset,
        Agree,
        Fill,
        AtMost,
        AtLeast,
    }

    pub enum Shape {
        Enum,
        Subset,
        Group(row: At<GroupRow>),
    }

    pub enum DataRow {
        /// What the slot holds.
        Field(bits: u64),
        Members(replace: bool, switches: List<Switch>),
    }
}

impl Batch {
    /// A write evaluates whole batches, so a longer one would waste more on a write that few read.
    pub const MAX_LEN: usize = 32;
}
