// What every generated enum can do, and how a name is found.
//
// A name is found through the perfect hash that lowering built for Rust, so `hash_name` must give
// what the engine's `Lookup::hash` does. The hash picks a bucket, whose displacement picks a slot,
// which holds the one spelling that the name can be. Branches on a name's length are what make
// lookups slow, so a table takes the same number of words from most of its names.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "integer.hpp"
#include "list.hpp"
#include "macros.hpp"

namespace attrium {

namespace detail {

/// Many strings, each of which a NUL follows. A few long literals compile much faster than many
/// short ones, and need no relocation. Some compilers limit a literal, so there may be several.
struct Texts {
    const char* const* pieces;
    /// Two numbers for each string: its piece above 16 bits of start, and its size. An array of
    /// `char32_t` can be written as a literal too.
    const char32_t* places;

    ATTRIUM_ALWAYS_INLINE constexpr std::string_view operator[](std::size_t at) const {
        const std::uint32_t place = places[2 * at];
        return {pieces[place >> 16] + (place & 0xffff), places[2 * at + 1]};
    }
};

struct Alias {
    std::uint16_t index;
    bool is_deprecated;
};

/// The names of an enum's members, with a perfect hash of them.
struct Names {
    std::size_t size;
    /// The name of each member, and then every alias.
    Texts spellings;
    Span<Alias> aliases;
    /// For each member, `: ` and why it is deprecated, or else nothing. Null if none is.
    Texts deprecations;
    std::uint64_t seed;
    /// How many words are taken from each name that they cover.
    std::size_t words;
    Span<char32_t> displacements;
    /// Positions in `spellings`.
    Span<char32_t> slots;

    constexpr std::size_t member_at(std::size_t position) const {
        return position < size ? position : aliases[position - size].index;
    }
};

/// The members of an enum, a subset or a property group.
struct Members {
    /// Its position among the registry's types. A subset has its own.
    std::uint32_t id;
    /// A subset shares its parent's.
    const Names* names;
    /// The members of a subset.
    Span<std::uint64_t> subset;
    const std::int64_t* codes;
    Ids by_code;
};

inline constexpr std::size_t kNotFound = ~std::size_t{0};

ATTRIUM_ALWAYS_INLINE constexpr std::uint64_t byte_at(const char* bytes, std::size_t at) {
    return std::uint64_t{static_cast<unsigned char>(bytes[at])} << 8 * at;
}

ATTRIUM_ALWAYS_INLINE constexpr std::uint64_t four_bytes(const char* bytes) {
    return byte_at(bytes, 0) | byte_at(bytes, 1) | byte_at(bytes, 2) | byte_at(bytes, 3);
}

ATTRIUM_ALWAYS_INLINE constexpr std::uint64_t eight_bytes(const char* bytes) {
    return four_bytes(bytes) | byte_at(bytes, 4) | byte_at(bytes, 5) | byte_at(bytes, 6) |
           byte_at(bytes, 7);
}

/// All of a name of fewer than eight bytes, in one word.
constexpr std::uint64_t short_word(const char* name, std::size_t size) {
    if (size >= 4) return four_bytes(name) << 32 | four_bytes(name + size - 4);
    std::uint64_t word = 0;
    for (std::size_t at = 0; at < size; ++at) word = word << 8 | byte_at(name + at, 0);
    return word;
}

constexpr std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
    const Integer product = wide_product(left, right);
    return product.high ^ product.low;
}

/// The hash of a name that is longer than the words that its table takes.
constexpr std::uint64_t hash_long_name(std::uint64_t seed, const char* name, std::size_t size) {
    std::uint64_t hash = seed * (2 * size + 3);
    for (std::size_t at = 0; at + 16 < size; at += 16)
        hash = mix(eight_bytes(name + at) ^ hash, eight_bytes(name + at + 8) ^ seed);
    return mix(eight_bytes(name + (size < 16 ? 0 : size - 16)) ^ hash,
               eight_bytes(name + size - 8) ^ rotate_left(seed, 21));
}

constexpr std::uint64_t hash_name(const Names& names, const char* name, std::size_t size) {
    if (size > 8 * names.words) return hash_long_name(names.seed, name, size);
    std::uint64_t folded = 0;
    if (size < 8) {
        folded = short_word(name, size);
        for (std::size_t at = 1; at < names.words; ++at) folded = rotate_left(folded, 5);
    } else {
        // The words of a shorter name overlap.
        for (std::size_t at = 0; at < 8 * names.words; at += 8)
            folded = rotate_left(folded, 5) ^ eight_bytes(name + (at < size - 8 ? at : size - 8));
    }
    return mix(folded, names.seed + size);
}

/// The position of the name or alias that is spelt so, or `kNotFound`.
constexpr std::size_t find_spelling(const Names& names, std::string_view name) {
    if (names.slots.size == 0) return kNotFound;
    const std::uint64_t hash = hash_name(names, name.data(), name.size());
    const std::uint32_t displacement =
        names.displacements[static_cast<std::size_t>(hash >> 32) & (names.displacements.size - 1)];
    const std::size_t position =
        names.slots[(static_cast<std::uint32_t>(hash) ^ displacement) & (names.slots.size - 1)];
    return names.spellings[position] == name ? position : kNotFound;
}

/// Whether a type has a member of its enum, which a subset may not.
constexpr bool has_member(const Members& type, std::uint64_t member) {
    if (type.subset.size == 0) return member < type.names->size;
    const std::size_t at = detail::lower_bound(
        type.subset.size, [&](std::size_t it) { return type.subset[it] < member; });
    return at < type.subset.size && type.subset[at] == member;
}

/// The member with this code, or a number that is no member's.
constexpr std::uint64_t find_code(const Members& type, std::int64_t code) {
    const std::size_t at = detail::lower_bound(
        type.by_code.size, [&](std::size_t it) { return type.codes[type.by_code[it]] < code; });
    return at < type.by_code.size && type.codes[type.by_code[at]] == code ? type.by_code[at]
                                                                          : type.names->size;
}

constexpr std::string_view name_of(const Names& names, std::uint64_t index) {
    return names.spellings[static_cast<std::size_t>(index)];
}

/// A generated header declares `attrium_describe` beside each of its enums.
template <class E>
using IfGenerated = decltype(void(attrium_describe(E{})), 0);

/// The registry that an enum is of.
template <class E>
using TypesOf = decltype(attrium_types(E{}));

template <class E>
constexpr std::optional<E> member_of(std::uint64_t index) {
    return has_member(attrium_describe(E{}), index) ? std::optional<E>(static_cast<E>(index))
                                                    : std::nullopt;
}

}  // namespace detail

/// All the members of an enum, in declaration order.
template <class E, detail::IfGenerated<E> = 0>
constexpr List<E> all() {
    const detail::Members& type = attrium_describe(E{});
    return List<E>({type.subset.size != 0 ? type.subset.size : type.names->size, type.subset.data});
}

/// The member with this name or alias. A null pointer names none.
template <class E, detail::IfGenerated<E> = 0>
constexpr std::optional<E> from_name(detail::TextArgument text) {
    const detail::Names& names = *attrium_describe(E{}).names;
    const std::size_t found = detail::find_spelling(names, text.view());
    if (found == detail::kNotFound) return std::nullopt;
    return detail::member_of<E>(names.member_at(found));
}

/// Its name, as the definitions write it. A NUL follows it.
template <class E, detail::IfGenerated<E> = 0>
constexpr std::string_view name(E member) {
    return detail::name_of(*attrium_describe(member).names, static_cast<std::uint64_t>(member));
}

/// Its doc, or an empty string. Nothing else refers to the docs, so only a caller links them.
template <class E, detail::IfGenerated<E> = 0>
constexpr std::string_view doc(E member) {
    const detail::Texts docs = attrium_docs(member);
    return docs.places ? docs[static_cast<std::size_t>(member)] : std::string_view("");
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
