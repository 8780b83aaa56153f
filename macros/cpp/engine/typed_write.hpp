// The writes through a typed key that the inline code leaves to the engine.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../include/stores.hpp"
#include "check.hpp"
#include "limits.hpp"
#include "write.hpp"

namespace attrium {

namespace detail {

/// Says whether a key may be written at all. One that `attrium::key` gave may be a formula's.
ATTRIUM_ALWAYS_INLINE inline bool admit_key(const View& view, Place place, Status& status) {
    if (!admit_unfrozen(*view.registry, place.attribute, status)) return false;
    const FormulaRow* formula = view.formula(view.scope->slots[place.slot]);
    return !formula || formula->is_default() ||
           refuse_formula(*view.registry, place.attribute, *formula, status);
}

/// Writes a value that has been checked, which `put` puts in its slot. A registry with no formula
/// or force doesn't compile what updates those.
template <bool kHasFormulas, class F>
ATTRIUM_ALWAYS_INLINE inline void write_slot([[maybe_unused]] Views views, const View& view,
                                             const Slot& slot, Source source,
                                             [[maybe_unused]] Status& status, F put) {
    if (source == Source::kImplicit && view.is_set(slot)) return;
    if (!slot.watch) {
        put();
        put_bit(view.words, slot.flag, source == Source::kExplicit);
    } else if constexpr (kHasFormulas) {
        if (!can_fail(slot) && !view.scope->is_remembered) {
            // There is nothing to undo, and no other store to tell.
            put();
            Writer writer(view);
            writer.wrote(slot, source);
            return writer.update();
        }
        const Views reached = view.scope->is_remembered ? views : Views{&view, 1};
        detail::transact(reached, can_fail(slot), status, [&](Writer& writer) {
            if (writer.view().scope == view.scope) {
                put();
                writer.wrote(slot, source);
            }
            writer.update();
        });
    }
}

/// Says why an attribute can't hold a number.
ATTRIUM_COLD inline void refuse_number(const Registry& registry, std::uint16_t id, Integer number,
                                       Status& status) {
    const Attribute& attribute = registry.attributes[id];
    if (attribute.members) {
        refuse(registry, id, "a member of its enum", "another number", status);
    } else {
        refuse(registry, id, demand_on(attribute, number), to_string(number), status);
    }
}

/// Writes a bool, an integer or a member.
template <bool kHasFormulas>
ATTRIUM_ALWAYS_INLINE inline Status write_number(Views views, Place place, Integer number,
                                                 Source source) {
    Status status;
    const View& view = *find_view(views, place.scope);
    if (!admit_key(view, place, status)) return status;
    const Attribute& attribute = view.registry->attributes[place.attribute];
    const Slot& slot = view.scope->slots[place.slot];
    if (attribute.members ? has_member(*attribute.members, number.low)
                          : allows(attribute, number)) {
        write_slot<kHasFormulas>(views, view, slot, source, status, [&] {
            put_field(view.words, slot.value, width_of(attribute.type), number.low);
        });
    } else {
        refuse_number(*view.registry, place.attribute, number, status);
    }
    return status;
}

/// Whether `write_number` can do the work of `set_text` or `set_value`, which saves making edits.
/// It can if the attribute has one slot, and `read_plain` reads what is `given`.
template <class Given>
ATTRIUM_ALWAYS_INLINE inline bool is_plain_write(const Registry& registry, Views views,
                                                 std::size_t id, const Given& given, Place& place,
                                                 Integer& number) {
    if (id >= registry.attribute_names->size) return false;
    const Attribute& attribute = registry.attributes[id];
    place = {static_cast<std::uint16_t>(id), attribute.slot, attribute.scope};
    return !attribute.is_shared && !attribute.is_frozen && find_view(views, attribute.scope) &&
           read_plain(attribute, given, number);
}

template <bool kHasFormulas>
ATTRIUM_ALWAYS_INLINE inline Status unset_slot(Views views, Place place, bool is_formula_key) {
    Status status;
    const View& view = *find_view(views, place.scope);
    const bool is_admitted = is_formula_key
                                 ? admit_unfrozen(*view.registry, place.attribute, status)
                                 : admit_key(view, place, status);
    if (!is_admitted) return status;
    const Slot& slot = view.scope->slots[place.slot];
    write_slot<kHasFormulas>(views, view, slot, Source::kUnset, status,
                             [&] { restore(view, slot); });
    return status;
}

template <bool kHasFormulas>
Status write_set(Views views, Place place, const std::uint64_t* set, Source source) {
    Status status;
    const View& view = *find_view(views, place.scope);
    if (!admit_key(view, place, status) || !admit_set(*view.registry, place.attribute, set, status))
        return status;
    const Slot& slot = view.scope->slots[place.slot];
    write_slot<kHasFormulas>(views, view, slot, source, status, [&] {
        std::memcpy(view.members(slot), set, 8 * words_of(*view.attribute(slot).members));
    });
    return status;
}

/// Writes a string or a list.
inline Status write_value(Views views, Place place, const Value& value, Source source) {
    const View& view = *find_view(views, place.scope);
    Checker checker(*view.registry, views);
    checker.edits.only = view.scope;
    if (admit_key(view, place, checker.status)) check_value(checker, place.attribute, value);
    const bool is_kept = checker.status.ok() && source == Source::kImplicit &&
                         view.is_set(view.scope->slots[place.slot]);
    return is_kept ? std::move(checker.status) : checker.finish(source);
}

inline Status write_text(Views views, Place place, TextArgument text, Source source) {
    if (!text.is_null()) return write_value(views, place, Value::of_string(text.view()), source);
    Status status;
    refuse(*views[0].registry, place.attribute, "a string", "a null pointer", status);
    return status;
}

inline Status write_values(Views views, std::uint8_t scope, const std::uint16_t* attributes,
                           const Value& values) {
    Checker checker(*views[0].registry, views);
    checker.edits.only = find_view(views, scope)->scope;
    for (std::size_t at = 0; at < values.items.size(); ++at)
        check_value(checker, attributes[at], values.items[at]);
    return checker.finish(Source::kExplicit);
}

}  // namespace detail

}  // namespace attrium
