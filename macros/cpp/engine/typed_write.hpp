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
inline bool admit_key(const View& view, Place place, Status& status) {
    if (!admit_unfrozen(*view.registry, place.attribute, status)) return false;
    const FormulaRow* formula = view.formula(view.scope->slots[place.slot]);
    return !formula || formula->is_default() ||
           refuse_formula(*view.registry, place.attribute, *formula, status);
}

/// Writes a bool, an integer, a member or a set that has been checked. `value` is a whole number of
/// words. A registry with no formula or force doesn't compile what updates those.
template <bool kHasFormulas>
void write_words([[maybe_unused]] Views views, const View& view, const Slot& slot,
                 const std::uint64_t* value, Source source, [[maybe_unused]] Status& status) {
    if (source == Source::kImplicit && view.is_set(slot)) return;
    const Attribute& attribute = view.attribute(slot);
    const auto put = [&] {
        if (attribute.type == Type::kSet) {
            std::memcpy(view.members(slot), value, 8 * words_of(*attribute.members));
        } else {
            view.put_bits(slot, *value);
        }
    };
    if (!slot.watch) {
        put();
        put_bit(view.words, slot.flag, source == Source::kExplicit);
    } else if constexpr (kHasFormulas) {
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

/// Writes a bool, an integer or a member.
template <bool kHasFormulas>
Status write_number(Views views, Place place, Integer number, Source source) {
    Status status;
    const View& view = *find_view(views, place.scope);
    if (!admit_key(view, place, status)) return status;
    const Attribute& attribute = view.registry->attributes[place.attribute];
    if (attribute.members && !has_member(*attribute.members, number.low)) {
        refuse(*view.registry, place.attribute, "a member of its enum", "another number", status);
    } else if (is_integer(attribute.type) && !allows(attribute, number)) {
        refuse(*view.registry, place.attribute, demand_on(attribute, number), to_string(number),
               status);
    } else {
        write_words<kHasFormulas>(views, view, view.scope->slots[place.slot], &number.low, source,
                                  status);
    }
    return status;
}

template <bool kHasFormulas>
Status write_set(Views views, Place place, const std::uint64_t* set, Source source) {
    Status status;
    const View& view = *find_view(views, place.scope);
    if (admit_key(view, place, status) && admit_set(*view.registry, place.attribute, set, status))
        write_words<kHasFormulas>(views, view, view.scope->slots[place.slot], set, source, status);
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
