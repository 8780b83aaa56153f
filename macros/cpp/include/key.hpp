// Typed keys, and the C++ type of each kind of attribute.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <utility>

#include "limits.hpp"
#include "list.hpp"
#include "set.hpp"
#include "value.hpp"
#include "view.hpp"

namespace attrium {

/// Names an attribute of type `T` in a store of type `S`. It holds where the value is, so a
/// read through it is one load.
template <class S, class T>
struct Key {
    typename S::Attr attr;
    /// The position of its slot in its scope.
    std::uint16_t slot;
    std::uint32_t bit;
    bool has_limits;
    /// Whether it has a formula or a force, or one of those reads it.
    bool is_watched;
};

/// In a `Key`, the type of an attribute with a `formula`. It can be read as a `T`, and not set.
template <class T>
struct Formula;

namespace detail {

/// How an attribute of type `T` is read, and what `set` takes for it. This is for a bool, an
/// integer and a member. `kIsInline` says that the value is in the store's words.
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

    static T read(const View& view, std::uint32_t bit) { return load<T>(view.words, bit); }

    template <class V>
    static Value to_value(V value) {
        if constexpr (std::is_enum_v<T>) {
            const auto index = static_cast<std::uint64_t>(value);
            return detail::has_member(attrium_describe(value), index)
                       ? Value::of_member(attrium::name(value))
                       : Value::of_integer(index);
        } else {
            return Value::of_integer(value);
        }
    }
};

template <class E>
struct Typed<Set<E>> {
    using Result = Set<E>;
    using Braces = std::initializer_list<E>;
    static constexpr bool kIsInline = true;

    template <class V>
    static constexpr bool takes() {
        return std::is_same_v<V, Set<E>> || std::is_same_v<V, Braces>;
    }

    static Set<E> read(const View& view, std::uint32_t bit) {
        return load<Set<E>>(view.words, bit);
    }
};

template <>
struct Typed<std::string_view> {
    using Result = std::string_view;
    using Braces = TextArgument;
    static constexpr bool kIsInline = false;

    template <class V>
    static constexpr bool takes() {
        return std::is_convertible_v<const V&, TextArgument>;
    }

    static std::string_view read(const View& view, std::uint32_t bit) { return view.text(bit); }

    static bool has_null(TextArgument text) { return text.is_null(); }
    static Value to_value(TextArgument text) { return Value::of_string(text.view()); }
};

template <class V>
auto first_item(const V& list) -> decltype(*std::begin(list));
void first_item(...);

template <class T>
struct Typed<List<T>> {
    using Result = List<T>;
    using Braces =
        std::initializer_list<std::conditional_t<kIsInteger<T> && sizeof(T) < 8, std::int64_t,
                                                 typename Typed<T>::Braces>>;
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

    static List<T> read(const View& view, std::uint32_t bit) { return List<T>(view.list(bit)); }

    template <class V>
    static bool has_null([[maybe_unused]] const V& list) {
        if constexpr (std::is_same_v<T, std::string_view>) {
            for (const auto& item : list) {
                if (Typed<T>::has_null(item)) return true;
            }
        }
        return false;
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

/// Picks the attributes for which `get` gives a view of the store.
template <class T>
using IfView = std::enable_if_t<!Typed<T>::kIsInline, int>;

/// A bool, an integer or a member, with the method by which a `Set` gives its bits.
struct Word {
    std::uint64_t bits;

    const std::uint64_t* words() const { return &bits; }
};

template <class T>
Word as_words(T value) {
    return {static_cast<std::uint64_t>(value)};
}

template <class E>
const Set<E>& as_words(const Set<E>& set) {
    return set;
}

// Each `admit` says whether the attribute of `key` can hold `given`, or else adds a fault.

template <class S, class T, class V>
bool admit(const Registry& registry, Key<S, T> key, const V& given, Status& status) {
    const auto id = static_cast<std::uint16_t>(key.attr);
    if constexpr (kIsInteger<T>) {
        const bool fits = Integer::of(static_cast<T>(given)) == Integer::of(given);
        return (fits && !key.has_limits) || admit_integer(registry, id, Integer::of(given), status);
    } else if constexpr (std::is_enum_v<T>) {
        return detail::has_member(attrium_describe(given), static_cast<std::uint64_t>(given)) ||
               refuse(registry, id, "a member of its enum", "another number", status);
    } else {
        return true;
    }
}

template <class S, class E>
bool admit(const Registry& registry, Key<S, Set<E>> key, const Set<E>& given, Status& status) {
    return admit_set(registry, static_cast<std::uint16_t>(key.attr), given.words(), status);
}

}  // namespace detail

}  // namespace attrium
