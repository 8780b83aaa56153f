// The strings and lists in which a store differs from the tables.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "list.hpp"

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

/// What a store owns, in the order of its slots. Most stores own nothing, and then copying this or
/// destroying it is one test.
class OwnedList {
public:
    // If this were `constexpr`, GCC would make a store word by word, and not copy the defaults.
    OwnedList() noexcept {}  // NOLINT(modernize-use-equals-default)
    OwnedList(const OwnedList& other) : list_(other.list_ ? clone(*other.list_) : nullptr) {}
    OwnedList(OwnedList&& other) noexcept : list_(std::exchange(other.list_, nullptr)) {}

    OwnedList& operator=(OwnedList other) noexcept {
        std::swap(list_, other.list_);
        return *this;
    }

    ~OwnedList() { delete list_; }

    Span<Owned> values() const {
        return list_ ? Span<Owned>{list_->data(), list_->size()} : Span<Owned>{};
    }

    /// What overrides the slot at `bit`, or null.
    const Owned* find(std::uint32_t bit) const {
        if (!list_) return nullptr;
        const auto found = position(bit);
        return found != list_->end() && found->bit == bit ? &*found : nullptr;
    }

    /// What overrides the slot at `bit`, which something does.
    Owned& at(std::uint32_t bit) { return *position(bit); }

    void put(Owned value) {
        if (!list_) list_ = new std::vector<Owned>;
        const auto found = position(value.bit);
        if (found != list_->end() && found->bit == value.bit) {
            *found = std::move(value);
        } else {
            list_->insert(found, std::move(value));
        }
    }

    void erase(std::uint32_t bit) {
        if (find(bit)) list_->erase(position(bit));
    }

private:
    static std::vector<Owned>* clone(const std::vector<Owned>& list) {
        return new std::vector<Owned>(list);
    }

    std::vector<Owned>::iterator position(std::uint32_t bit) const {
        const std::size_t at = detail::lower_bound(
            list_->size(), [&](std::size_t it) { return (*list_)[it].bit < bit; });
        return list_->begin() + static_cast<std::ptrdiff_t>(at);
    }

    // A `unique_ptr` would put <memory> in every file of a compiler.
    std::vector<Owned>* list_ = nullptr;
};

}  // namespace detail

}  // namespace attrium
