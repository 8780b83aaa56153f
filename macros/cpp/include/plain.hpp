// The plain struct of a scope, which has a public field for each attribute.
//
// A generated struct has `attrium_fields(self, f)`, which calls `f(field, key)` for each field. All
// that is done with one is written here once, in terms of that. Only `for_each_field` reads the
// names of the fields, so no other call puts that of a frozen constant in a program.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "stores.hpp"

namespace attrium {

namespace detail {

/// Whether a field holds what `get` gave.
template <class F, class Result>
bool holds_value(const F& field, const Result& value) {
    if constexpr (Typed<Result>::kShape == Shape::kList) {
        for (std::size_t at = 0; field.size() == value.size() && at < field.size(); ++at) {
            if (field[at] != value[at]) return false;
        }
        return field.size() == value.size();
    } else {
        return field == value;
    }
}

template <class P, class D>
ATTRIUM_LOCAL P read_fields(const D& holder) {
    P plain;
    P::attrium_fields(plain, [&](auto& field, auto key) {
        const auto value = holder.get(key);
        if constexpr (Typed<std::decay_t<decltype(value)>>::kShape == Shape::kList) {
            field.clear();
            for (const auto item : value) field.emplace_back(item);
        } else {
            field = value;
        }
    });
    return plain;
}

/// Whether a field differs from `holder`, and is one that can be written.
template <class D, class F, class S, class T>
ATTRIUM_INLINE inline bool is_changed(const D& holder, const F& field, Key<S, T> key) {
    return !kIsFormula<T> && !detail::holds_value(field, holder.get(key));
}

/// Writes the fields that differ from `holder` all at once, or none.
template <class P, class D>
ATTRIUM_LOCAL Deferred<Status, P> write_fields(const P& plain, D& holder) {
    using Attrs = typename P::attrium_attrs;
    static_assert(kHolds<D, Attrs> && !std::is_const_v<D>,
                  "`write_to` takes the `Config`, or a store of the struct's own scope, and not a "
                  "const one or a field of the `Config`");
    Deferred<Status, P> status;
    if constexpr (kHolds<D, Attrs> && !std::is_const_v<D>) {
        Deferred<std::vector<std::uint16_t>, P> attributes;
        Deferred<Value, P> values;
        P::attrium_fields(plain, [&](const auto& field, auto key) {
            if (!detail::is_changed(holder, field, key)) return;
            attributes.push_back(static_cast<std::uint16_t>(key.attr));
            values.items.push_back(Typed<decltype(holder.get(key))>::to_value(field));
        });
        if (attributes.empty()) return status;
        D edited = holder;
        status = Private::write_values(edited, ScopeOf<Attrs>::kId, attributes.data(), values);
        if (!status.ok()) return status;
        P::attrium_fields(plain, [&](const auto& field, auto key) {
            if (!detail::is_changed(edited, field, key)) return;
            status.fail(FaultKind::kValue, {"the field of `", attrium::name(key.attr),
                                            "` would not read back as it is written: a force, or "
                                            "a formula over another field, decides it"});
        });
        if (status.ok()) holder = std::move(edited);
    }
    return status;
}

}  // namespace detail

/// Calls `f(name, field)` for each field of a plain struct, in declaration order.
template <class P, class F, class = typename std::remove_reference_t<P>::attrium_attrs>
void for_each_field(P&& plain, F&& f) {
    using Plain = std::remove_reference_t<P>;
    std::size_t next = 0;
    Plain::attrium_fields(plain, [&](auto& field, auto /*key*/) {
        f(std::string_view(Plain::attrium_names[next++]), field);
    });
}

}  // namespace attrium
