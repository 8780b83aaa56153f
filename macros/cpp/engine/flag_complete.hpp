// The words that the last argument of a command line could become.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "flag_heads.hpp"
#include "flags.hpp"
#include "spelling.hpp"
#include "utf8.hpp"

namespace attrium {

namespace detail {

template <class Tables>
class Completer {
public:
    /// The words are sorted, and each is there once. A null pointer has no completion.
    static Strings complete(const std::vector<TextArgument>& given) {
        Strings arguments(given.empty() ? 1 : given.size());
        for (std::size_t at = 0; at < given.size(); ++at) {
            if (given[at].is_null()) return {};
            append_lossy(arguments[at], given[at].view());
        }
        const std::string_view last = arguments.back();
        const std::size_t start = start_of_last_flag(arguments);
        if (start == arguments.size() || last.find(' ') != std::string_view::npos) return {};
        std::string typed = arguments[start];
        for (std::size_t at = start + 1; at < arguments.size(); ++at)
            typed += concat({" ", arguments[at]});
        Strings words;
        for (const FlagRow& row : Tables::kFlags.spellings) {
            if (row.is_visible) add_words(row, typed, last, words);
        }
        return words;
    }

private:
    /// The first argument of the flag that the last argument is part of. After `--` there is none,
    /// and it gives the number of arguments.
    static std::size_t start_of_last_flag(const Strings& arguments) {
        std::size_t start = 0;
        while (start + 1 < arguments.size()) {
            if (arguments[start] == "--") return arguments.size();
            const Search search = detail::search_heads(
                Tables::kFlags, arguments.size() - start,
                [&](std::size_t at) { return std::string_view(arguments[start + at]); });
            if (start + search.size >= arguments.size()) break;
            start += search.size;
        }
        return start;
    }

    static void add_words(const FlagRow& row, std::string_view typed, std::string_view last,
                          Strings& words) {
        const std::string_view head = Tables::kFlags.head(row);
        if (row.has_hole && has_prefix(typed, head)) {
            const std::string_view value = typed.substr(head.size());
            // A value that is not all in the last argument belongs to another flag.
            if (value.size() > last.size()) return;
            const std::string_view started = unfinished_part(row, value);
            const std::string_view kept = last.substr(0, last.size() - started.size());
            for (const std::string& choice : choices(row)) {
                if (has_prefix(choice, started)) add(concat({kept, choice}), words);
            }
        } else if (has_prefix(head, typed)) {
            const std::string_view rest = head.substr(typed.size() - last.size());
            add(std::string(rest.substr(0, rest.find(' '))), words);
        }
    }

    static void add(std::string word, Strings& words) {
        const std::size_t at =
            detail::lower_bound(words.size(), [&](std::size_t it) { return words[it] < word; });
        if (!word.empty() && (at == words.size() || words[at] != word))
            words.insert(words.begin() + static_cast<std::ptrdiff_t>(at), std::move(word));
    }

    /// What follows the last comma and the sign, where a hole has those.
    static std::string_view unfinished_part(const FlagRow& row, std::string_view value) {
        if (row.action != FlagRow::Action::kRead) return value;
        const std::size_t comma = value.rfind(',');
        if (row.splits && comma != std::string_view::npos) value.remove_prefix(comma + 1);
        const bool takes_signs =
            Tables::kRegistry.attributes[row.id].type == Type::kSet && row.sign == 0;
        if (takes_signs && (has_prefix(value, "+") || has_prefix(value, "-")))
            value.remove_prefix(1);
        return value;
    }

    /// All that a hole takes, if that is a closed list, less what is deprecated.
    static Strings choices(const FlagRow& row) {
        if (row.action == FlagRow::Action::kTarget)
            return current(*Tables::kRegistry.target_names, nullptr);
        if (row.action != FlagRow::Action::kRead) return {};
        const Attribute& attribute = Tables::kRegistry.attributes[row.id];
        if (attribute.type == Type::kBool) return {"false", "true"};
        if (attribute.members) return current(*attribute.members->names, attribute.members);
        Strings all;
        if (!attribute.limits) return all;
        for (const Integer choice : attribute.limits->integers) all.push_back(to_string(choice));
        for (const std::string_view choice : attribute.limits->texts) all.emplace_back(choice);
        return all;
    }

    /// With a `type`, it leaves out the names that are not of its members.
    static Strings current(const Names& names, const Enum* type) {
        Strings all;
        for (std::size_t at = 0; at < names.size; ++at) {
            if (deprecation(names, at).empty() && (!type || has_member(*type, at)))
                all.emplace_back(name_of(names, at));
        }
        return all;
    }
};

}  // namespace detail

}  // namespace attrium
