// The names and aliases of an enum, one at a time.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "../include/names.hpp"

namespace attrium {

namespace detail {

/// A name or an alias.
struct Spelling {
    std::string_view text;
    std::uint16_t index;
    bool is_deprecated_alias;
};

constexpr std::size_t count_spellings(const Names& names) {
    return names.size + names.aliases.size;
}

constexpr Spelling spelling_at(const Names& names, std::size_t position) {
    return {names.spellings[position], static_cast<std::uint16_t>(names.member_at(position)),
            position >= names.size && names.aliases[position - names.size].is_deprecated};
}

/// The name or alias that is spelt so.
constexpr std::optional<Spelling> find(const Names& names, std::string_view name) {
    const std::size_t position = find_spelling(names, name);
    if (position == kNotFound) return std::nullopt;
    return spelling_at(names, position);
}

template <class F>
void for_each_spelling(const Names& names, F visit) {
    for (std::size_t at = 0; at < count_spellings(names); ++at) visit(spelling_at(names, at));
}

/// `: ` and why a member is deprecated, or else an empty string.
constexpr std::string_view deprecation(const Names& names, std::size_t member) {
    return names.deprecations.places ? names.deprecations[member] : std::string_view();
}

}  // namespace detail

}  // namespace attrium
