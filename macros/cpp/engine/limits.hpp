// The type of an attribute, and what its limits allow.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "../include/status.hpp"
#include "../include/value.hpp"
#include "tables.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// A user's text in backticks: on one line, and cut short if it is huge.
inline std::string quoted(std::string_view text) {
    std::size_t shown = text.size() < 300 ? text.size() : 300;
    while (shown != 0 && shown < text.size() && (text[shown] & 0xc0) == 0x80) --shown;
    std::string out = "`";
    append_escaped(out, text.substr(0, shown), "");
    out += shown < text.size() ? "...`" : "`";
    return out;
}

/// The type of an attribute, or of each of its items, as the definitions write it.
inline std::string_view item_type_name(const Attribute& attribute) {
    constexpr const char* kNames[] = {"bool", "u8",  "u16", "u32", "u64",
                                      "i8",   "i16", "i32", "i64", "string"};
    return attribute.members ? std::string_view(attribute.members->name)
                             : kNames[static_cast<std::size_t>(attribute.type)];
}

/// The limits of an integer: those of its type, unless it has its own.
constexpr Limits limits_of(const Attribute& attribute) {
    if (attribute.limits) return *attribute.limits;
    const std::uint64_t most =
        low_bits(width_of(attribute.type) - (is_signed(attribute.type) ? 1 : 0));
    return {
        is_signed(attribute.type) ? Integer{~most, ~std::uint64_t{0}} : kZero, {most, 0}, {}, {}};
}

/// Whether `value` is in an attribute's `one_of`, which is sorted, or it has none.
template <class Choice, class T>
bool is_offered(Span<Choice> choices, T value) {
    const std::size_t at =
        detail::lower_bound(choices.size, [&](std::size_t it) { return T(choices[it]) < value; });
    return choices.size == 0 || (at < choices.size && T(choices[at]) == value);
}

ATTRIUM_ALWAYS_INLINE inline bool allows(const Attribute& attribute, Integer value) {
    if (!attribute.limits) {
        const std::uint64_t kept = value.low & low_bits(width_of(attribute.type));
        return widen(attribute.type, kept) == value;
    }
    const Limits& limits = *attribute.limits;
    return limits.least <= value && value <= limits.most && is_offered(limits.integers, value);
}

inline bool allows(const Attribute& attribute, std::string_view value) {
    return !attribute.limits || is_offered(attribute.limits->texts, value);
}

/// What an integer must be instead, or an empty string if it is allowed.
inline std::string demand_on(const Attribute& attribute, Integer value) {
    const Limits limits = limits_of(attribute);
    const Span<Integer> choices = limits.integers;
    if (!is_offered(choices, value)) {
        std::string list;
        for (std::size_t it = 0; it < choices.size && it < kMaxFaults; ++it)
            add_to_list(list, ", ", {to_string(choices[it])});
        return concat({"one of ", list, choices.size > kMaxFaults ? ", ..." : ""});
    }
    if (value < limits.least) return concat({"at least ", to_string(limits.least)});
    return limits.most < value ? concat({"at most ", to_string(limits.most)}) : std::string();
}

/// What a string must be instead, or an empty string if it is allowed.
inline std::string demand_on(const Attribute& attribute, std::string_view value) {
    if (allows(attribute, value)) return {};
    const Span<Text> choices = attribute.limits->texts;
    std::string list;
    for (std::size_t it = 0; it < choices.size && it < kMaxFaults; ++it)
        add_to_list(list, ", ", {detail::quoted(choices[it])});
    return concat({"one of ", list, choices.size > kMaxFaults ? ", ..." : ""});
}

/// Adds the fault for a value, or an item of a list, that isn't what it `must_be`.
inline bool refuse(const Registry& registry, std::uint16_t id, std::string_view must_be,
                   std::string_view found, Status& status) {
    const std::string_view each = registry.attributes[id].is_list ? "each item of `" : "`";
    return status.fail(FaultKind::kValue, {each, name_of(*registry.attribute_names, id),
                                           "` must be ", must_be, ", not ", found});
}

ATTRIUM_COLD inline bool refuse_frozen(const Registry& registry, std::uint16_t id, Status& status) {
    const std::string subject = registry.attributes[id].constant
                                    ? std::string("the attribute")
                                    : concat({"`", name_of(*registry.attribute_names, id), "`"});
    return status.fail(FaultKind::kValue,
                       {subject, " is frozen in this build, so it can't be changed"});
}

/// Says whether an attribute is not frozen, or else adds a fault.
ATTRIUM_ALWAYS_INLINE inline bool admit_unfrozen(const Registry& registry, std::uint16_t id,
                                                 Status& status) {
    return id >= registry.attribute_names->size || !registry.attributes[id].is_frozen ||
           refuse_frozen(registry, id, status);
}

ATTRIUM_COLD inline bool refuse_formula(const Registry& registry, std::uint16_t id,
                                        const FormulaRow& formula, Status& status) {
    return status.fail(FaultKind::kValue, {"`", name_of(*registry.attribute_names, id),
                                           "` can't be given a value: it is always ",
                                           detail::quoted(formula.expression.text)});
}

/// A store holds exactly the set that it is given, so that must have all that its members imply.
inline bool admit_set(const Registry& registry, std::uint16_t id, const std::uint64_t* set,
                      Status& status) {
    const Enum& group = *registry.attributes[id].members;
    for_each_gap(group, set, [&](std::size_t member, std::size_t implied) {
        if (status.faults().size() >= kMaxFaults) return;
        status.fail(FaultKind::kSet,
                    {"in `", name_of(*registry.attribute_names, id), "`, ",
                     describe_gap(group, member, implied),
                     "; add it with `with_implied`, or take both out with `disable`"});
    });
    return status.ok();
}

}  // namespace detail

}  // namespace attrium
