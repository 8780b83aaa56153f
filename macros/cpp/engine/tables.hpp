// The shapes of the tables that describe a registry. A field that a row leaves out is zero.
//
// These are the rows of the Rust engine's `tables/schema.rs`, less what C++ has no use for. Rust
// reads them from a string of bytes, and C++ from `constexpr` structs that point to each other.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "../include/engine.hpp"
#include "../include/names.hpp"

namespace attrium {

namespace detail {

inline constexpr std::size_t kMaxScopes = 64;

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
    Ids implies;
    /// Listed on both sides.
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
    /// Rows of bits: the members that conflict with themselves or with a later one, and those that
    /// have an `implied_by_all`. Both are null if every set is valid.
    const std::uint64_t* conflicting;
    const std::uint64_t* concluded;
    /// The members in the order of their names.
    Ids by_name;
};

/// An enum, a subset or a property group.
struct Enum : Members {
    Text name;
    const Group* group;
    /// The words of each member's columns, and the scope that they are of.
    const std::uint64_t* rows;
    std::uint8_t row_scope;

    /// Enables or disables a member of a group.
    constexpr void switch_member(std::uint64_t* set, std::size_t member, bool is_on) const;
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

/// The one value of a frozen attribute that nothing gives another.
struct Constant {
    /// The scopes that have its key, one bit for each.
    std::uint64_t scopes;
    /// They start with what a slot would hold.
    const std::uint64_t* words;
};

struct Attribute {
    /// Of the value, or of each item of a list.
    Type type;
    bool is_list;
    Merge merge;
    /// Whether the definitions give it a `merge`. Without one, `covers` refuses a difference.
    bool has_merge_key;
    /// If so, users can't name it, and only the definitions give it values.
    bool is_frozen;
    /// Whether it is in more scopes than one.
    bool is_shared;
    /// Its first scope, and its position among the slots of that. A constant has 255 for a scope.
    std::uint8_t scope;
    std::uint16_t slot;
    const Enum* members;
    const Limits* limits;
    /// If it has this, it has no slot.
    const Constant* constant;

    constexpr std::optional<Range> range() const;
};

class Frame;
class Update;

/// An attribute that an expression names.
struct Read {
    std::uint8_t scope;
    /// Its position among the slots of that scope.
    std::uint16_t slot;
};

struct Expression {
    Text text;
    Span<Read> reads;
    /// One of these three is its function, unless it is a formula that only its batch evaluates.
    bool (*gives_bool)(Frame&);
    Integer (*gives_number)(Frame&);
    std::string_view (*gives_text)(Frame&);
};

/// Evaluates up to 64 rules or conditions, and gives a bit for each that fails.
using MaskFunction = std::uint64_t (*)(Frame&);

/// Some batches of a scope.
struct Batches {
    /// Those among the first 64, one bit for each.
    std::uint64_t mask;
    /// The positions of the rest.
    Ids later;
};

/// What a write to one slot bears on, by positions in its scope.
struct Watch {
    /// Its own formula, counting from 1.
    std::uint16_t own;
    /// The batches of the formulas that read it.
    Batches batches;
    /// Whether the write can reach a formula that can fail, in this scope or an inner one.
    bool can_fail;
};

/// Where an attribute is in the words of one scope's store, in bits.
struct Slot {
    std::uint16_t attribute;
    std::uint32_t value;
    std::uint32_t flag;
    /// Null unless it has a formula or a force, or one of those reads it.
    const Watch* watch;
};

/// A run of a scope's formulas that is brought up to date as one.
struct Batch {
    static constexpr std::size_t kMaxSize = 32;

    std::uint16_t first;
    std::uint8_t size;
    /// Whether a merge may stop one of them from following its formula. If so, each of them can
    /// also be evaluated alone.
    bool can_be_held;
    /// A formula that can fail or gives a string is a batch of its own, and has none.
    void (*function)(Update&);
    /// The later batches with a function that read one of its formulas.
    Batches readers;
    /// Those of its formulas that a later batch with no function reads.
    Ids watched;
};

/// A force, as it bears on one attribute.
struct Force {
    Text name;
    Expression when;
    /// As the attribute's slot holds it.
    std::uint64_t value;
    /// Whether no earlier row of the scope has this force. Only the first reports its `when`.
    bool is_first;
};

/// How an attribute that has a formula, or that a force names, gets its value.
struct FormulaRow {
    std::uint16_t slot;
    std::uint16_t batch;
    /// It is empty if the attribute has only forces.
    Expression expression;
    /// Whether it or a `when` may be undefined, or its result be one that its attribute refuses.
    bool can_fail;
    /// For a `default_formula`, the bit that says that something gave the attribute a value.
    std::uint32_t given;
    /// In declaration order.
    Span<Force> forces;
    /// If it has forces, the bit at which the value is kept that it has when none holds.
    std::uint32_t remembered;

    constexpr bool has_expression() const { return expression.text.data != nullptr; }

    /// Bit 0 is always a value's.
    constexpr bool is_default() const { return given != 0; }
};

/// An outer value that a store remembers, since its formulas read it.
struct Input {
    std::uint8_t scope;
    /// Its position among the slots of that scope.
    std::uint16_t slot;
    /// Whether a formula asks if it is set. If none does, the copy never is.
    bool has_flag;
};

/// Takes the bits under `mask` of a word that has been rotated left.
struct Move {
    std::uint8_t rotation;
    std::uint64_t mask;
};

/// Copies some inputs from one word of an outer store to one word of an inner one.
struct Transfer {
    std::uint8_t outer;
    std::uint32_t from;
    std::uint32_t to;
    Span<Move> moves;
    /// The bits of all the copies.
    std::uint64_t mask;
    /// The batches that read them, one bit for each.
    std::uint64_t batches;
};

/// A rule, as one scope checks it.
struct Rule {
    Text name;
    Expression check;
    Text message;
    bool is_warning;
};

/// The bits of one word that matter when they differ between a caller and a callee.
struct Difference {
    std::uint32_t word;
    /// Those that matter when only the callee has them on.
    std::uint64_t gained;
    /// Those that matter when only the caller has them on.
    std::uint64_t lost;
    /// The first bit of each string and list that matters, whose value may not show in the word.
    std::uint64_t owned;
};

using Differences = Span<Difference>;

struct Scope {
    Text name;
    std::uint8_t id;
    /// The words of a store with no target.
    Span<std::uint64_t> defaults;
    /// Its own attributes, which is also the order of their set flags, and then its inputs.
    Span<Slot> slots;
    std::size_t own_slots;
    /// The bits at which its bools and its set flags start. Every value before the bools takes
    /// whole bytes.
    std::uint32_t first_bool;
    std::uint32_t first_flag;
    /// The attribute that has each byte before `first_bool`, and then each bit up to `first_flag`.
    Ids owners;
    /// The slots that fingerprints cover, in the order of their names.
    Ids tracked;
    /// The slots that hold sets.
    Ids sets;
    /// Those of them that can be invalid.
    Ids constrained_sets;
    Span<Rule> rules;
    Span<MaskFunction> rule_masks;
    /// Each comes after the formulas whose values it reads.
    Span<FormulaRow> formulas;
    /// Those formulas in the same order, as they are evaluated together.
    Span<Batch> batches;
    /// The formulas that can fail.
    Ids fallible;
    Span<Input> inputs;
    /// What copies most of those, and the positions of the rest.
    Span<Transfer> transfers;
    Ids other_inputs;
    /// Any of these refuses a merge.
    Differences refused;
    /// The attribute's policy may refuse these.
    Differences checked;
    /// The attribute's policy may give the caller a value for these.
    Differences taken;
    /// Any of these fails `covers`.
    Differences uncovered;
    /// These may fail it.
    Differences doubtful;
    bool holds_columns;
    /// Whether the stores of another scope remember one of its values.
    bool is_remembered;
    /// Whether adopting outer values can reach a formula that can fail.
    bool adopting_can_fail;

    /// The attribute whose value, remembered value or copy has a bit that is before `first_flag`.
    constexpr std::uint16_t attribute_at(std::size_t bit) const {
        return owners[bit < first_bool ? bit / 8 : first_bool / 8 + (bit - first_bool)];
    }
};

/// The bits of one word in which a target differs from its first parent, or from the defaults.
struct Patch {
    std::uint8_t scope;
    std::uint32_t word;
    std::uint64_t flip;
};

struct TargetRow {
    Span<Patch> patches;
    /// Its first parent, counting from 1.
    std::uint16_t parent;
};

/// One checked change.
struct Edit {
    enum class Kind : std::uint8_t {
        kBits,
        kItems,
        kAppend,
        kClear,
        kInsert,
        kEnable,
        kDisable,
        /// It only marks the attribute as set.
        kKeep,
        kPreset
    };

    std::uint16_t attribute;
    Kind kind;
    /// The bits of a field, a member, or the position of a preset or of some items.
    std::uint64_t operand;
};

/// Gives the bits under `mask`, in one word of a store, the values that they have in `bits`.
struct Fill {
    std::uint8_t scope;
    std::uint32_t word;
    std::uint64_t mask;
    std::uint64_t bits;
};

struct ScopedBatch {
    std::uint8_t scope;
    std::uint16_t batch;
};

struct PresetRow {
    Ids parents;
    /// Those of its own values that only change bits, set flags included.
    Span<Fill> fills;
    /// The batches that read those.
    Span<ScopedBatch> readers;
    /// The rest: strings, lists, what forces name, and sets with `implied_by_all`.
    Span<Edit> others;
    /// Whether it has no parents, and no formula reads any of its values.
    bool is_plain;
};

struct Contract {
    Ids required;
    Ids forbidden;
    Ids removes;
    Ids adds;
    Ids may_add;
};

struct StepRow : StepHead {
    Text id;
    const Contract* contract;
    /// It runs if all of these conditions hold.
    Span<const Expression*> when;
};

struct PipelineRow {
    Span<StepRow> steps;
    /// Rows of bits: what a module must have on entry, and what it may have.
    const std::uint64_t* certain;
    const std::uint64_t* possible;
    /// For each condition of each step in turn, the position of that step.
    Ids conditioned;
    Span<MaskFunction> condition_masks;
};

/// A list that the definitions give.
struct ListRow {
    std::uint32_t size;
    const Text* texts;
    const std::uint64_t* numbers;
    bool is_signed;
};

struct Registry {
    const Names* attribute_names;
    const Attribute* attributes;
    /// In the order of their ids.
    Span<const Scope*> scopes;
    /// The scopes in the order of their names.
    Ids scopes_by_name;
    /// Each scope comes after those that it is within.
    Ids scopes_outermost_first;
    const Enum* const* types;
    /// The slot of a string or a list holds a position in one of these.
    const Text* strings;
    const ListRow* lists;
    /// Only of the targets that can be selected, which come first.
    const Names* target_names;
    const TargetRow* targets;
    const Names* preset_names;
    const PresetRow* presets;
    const Names* pass_names;
    /// Of each pass.
    const Contract* contracts;
    const Names* pipeline_names;
    const PipelineRow* pipelines;
    /// The group that contracts speak of.
    const Enum* properties;
    /// What fingerprints take in for the tracked constants, or null if there are none.
    const Integer* constants_digest;
    bool requires_target;
    bool has_fallible_formulas;
    bool has_forces;
    bool has_frozen;
};

}  // namespace detail

}  // namespace attrium
