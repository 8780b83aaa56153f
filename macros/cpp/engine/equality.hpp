// Comparing two stores of one scope.
//
// Two slots whose bits are the same hold the same value, unless a store owns a string or a list for
// one. So the words are compared first, and only a difference or an owned value is looked into.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "view.hpp"

namespace attrium {

namespace detail {

/// Whether the two stores agree on whatever is at `bit`, though their bits may differ there.
inline bool agree_at(const View& a, const View& b, std::size_t bit, bool values_only) {
    if (bit >= a.scope->first_flag) return values_only;
    const std::uint16_t id = a.scope->attribute_at(bit);
    if (values_only) {
        const Slot* own = a.find(id);
        return !own || has_same_value(a, *own, b, *own);
    }
    // The bit may be of an input or of a remembered value, which are aligned as any slot is.
    const Slot slot{id, static_cast<std::uint32_t>(bit - bit % kConstantBits), 0, nullptr};
    return has_items(a.attribute(slot)) && has_same_value(a, slot, b, slot);
}

/// With `values_only`, it ignores the target, the flags and what a store remembers.
inline bool are_equal(const View& a, const View& b, bool values_only) {
    const std::size_t words = values_only ? a.scope->first_flag / 64 + 1 : a.scope->defaults.size;
    // All but the last word are often the same, and one call compares those.
    const bool starts_alike = std::memcmp(a.words, b.words, 8 * (words - 1)) == 0;
    for (std::size_t at = starts_alike ? words - 1 : 0; at < words; ++at) {
        for (std::uint64_t rest = a.words[at] ^ b.words[at]; rest != 0; rest &= rest - 1) {
            if (!agree_at(a, b, 64 * at + lowest_bit(rest), values_only)) return false;
        }
    }
    for (const Owned& value : a.owned.values()) {
        if (!agree_at(a, b, value.bit, values_only)) return false;
    }
    for (const Owned& value : b.owned.values()) {
        if (!a.owned.find(value.bit) && !agree_at(a, b, value.bit, values_only)) return false;
    }
    return true;
}

inline bool are_equal(Views a, Views b, bool values_only) {
    for (std::size_t at = 0; at < a.size; ++at) {
        if (!are_equal(a[at], b[at], values_only)) return false;
    }
    return true;
}

}  // namespace detail

}  // namespace attrium
