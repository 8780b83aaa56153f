// Command lines: what parsing one gives, and what writing one does.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine.hpp"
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

/// A command line whose flags have been matched, and whose values have been checked.
template <class Later = void>
struct MatchedLine {
    /// A line with any fault can't be applied.
    Deferred<Status, Later> status;
    /// The last target that a flag selects, counting from 1, and that flag's place in `flags`.
    std::uint16_t target = 0;
    std::size_t target_flag = 0;
    bool wants_help = false;
    Deferred<std::vector<std::string>, Later> operands;
    Deferred<std::vector<std::size_t>, Later> operand_positions;
    Deferred<std::vector<MatchedFlag>, Later> flags;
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
    Deferred<std::vector<TextArgument>, Range> views;
    for (auto&& word : words) {
        static_assert(std::is_lvalue_reference_v<decltype(word)> ||
                          std::is_trivially_destructible_v<std::decay_t<decltype(word)>>,
                      "the range must keep its strings");
        views.emplace_back(word);
    }
    return views;
}

}  // namespace detail

template <class Config, class Types>
class Configuration;

/// What `Config::parse_args` found on a command line. It keeps its own copy of each argument.
template <class Types>
class [[nodiscard]] ParsedArgs {
public:
    /// It has every fault, unless the line asks for help. Then they are put off until `apply_args`.
    detail::Deferred<Status, Types> status;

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

    ParsedArgs() = default;

    detail::Deferred<detail::MatchedLine<>, Types> line_;
    /// It is null only once this has been moved from.
    detail::Box<detail::Edits, Types> edits_;
};

/// The arguments of a command line. If `status` is not ok, there are none.
///
/// Call it `Arguments`. It is a template only so that a file which has no use for it compiles
/// faster.
template <class Later = void>
struct [[nodiscard]] BasicArguments {
    detail::Deferred<Status, Later> status;
    detail::Deferred<std::vector<std::string>, Later> list;

    auto begin() const { return list.begin(); }
    auto end() const { return list.end(); }
};

using Arguments = BasicArguments<>;

}  // namespace attrium
