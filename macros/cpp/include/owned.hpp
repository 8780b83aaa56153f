// The strings and lists in which a store differs from the tables.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace attrium {

namespace detail {

/// A string or a list that a store holds for itself. A string is a list of one.
struct Owned {
    /// Of the field that names it.
    std::uint32_t offset = 0;
    std::vector<std::uint64_t> numbers;
    std::vector<std::string> strings;
};

/// What a store owns. Most own nothing, and then copying this or destroying it is one test.
class OwnedList {
public:
    // If this were `constexpr`, GCC would make a store field by field, and not copy the defaults.
    OwnedList() noexcept {}  // NOLINT(modernize-use-equals-default)
    OwnedList(const OwnedList& other) : list_(other.list_ ? clone(*other.list_) : nullptr) {}
    OwnedList(OwnedList&& other) noexcept : list_(std::exchange(other.list_, nullptr)) {}

    OwnedList& operator=(OwnedList other) noexcept {
        std::swap(list_, other.list_);
        return *this;
    }

    ~OwnedList() { delete list_; }

    std::size_t size() const { return list_ ? list_->size() : 0; }
    Owned& operator[](std::size_t at) { return (*list_)[at]; }
    Owned& back() { return list_->back(); }
    void pop_back() { list_->pop_back(); }

    void push_back(Owned value) {
        if (!list_) list_ = new std::vector<Owned>;
        list_->push_back(std::move(value));
    }

private:
    static std::vector<Owned>* clone(const std::vector<Owned>& list) {
        return new std::vector<Owned>(list);
    }

    // A `unique_ptr` would put <memory> in every file of a compiler.
    std::vector<Owned>* list_ = nullptr;
};

}  // namespace detail

}  // namespace attrium
