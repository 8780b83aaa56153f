// The shapes of the tables that describe a registry. A field that a row leaves out is zero.

#pragma once

#include <cstddef>
#include <cstdint>

#include "integer.hpp"
#include "list.hpp"

namespace attrium {

namespace detail {

/// Positions in some list, in declaration order unless a comment says otherwise.
using Ids = Span<std::uint16_t>;

/// A name or an alias.
struct Spelling {
    Text text;
    std::uint16_t index;
    /// What using it draws, if it is deprecated.
    const Text* warning;
};

/// The names of an enum's members, with a perfect hash of them.
struct Names {
    std::size_t size;
    /// The name of each member, and then every alias.
    Span<Spelling> spellings;
    const Text* docs;
    std::uint64_t seed;
    /// The fewest words that are hashed of any name, so that most take the same branches.
    std::size_t words;
    Span<std::uint32_t> displacements;
    /// Positions in `spellings`.
    Span<std::uint32_t> slots;
};

enum class Merge : std::uint8_t {
    kKeep,
    kEqual,
    kSubset,
    kSuperset,
    kMin,
    kMax,
    kAnd,
    kOr,
    kAgree,
    kFill,
    kAtMost,
    kAtLeast
};

/// How one member of a property group bears on the others.
struct Relations {
    Ids conflicts;
    /// Each list is one way to enable it.
    Span<Ids> implied_by_all;
    /// The members whose `implied_by_all` names it.
    Ids helps_imply;
    bool has_merge;
    Merge merge;
};

struct Group {
    /// For each member, a row of bits: itself and all that it implies.
    const std::uint64_t* implied;
    /// For each member, a row of bits: itself and all that imply it.
    const std::uint64_t* implying;
    /// Null if no member has any.
    const Relations* relations;
    bool has_implied_by_all;
    /// The members in the order of their names.
    Ids by_name;
};

/// An enum, a subset or a property group.
struct Enum {
    Text name;
    /// A subset shares its parent's.
    const Names* names;
    /// The members of a subset.
    Span<std::uint64_t> subset;
    const Group* group;
    const std::int64_t* codes;
    Ids by_code;
    /// The fields of each member's columns, and the scope that they are of.
    const void* rows;
    std::uint8_t row_scope;
};

enum class Type : std::uint8_t {
    kBool,
    kU8,
    kU16,
    kU32,
    kU64,
    kI8,
    kI16,
    kI32,
    kI64,
    kString,
    kMember,
    kSet
};

struct Limits {
    Integer least;
    Integer most;
    /// Its `one_of`, in order of value.
    Span<Integer> integers;
    Span<Text> texts;
};

struct Attribute {
    /// Its name in SHOUTY_SNAKE_CASE, which a variable may use.
    const char* key;
    /// Of the value, or of each item of a list.
    Type type;
    bool is_list;
    Merge merge;
    const Enum* members;
    const Limits* limits;
};

enum class Op : std::uint8_t {
    kInteger,
    kText,
    kRead,
    kIsSet,
    kLength,
    kTextLength,
    kHasMember,
    kHasItem,
    kCount,
    kIsIn,
    kColumn,
    kIf,
    kNot,
    kNegate,
    kAnd,
    kOr,
    kSameText,
    kEqual,
    kNotEqual,
    kLess,
    kLessOrEqual,
    kGreater,
    kGreaterOrEqual,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kRemainder,
    kBitAnd,
    kBitOr,
    kBitXor,
    kShiftLeft,
    kShiftRight,
    kMin,
    kMax,
};

/// A part of an expression. `evaluate` says what each kind makes of its operands.
struct Node {
    Op op;
    std::uint32_t first;
    std::uint32_t second;
    std::uint32_t third;
};

struct Expression {
    Text text;
    std::uint32_t root;
    /// The attributes that it names.
    Ids reads;
};

/// Where a store has an attribute. Its position in its scope is that of its set flag.
struct Slot {
    std::uint16_t attribute;
    std::uint32_t offset;
    /// The position of its formula in its scope, counting from 1.
    std::uint16_t formula;
    /// The formulas that read it.
    Ids readers;
};

struct FormulaRow {
    std::uint16_t slot;
    Expression expression;
    bool is_default;
    /// Of the bool that says that a `default_formula` has been given a value.
    std::uint32_t given_offset;
};

/// An outer value that a store remembers.
struct Input {
    std::uint8_t outer;
    /// Whether a formula asks if it is set.
    bool has_flag;
};

struct Rule {
    Text name;
    Expression check;
    Text message;
    bool is_warning;
};

struct Scope {
    Text name;
    std::uint8_t id;
    const void* defaults;
    std::size_t size;
    std::size_t flags_offset;
    /// Its own attributes, and then its inputs.
    Span<Slot> slots;
    std::size_t own_slots;
    /// The slots that fingerprints cover, in the order of their names.
    Ids tracked;
    /// The slots that hold sets.
    Ids sets;
    Ids rules;
    /// Each comes after those that it reads.
    Span<FormulaRow> formulas;
    Span<Input> inputs;
    const Scope* within;
    bool holds_columns;
};

/// A field in which a target differs from its first parent, or from the defaults.
struct Patch {
    std::uint8_t scope;
    std::uint32_t offset;
    std::uint8_t size;
    std::uint64_t bits;
};

struct TargetRow {
    Span<Patch> patches;
    /// Its first parent, counting from 1.
    std::uint16_t parent;
};

/// One checked change.
struct Edit {
    enum class Kind : std::uint8_t { kBits, kItems, kClear, kEnable, kDisable, kPreset };

    std::uint16_t attribute;
    Kind kind;
    /// The bits of a field, a member, or the position of a preset or of some items.
    std::uint64_t operand;
};

struct PresetRow {
    const char* key;
    Ids parents;
    Span<Edit> edits;
};

struct Contract {
    Ids required;
    Ids forbidden;
    Ids removes;
    Ids adds;
    Ids may_add;
};

struct StepRow {
    Text id;
    /// Counting from 1. A checkpoint has 0.
    std::uint16_t pass;
    const Contract* contract;
    /// It runs if all of these conditions hold.
    Span<std::uint32_t> when;
};

/// Some of what `validate` checks: rules, and the attributes of formulas and of sets.
struct Checks {
    Ids rules;
    Ids formulas;
    Ids sets;
};

struct PipelineRow {
    Span<StepRow> steps;
    /// What a module must have on entry, and what it may have.
    Ids certain;
    Ids possible;
    /// What its proof needs a configuration to keep.
    Checks relies_on;
};

/// A string or a list of the definitions. A string is a list of one.
struct Constant {
    std::uint32_t size;
    const Text* texts;
    const std::uint64_t* numbers;
};

struct Registry {
    const Names* attribute_names;
    const Attribute* attributes;
    /// In the order of their ids.
    Span<const Scope*> scopes;
    /// The scopes in the order of their names.
    Ids scopes_by_name;
    const Enum* const* types;
    const Constant* constants;
    const Node* nodes;
    const Integer* integers;
    const Rule* rules;
    /// Only of the targets that can be selected, which come first.
    const Names* target_names;
    const TargetRow* targets;
    const Names* preset_names;
    const PresetRow* presets;
    const Names* pass_names;
    const Contract* passes;
    const Names* pipeline_names;
    const PipelineRow* pipelines;
    const Expression* conditions;
    /// The group that contracts speak of.
    const Enum* properties;
    bool requires_target;
};

}  // namespace detail

}  // namespace attrium
