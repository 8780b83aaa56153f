// What the definitions say of an attribute.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "engine.hpp"
#include "names.hpp"

namespace attrium {

namespace detail {

/// It is `Result` if `A` is a registry's `Attr`.
template <class A, class Result>
using ForAttr = std::enable_if_t<std::is_same_v<A, typename TypesOf<A>::Attr>, Result>;

}  // namespace detail

/// Its type, as the definitions write it.
template <class A>
ATTRIUM_LOCAL detail::ForAttr<A, std::string> type_name(A attr) {
    return detail::Engine<detail::TypesOf<A>>::type_name(static_cast<std::uint16_t>(attr));
}

/// The names of the scopes that have it.
template <class A>
ATTRIUM_LOCAL detail::ForAttr<A, std::vector<std::string_view>> scopes(A attr) {
    return detail::Engine<detail::TypesOf<A>>::scopes(static_cast<std::uint16_t>(attr));
}

/// Its value with no target.
template <class A>
ATTRIUM_LOCAL detail::ForAttr<A, Value> default_value(A attr) {
    return detail::Engine<detail::TypesOf<A>>::default_value(static_cast<std::uint16_t>(attr));
}

/// What its type, `min` and `max` allow of an integer, or of a list's integers.
template <class A>
ATTRIUM_LOCAL constexpr detail::ForAttr<A, std::optional<Range>> range(A attr) {
    using Types = detail::TypesOf<A>;
    if constexpr (Types::kHasSource) {
        return detail::Engine<Types>::range(static_cast<std::uint16_t>(attr));
    } else {
        return Types::Tables::kRegistry.attributes[static_cast<std::uint16_t>(attr)].range();
    }
}

/// The only values, or items of a list, that it takes, in order. Empty if it has no such limit.
template <class A>
ATTRIUM_LOCAL detail::ForAttr<A, std::vector<Value>> one_of(A attr) {
    return detail::Engine<detail::TypesOf<A>>::one_of(static_cast<std::uint16_t>(attr));
}

}  // namespace attrium
