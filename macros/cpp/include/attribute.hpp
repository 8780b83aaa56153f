// What the definitions say of an attribute.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "limits.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// A generated header declares `attrium_registry` beside its `Attr`.
template <class A>
using IfAttr = decltype(void(attrium_registry(A{})), 0);

template <class A>
constexpr const Attribute& attribute_of(A attr) {
    return attrium_registry(attr).attributes[static_cast<std::size_t>(attr)];
}

}  // namespace detail

/// Its type, as the definitions write it.
template <class A, detail::IfAttr<A> = 0>
std::string type_name(A attr) {
    return detail::concat({detail::item_type_name(detail::attribute_of(attr)),
                           detail::attribute_of(attr).is_list ? "[]" : ""});
}

/// The names of the scopes that have it.
template <class A, detail::IfAttr<A> = 0>
std::vector<std::string_view> scopes(A attr) {
    std::vector<std::string_view> names;
    for (const detail::Scope* scope : attrium_registry(attr).scopes) {
        if (detail::find_slot({scope->slots.data, scope->own_slots},
                              static_cast<std::uint32_t>(attr)))
            names.push_back(scope->name);
    }
    return names;
}

/// Its value with no target.
template <class A, detail::IfAttr<A> = 0>
Value default_value(A attr) {
    for (const detail::Scope* scope : attrium_registry(attr).scopes) {
        const detail::View view =
            detail::constant_view(attrium_registry(attr), *scope, scope->defaults.data);
        if (const detail::Slot* slot = view.find(static_cast<std::uint32_t>(attr)))
            return detail::value_of(view, *slot);
    }
    return {};
}

struct Range {
    Integer least;
    Integer most;
};

/// What its type, `min` and `max` allow of an integer, or of a list's integers.
template <class A, detail::IfAttr<A> = 0>
constexpr std::optional<Range> range(A attr) {
    if (!detail::is_integer(detail::attribute_of(attr).type)) return std::nullopt;
    const detail::Limits limits = detail::limits_of(detail::attribute_of(attr));
    return Range{limits.least, limits.most};
}

/// The only values, or items of a list, that it takes, in order. Empty if it has no such limit.
template <class A, detail::IfAttr<A> = 0>
std::vector<Value> one_of(A attr) {
    std::vector<Value> choices;
    if (const detail::Limits* limits = detail::attribute_of(attr).limits) {
        for (const Integer choice : limits->integers) choices.push_back(Value::of_integer(choice));
        for (const detail::Text choice : limits->texts) choices.push_back(Value::of_string(choice));
    }
    return choices;
}

}  // namespace attrium
