// Environment variables.
//
// `keys` has the name in SHOUTY_SNAKE_CASE that a variable may use, of each attribute and then each
// preset. No `Registry` points to them, so a program that reads no variable links none.

#pragma once

#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check.hpp"
#include "text.hpp"

namespace attrium {

namespace detail {

/// Windows itself tells no two variables apart by their case.
#ifdef _WIN32
inline constexpr bool kVariablesIgnoreCase = true;
#else
inline constexpr bool kVariablesIgnoreCase = false;
#endif

/// Calls `visit` with the key and the name of each attribute of the stores, and of each preset.
template <class F>
void for_each_key(const Checker& checker, Texts keys, F visit) {
    const Registry& registry = checker.registry;
    for (std::uint32_t id = 0; id < registry.attribute_names->size; ++id) {
        if (checker.has(id)) visit(keys[id], name_of(*registry.attribute_names, id));
    }
    for (std::size_t id = 0; id < registry.preset_names->size; ++id)
        visit(keys[registry.attribute_names->size + id], name_of(*registry.preset_names, id));
}

/// Respells `name` as the name, key or alias that differs from it only by case, unless one is spelt
/// just so. It adds a fault if those of several attributes or presets do.
inline bool respell(Checker& checker, Texts keys, std::string_view& name) {
    std::string_view match = name;
    std::string_view owner_of_match;
    bool is_exact = false;
    bool is_ambiguous = false;
    const auto consider = [&](std::string_view spelling, std::string_view owner) {
        if (!equals_ignoring_case(spelling, name)) return;
        if (owner_of_match.empty()) {
            match = spelling;
            owner_of_match = owner;
        }
        is_exact = is_exact || spelling == name;
        is_ambiguous = is_ambiguous || owner != owner_of_match;
    };
    for_each_key(checker, keys, [&](std::string_view key, std::string_view owner) {
        consider(owner, owner);
        consider(key, owner);
    });
    for_each_spelling(*checker.registry.attribute_names, [&](const Spelling& it) {
        if (checker.has(it.index)) consider(it.text, checker.name(it.index));
    });
    for_each_spelling(*checker.registry.preset_names, [&](const Spelling& it) {
        consider(it.text, name_of(*checker.registry.preset_names, it.index));
    });
    if (is_exact) return true;
    if (is_ambiguous) {
        return checker.status.fail(
            FaultKind::kName, {detail::quoted(name), " could mean several attributes or presets"});
    }
    name = match;
    return true;
}

/// Reads one variable, which goes by a name or an alias, or else by a key.
inline void check_variable(Checker& checker, Texts keys, std::string_view variable,
                           std::string_view name, std::string_view text) {
    const std::optional<Spelling> attribute = find(*checker.registry.attribute_names, name);
    std::size_t owners = find(*checker.registry.preset_names, name) ? 1 : 0;
    if (attribute && checker.has(attribute->index)) owners = 1;
    std::string_view meant = name;
    if (owners == 0) {
        for_each_key(checker, keys, [&](std::string_view key, std::string_view owner) {
            if (key != name) return;
            meant = owner;
            ++owners;
        });
    }
    if (owners == 0) {
        checker.status.warn({"the variable ", detail::quoted(variable),
                             " names no attribute here, and is ignored"});
    } else if (owners > 1) {
        checker.status.fail(FaultKind::kName,
                            {"the variable ", detail::quoted(variable),
                             " is the key of several attributes or presets: write a name"});
    } else {
        const Checker::Setting setting = checker.resolve(meant);
        // An empty variable is how a shell leaves one out.
        if (!trim(text).empty() || checker.is_of_type(setting, Type::kString))
            Scanner(text, checker).lone_value(setting);
    }
}

/// Reads each `NAME=value` that starts with `prefix`, in the order of their names.
inline void check_environment(Checker& checker, Texts keys, std::string_view prefix,
                              const char* const* entries, bool ignores_case) {
    const auto variable = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
    std::vector<std::string> sorted;
    for (; *entries; ++entries) {
        const std::string_view name = variable(*entries);
        const std::string_view start = name.substr(0, prefix.size());
        const bool is_ours = ignores_case ? equals_ignoring_case(start, prefix) : start == prefix;
        if (!is_ours || name == *entries) continue;
        const std::size_t at = detail::lower_bound(
            sorted.size(), [&](std::size_t it) { return variable(sorted[it]) < name; });
        if (at == sorted.size() || variable(sorted[at]) != name)
            sorted.emplace(sorted.begin() + static_cast<std::ptrdiff_t>(at), *entries);
    }
    for (const std::string_view entry : sorted) {
        const std::string_view whole = variable(entry);
        std::string_view name = whole.substr(prefix.size());
        if (!ignores_case || respell(checker, keys, name))
            check_variable(checker, keys, whole, name, entry.substr(whole.size() + 1));
    }
}

/// Standard C++ can't list the environment, so this asks for each name that could mean something.
inline void check_environment(Checker& checker, Texts keys, std::string_view prefix) {
    std::vector<std::string> entries;
    const auto ask = [&](std::string_view name) {
        const std::string variable = concat({prefix, name});
        if (const char* text = std::getenv(variable.c_str()))
            entries.push_back(concat({variable, "=", text}));
    };
    for_each_spelling(*checker.registry.attribute_names, [&](const Spelling& it) {
        if (!checker.registry.attributes[it.index].is_frozen) ask(it.text);
    });
    for_each_spelling(*checker.registry.preset_names, [&](const Spelling& it) { ask(it.text); });
    for_each_key(checker, keys,
                 [&](std::string_view key, std::string_view /*owner*/) { ask(key); });
    std::vector<const char*> pointers(entries.size() + 1);
    for (std::size_t at = 0; at < entries.size(); ++at) pointers[at] = entries[at].c_str();
    check_environment(checker, keys, prefix, pointers.data(), false);
}

}  // namespace detail

}  // namespace attrium
