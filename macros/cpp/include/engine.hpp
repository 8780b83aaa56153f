// How the inline code of a header calls the engine.
//
// `Engine` is only declared here, and so are most methods of the stores. They are defined with the
// engine, in `engine/methods.hpp` and `engine/calls.hpp`. A lone header includes those, and a
// compiler instantiates what a file uses. A source instantiates them all, once for the program.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "integer.hpp"
#include "list.hpp"
#include "macros.hpp"
#include "status.hpp"
#include "value.hpp"

namespace attrium {

struct Range {
    Integer least;
    Integer most;
};

namespace detail {

/// The strings and lists in which a store differs from the tables.
struct OwnedValues;

/// Changes that have been checked against their attributes.
struct Edits;

/// Names a step of a pipeline, or else a pass that runs outside one.
struct ContractId {
    static constexpr std::uint32_t kNoPipeline = ~std::uint32_t{0};

    std::uint32_t pipeline;
    /// Of the step, or of the pass.
    std::uint32_t position;
};

/// A contract over a group that takes one word. The last three include what `implies` adds.
struct ContractMasks {
    std::uint64_t required;
    std::uint64_t forbidden;
    std::uint64_t removes;
    std::uint64_t adds;
    std::uint64_t may_add;
};

/// What the inline code needs of a step.
struct StepHead {
    ContractId contract;
    /// Counting from 1. A checkpoint has 0.
    std::uint16_t pass;
    /// Null if masks can't say the contract.
    const ContractMasks* masks;
};

/// What the engine does for the registry `Types` where no store is at hand. Each `type` is the `id`
/// of an enum's `Members`.
template <class Types>
struct Engine {
    /// Does nothing. Each file that includes the header refers to this, so a program links only to
    /// a source of that same header.
    static void matches_header();

    /// The words of a store with no target.
    ATTRIUM_CONST static const std::uint64_t* defaults(std::uint8_t scope);

    /// The words of the columns of each member.
    ATTRIUM_CONST static const std::uint64_t* rows(std::uint32_t type);

    // The value of the slot at `bit`.
    static std::string_view text(const std::uint64_t* words, const OwnedValues* owned,
                                 std::uint32_t bit);
    static Items list(const std::uint64_t* words, const OwnedValues* owned, std::uint32_t bit);

    /// The copy may share its values until one of the two is written.
    static OwnedValues* clone(OwnedValues& values);
    static Edits* clone(const Edits& edits);
    static void destroy(OwnedValues* values) noexcept;
    static void destroy(Edits* edits) noexcept;

    static void switch_member(std::uint32_t type, std::uint64_t* set, std::size_t member,
                              bool is_on);
    static Status validate_set(std::uint32_t type, const std::uint64_t* set);

    static std::string type_name(std::uint16_t attribute);
    static std::vector<std::string_view> scopes(std::uint16_t attribute);
    static Value default_value(std::uint16_t attribute);
    static std::optional<Range> range(std::uint16_t attribute);
    static std::vector<Value> one_of(std::uint16_t attribute);

    static std::string_view step_id(ContractId step);

    /// Checks what a contract requires and forbids, and then applies `removes` and `adds`. The
    /// first step also checks what its pipeline takes.
    static Status enter(ContractId contract, bool is_first, std::uint64_t* properties);

    /// Checks that a pass's body added only what it may, and removed nothing.
    static Status leave(ContractId contract, const std::uint64_t* before,
                        const std::uint64_t* after);
};

/// Owns a `T` that only the engine copies and destroys. Most are null, and then a copy is one test.
template <class T, class Types>
class Box {
public:
    // If this were `constexpr`, GCC would make a store word by word, and not copy the defaults.
    Box() noexcept {}  // NOLINT(modernize-use-equals-default)
    Box(const Box& other)
        : pointer(other.pointer ? Engine<Types>::clone(*other.pointer) : nullptr) {}
    Box(Box&& other) noexcept : pointer(other.pointer) { other.pointer = nullptr; }

    Box& operator=(Box other) noexcept {
        T* const old = pointer;
        pointer = other.pointer;
        other.pointer = old;
        return *this;
    }

    ~Box() {
        if (pointer) Engine<Types>::destroy(pointer);
    }

    T* pointer = nullptr;
};

}  // namespace detail

}  // namespace attrium
