// Spaces, letters and digits of ASCII.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../include/macros.hpp"

namespace attrium {

namespace detail {

ATTRIUM_ALWAYS_INLINE constexpr bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\r';
}

ATTRIUM_ALWAYS_INLINE constexpr std::string_view trim_start(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    return text;
}

ATTRIUM_ALWAYS_INLINE constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return trim_start(text);
}

ATTRIUM_ALWAYS_INLINE constexpr char to_lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
}

constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
    for (std::size_t at = 0; a.size() == b.size() && at < a.size(); ++at) {
        if (to_lower(a[at]) != to_lower(b[at])) return false;
    }
    return a.size() == b.size();
}

/// The value of a digit in any radix up to 16, or else 16.
ATTRIUM_ALWAYS_INLINE constexpr std::uint64_t digit_value(char c) {
    if (c >= '0' && c <= '9') return static_cast<std::uint64_t>(c - '0');
    const int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? static_cast<std::uint64_t>(lower - 'a') + 10 : 16;
}

}  // namespace detail

}  // namespace attrium
