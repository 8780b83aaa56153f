// Stores as text that `apply` reads back, and as a listing for a person.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "../include/status.hpp"
#include "group.hpp"
#include "target.hpp"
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

/// Appends the item that gives an attribute the value that it was set to.
inline void append_setting(std::string& text, const View& view, const Slot& slot) {
    const Attribute& attribute = view.attribute(slot);
    const Slot remembered = view.remembered_slot(slot);
    add_to_list(text, ", ", {view.name(slot)});
    if (attribute.type != Type::kBool || view.bits(remembered) == 0)
        add_to_list(text, "=", {text_of(view, remembered)});
    if (attribute.type != Type::kSet) return;
    const std::string edits = removals(*attribute.members, view.members(slot));
    if (!edits.empty()) add_to_list(text, ", ", {view.name(slot), "={", edits, "}"});
}

/// Appends the attributes of one store that are set.
inline void append_store(std::string& text, const View& view, bool names_frozen) {
    const std::size_t first = view.scope->first_flag;
    const std::size_t end = first + view.scope->own_slots;
    for (std::size_t bit = next_bit(view.words, first, end); bit < end;
         bit = next_bit(view.words, bit + 1, end)) {
        const Slot& slot = view.scope->slots[bit - first];
        if (names_frozen || !view.attribute(slot).is_frozen) append_setting(text, view, slot);
    }
}

/// Whether each of `views` that has the attribute of `slot` has it set, and to the same value.
inline bool is_set_alike(Views views, const View& view, const Slot& slot) {
    for (const View& other : views) {
        const Slot* found = other.find(slot.attribute);
        if (found && !(other.is_set(*found) && has_same_value(view, slot, other, *found)))
            return false;
    }
    return true;
}

/// Each store that has something set, after the name of its scope.
inline std::string text_by_scope(Views views) {
    std::string text;
    for (const View& view : views) {
        std::string own;
        append_store(own, view, true);
        if (!own.empty()) add_to_list(text, "; ", {view.scope->name, ": ", own});
    }
    return text;
}

/// The attributes that are set, in declaration order. Text gives an attribute one value in all its
/// scopes, so if one differs between them, each store is shown by itself.
///
/// `presets` stand for the frozen attributes. With none, those keep their names, so that reading
/// the text refuses them rather than losing them.
inline std::string to_text(Views views, const std::vector<std::uint16_t>& presets) {
    std::string text;
    for (const std::uint16_t id : presets)
        add_to_list(text, ", ", {name_of(*views[0].registry->preset_names, id)});
    if (views.size == 1) {
        append_store(text, views[0], presets.empty());
        return text;
    }
    for (std::uint32_t id = 0; views.size != 0 && id < views[0].registry->attribute_names->size;
         ++id) {
        for (const View& view : views) {
            const Slot* slot = view.find(id);
            if (!slot || !view.is_set(*slot)) continue;
            if (!is_set_alike(views, view, *slot)) return text_by_scope(views);
            if (presets.empty() || !view.attribute(*slot).is_frozen)
                append_setting(text, view, *slot);
            break;
        }
    }
    return text;
}

/// The target, and then a line for each attribute of each store.
inline std::string listing(const Registry& registry, std::uint16_t target, Views views) {
    std::string text = concat({describe_target(registry, target), "\n"});
    for (const View& view : views) {
        text += concat({"[", view.scope->name, "]\n"});
        for (const Slot& slot : view.own_slots()) {
            text += concat({view.name(slot), " = ", text_of(view, slot),
                            view.is_set(slot) ? " (set)\n" : "\n"});
        }
    }
    return text;
}

}  // namespace detail

}  // namespace attrium
