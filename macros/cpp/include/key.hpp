// Typed keys, and the key of an attribute that is known only at run time.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "list.hpp"
#include "set.hpp"

namespace attrium {

template <class Scope>
class Store;

namespace detail {

template <class S>
struct ScopeOfStore {
    static_assert(sizeof(S*) == 0,
                  "a key is for one scope: name its store, such as `kernel::Attrs`, and not the "
                  "`Config` or one of its fields");
};

template <class Scope>
struct ScopeOfStore<Store<Scope>> {
    using Type = Scope;
};

/// What the header says of a store's scope. Asking doesn't instantiate the store.
template <class S>
using ScopeOf = typename ScopeOfStore<S>::Type;

template <class T, class... Choice>
inline constexpr bool kIsAmong = (std::is_same_v<T, Choice> || ...);

/// Whether `get` gives a `T` for some kind of attribute.
template <class T>
inline constexpr bool kIsValueType =
    std::is_enum_v<T> ||
    kIsAmong<T, bool, std::string_view, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t,
             std::int8_t, std::int16_t, std::int32_t, std::int64_t>;

template <class E>
inline constexpr bool kIsValueType<Set<E>> = true;

template <class T>
inline constexpr bool kIsValueType<List<T>> = kIsValueType<T>;

/// Stands for a type in a call.
template <class T>
struct Tag {};

}  // namespace detail

/// Names an attribute of type `T` in a store of type `S`. It holds where the value is, so a
/// read through it is one load.
template <class S, class T>
struct Key {
    typename detail::ScopeOf<S>::Types::Attr attr;
    /// The position of its slot in its scope, which is also that of its set flag.
    std::uint16_t slot;
    std::uint32_t bit;
    /// Whether a write needs the engine: the attribute has limits, a formula or a force, one of
    /// those reads it, or it is frozen.
    bool is_checked;
    /// If a freeze made it a constant, what `get` gives. It then has no slot.
    const void* constant;
};

/// In a `Key`, the type of an attribute with a `formula`. It can be read as a `T`, and not set.
template <class T>
struct Formula;

/// The key of `attr`, if that is of type `T` and a store of type `S` has it. A string's type is
/// `std::string_view`. The key of an attribute with a `formula` reads it, and a write is refused.
template <class S, class T>
constexpr std::optional<Key<S, T>> key(typename detail::ScopeOf<S>::Types::Attr attr) {
    using Scope = detail::ScopeOf<S>;
    static_assert(detail::kIsValueType<T>,
                  "name the type that `get` gives: `bool`, an integer such as `std::uint32_t`, "
                  "`std::string_view`, an enum, an `attrium::Set` or an `attrium::List`");
    constexpr std::uint64_t kType =
        Scope::Types::type_number(static_cast<detail::Tag<T>*>(nullptr));
    if constexpr (kType != 0 && Scope::kAttributeSpan != 0) {
        const std::size_t at = static_cast<std::size_t>(attr) - Scope::kFirstAttribute;
        if (at >= Scope::kAttributeSpan) return std::nullopt;
        // Each attribute has two numbers. The first is its slot, above 16 bits of type. The second
        // is its bit, above whether it is a constant and whether it is checked.
        const std::uint32_t kind = Scope::kKeys[2 * at];
        const std::uint32_t place = Scope::kKeys[2 * at + 1];
        if (static_cast<std::uint16_t>(kind) != kType) return std::nullopt;
        Key<S, T> found{attr, static_cast<std::uint16_t>(kind >> 16), place >> 2, (place & 1) != 0,
                        nullptr};
        if constexpr (Scope::kHasConstants) {
            if ((place & 2) != 0) found.constant = Scope::kConstants[found.slot];
        }
        return found;
    } else {
        return std::nullopt;
    }
}

}  // namespace attrium
