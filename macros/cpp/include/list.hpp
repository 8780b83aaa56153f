// Views of arrays.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace attrium {

namespace detail {

/// A string of the tables, which a NUL follows. An aggregate compiles faster than a `string_view`.
struct Text {
    const char* data;
    std::size_t size;

    constexpr operator std::string_view() const { return {data, size}; }
};

template <class T>
struct Span {
    const T* data;
    std::size_t size;

    constexpr const T* begin() const { return data; }
    constexpr const T* end() const { return data + size; }
    constexpr const T& operator[](std::size_t at) const { return data[at]; }
};

/// The items of a list, in whichever array holds them. With none, they are the numbers from 0.
struct Items {
    std::size_t size = 0;
    const std::uint64_t* numbers = nullptr;
    const Text* texts = nullptr;
    const std::string* strings = nullptr;

    constexpr std::uint64_t number(std::size_t at) const { return numbers ? numbers[at] : at; }

    constexpr std::string_view text(std::size_t at) const {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): one of the two holds them.
        return texts ? std::string_view(texts[at]) : std::string_view(strings[at]);
    }
};

}  // namespace detail

/// A view of integers, strings or members. It lasts until its store is written, moved or destroyed.
template <class T>
class List {
public:
    class iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = T;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = T;

        constexpr iterator() = default;
        constexpr iterator(detail::Items items, std::size_t at) : items_(items), at_(at) {}
        constexpr T operator*() const { return List(items_)[at_]; }
        constexpr bool operator==(const iterator& other) const { return at_ == other.at_; }
        constexpr bool operator!=(const iterator& other) const { return at_ != other.at_; }

        constexpr iterator& operator++() {
            ++at_;
            return *this;
        }

        constexpr iterator operator++(int) { return {items_, at_++}; }

    private:
        detail::Items items_;
        std::size_t at_ = 0;
    };

    using value_type = T;
    using const_iterator = iterator;

    constexpr List() = default;
    constexpr explicit List(detail::Items items) : items_(items) {}
    constexpr std::size_t size() const { return items_.size; }
    constexpr bool empty() const { return items_.size == 0; }
    constexpr iterator begin() const { return {items_, 0}; }
    constexpr iterator end() const { return {items_, items_.size}; }

    constexpr T operator[](std::size_t at) const {
        if constexpr (std::is_same_v<T, std::string_view>) {
            return items_.text(at);
        } else {
            return static_cast<T>(items_.number(at));
        }
    }

private:
    detail::Items items_;
};

}  // namespace attrium
