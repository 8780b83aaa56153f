// Reading and writing the fields of a store whose type is known only at run time.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "group.hpp"
#include "list.hpp"
#include "names.hpp"
#include "owned.hpp"
#include "tables.hpp"
#include "value.hpp"

namespace attrium {

namespace detail {

/// The field of a string or a list is the position of a constant or, with this bit, of an `Owned`.
inline constexpr std::uint32_t kOwnedBit = std::uint32_t{1} << 31;

constexpr bool is_integer(Type type) { return type >= Type::kU8 && type <= Type::kI64; }
constexpr bool is_signed(Type type) { return type >= Type::kI8 && type <= Type::kI64; }
constexpr bool has_items(const Attribute& attribute) {
    return attribute.is_list || attribute.type == Type::kString;
}

/// The bytes of a bool, an integer or a member.
constexpr std::size_t size_of(Type type) {
    if (is_integer(type)) return std::size_t{1} << (static_cast<unsigned>(type) - 1) % 4;
    return type == Type::kMember ? 2 : 1;
}

/// The bytes of a field that is not a set.
constexpr std::size_t size_of(const Attribute& attribute) {
    return has_items(attribute) ? 4 : size_of(attribute.type);
}

/// The number that the low bits of `bits` stand for.
constexpr Integer widen(Type type, std::uint64_t bits) {
    if (!is_signed(type)) return {bits, 0};
    const std::uint64_t spare = 128 - 8 * size_of(type);
    return shift_right(shift_left({bits, 0}, spare), spare);
}

template <class T>
T load(const void* fields, std::size_t offset) {
    T value;
    std::memcpy(static_cast<void*>(&value), static_cast<const unsigned char*>(fields) + offset,
                sizeof value);
    return value;
}

template <class T>
void save(void* fields, std::size_t offset, T value) {
    std::memcpy(static_cast<unsigned char*>(fields) + offset, &value, sizeof value);
}

inline std::uint64_t load_bits(const void* fields, std::size_t offset, std::size_t size) {
    switch (size) {
        case 1: return load<std::uint8_t>(fields, offset);
        case 2: return load<std::uint16_t>(fields, offset);
        case 4: return load<std::uint32_t>(fields, offset);
        default: return load<std::uint64_t>(fields, offset);
    }
}

inline void save_bits(void* fields, std::size_t offset, std::size_t size, std::uint64_t bits) {
    switch (size) {
        case 1: return save(fields, offset, static_cast<std::uint8_t>(bits));
        case 2: return save(fields, offset, static_cast<std::uint16_t>(bits));
        case 4: return save(fields, offset, static_cast<std::uint32_t>(bits));
        default: return save(fields, offset, bits);
    }
}

/// The slot of `attribute` among `slots`, which are in the order of their attributes.
inline const Slot* find_slot(Span<Slot> slots, std::uint32_t attribute) {
    const std::size_t at = detail::lower_bound(
        slots.size, [&](std::size_t it) { return slots[it].attribute < attribute; });
    return at < slots.size && slots[at].attribute == attribute ? &slots[at] : nullptr;
}

/// One store. A view of a store that is const is never written through.
struct View {
    const Registry* registry;
    const Scope* scope;
    void* fields;
    /// Null for a scope with no string or list, and for a row of columns.
    OwnedList* owned;
    /// Counting from 1.
    std::uint16_t target;

    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an evaluator has a view of all it reads.
    Span<Slot> own_slots() const { return {scope->slots.data, scope->own_slots}; }
    Span<Slot> input_slots() const {
        return {scope->slots.data + scope->own_slots, scope->inputs.size};
    }
    const Slot* find(std::uint32_t id) const { return find_slot(own_slots(), id); }
    const Attribute& attribute(const Slot& slot) const {
        return registry->attributes[slot.attribute];
    }
    std::string_view name(const Slot& slot) const {
        return name_of(*registry->attribute_names, slot.attribute);
    }
    const FormulaRow* formula(const Slot& slot) const {
        return slot.formula == 0 ? nullptr : &scope->formulas[slot.formula - 1U];
    }

    /// Whether a formula decides its attribute, which it does until something gives that a value.
    bool follows(const FormulaRow& row) const {
        return !row.is_default || !load<bool>(fields, row.given_offset);
    }

    bool is_set(const Slot& slot) const {
        const auto flag = static_cast<std::size_t>(&slot - scope->slots.data);
        return (unsigned{load<std::uint8_t>(fields, scope->flags_offset + flag / 8)} >> flag % 8 &
                1U) != 0;
    }

    void put_flag(const Slot& slot, bool value) const {
        const auto flag = static_cast<std::size_t>(&slot - scope->slots.data);
        const unsigned others =
            load<std::uint8_t>(fields, scope->flags_offset + flag / 8) & ~(1U << flag % 8);
        save_bits(fields, scope->flags_offset + flag / 8, 1,
                  others | (value ? 1U : 0U) << flag % 8);
    }

    std::uint64_t bits(const Slot& slot) const {
        return load_bits(fields, slot.offset, size_of(attribute(slot)));
    }

    /// A bool, an integer or a member as a number.
    Integer number(const Slot& slot) const { return widen(attribute(slot).type, bits(slot)); }

    /// The words of a set.
    std::uint64_t* words(const Slot& slot) const {
        return static_cast<std::uint64_t*>(
            static_cast<void*>(static_cast<unsigned char*>(fields) + slot.offset));
    }

    /// What the field at `offset` owns. A store that was moved from owns nothing.
    Owned* owned_at(std::uint32_t offset) const {
        const std::uint32_t at = load<std::uint32_t>(fields, offset) ^ kOwnedBit;
        return owned && at < owned->size() && (*owned)[at].offset == offset ? &(*owned)[at]
                                                                            : nullptr;
    }

    Items items(std::uint32_t offset) const {
        auto at = load<std::uint32_t>(fields, offset);
        if (at >= kOwnedBit) {
            if (const Owned* own = owned_at(offset)) {
                return {own->numbers.size() + own->strings.size(), own->numbers.data(), nullptr,
                        own->strings.data()};
            }
            at = load<std::uint32_t>(scope->defaults, offset);
        }
        const Constant& constant = registry->constants[at];
        return {constant.size, constant.numbers, constant.texts};
    }

    /// Writes a bool, an integer, a member, or the position of a constant.
    void put_bits(const Slot& slot, std::uint64_t value) const {
        if (Owned* own = has_items(attribute(slot)) ? owned_at(slot.offset) : nullptr) {
            save(fields, owned->back().offset, load<std::uint32_t>(fields, slot.offset));
            if (own != &owned->back()) *own = std::move(owned->back());
            owned->pop_back();
        }
        save_bits(fields, slot.offset, size_of(attribute(slot)), value);
    }

    void put_items(const Slot& slot, Owned value) const {
        value.offset = slot.offset;
        if (Owned* own = owned_at(slot.offset)) {
            *own = std::move(value);
        } else {
            save(fields, slot.offset, static_cast<std::uint32_t>(owned->size()) | kOwnedBit);
            owned->push_back(std::move(value));
        }
    }
};

using Views = Span<View>;

inline const View* find_view(Views views, std::uint8_t scope) {
    for (const View& view : views) {
        if (view.scope->id == scope) return &view;
    }
    return nullptr;
}

/// Whether two slots of one attribute hold the same value.
inline bool has_same_value(const View& a, const Slot& a_slot, const View& b, const Slot& b_slot) {
    const Attribute& attribute = a.attribute(a_slot);
    if (attribute.type == Type::kSet) {
        return std::memcmp(a.words(a_slot), b.words(b_slot), 8 * words_of(*attribute.members)) == 0;
    }
    if (!has_items(attribute)) return a.bits(a_slot) == b.bits(b_slot);
    const Items x = a.items(a_slot.offset);
    const Items y = b.items(b_slot.offset);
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
        std::memmove(to.words(to_slot), from.words(from_slot), 8 * words_of(*attribute.members));
    } else if (const Owned* own =
                   has_items(attribute) ? from.owned_at(from_slot.offset) : nullptr) {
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

inline Value value_of(const View& view, const Slot& slot) {
    const Attribute& attribute = view.attribute(slot);
    Value value = Value::of_list({});
    if (attribute.type == Type::kSet) {
        value.kind = Value::Kind::kSet;
        for (std::size_t member = 0; member < attribute.members->names->size; ++member) {
            if (has_bit(view.words(slot), member))
                value.items.push_back(value_of(attribute, member));
        }
        return value;
    }
    if (!has_items(attribute)) return value_of(attribute, view.bits(slot));
    const Items items = view.items(slot.offset);
    if (!attribute.is_list) return Value::of_string(items.text(0));
    for (std::size_t at = 0; at < items.size; ++at) {
        value.items.push_back(attribute.type == Type::kString
                                  ? Value::of_string(items.text(at))
                                  : value_of(attribute, items.number(at)));
    }
    return value;
}

/// With `values_only`, it ignores targets, flags and what a store remembers.
inline bool are_equal(const View& a, const View& b, bool values_only) {
    for (const Slot& slot : values_only ? a.own_slots() : a.scope->slots) {
        if (!has_same_value(a, slot, b, slot)) return false;
        if (values_only) continue;
        const FormulaRow* formula = a.formula(slot);
        if (a.is_set(slot) != b.is_set(slot) ||
            (formula && a.follows(*formula) != b.follows(*formula)))
            return false;
    }
    return values_only || a.target == b.target;
}

/// The attributes that are set, in the text syntax.
inline std::string to_text(const View& view) {
    std::string text;
    for (const Slot& slot : view.own_slots()) {
        if (!view.is_set(slot)) continue;
        add_to_list(text, ", ", {view.name(slot)});
        if (view.attribute(slot).type != Type::kBool || view.bits(slot) == 0) {
            add_to_list(text, "=", {to_string(value_of(view, slot))});
        }
    }
    return text;
}

}  // namespace detail

}  // namespace attrium
