// Environment variables.

#pragma once

#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "check.hpp"
#include "text.hpp"

namespace attrium {

namespace detail {

/// Calls `visit` with the key and the name of each attribute of the stores, and of each preset.
template <class F>
void for_each_key(const Checker& checker, F visit) {
    const Registry& registry = checker.registry;
    for (std::uint32_t id = 0; id < registry.attribute_names->size; ++id) {
        bool is_here = false;
        for (const View& view : checker.views) is_here = is_here || view.find(id) != nullptr;
        if (is_here) visit(registry.attributes[id].key, name_of(*registry.attribute_names, id));
    }
    for (std::size_t id = 0; id < registry.preset_names->size; ++id)
        visit(registry.presets[id].key, name_of(*registry.preset_names, id));
}

/// Reads one variable, which goes by a name or an alias, or else by a key.
inline void check_variable(Checker& checker, std::string_view variable, std::string_view name,
                           std::string_view text) {
    const Spelling* attribute = find(*checker.registry.attribute_names, name);
    std::size_t owners = find(*checker.registry.preset_names, name) ? 1 : 0;
    for (const View& view : checker.views) {
        if (attribute && view.find(attribute->index)) owners = 1;
    }
    std::string_view meant = name;
    if (owners == 0) {
        for_each_key(checker, [&](std::string_view key, std::string_view owner) {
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
inline void check_environment(Checker& checker, std::string_view prefix,
                              const char* const* entries) {
    const auto variable = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
    std::vector<std::string> sorted;
    for (; *entries; ++entries) {
        const std::string_view name = variable(*entries);
        if (name.substr(0, prefix.size()) != prefix || name == *entries) continue;
        const std::size_t at = detail::lower_bound(
            sorted.size(), [&](std::size_t it) { return variable(sorted[it]) < name; });
        if (at == sorted.size() || variable(sorted[at]) != name)
            sorted.emplace(sorted.begin() + static_cast<std::ptrdiff_t>(at), *entries);
    }
    for (const std::string_view entry : sorted) {
        const std::string_view name = variable(entry);
        check_variable(checker, name, name.substr(prefix.size()), entry.substr(name.size() + 1));
    }
}

/// Standard C++ can't list the environment, so this asks for each name that could mean something.
inline void check_environment(Checker& checker, std::string_view prefix) {
    std::vector<std::string> entries;
    const auto ask = [&](std::string_view name) {
        const std::string variable = concat({prefix, name});
        if (const char* text = std::getenv(variable.c_str()))
            entries.push_back(concat({variable, "=", text}));
    };
    for (const Spelling& spelling : checker.registry.attribute_names->spellings) ask(spelling.text);
    for (const Spelling& spelling : checker.registry.preset_names->spellings) ask(spelling.text);
    for_each_key(checker, [&](std::string_view key, std::string_view /*owner*/) { ask(key); });
    std::vector<const char*> pointers(entries.size() + 1);
    for (std::size_t at = 0; at < entries.size(); ++at) pointers[at] = entries[at].c_str();
    check_environment(checker, prefix, pointers.data());
}

}  // namespace detail

}  // namespace attrium
