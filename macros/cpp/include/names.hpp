// What every generated enum can do.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "list.hpp"
#include "tables.hpp"

namespace attrium {

namespace detail {

constexpr std::uint64_t byte_at(const char* bytes, std::size_t at) {
    return std::uint64_t{static_cast<unsigned char>(bytes[at])} << 8 * at;
}

constexpr std::uint64_t four_bytes(const char* bytes) {
    return byte_at(bytes, 0) | byte_at(bytes, 1) | byte_at(bytes, 2) | byte_at(bytes, 3);
}

/// Word `at` of a name of eight bytes or more. The last overlaps the one before.
constexpr std::uint64_t long_word(const char* name, std::size_t size, std::size_t at) {
    const char* bytes = name + (8 * at < size - 8 ? 8 * at : size - 8);
    return four_bytes(bytes) | byte_at(bytes, 4) | byte_at(bytes, 5) | byte_at(bytes, 6) |
           byte_at(bytes, 7);
}

/// The one word of a shorter name.
constexpr std::uint64_t short_word(const char* name, std::size_t size) {
    if (size >= 4) return four_bytes(name) | four_bytes(name + size - 4) << 32;
    std::uint64_t word = 0;
    for (std::size_t at = 0; at < size; ++at) word |= byte_at(name, at);
    return word;
}

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word, std::uint64_t seed) {
    hash = (hash ^ word) * seed;
    return hash ^ hash >> 32;
}

/// The name or alias that is spelt so, or null.
constexpr const Spelling* find(const Names& names, std::string_view name) {
    if (names.slots.size == 0) return nullptr;
    const std::size_t size = name.size();
    std::uint64_t hash = names.seed * (2 * size + 1);
    if (size < 8) {
        const std::uint64_t word = short_word(name.data(), size);
        for (std::size_t at = 0; at < names.words; ++at) hash = mix(hash, word, names.seed);
    } else {
        // Most names take just the first loop, whose branches are the same for all of them.
        for (std::size_t at = 0; at < names.words; ++at)
            hash = mix(hash, long_word(name.data(), size, at), names.seed);
        for (std::size_t at = names.words; 8 * at < size; ++at)
            hash = mix(hash, long_word(name.data(), size, at), names.seed);
    }
    // A word's last bytes have reached only the high bits of each half.
    hash = mix(hash, 0, names.seed);
    const std::uint32_t displacement =
        names.displacements[static_cast<std::size_t>(hash >> 32) & (names.displacements.size - 1)];
    const Spelling& found =
        names.spellings[names.slots[(static_cast<std::uint32_t>(hash) ^ displacement) &
                                    (names.slots.size - 1)]];
    return std::string_view(found.text) == name ? &found : nullptr;
}

/// The first position below `size` that is not `is_before` what is sought.
template <class F>
constexpr std::size_t lower_bound(std::size_t size, F is_before) {
    std::size_t low = 0;
    while (low < size) {
        const std::size_t middle = low + (size - low) / 2;
        if (is_before(middle)) {
            low = middle + 1;
        } else {
            size = middle;
        }
    }
    return low;
}

/// Whether a type has a member of its enum, which a subset may not.
constexpr bool has_member(const Enum& type, std::uint64_t member) {
    if (type.subset.size == 0) return member < type.names->size;
    const std::size_t at = detail::lower_bound(
        type.subset.size, [&](std::size_t it) { return type.subset[it] < member; });
    return at < type.subset.size && type.subset[at] == member;
}

/// The member with this code, or a number that is no member's.
constexpr std::uint64_t find_code(const Enum& type, std::int64_t code) {
    const std::size_t at = detail::lower_bound(
        type.by_code.size, [&](std::size_t it) { return type.codes[type.by_code[it]] < code; });
    return at < type.by_code.size && type.codes[type.by_code[at]] == code ? type.by_code[at]
                                                                          : type.names->size;
}

constexpr std::string_view name_of(const Names& names, std::uint64_t index) {
    return names.spellings[static_cast<std::size_t>(index)].text;
}

/// A generated header declares `attrium_describe` beside each of its enums.
template <class E>
using IfGenerated = decltype(void(attrium_describe(E{})), 0);

template <class E>
constexpr std::optional<E> member_of(std::uint64_t index) {
    return has_member(attrium_describe(E{}), index) ? std::optional<E>(static_cast<E>(index))
                                                    : std::nullopt;
}

}  // namespace detail

/// All the members of an enum, in declaration order.
template <class E, detail::IfGenerated<E> = 0>
constexpr List<E> all() {
    const detail::Enum& type = attrium_describe(E{});
    return List<E>({type.subset.size != 0 ? type.subset.size : type.names->size, type.subset.data});
}

/// The member with this name or alias.
template <class E, detail::IfGenerated<E> = 0>
constexpr std::optional<E> from_name(std::string_view text) {
    const detail::Spelling* found = detail::find(*attrium_describe(E{}).names, text);
    return found ? detail::member_of<E>(found->index) : std::nullopt;
}

/// Its name, as the definitions write it. A NUL follows it.
template <class E, detail::IfGenerated<E> = 0>
constexpr std::string_view name(E member) {
    return detail::name_of(*attrium_describe(member).names, static_cast<std::uint64_t>(member));
}

/// Its doc, or an empty string.
template <class E, detail::IfGenerated<E> = 0>
constexpr std::string_view doc(E member) {
    const detail::Text* docs = attrium_describe(member).names->docs;
    return docs ? docs[static_cast<std::size_t>(member)] : std::string_view("");
}

/// Its number in the outside world.
template <class E, detail::IfGenerated<E> = 0>
constexpr std::int64_t code(E member) {
    static_assert(attrium_describe(E{}).by_code.size != 0,
                  "the members of this enum have no codes");
    return attrium_describe(member).codes[static_cast<std::size_t>(member)];
}

/// The member with this code.
template <class E, detail::IfGenerated<E> = 0>
constexpr std::optional<E> from_code(std::int64_t number) {
    static_assert(attrium_describe(E{}).by_code.size != 0,
                  "the members of this enum have no codes");
    return detail::member_of<E>(detail::find_code(attrium_describe(E{}), number));
}

/// The same member in another subset of its enum, or in that enum, if it is there.
template <class To, class From, detail::IfGenerated<To> = 0, detail::IfGenerated<From> = 0>
constexpr std::optional<To> convert(From member) {
    static_assert(std::is_same_v<decltype(attrium_parent(To{})), decltype(attrium_parent(From{}))>,
                  "these are not of one enum");
    return detail::member_of<To>(static_cast<std::uint64_t>(member));
}

/// Its row of columns, which has `get` and `is_set`.
template <class E>
constexpr auto attrs(E member) -> decltype(attrium_row(member)) {
    return attrium_row(member);
}

}  // namespace attrium
