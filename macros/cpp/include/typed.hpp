// The C++ type of each kind of attribute: how it is read, and what `set` takes for it.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <utility>

#include "bits.hpp"
#include "engine.hpp"
#include "key.hpp"
#include "list.hpp"
#include "set.hpp"
#include "value.hpp"

namespace attrium {

namespace detail {

enum class Shape { kBool, kInteger, kMember, kSet, kString, kList };

/// This is for a bool, an integer and a member.
template <class T>
struct Typed {
    using Result = T;
    /// What braces stand for in a call of `set`.
    using Braces = T;
    static constexpr Shape kShape = std::is_enum_v<T> ? Shape::kMember
                                    : kIsInteger<T>   ? Shape::kInteger
                                                      : Shape::kBool;

    template <class V>
    static constexpr bool kTakes = kIsInteger<T> ? kIsInteger<V> : std::is_same_v<T, V>;

    template <class V>
    static Deferred<Value, V> to_value(V value) {
        using Made = Deferred<Value, V>;
        if constexpr (kShape == Shape::kMember) {
            const auto index = static_cast<std::uint64_t>(value);
            return detail::has_member(attrium_describe(value), index)
                       ? Made::of_member(attrium::name(value))
                       : Made::of_integer(index);
        } else if constexpr (kShape == Shape::kInteger) {
            return Made::of_integer(value);
        } else {
            return Made::of_bool(value);
        }
    }
};

/// A list of the values of `items`, each of which is for an attribute of type `T`.
template <class T, class V>
Deferred<Value, V> list_value(const V& items) {
    auto value = Deferred<Value, V>::of_list({});
    for (const auto& item : items) value.items.push_back(Typed<T>::to_value(item));
    return value;
}

template <class E>
struct Typed<Set<E>> {
    using Result = Set<E>;
    using Braces = std::initializer_list<E>;
    static constexpr Shape kShape = Shape::kSet;

    template <class V>
    static constexpr bool kTakes = std::is_same_v<V, Set<E>> || std::is_same_v<V, Braces>;

    static Deferred<Value, E> to_value(const Set<E>& set) { return detail::list_value<E>(set); }
};

template <>
struct Typed<std::string_view> {
    using Result = std::string_view;
    using Braces = TextArgument;
    static constexpr Shape kShape = Shape::kString;

    template <class V>
    static constexpr bool kTakes = std::is_convertible_v<const V&, TextArgument>;

    template <class V>
    static Deferred<Value, V> to_value(const V& text) {
        return Deferred<Value, V>::of_string(TextArgument(text).view());
    }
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
    static constexpr Shape kShape = Shape::kList;

    template <class V>
    static constexpr bool takes() {
        using Item = std::decay_t<decltype(detail::first_item(std::declval<const V&>()))>;
        if constexpr (std::is_void_v<Item> || Typed<std::string_view>::kTakes<V>) {
            return false;
        } else {
            return Typed<T>::template kTakes<Item>;
        }
    }

    template <class V>
    static constexpr bool kTakes = takes<V>();

    template <class V>
    static bool has_null([[maybe_unused]] const V& list) {
        if constexpr (std::is_same_v<T, std::string_view>) {
            for (const auto& item : list) {
                if (TextArgument(item).is_null()) return true;
            }
        }
        return false;
    }

    template <class V>
    static Deferred<Value, V> to_value(const V& list) {
        return detail::list_value<T>(list);
    }
};

template <class T>
struct Typed<Formula<T>> : Typed<T> {};

template <class T>
inline constexpr bool kIsFormula = !std::is_same_v<typename Typed<T>::Result, T>;

/// Whether `get` gives a view of the store.
template <class T>
inline constexpr bool kIsView = Typed<T>::kShape >= Shape::kString;

/// Whether `set` takes a `V` for an attribute of type `T`. If not, this is the one error.
template <class T, class V>
constexpr bool check_value_type() {
    constexpr Shape kShape = Typed<T>::kShape;
    constexpr bool kIsRight = kIsFormula<T> || Typed<T>::template kTakes<V>;
    static_assert(!kIsFormula<T>,
                  "this attribute has a `formula`, so it can't be set: set what the formula reads");
    static_assert(kIsRight || kShape != Shape::kBool,
                  "this attribute is a bool: pass `true`, `false` or a comparison");
    static_assert(kIsRight || kShape != Shape::kInteger,
                  "this attribute is an integer: pass a value of an integer type");
    static_assert(kIsRight || kShape != Shape::kMember,
                  "this attribute is an enum: pass an enumerator of just that enum or subset");
    static_assert(kIsRight || kShape != Shape::kSet,
                  "this attribute is a set: pass an `attrium::Set`, or its members in braces");
    static_assert(kIsRight || kShape != Shape::kString,
                  "this attribute is a string: pass a `std::string_view`, or what converts to one");
    static_assert(kIsRight || kShape != Shape::kList,
                  "this attribute is a list: pass a range of its items' type, or items in braces");
    return kIsRight && !kIsFormula<T>;
}

/// The value of `key` in the words of a store, or of a row of columns.
template <class S, class T>
ATTRIUM_INLINE inline typename Typed<T>::Result read(Key<S, T> key, const std::uint64_t* words,
                                                     [[maybe_unused]] const OwnedValues* owned) {
    using Result = typename Typed<T>::Result;
    using Calls = Engine<typename ScopeOf<S>::Types>;
    if constexpr (ScopeOf<S>::kHasConstants) {
        if (key.constant) return *static_cast<const Result*>(key.constant);
    }
    if constexpr (Typed<T>::kShape == Shape::kString) {
        return Calls::text(words, owned, key.bit);
    } else if constexpr (Typed<T>::kShape == Shape::kList) {
        return Result(Calls::list(words, owned, key.bit));
    } else {
        return detail::load<Result>(words, key.bit);
    }
}

template <class S, class T>
bool read_flag(Key<S, T> key, const std::uint64_t* words) {
    if (ScopeOf<S>::kHasConstants && key.constant) return false;
    return detail::load<bool>(words, ScopeOf<S>::kFirstFlag + key.slot);
}

}  // namespace detail

}  // namespace attrium
