// What the definitions say of an attribute.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "limits.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// Whether `scope` has the key of a constant.
constexpr bool has_constant(const Scope& scope, const Attribute& attribute) {
    return attribute.constant && has_bit(&attribute.constant->scopes, scope.id);
}

/// The value of a constant, if one of `views` has its key.
ATTRIUM_COLD inline std::optional<Value> find_constant(Views views, std::uint16_t id) {
    for (const View& view : views) {
        if (id >= view.registry->attribute_names->size) break;
        const Attribute& attribute = view.registry->attributes[id];
        if (!has_constant(*view.scope, attribute)) continue;
        auto* const words = const_cast<std::uint64_t*>(attribute.constant->words);
        return value_of({view.registry, view.scope, words, {}}, Slot{id, 0, 0, nullptr});
    }
    return std::nullopt;
}

/// Lets an `optional` make a value in place, which is much quicker than moving one in.
struct ValueIn {
    const View& view;
    const Slot& slot;

    ATTRIUM_ALWAYS_INLINE operator Value() const { return value_of(view, slot); }
};

/// The value of an attribute in the first of `views` that has it.
ATTRIUM_ALWAYS_INLINE inline std::optional<Value> find_value(Views views, std::uint16_t id) {
    for (const View& view : views) {
        if (const Slot* slot = view.find(id)) return ValueIn{view, *slot};
    }
    return find_constant(views, id);
}

inline std::string type_name(const Registry& registry, std::uint16_t id) {
    const Attribute& attribute = registry.attributes[id];
    return concat({item_type_name(attribute), attribute.is_list ? "[]" : ""});
}

inline std::vector<std::string_view> scope_names(const Registry& registry, std::uint16_t id) {
    std::vector<std::string_view> names;
    for (const Scope* scope : registry.scopes) {
        if (default_view(registry, *scope).find(id) ||
            has_constant(*scope, registry.attributes[id]))
            names.push_back(scope->name);
    }
    return names;
}

inline Value default_value(const Registry& registry, std::uint16_t id) {
    for (const Scope* scope : registry.scopes) {
        const View view = default_view(registry, *scope);
        if (std::optional<Value> value = find_value({&view, 1}, id)) return std::move(*value);
    }
    return {};
}

constexpr std::optional<Range> Attribute::range() const {
    if (!is_integer(type)) return std::nullopt;
    const Limits all = limits_of(*this);
    return Range{all.least, all.most};
}

inline std::optional<Range> range_of(const Registry& registry, std::uint16_t id) {
    return registry.attributes[id].range();
}

inline std::vector<Value> choices_of(const Registry& registry, std::uint16_t id) {
    std::vector<Value> choices;
    if (const Limits* limits = registry.attributes[id].limits) {
        for (const Integer choice : limits->integers) choices.push_back(Value::of_integer(choice));
        for (const Text choice : limits->texts) choices.push_back(Value::of_string(choice));
    }
    return choices;
}

}  // namespace detail

}  // namespace attrium
