// Views of strings and arrays.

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

/// Text that a caller gives. Unlike a `string_view`, it can be made from a null `const char*`, such
/// as `getenv` gives, so that the call can refuse it.
class TextArgument {
public:
    constexpr TextArgument() = default;
    TextArgument(std::nullptr_t) = delete;
    constexpr TextArgument(const char* text, std::size_t size) : text_(text, size) {}
    constexpr TextArgument(const char* text)
        : text_(text ? std::string_view(text) : std::string_view()), is_null_(!text) {}

    template <class T,
              std::enable_if_t<
                  std::is_class_v<T> && std::is_convertible_v<const T&, std::string_view>, int> = 0>
    constexpr TextArgument(const T& text) : text_(text) {}

    constexpr bool is_null() const { return is_null_; }

    /// It is empty for a null pointer.
    constexpr std::string_view view() const { return text_; }

private:
    std::string_view text_;
    bool is_null_ = false;
};

template <class T>
struct Span {
    const T* data;
    std::size_t size;

    constexpr const T* begin() const { return data; }
    constexpr const T* end() const { return data + size; }
    constexpr const T& operator[](std::size_t at) const { return data[at]; }
};

/// Positions in some list, in declaration order unless a comment says otherwise.
using Ids = Span<std::uint16_t>;

template <class T, class Later>
struct Defer {
    using Type = T;
};

/// It is `T`, but depends on `Later`. So a template that names a container through this costs a
/// compiler nothing until that template is used.
template <class T, class Later>
using Deferred = typename Defer<T, Later>::Type;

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

/// The items of a list, in whichever array holds them. With none, they are the numbers from 0.
struct Items {
    std::size_t size = 0;
    const std::uint64_t* numbers = nullptr;
    const Text* texts = nullptr;
    const std::string* strings = nullptr;
    /// Whether the top bit of a number is its sign.
    bool is_signed = false;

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
