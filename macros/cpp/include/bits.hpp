// Bits and small fields within a run of words. No field crosses a word.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "macros.hpp"

namespace attrium {

namespace detail {

/// `width` is from 1 to 64.
ATTRIUM_ALWAYS_INLINE constexpr std::uint64_t low_bits(std::size_t width) {
    return ~std::uint64_t{0} >> (64 - width) % 64;
}

ATTRIUM_ALWAYS_INLINE constexpr std::uint64_t get_field(const std::uint64_t* words, std::size_t bit,
                                                        std::size_t width) {
    return words[bit / 64] >> bit % 64 & low_bits(width);
}

ATTRIUM_ALWAYS_INLINE constexpr void put_field(std::uint64_t* words, std::size_t bit,
                                               std::size_t width, std::uint64_t value) {
    const std::uint64_t mask = low_bits(width) << bit % 64;
    words[bit / 64] = (words[bit / 64] & ~mask) | (value << bit % 64 & mask);
}

/// Copies the highest of the low `width` bits of `field` into all that are above them.
constexpr std::uint64_t sign_extended(std::uint64_t field, std::size_t width) {
    const std::uint64_t sign = std::uint64_t{1} << (width - 1);
    return ((field & low_bits(width)) ^ sign) - sign;
}

ATTRIUM_ALWAYS_INLINE constexpr bool has_bit(const std::uint64_t* words, std::size_t bit) {
    return get_field(words, bit, 1) != 0;
}

ATTRIUM_ALWAYS_INLINE constexpr void put_bit(std::uint64_t* words, std::size_t bit, bool is_on) {
    put_field(words, bit, 1, is_on ? 1 : 0);
}

constexpr std::size_t count_bits(const std::uint64_t* words, std::size_t size) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < size; ++at) {
        for (std::uint64_t rest = words[at]; rest != 0; rest &= rest - 1) ++count;
    }
    return count;
}

/// The position of the lowest bit that is on in `word`, which is not zero.
constexpr std::size_t lowest_bit(std::uint64_t word) {
#if defined(__GNUC__) || defined(__clang__)
    return static_cast<std::size_t>(__builtin_ctzll(word));
#else
    std::size_t bit = 0;
    while ((word >> bit & 1) == 0) ++bit;
    return bit;
#endif
}

/// The first bit from `start` on that is on, or `end` if there is none before that.
constexpr std::size_t next_bit(const std::uint64_t* words, std::size_t start, std::size_t end) {
    while (start < end && words[start / 64] >> start % 64 == 0) start = start / 64 * 64 + 64;
    if (start < end) start += lowest_bit(words[start / 64] >> start % 64);
    return start < end ? start : end;
}

/// Where in memory the field of `size` bytes at `bit` starts. A set is whole words.
constexpr std::size_t byte_offset(std::size_t bit, [[maybe_unused]] std::size_t size) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    if (size < 8) return bit / 64 * 8 + 8 - bit % 64 / 8 - size;
#endif
    return bit / 8;
}

/// Reads a bool, an integer, a member or a set. It loads only the field's own bytes, since a
/// compiler would otherwise load the word and shift it.
template <class T>
T load(const std::uint64_t* words, std::size_t bit) {
    if constexpr (std::is_same_v<T, bool>) {
#if defined(__GNUC__) || defined(__clang__)
        // With a bit that is known only at run time, one instruction can test it in its word.
        if (!__builtin_constant_p(bit)) return has_bit(words, bit);
#endif
        return (unsigned{load<std::uint8_t>(words, bit - bit % 8)} >> bit % 8 & 1U) != 0;
    } else {
        const auto* bytes = static_cast<const unsigned char*>(static_cast<const void*>(words));
        T value;
        std::memcpy(static_cast<void*>(&value), bytes + byte_offset(bit, sizeof value),
                    sizeof value);
        return value;
    }
}

/// Writes what `load` reads.
template <class T>
void save(std::uint64_t* words, std::size_t bit, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        put_bit(words, bit, value);
    } else {
        auto* bytes = static_cast<unsigned char*>(static_cast<void*>(words));
        std::memcpy(bytes + byte_offset(bit, sizeof value), &value, sizeof value);
    }
}

}  // namespace detail

}  // namespace attrium
