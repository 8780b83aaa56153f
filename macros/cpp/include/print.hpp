// A store as text that `apply` reads back.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "group.hpp"
#include "status.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// The edits, as in `-c, -d`, that take out what enabling the members of a set would add to it.
/// There are some only if it lacks a member that `implied_by_all` concludes.
inline std::string removals(const Enum& group, const std::uint64_t* set) {
    std::string edits;
    if (!group.group->has_implied_by_all) return edits;
    std::vector<std::uint64_t> enabled(words_of(group));
    enable_each(group, enabled.data(), set);
    for (std::size_t member = 0; member < group.names->size; ++member) {
        if (has_bit(enabled.data(), member) && !has_bit(set, member))
            add_to_list(edits, ", ", {"-", name_of(*group.names, member)});
    }
    return edits;
}

/// The attributes that are set, in the text syntax.
inline std::string to_text(const View& view) {
    std::string text;
    for (const Slot& slot : view.own_slots()) {
        if (!view.is_set(slot)) continue;
        const Attribute& attribute = view.attribute(slot);
        const Slot remembered = view.remembered_slot(slot);
        add_to_list(text, ", ", {view.name(slot)});
        if (attribute.type != Type::kBool || view.bits(remembered) == 0)
            add_to_list(text, "=", {to_string(value_of(view, remembered))});
        if (attribute.type != Type::kSet) continue;
        const std::string edits = removals(*attribute.members, view.members(slot));
        if (!edits.empty()) add_to_list(text, ", ", {view.name(slot), "={", edits, "}"});
    }
    return text;
}

}  // namespace detail

}  // namespace attrium
