// Reading and writing the slots of a store whose type is known only at run time.
//
// A store is an array of words, laid out by lowering just as it is in Rust: the values, then a set
// flag for each, and the target in the high bits of the last word. The slot of a string or a list
// names a constant of the tables, unless the store owns a value that overrides it. The engine works
// on a `View` of those words, so that it is compiled once for all scopes and registries.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../include/bits.hpp"
#include "../include/list.hpp"
#include "../include/names.hpp"
#include "../include/value.hpp"
#include "group.hpp"
#include "owned.hpp"
#include "spelling.hpp"
#include "tables.hpp"

namespace attrium {

namespace detail {

/// The bits in the slot of a string or a list, which holds the position of a constant.
inline constexpr std::size_t kConstantBits = 32;
inline constexpr std::size_t kTargetBits = 16;

/// Where a store has its target.
constexpr std::size_t target_bit(const Scope& scope) {
    return 64 * scope.defaults.size - kTargetBits;
}

ATTRIUM_ALWAYS_INLINE constexpr bool is_integer(Type type) {
    return type >= Type::kU8 && type <= Type::kI64;
}
ATTRIUM_ALWAYS_INLINE constexpr bool is_signed(Type type) {
    return type >= Type::kI8 && type <= Type::kI64;
}
ATTRIUM_ALWAYS_INLINE constexpr bool has_items(const Attribute& attribute) {
    return attribute.is_list || attribute.type == Type::kString;
}

/// The bits of a bool, an integer or a member.
ATTRIUM_ALWAYS_INLINE constexpr std::size_t width_of(Type type) {
    // A byte for each, in the order of `Type`. A branch on the type would often be mispredicted.
    constexpr const char* kWidths = "\x01\x08\x10\x20\x40\x08\x10\x20\x40\x01\x10\x01";
    return static_cast<std::size_t>(kWidths[static_cast<std::size_t>(type)]);
}

/// The bits of a slot that is not a set's.
ATTRIUM_ALWAYS_INLINE constexpr std::size_t width_of(const Attribute& attribute) {
    return has_items(attribute) ? kConstantBits : width_of(attribute.type);
}

/// The number that the low bits of `bits` stand for.
ATTRIUM_ALWAYS_INLINE constexpr Integer widen(Type type, std::uint64_t bits) {
    if (!is_signed(type)) return {bits, 0};
    return Integer::of(static_cast<std::int64_t>(sign_extended(bits, width_of(type))));
}

/// The slot of `attribute` among `slots`, which are in the order of their attributes.
inline const Slot* find_slot(Span<Slot> slots, std::uint32_t attribute) {
    const std::size_t at = detail::lower_bound(
        slots.size, [&](std::size_t it) { return slots[it].attribute < attribute; });
    return at < slots.size && slots[at].attribute == attribute ? &slots[at] : nullptr;
}

/// The string in the slot at `bit`.
inline std::string_view read_text(const Text* constants, const std::uint64_t* words,
                                  const OwnedValues* owned, std::uint32_t bit) {
    if (const Owned* own = find_owned(owned, bit)) return own->strings[0];
    return constants[load<std::uint32_t>(words, bit)];
}

/// The list in the slot at `bit`.
inline Items read_list(const ListRow* constants, const std::uint64_t* words,
                       const OwnedValues* owned, std::uint32_t bit) {
    if (const Owned* own = find_owned(owned, bit)) return own->items();
    const ListRow& row = constants[load<std::uint32_t>(words, bit)];
    return {row.size, row.numbers, row.texts, nullptr, row.is_signed};
}

/// One store. A view of a store that is const is never written through.
struct View {
    const Registry* registry;
    const Scope* scope;
    std::uint64_t* words;
    OwnedList owned;

    /// Its target, counting from 1, or 0 if it has none.
    ATTRIUM_ALWAYS_INLINE std::uint16_t target() const {
        return load<std::uint16_t>(words, target_bit(*scope));
    }

    Span<Slot> own_slots() const { return {scope->slots.data, scope->own_slots}; }
    Span<Slot> input_slots() const {
        return {scope->slots.data + scope->own_slots, scope->inputs.size};
    }

    /// The slot of an attribute, or null if this store lacks it.
    ATTRIUM_ALWAYS_INLINE const Slot* find(std::uint32_t id) const {
        if (id >= registry->attribute_names->size) return nullptr;
        const Attribute& found = registry->attributes[id];
        if (found.scope == scope->id) return &scope->slots[found.slot];
        return found.is_shared ? find_slot(own_slots(), id) : nullptr;
    }

    ATTRIUM_ALWAYS_INLINE const Attribute& attribute(const Slot& slot) const {
        return registry->attributes[slot.attribute];
    }
    std::string_view name(const Slot& slot) const {
        return name_of(*registry->attribute_names, slot.attribute);
    }
    /// Null unless the attribute has a formula or a force.
    ATTRIUM_ALWAYS_INLINE const FormulaRow* formula_row(const Slot& slot) const {
        return slot.watch && slot.watch->own != 0 ? &scope->formulas[slot.watch->own - 1U]
                                                  : nullptr;
    }
    ATTRIUM_ALWAYS_INLINE const FormulaRow* formula(const Slot& slot) const {
        const FormulaRow* row = formula_row(slot);
        return row && row->has_expression() ? row : nullptr;
    }
    Span<Force> forces(const Slot& slot) const {
        const FormulaRow* row = formula_row(slot);
        return row ? row->forces : Span<Force>{};
    }

    /// Where the value is that `slot` would hold if no force did. That is `slot` itself unless a
    /// force names it.
    Slot remembered_slot(Slot slot) const {
        if (forces(slot).size != 0) slot.value = formula_row(slot)->remembered;
        return slot;
    }

    /// Whether a formula decides its attribute, which it does until something gives that a value.
    bool follows(const FormulaRow& row) const {
        return row.has_expression() && (!row.is_default() || !has_bit(words, row.given));
    }

    bool follows_formula(const Slot& slot) const {
        return formula(slot) && follows(*formula(slot));
    }
    ATTRIUM_ALWAYS_INLINE bool is_set(const Slot& slot) const { return has_bit(words, slot.flag); }

    ATTRIUM_ALWAYS_INLINE std::uint64_t bits(const Slot& slot) const {
        return get_field(words, slot.value, width_of(attribute(slot)));
    }

    /// A bool, an integer or a member as a number.
    ATTRIUM_ALWAYS_INLINE Integer number(const Slot& slot) const {
        return widen(attribute(slot).type, bits(slot));
    }

    /// The words of a set.
    std::uint64_t* members(const Slot& slot) const { return words + slot.value / 64; }

    std::string_view text(std::uint32_t bit) const {
        return read_text(registry->strings, words, owned.get(), bit);
    }

    Items list(std::uint32_t bit) const {
        return read_list(registry->lists, words, owned.get(), bit);
    }

    /// Writes a bool, an integer, a member, or the position of a constant.
    ATTRIUM_ALWAYS_INLINE void put_bits(const Slot& slot, std::uint64_t value) const {
        if (owned.get() && has_items(attribute(slot))) owned.erase(slot.value);
        put_field(words, slot.value, width_of(attribute(slot)), value);
    }

    void put_items(const Slot& slot, Owned value) const {
        value.bit = slot.value;
        value.is_signed = is_signed(attribute(slot).type);
        owned.put(std::move(value));
    }

    /// Only the first append to a constant copies it, so a list grows in linear time.
    void append_items(const Slot& slot, const Items& more) const {
        const bool are_strings = attribute(slot).type == Type::kString;
        if (!owned.find(slot.value)) {
            Owned copy;
            copy.append(list(slot.value), are_strings);
            put_items(slot, std::move(copy));
        }
        owned.at(slot.value).append(more, are_strings);
    }
};

/// A view of the defaults of a scope.
inline View default_view(const Registry& registry, const Scope& scope) {
    return {&registry, &scope, const_cast<std::uint64_t*>(scope.defaults.data), {}};
}

using Views = Span<View>;

ATTRIUM_ALWAYS_INLINE inline const View* find_view(Views views, std::uint8_t scope) {
    for (const View& view : views) {
        if (view.scope->id == scope) return &view;
    }
    return nullptr;
}

/// Whether two slots of one attribute hold the same value.
inline bool has_same_value(const View& a, const Slot& a_slot, const View& b, const Slot& b_slot) {
    const Attribute& attribute = a.attribute(a_slot);
    if (attribute.type == Type::kSet) {
        return std::memcmp(a.members(a_slot), b.members(b_slot),
                           8 * words_of(*attribute.members)) == 0;
    }
    if (!has_items(attribute)) return a.bits(a_slot) == b.bits(b_slot);
    if (!attribute.is_list) return a.text(a_slot.value) == b.text(b_slot.value);
    const Items x = a.list(a_slot.value);
    const Items y = b.list(b_slot.value);
    for (std::size_t at = 0; x.size == y.size && at < x.size; ++at) {
        if (attribute.type == Type::kString ? x.text(at) != y.text(at)
                                            : x.number(at) != y.number(at))
            return false;
    }
    return x.size == y.size;
}

/// Copies the value of an attribute, and not its set flag.
inline void copy_value(const View& to, const Slot& to_slot, const View& from,
                       const Slot& from_slot) {
    const Attribute& attribute = to.attribute(to_slot);
    if (attribute.type == Type::kSet) {
        std::memmove(to.members(to_slot), from.members(from_slot),
                     8 * words_of(*attribute.members));
    } else if (const Owned* own =
                   has_items(attribute) ? from.owned.find(from_slot.value) : nullptr) {
        to.put_items(to_slot, *own);
    } else {
        to.put_bits(to_slot, from.bits(from_slot));
    }
}

inline Value value_of(const Attribute& attribute, std::uint64_t bits) {
    if (attribute.type == Type::kBool) return Value::of_bool(bits != 0);
    if (attribute.members) return Value::of_member(name_of(*attribute.members->names, bits));
    return Value::of_integer(widen(attribute.type, bits));
}

/// The value of a slot that is neither a bool nor an integer.
inline Value allocated_value(const View& view, const Slot& slot) {
    const Attribute& attribute = view.attribute(slot);
    if (!attribute.is_list && attribute.type != Type::kSet) {
        return attribute.type == Type::kString ? Value::of_string(view.text(slot.value))
                                               : value_of(attribute, view.bits(slot));
    }
    Value value = Value::of_list({});
    if (attribute.type == Type::kSet) {
        value.kind = Value::Kind::kSet;
        for (std::size_t member = 0; member < attribute.members->names->size; ++member) {
            if (has_bit(view.members(slot), member))
                value.items.push_back(value_of(attribute, member));
        }
        return value;
    }
    const Items items = view.list(slot.value);
    for (std::size_t at = 0; at < items.size; ++at) {
        value.items.push_back(attribute.type == Type::kString
                                  ? Value::of_string(items.text(at))
                                  : value_of(attribute, items.number(at)));
    }
    return value;
}

ATTRIUM_ALWAYS_INLINE inline Value value_of(const View& view, const Slot& slot) {
    const Attribute& attribute = view.attribute(slot);
    if (attribute.type > Type::kI64 || attribute.is_list) return allocated_value(view, slot);
    const std::uint64_t bits = get_field(view.words, slot.value, width_of(attribute.type));
    const auto kind = attribute.type == Type::kBool ? Value::Kind::kBool : Value::Kind::kInteger;
    return {kind, widen(attribute.type, bits), {}, {}};
}

/// The value of `slot` in the text syntax.
inline std::string text_of(const View& view, const Slot& slot) {
    const Attribute& attribute = view.attribute(slot);
    if (attribute.type == Type::kBool) return view.bits(slot) != 0 ? "true" : "false";
    if (is_integer(attribute.type) && !attribute.is_list) return to_string(view.number(slot));
    return to_string(value_of(view, slot));
}

}  // namespace detail

}  // namespace attrium
