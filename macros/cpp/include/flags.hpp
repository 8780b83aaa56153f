// Command lines: what parsing one gives, and applying that.
//
// Lowering expands each pattern to spellings. A spelling's head is its text before the hole, or all
// of it, with a space where an argument ends. The parser finds the longest head that some arguments
// start with, and turns each flag into checked edits, which are then written as one text is.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "edits.hpp"
#include "status.hpp"

namespace attrium {

/// A flag on a command line.
struct MatchedFlag {
    /// Of its first argument, once response files are expanded.
    std::size_t position;
    /// Its arguments, with a space between each two.
    std::string text;
};

namespace detail {

using Strings = std::vector<std::string>;

/// A command line whose flags have been matched, and whose values have been checked.
template <class Types>
struct CommandLine {
    /// A line with any fault can't be applied.
    Status status;
    /// The last target that a flag selects, counting from 1, and that flag's place in `flags`.
    std::uint16_t target = 0;
    std::size_t target_flag = 0;
    bool wants_help = false;
    Strings operands;
    std::vector<std::size_t> operand_positions;
    std::vector<MatchedFlag> flags;
    Edits edits;
};

/// The `count` words at `words`. A null pointer has none, and so does a count below zero.
template <class Count>
Span<const char*> span_of_words(Count count, const char* const* words) {
    static_assert(kIsInteger<Count>, "the count of the words comes before them");
    return {words, words && count > 0 ? static_cast<std::size_t>(count) : 0};
}

/// A view of each string in a range.
template <class Range>
auto views_of_words(const Range& words) {
    std::vector<TextArgument> views;
    for (auto&& word : words) {
        static_assert(std::is_lvalue_reference_v<decltype(word)> ||
                          std::is_trivially_destructible_v<std::decay_t<decltype(word)>>,
                      "the range must keep its strings");
        views.emplace_back(word);
    }
    return views;
}

/// Applies the flags of `line` from left to right, or changes nothing. `target` counts from 1.
template <class Types>
Status apply_line(Views views, std::uint16_t target, const CommandLine<Types>& line) {
    Status status;
    for (const Fault& fault : line.status.faults()) status.fail(fault.kind, {fault.message});
    if (line.target != 0 && line.target != target) {
        const Names& names = *Types::kRegistry.target_names;
        const std::string own = target == 0
                                    ? std::string("has no target")
                                    : concat({"is for target `", name_of(names, target - 1U), "`"});
        status.fail(FaultKind::kTarget,
                    {"argument ", detail::quoted(line.flags[line.target_flag].text),
                     ": it selects target `", name_of(names, line.target - 1U),
                     "`, but the configuration ", own});
    }
    if (status.ok()) apply_edits(views, line.edits, Source::kExplicit, status);
    return status;
}

}  // namespace detail

template <class Config, class Types>
class Configuration;

/// What `Config::parse_args` found on a command line. It keeps its own copy of each argument.
template <class Types>
class [[nodiscard]] ParsedArgs {
public:
    /// It has every fault, unless the line asks for help. Then they are put off until `apply_args`.
    Status status;

    /// The last target that a flag selects.
    std::optional<typename Types::Target> target() const {
        if (line_.target == 0) return std::nullopt;
        return static_cast<typename Types::Target>(line_.target - 1);
    }

    bool wants_help() const { return line_.wants_help; }

    /// Each deprecated flag or name that the line uses. `status` has them too.
    const std::vector<std::string>& warnings() const { return line_.status.warnings(); }

    /// The arguments that are no flags, in order. They need not be UTF-8.
    const std::vector<std::string>& operands() const { return line_.operands; }

    /// The position of each operand among the arguments, once response files are expanded.
    const std::vector<std::size_t>& operand_positions() const { return line_.operand_positions; }

    const std::vector<MatchedFlag>& flags() const { return line_.flags; }

private:
    template <class, class>
    friend class Configuration;

    explicit ParsedArgs(detail::CommandLine<Types> line) : line_(std::move(line)) {
        if (!line_.wants_help) {
            status = line_.status;
            return;
        }
        for (const std::string& warning : warnings()) status.warn({warning});
    }

    detail::CommandLine<Types> line_;
};

/// The arguments of a command line. If `status` is not ok, there are none.
struct [[nodiscard]] Arguments {
    Status status;
    std::vector<std::string> list;

    std::vector<std::string>::const_iterator begin() const { return list.begin(); }
    std::vector<std::string>::const_iterator end() const { return list.end(); }
};

}  // namespace attrium
