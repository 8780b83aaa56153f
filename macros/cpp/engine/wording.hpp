// The name that was probably meant.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "../include/status.hpp"
#include "ascii.hpp"
#include "spelling.hpp"
#include "utf8.hpp"

namespace attrium {

namespace detail {

/// Whether `plain` is `negated` with `replacement` in the place of some `word`.
constexpr bool replaces(std::string_view negated, std::string_view plain, std::string_view word,
                        std::string_view replacement) {
    if (negated.size() + replacement.size() != plain.size() + word.size()) return false;
    for (std::size_t at = 0; at + word.size() <= negated.size(); ++at) {
        if (equals_ignoring_case(negated.substr(0, at), plain.substr(0, at)) &&
            equals_ignoring_case(negated.substr(at, word.size()), word) &&
            equals_ignoring_case(plain.substr(at, replacement.size()), replacement) &&
            equals_ignoring_case(negated.substr(at + word.size()),
                                 plain.substr(at + replacement.size())))
            return true;
    }
    return false;
}

/// Whether one name is the negation of another, as `fno-inline` is of `finline`.
constexpr bool negates(std::string_view negated, std::string_view plain) {
    constexpr const char* kWords[] = {"no-", "no_", "no.", "no", "not"};
    for (const char* word : kWords) {
        if (replaces(negated, plain, word, "")) return true;
    }
    return replaces(negated, plain, "disable", "enable");
}

/// Whether `edits` insertions, deletions, changes or swaps can turn `a` into `b`.
constexpr bool is_within(std::string_view a, std::string_view b, std::size_t edits) {
    if (a.size() > b.size() + edits || b.size() > a.size() + edits) return false;
    while (!a.empty() && !b.empty() && to_lower(a[0]) == to_lower(b[0])) {
        a.remove_prefix(1);
        b.remove_prefix(1);
    }
    if (a.empty() || b.empty()) return true;
    if (edits == 0) return false;
    const bool is_swap = a.size() > 1 && b.size() > 1 && to_lower(a[0]) == to_lower(b[1]) &&
                         to_lower(a[1]) == to_lower(b[0]);
    return is_within(a.substr(1), b.substr(1), edits - 1) || is_within(a.substr(1), b, edits - 1) ||
           is_within(a, b.substr(1), edits - 1) ||
           (is_swap && is_within(a.substr(2), b.substr(2), edits - 1));
}

/// The candidate that `name` is most likely a slip for, or an empty string. A difference of case
/// costs nothing. `text_of` gives each of `count` texts, and an empty one is no candidate.
template <class F>
std::string_view nearest(std::string_view name, std::size_t count, F text_of) {
    const std::size_t most = name.size() < 6 ? 1 : name.size() < 9 ? 2 : 3;
    for (std::size_t edits = 0; edits <= most; ++edits) {
        for (std::size_t at = 0; at < count; ++at) {
            const std::string_view it = text_of(at);
            if (!it.empty() && is_within(name, it, edits) && !negates(name, it) &&
                !negates(it, name))
                return it;
        }
    }
    // More may have been typed after a whole name.
    std::string_view longest;
    for (std::size_t at = 0; at < count; ++at) {
        const std::string_view it = text_of(at);
        if (it.size() > name.size() / 2 && it.size() > longest.size() && has_prefix(name, it))
            longest = it;
    }
    return longest;
}

/// Makes suggestions. Each scans every name, so a flood of unknown names gets only so many.
class Suggester {
public:
    /// The end of a message that names the nearest candidate, or an empty string.
    template <class F>
    std::string did_you_mean(std::string_view name, std::size_t count, F text_of) {
        if (++asked_ > kMaxSuggestions) return {};
        const std::string_view meant = detail::nearest(name, count, text_of);
        return meant.empty() ? std::string() : concat({"; did you mean `", meant, "`?"});
    }

    /// The same among the names and aliases of the members that `is_offered` picks.
    template <class F>
    std::string did_you_mean(std::string_view name, const Names& names, F is_offered) {
        return did_you_mean(name, count_spellings(names), [&](std::size_t at) {
            const Spelling it = spelling_at(names, at);
            return it.is_deprecated_alias || !is_offered(it.index) ? std::string_view() : it.text;
        });
    }

    std::string did_you_mean(std::string_view name, const Names& names) {
        return did_you_mean(name, names, [](std::size_t /*member*/) { return true; });
    }

private:
    static constexpr std::size_t kMaxSuggestions = 64;

    std::size_t asked_ = 0;
};

}  // namespace detail

}  // namespace attrium
