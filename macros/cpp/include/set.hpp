// Sets of the members of a property group.

#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>

#include "bits.hpp"
#include "engine.hpp"
#include "names.hpp"
#include "status.hpp"

namespace attrium {

/// A set of the members of the property group `E`, one bit for each.
///
/// `enable`, `disable`, `restrict` and `with_implied` follow `implies`. All else touches just the
/// members named.
template <class E>
class Set {
    using Types = detail::TypesOf<E>;

    static constexpr const detail::Members& kType = attrium_describe(E{});
    static constexpr std::size_t kSize = kType.names->size;
    static constexpr std::size_t kWords = (kSize + 63) / 64;
    static_assert(std::is_same_v<decltype(attrium_group(E{})), E>,
                  "a set holds a property group's members");

public:
    class iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = E;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = E;

        constexpr iterator() = default;

        constexpr iterator(const std::uint64_t* words, std::size_t at)
            : words_(words), at_(detail::next_bit(words, at, kSize)) {}

        constexpr E operator*() const { return static_cast<E>(at_); }
        constexpr bool operator==(const iterator& other) const { return at_ == other.at_; }
        constexpr bool operator!=(const iterator& other) const { return at_ != other.at_; }
        constexpr iterator& operator++() { return *this = iterator(words_, at_ + 1); }

        constexpr iterator operator++(int) {
            const iterator before = *this;
            ++*this;
            return before;
        }

    private:
        const std::uint64_t* words_ = nullptr;
        std::size_t at_ = 0;
    };

    using value_type = E;
    using const_iterator = iterator;

    constexpr Set() = default;

    constexpr Set(std::initializer_list<E> members) {
        for (const E member : members) insert(member);
    }

    /// Every member of the group, or of one of its subsets.
    template <class Subset = E>
    static constexpr Set all() {
        static_assert(std::is_same_v<decltype(attrium_parent(Subset{})), E>,
                      "that is not a subset of this group");
        Set set;
        for (const Subset member : attrium::all<Subset>()) set.insert(static_cast<E>(member));
        return set;
    }

    /// Adds `member` and all that it implies.
    ATTRIUM_LOCAL constexpr void enable(E member) { switch_member(member, true); }

    /// Removes `member` and all that imply it.
    ATTRIUM_LOCAL constexpr void disable(E member) { switch_member(member, false); }

    /// The set that enabling each of its members gives.
    [[nodiscard]] ATTRIUM_LOCAL constexpr Set with_implied() const {
        Set enabled;
        for (const E member : *this) enabled.enable(member);
        return enabled;
    }

    /// Disables each member that `host` lacks.
    ATTRIUM_LOCAL constexpr void restrict(const Set& host) {
        for (const E member : *this - host) disable(member);
    }

    constexpr void insert(E member) { detail::put_bit(words_, index(member), true); }
    constexpr void remove(E member) { detail::put_bit(words_, index(member), false); }
    constexpr bool contains(E member) const { return detail::has_bit(words_, index(member)); }
    constexpr bool is_subset(const Set& other) const { return (*this - other).empty(); }
    constexpr std::size_t size() const { return detail::count_bits(words_, kWords); }
    constexpr bool empty() const { return *this == Set(); }
    constexpr iterator begin() const { return {words_, 0}; }
    constexpr iterator end() const { return {words_, kSize}; }

    /// Its bits, 64 to a word, in declaration order.
    constexpr const std::uint64_t* words() const { return words_; }
    constexpr std::uint64_t* words() { return words_; }

    /// Checks that it is closed under `implies` and `implied_by_all`, and has no conflict.
    ATTRIUM_LOCAL detail::Deferred<Status, E> validate() const {
        return detail::Engine<Types>::validate_set(kType.id, words_);
    }

    constexpr Set& operator|=(const Set& other) {
        for (std::size_t at = 0; at < kWords; ++at) words_[at] |= other.words_[at];
        return *this;
    }

    constexpr Set& operator&=(const Set& other) {
        for (std::size_t at = 0; at < kWords; ++at) words_[at] &= other.words_[at];
        return *this;
    }

    constexpr Set& operator-=(const Set& other) {
        for (std::size_t at = 0; at < kWords; ++at) words_[at] &= ~other.words_[at];
        return *this;
    }

    friend constexpr Set operator|(Set a, const Set& b) { return a |= b; }
    friend constexpr Set operator&(Set a, const Set& b) { return a &= b; }
    friend constexpr Set operator-(Set a, const Set& b) { return a -= b; }
    friend constexpr Set operator~(const Set& a) { return all() - a; }
    friend constexpr bool operator!=(const Set& a, const Set& b) { return !(a == b); }

    friend constexpr bool operator==(const Set& a, const Set& b) {
        for (std::size_t at = 0; at < kWords; ++at) {
            if (a.words_[at] != b.words_[at]) return false;
        }
        return true;
    }

private:
    static constexpr std::size_t index(E member) { return static_cast<std::size_t>(member); }

    /// Without a source the tables are in sight, and this is a constant expression.
    ATTRIUM_INLINE constexpr void switch_member(E member, bool is_on) {
        if constexpr (Types::kHasSource) {
            detail::Engine<Types>::switch_member(kType.id, words_, index(member), is_on);
        } else {
            Types::Tables::kRegistry.types[kType.id]->switch_member(words_, index(member), is_on);
        }
    }

    std::uint64_t words_[kWords] = {};
};

/// `{a, b}`.
template <class E>
std::string to_string(const Set<E>& set) {
    std::string names;
    for (const E member : set) detail::add_to_list(names, ", ", {attrium::name(member)});
    return detail::concat({"{", names, "}"});
}

}  // namespace attrium
