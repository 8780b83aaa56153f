// The strings and lists in which a store differs from the tables.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "../include/engine.hpp"
#include "../include/list.hpp"

namespace attrium {

namespace detail {

/// A string or a list that a store holds for itself. A string is a list of one.
struct Owned {
    /// The first bit of the slot whose constant it overrides.
    std::uint32_t bit = 0;
    bool is_signed = false;
    std::vector<std::uint64_t> numbers;
    std::vector<std::string> strings;

    Items items() const {
        return {numbers.size() + strings.size(), numbers.data(), nullptr, strings.data(),
                is_signed};
    }

    void append(const Items& more, bool are_strings) {
        for (std::size_t at = 0; at < more.size; ++at) {
            if (are_strings) {
                strings.emplace_back(more.text(at));
            } else {
                numbers.push_back(more.number(at));
            }
        }
    }
};

/// What a store owns, in the order of its slots. Most stores own nothing, and have none of these.
struct OwnedValues {
    std::vector<Owned> list;

    /// Of the first value whose slot is not before `bit`.
    std::size_t position(std::uint32_t bit) const {
        return detail::lower_bound(list.size(), [&](std::size_t it) { return list[it].bit < bit; });
    }
};

/// What overrides the slot at `bit`, or null.
inline const Owned* find_owned(const OwnedValues* values, std::uint32_t bit) {
    if (!values) return nullptr;
    const std::size_t at = values->position(bit);
    return at < values->list.size() && values->list[at].bit == bit ? &values->list[at] : nullptr;
}

/// Reads and changes what one store owns.
class OwnedList {
public:
    /// For a scope with no string or list, and for a row of columns.
    OwnedList() = default;
    explicit OwnedList(OwnedValues** pointer) : pointer_(pointer) {}

    const OwnedValues* get() const { return pointer_ ? *pointer_ : nullptr; }

    Span<Owned> values() const {
        return get() ? Span<Owned>{get()->list.data(), get()->list.size()} : Span<Owned>{};
    }

    const Owned* find(std::uint32_t bit) const { return find_owned(get(), bit); }

    /// What overrides the slot at `bit`, which something does.
    Owned& at(std::uint32_t bit) const { return list()[get()->position(bit)]; }

    void put(Owned value) const {
        if (!get()) *pointer_ = new OwnedValues;
        if (find(value.bit)) {
            Owned& old = at(value.bit);
            old = std::move(value);
        } else {
            const auto position = iterator(value.bit);
            list().insert(position, std::move(value));
        }
    }

    void erase(std::uint32_t bit) const {
        if (find(bit)) list().erase(iterator(bit));
    }

    /// Puts back what `values` once gave.
    void restore(std::vector<Owned> saved) const {
        if (get()) list() = std::move(saved);
    }

private:
    std::vector<Owned>& list() const { return (*pointer_)->list; }

    std::vector<Owned>::iterator iterator(std::uint32_t bit) const {
        return list().begin() + static_cast<std::ptrdiff_t>(get()->position(bit));
    }

    OwnedValues** pointer_ = nullptr;
};

}  // namespace detail

}  // namespace attrium
