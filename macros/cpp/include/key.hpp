// Typed keys, and the C++ type of each kind of attribute.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <utility>

#include "list.hpp"
#include "set.hpp"
#include "value.hpp"
#include "view.hpp"

namespace attrium {

/// Names an attribute of type `T` in a store of type `S`. It holds the attribute's offset, so a
/// read through it is one load.
template <class S, class T>
struct Key {
    typename S::Attr attr;
    std::uint16_t slot;
    std::uint32_t offset;
    bool has_limits;
    /// Whether it has a formula, or one reads it.
    bool is_watched;
};

/// In a `Key`, the type of an attribute with a `formula`. It can be read as a `T`, and not set.
template <class T>
struct Formula;

namespace detail {

/// How an attribute of type `T` is read, and what `set` takes for it. This is for a bool, an
/// integer, a member and a set.
template <class T>
struct Typed {
    using Result = T;
    /// What braces stand for in a call of `set`.
    using Braces = T;
    static constexpr bool kIsInline = true;

    template <class V>
    static constexpr bool takes() {
        return kIsInteger<T> ? kIsInteger<V> : std::is_same_v<T, V>;
    }

    static T read(const View& view, std::uint32_t offset) { return load<T>(view.fields, offset); }

    template <class V>
    static Value to_value(V value) {
        if constexpr (std::is_enum_v<T>) {
            const auto index = static_cast<std::uint64_t>(value);
            return has_member(attrium_describe(value), index)
                       ? Value::of_member(attrium::name(value))
                       : Value::of_integer(index);
        } else {
            return Value::of_integer(value);
        }
    }
};

template <>
struct Typed<std::string_view> {
    using Result = std::string_view;
    using Braces = std::string_view;
    static constexpr bool kIsInline = false;

    template <class V>
    static constexpr bool takes() {
        return std::is_convertible_v<const V&, std::string_view> && !std::is_null_pointer_v<V>;
    }

    static std::string_view read(const View& view, std::uint32_t offset) {
        return view.items(offset).text(0);
    }
    static Value to_value(std::string_view text) { return Value::of_string(text); }
};

template <class V>
auto first_item(const V& list) -> decltype(*std::begin(list));
void first_item(...);

template <class T>
struct Typed<List<T>> {
    using Result = List<T>;
    using Braces =
        std::initializer_list<std::conditional_t<kIsInteger<T> && sizeof(T) < 8, std::int64_t, T>>;
    static constexpr bool kIsInline = false;

    template <class V>
    static constexpr bool takes() {
        using Item = std::decay_t<decltype(detail::first_item(std::declval<const V&>()))>;
        if constexpr (std::is_void_v<Item> || Typed<std::string_view>::takes<V>()) {
            return false;
        } else {
            return Typed<T>::template takes<Item>();
        }
    }

    static List<T> read(const View& view, std::uint32_t offset) {
        return List<T>(view.items(offset));
    }

    template <class V>
    static Value to_value(const V& list) {
        Value value = Value::of_list({});
        for (const auto& item : list) value.items.push_back(Typed<T>::to_value(item));
        return value;
    }
};

template <class T>
struct Typed<Formula<T>> : Typed<T> {
    template <class V>
    static constexpr bool takes() {
        return false;
    }
};

/// Whether a field of type `T` can hold `value`.
template <class T, class V>
constexpr bool fits(const V& value) {
    if constexpr (kIsInteger<T>) {
        return Integer::of(static_cast<T>(value)) == Integer::of(value);
    } else if constexpr (std::is_enum_v<T>) {
        return has_member(attrium_describe(value), static_cast<std::uint64_t>(value));
    } else {
        return true;
    }
}

/// What a store holds when it is given `value`: for a set, each member enabled.
template <class T>
constexpr T closed(T value) {
    return value;
}

template <class E>
constexpr Set<E> closed(const Set<E>& members) {
    Set<E> set;
    for (const E member : members) set.enable(member);
    return set;
}

}  // namespace detail

}  // namespace attrium
