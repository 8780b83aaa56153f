// Checking a value against its attribute.
//
// A `Checker` is given each setting of a text, or the one value of a call. It turns what is valid
// into `Edits` and gathers a fault for all else, and touches no store until it has seen them all.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../include/names.hpp"
#include "../include/value.hpp"
#include "ascii.hpp"
#include "edits.hpp"
#include "limits.hpp"
#include "wording.hpp"

namespace attrium {

namespace detail {

constexpr bool read_bool(std::string_view word, bool& result) {
    result = word == "true";
    if (result || word == "false") return true;
    const auto is = [&](std::string_view other) { return equals_ignoring_case(word, other); };
    result = is("true") || is("1") || is("on") || is("yes");
    return result || is("false") || is("0") || is("off") || is("no");
}

inline bool read_bool(const Value& value, bool& result) {
    result = value.integer != kZero;
    if (value.kind == Value::Kind::kWord) return read_bool(std::string_view(value.text), result);
    return value.kind == Value::Kind::kBool;
}

/// One that is too large is held as the largest, which no type admits.
constexpr bool read_integer(std::string_view digits, Integer& result) {
    const bool is_negative = has_prefix(digits, "-");
    if (is_negative || has_prefix(digits, "+")) digits.remove_prefix(1);
    const char letter = digits.size() >= 2 && digits[0] == '0' ? digits[1] : '0';
    const std::uint64_t radix = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    if (radix != 10) digits.remove_prefix(2);
    bool has_digit = false;
    result = kZero;
    for (const char c : digits) {
        if (c == '_' && (has_digit || radix != 10)) continue;
        if (digit_value(c) >= radix) return false;
        if (result.high == 0 && result.low >> 32 == 0) {
            result.low = result.low * radix + digit_value(c);
        } else if (!multiply(result, {radix, 0}) || !add(result, {digit_value(c), 0})) {
            result = kLargest;
        }
        has_digit = true;
    }
    if (is_negative) result = wrapping_negate(result);
    return has_digit;
}

inline bool read_integer(const Value& value, Integer& result) {
    result = value.integer;
    if (value.kind == Value::Kind::kWord) return read_integer(std::string_view(value.text), result);
    return value.kind == Value::Kind::kInteger;
}

constexpr bool is_text(Value::Kind kind) {
    return kind == Value::Kind::kWord || kind == Value::Kind::kString ||
           kind == Value::Kind::kMember;
}

/// What a message calls a value that was written.
inline std::string describe(const Value& value) {
    const std::string text = to_string(value);
    return text.empty() ? std::string("empty") : detail::quoted(text);
}

inline void warn_if_deprecated(const Names& names, const Spelling& found, Status& status) {
    if (found.is_deprecated_alias)
        status.warn(
            {"`", found.text, "` is a deprecated name for `", name_of(names, found.index), "`"});
    const std::string_view why = deprecation(names, found.index);
    if (!why.empty()) status.warn({"`", name_of(names, found.index), "` is deprecated", why});
}

/// Finds a name or an alias, and warns if it is deprecated.
inline std::optional<Spelling> find_and_warn(const Names& names, std::string_view text,
                                             Status& status) {
    const std::optional<Spelling> found = find(names, text);
    if (found && (found->is_deprecated_alias || names.deprecations.places))
        warn_if_deprecated(names, *found, status);
    return found;
}

/// The member whose own name is `text`, unless that is deprecated. Otherwise it gives `kNotFound`.
ATTRIUM_ALWAYS_INLINE inline std::size_t find_plain(const Names& names, std::string_view text) {
    const std::size_t found = find_spelling(names, text);
    return found < names.size && deprecation(names, found).empty() ? found : kNotFound;
}

inline std::size_t find_plain(const Names& names, const Value& value) {
    return value.kind == Value::Kind::kMember ? find_plain(names, value.text) : kNotFound;
}

/// Reads a word or a `Value` that gives a bool, an integer or a member with nothing to report, as
/// most do. It declines all else.
template <class Given>
ATTRIUM_ALWAYS_INLINE inline bool read_plain(const Attribute& attribute, const Given& given,
                                             Integer& number) {
    if (attribute.is_list) return false;
    if (attribute.type == Type::kBool) {
        bool truth = false;
        if (!read_bool(given, truth)) return false;
        number.low = truth ? 1 : 0;
        return true;
    }
    if (is_integer(attribute.type)) return read_integer(given, number) && allows(attribute, number);
    if (attribute.type != Type::kMember) return false;
    number.low = find_plain(*attribute.members->names, given);
    return has_member(*attribute.members, number.low);
}

/// Turns values into edits of some stores, and gathers what is wrong with them.
class Checker {
public:
    /// What an item of a text or of the environment names.
    struct Setting {
        enum class Kind { kRefused, kAttribute, kPreset };

        Kind kind;
        std::uint16_t id;
    };

    Checker(const Registry& tables, Views stores) : registry(tables), views(stores) {}

    /// Applies the edits unless there is a fault.
    Status finish(Source source) {
        if (status.ok()) apply_edits(views, edits, source, status);
        return std::move(status);
    }

    Setting resolve(std::string_view text) {
        if (const std::optional<Spelling> found =
                find_and_warn(*registry.attribute_names, text, status))
            return has(found->index) ? Setting{Setting::Kind::kAttribute, found->index}
                                     : require(found->index);
        if (const std::optional<Spelling> found =
                find_and_warn(*registry.preset_names, text, status))
            return {Setting::Kind::kPreset, found->index};
        const std::string suggestion = suggester.did_you_mean(
            text, *registry.attribute_names, [&](std::uint16_t id) { return has(id); });
        status.fail(FaultKind::kName, {"unknown attribute ", detail::quoted(text), suggestion});
        return {};
    }

    /// Whether one of the stores has an attribute, and users can name it.
    ATTRIUM_ALWAYS_INLINE bool has(std::uint32_t attribute) const {
        for (const View& view : views) {
            if (view.find(attribute)) return !registry.attributes[attribute].is_frozen;
        }
        return false;
    }

    /// Sees that one of the stores has an attribute.
    Setting require(std::uint16_t id) {
        if (has(id)) return {Setting::Kind::kAttribute, id};
        if (!admit_unfrozen(registry, id, status)) return {};
        std::string own;
        std::string here;
        for (const Scope* scope : registry.scopes) {
            if (default_view(registry, *scope).find(id)) add_to_list(own, "` and `", {scope->name});
        }
        for (const View& view : views) add_to_list(here, "` or `", {view.scope->name});
        status.fail(FaultKind::kName,
                    {"`", name(id), "` belongs to scope `", own, "`, not to `", here, "`"});
        return {};
    }

    bool is_of_type(Setting setting, Type type) const {
        return setting.kind == Setting::Kind::kAttribute &&
               registry.attributes[setting.id].type == type &&
               !registry.attributes[setting.id].is_list;
    }

    /// The `formula` that always decides an attribute, or null.
    ATTRIUM_ALWAYS_INLINE const FormulaRow* fixed_formula(std::uint16_t id) const {
        for (const View& view : views) {
            const Slot* slot = view.find(id);
            const FormulaRow* formula = slot ? view.formula(*slot) : nullptr;
            if (formula && !formula->is_default()) return formula;
        }
        return nullptr;
    }

    void check(Setting setting, const Value& value) {
        bool is_true = false;
        if (setting.kind == Setting::Kind::kAttribute) {
            check_attribute(setting.id, value);
        } else if (setting.kind == Setting::Kind::kPreset && read_bool(value, is_true) && is_true) {
            edits.list.push_back({0, Edit::Kind::kPreset, setting.id});
        } else if (setting.kind == Setting::Kind::kPreset) {
            status.fail(FaultKind::kValue, {"`", name_of(*registry.preset_names, setting.id),
                                            "` is a preset, which can be applied but not undone, "
                                            "so its value must be true, not ",
                                            describe(value)});
        }
    }

    /// As `check`, for text with no quotes.
    void check_word(Setting setting, std::string_view word) {
        if (setting.kind != Setting::Kind::kAttribute || !take_plain(setting.id, word))
            check(setting, Value::of_word(word));
    }

    /// Takes a word that `read_plain` reads, and declines all else.
    ATTRIUM_ALWAYS_INLINE bool take_plain(std::uint16_t id, std::string_view word) {
        Integer number = kZero;
        if (fixed_formula(id) || !read_plain(registry.attributes[id], word, number)) return false;
        // An edit that was first made on the stack would be read back before it is whole.
        if (edits.list.empty()) edits.list.reserve(32);
        Edit& edit = edits.list.emplace_back();
        edit.attribute = id;
        edit.kind = Edit::Kind::kBits;
        edit.operand = number.low;
        return true;
    }

    std::string_view name(std::uint16_t id) const { return name_of(*registry.attribute_names, id); }

    const Registry& registry;
    Views views;
    Status status;
    Edits edits;
    Suggester suggester;

private:
    void check_attribute(std::uint16_t id, const Value& value) {
        const Attribute& attribute = registry.attributes[id];
        if (const FormulaRow* formula = fixed_formula(id)) {
            refuse_formula(registry, id, *formula, status);
            return;
        }
        if ((attribute.is_list || attribute.type == Type::kSet) && !value.has_items()) {
            status.fail(FaultKind::kValue,
                        {"in `", name(id), "`, the value must be a list in brackets, not ",
                         describe(value)});
            return;
        }
        if (attribute.type == Type::kSet) return check_members(id, value);
        if (!has_items(attribute))
            return edits.list.push_back({id, Edit::Kind::kBits, check_bits(id, value)});
        Owned owned;
        const std::size_t limit = status.faults().size() + kMaxFaults;
        for (const Value& item : attribute.is_list
                                     ? Span<Value>{value.items.data(), value.items.size()}
                                     : Span<Value>{&value, 1}) {
            if (status.faults().size() >= limit) break;
            if (attribute.type != Type::kString) {
                owned.numbers.push_back(check_bits(id, item));
                continue;
            }
            const std::string must_be =
                is_text(item.kind) ? demand_on(attribute, item.text) : "a string";
            if (!must_be.empty()) refuse(registry, id, must_be, describe(item), status);
            owned.strings.push_back(item.text);
        }
        edits.list.push_back({id, Edit::Kind::kItems, edits.items.size()});
        edits.items.push_back(std::move(owned));
    }

    /// The bits of a bool, an integer or a member.
    std::uint64_t check_bits(std::uint16_t id, const Value& value) {
        const Attribute& attribute = registry.attributes[id];
        Integer number = kZero;
        bool truth = false;
        if (attribute.type == Type::kBool) {
            if (!read_bool(value, truth))
                refuse(registry, id, "true or false", describe(value), status);
            return truth ? 1 : 0;
        }
        if (attribute.members) return check_member(id, *attribute.members, value);
        const std::string must_be =
            read_integer(value, number) ? demand_on(attribute, number) : "an integer";
        if (!must_be.empty()) refuse(registry, id, must_be, describe(value), status);
        return number.low;
    }

    /// A member goes by its name, or else by its code.
    std::uint64_t check_member(std::uint16_t id, const Enum& type, const Value& value) {
        const std::optional<Spelling> found =
            is_text(value.kind) ? find_and_warn(*type.names, value.text, status) : std::nullopt;
        std::uint64_t member = found ? found->index : type.names->size;
        Integer code = kZero;
        if (!found && value.kind == Value::Kind::kWord && read_integer(value, code) &&
            code == widen(Type::kI64, code.low)) {
            member = find_code(type, static_cast<std::int64_t>(code.low));
            if (member < type.names->size)
                find_and_warn(*type.names, name_of(*type.names, member), status);
        }
        if (member == type.names->size && is_text(value.kind) && !value.text.empty()) {
            refuse_unknown(id, type, value);
        } else if (!has_member(type, member)) {
            refuse(registry, id, concat({"a member of `", type.name, "`"}), describe(value),
                   status);
        }
        return member;
    }

    /// Plain names replace a set, and signed ones edit it.
    void check_members(std::uint16_t id, const Value& list) {
        const Enum& group = *registry.attributes[id].members;
        const auto has_sign = [](const Value& item) {
            return item.text[0] == '+' || item.text[0] == '-';
        };
        const bool is_edit = !list.items.empty() && has_sign(list.items[0]);
        if (!is_edit) edits.list.push_back({id, Edit::Kind::kClear, 0});
        const std::size_t limit = status.faults().size() + kMaxFaults;
        for (const Value& item : list.items) {
            if (status.faults().size() >= limit) break;
            const std::string_view text = item.text;
            if (!is_text(item.kind)) {
                refuse(registry, id, "a list of names", describe(item), status);
            } else if (has_sign(item) != is_edit) {
                status.fail(FaultKind::kValue,
                            {"in `", name(id), "`, ", describe(item),
                             " mixes plain and signed names: plain names replace the set, and "
                             "`+name` and `-name` edit it"});
            } else if (const std::optional<Spelling> found = find_and_warn(
                           *group.names, is_edit ? trim_start(text.substr(1)) : text, status)) {
                edits.list.push_back({id,
                                      text[0] == '-' ? Edit::Kind::kDisable : Edit::Kind::kEnable,
                                      found->index});
            } else {
                refuse_unknown(id, group, item);
            }
        }
    }

    void refuse_unknown(std::uint16_t id, const Enum& type, const Value& member) {
        std::string_view text = member.text;
        if (type.group && (has_prefix(text, "+") || has_prefix(text, "-"))) text.remove_prefix(1);
        std::string help = suggester.did_you_mean(
            text, *type.names, [&](std::uint16_t other) { return has_member(type, other); });
        if (help.empty() && registry.attributes[id].type != Type::kSet) help = member_choices(type);
        status.fail(FaultKind::kName, {"in `", name(id), "`, unknown member ",
                                       detail::quoted(member.text), " of `", type.name, "`", help});
    }

    /// The end of a message that lists the members of a small type, or nothing.
    static std::string member_choices(const Enum& type) {
        constexpr std::size_t kMaxChoices = 12;
        const Names& names = *type.names;
        std::string list;
        std::size_t count = 0;
        for (std::size_t member = 0; member < names.size; ++member) {
            if (!has_member(type, member) || !deprecation(names, member).empty()) continue;
            if (++count > kMaxChoices) return {};
            add_to_list(list, "`, `", {name_of(names, member)});
        }
        return count == 0 ? std::string() : concat({"; choose from `", list, "`"});
    }
};

/// Gives an attribute a whole value. A set gets just the members that are named, which must include
/// all that they imply.
inline void check_value(Checker& checker, std::uint16_t id, const Value& value) {
    const std::size_t first = checker.edits.list.size();
    checker.check(checker.require(id), value);
    const Attribute& attribute = checker.registry.attributes[id];
    if (!checker.status.ok() || attribute.type != Type::kSet) return;
    if (checker.edits.list[first].kind != Edit::Kind::kClear) {
        refuse(checker.registry, id, "names with no signs", describe(value), checker.status);
        return;
    }
    std::vector<std::uint64_t> set(words_of(*attribute.members));
    for (std::size_t at = first; at < checker.edits.list.size(); ++at) {
        Edit& edit = checker.edits.list[at];
        if (edit.kind != Edit::Kind::kEnable) continue;
        edit.kind = Edit::Kind::kInsert;
        put_bit(set.data(), static_cast<std::size_t>(edit.operand), true);
    }
    admit_set(checker.registry, id, set.data(), checker.status);
}

/// Says whether a caller gave text, and not a null pointer.
inline bool check_not_null(TextArgument text, std::string_view what, Status& status) {
    return !text.is_null() || status.fail(FaultKind::kInput, {what, " is a null pointer"});
}

}  // namespace detail

}  // namespace attrium
