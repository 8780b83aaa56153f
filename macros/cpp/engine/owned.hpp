// The strings and lists in which a store differs from the tables.

#pragma once

#include <atomic>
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
/// Copies of a store share one until they are written.
struct OwnedValues {
    std::vector<Owned> list;
    std::atomic<std::size_t> sharers{1};

    OwnedValues* share() {
        sharers.fetch_add(1, std::memory_order_relaxed);
        return this;
    }

    bool is_shared() const { return sharers.load(std::memory_order_acquire) != 1; }

#ifdef __clang_analyzer__
    // The analyser can't follow an atomic count, and would report each copy of a store as freed.
    void release() noexcept;
#else
    void release() noexcept {
        if (!is_shared() || sharers.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
    }
#endif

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
    Owned& at(std::uint32_t bit) const { return *iterator(bit); }

    void put(Owned value) const {
        if (!get()) *pointer_ = new OwnedValues;
        const bool is_there = find(value.bit) != nullptr;
        const auto position = iterator(value.bit);
        if (is_there) {
            *position = std::move(value);
        } else {
            (*pointer_)->list.insert(position, std::move(value));
        }
    }

    void erase(std::uint32_t bit) const {
        if (!find(bit)) return;
        const auto position = iterator(bit);
        (*pointer_)->list.erase(position);
    }

    /// A share of all that the store owns, or null.
    OwnedValues* share() const { return get() ? (*pointer_)->share() : nullptr; }

    /// Puts back what `share` once gave, and leaves in its place what the store owned.
    void swap(OwnedValues*& saved) const {
        if (pointer_) std::swap(*pointer_, saved);
    }

private:
    /// Where the value for `bit` is or belongs, in a list that no other store shares.
    std::vector<Owned>::iterator iterator(std::uint32_t bit) const {
        if (get()->is_shared()) std::exchange(*pointer_, new OwnedValues{get()->list})->release();
        return (*pointer_)->list.begin() + static_cast<std::ptrdiff_t>(get()->position(bit));
    }

    OwnedValues** pointer_ = nullptr;
};

}  // namespace detail

}  // namespace attrium
