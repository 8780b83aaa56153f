// The views of a typed store, or of all the stores of a `Config`.

#pragma once

#include <cstddef>

#include "../include/stores.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

template <std::size_t N>
struct ViewArray {
    View views[N == 0 ? 1 : N];

    operator Views() const { return {views, N}; }
};

template <class S>
ATTRIUM_ALWAYS_INLINE inline View view_of(const S& store) {
    constexpr const Registry& kRegistry = ScopeOf<S>::Types::Tables::kRegistry;
    return {&kRegistry, kRegistry.scopes[ScopeOf<S>::kId], Access::words(store),
            OwnedList(Access::owned(store))};
}

template <class... S>
ATTRIUM_ALWAYS_INLINE inline ViewArray<sizeof...(S)> views_of_stores(const S&... stores) {
    return {{detail::view_of(stores)...}};
}

template <class D>
ATTRIUM_ALWAYS_INLINE inline auto views_of(const D& holder) {
    return Access::with_stores(
        holder, [](const auto&... stores) { return detail::views_of_stores(stores...); });
}

}  // namespace detail

}  // namespace attrium
