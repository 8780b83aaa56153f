// The methods that only a `Config` has.

#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "field.hpp"
#include "step.hpp"
#include "stores.hpp"

namespace attrium {

/// The methods of a registry's `Config`, which has a store for each scope.
template <class Config, class Types>
class Configuration : public detail::Stores<Config, Types> {
public:
    /// Checks the formulas, sets and rules of every scope.
    Status validate() const;

    /// Each rule of level `warn` that it breaks.
    std::vector<std::string> warnings() const;

    /// Lends a copy of the store of type `S` to `body`, which returns a `Status` or nothing. The
    /// copy then takes the store's place, and every store is brought up to date. Nothing changes if
    /// `body` fails, leaves a store of another target, or leaves a formula without a result.
    template <class S, class F>
    ATTRIUM_LOCAL detail::Deferred<Status, F> edit(F&& body) {
        auto& self = static_cast<Config&>(*this);
        S lent = detail::Access::store<S>(self);
        auto status = detail::status_of(body, lent);
        if (!status.ok()) return status;
        Config edited = self;
        const_cast<S&>(detail::Access::store<S>(edited)) = std::move(lent);
        take_edited(edited, detail::ScopeOf<S>::kId, status);
        return status;
    }

    /// A hash of the target, the scopes' names and their tracked attributes. It equals Rust's.
    Fingerprint fingerprint() const;

    /// It fails if `validate` does, or if a step's `when` is undefined.
    Steps<Types> steps(typename Types::Pipeline pipeline) const;

    /// Matches `count` arguments, and checks each value. The program's name is not among them.
    template <class Count>
    ATTRIUM_LOCAL static ParsedArgs<Types> parse_args(Count count, const char* const* words) {
        return parse_args(detail::span_of_words(count, words));
    }

    /// The same for a range of strings, or for strings in braces.
    template <class Range = std::initializer_list<detail::TextArgument>>
    ATTRIUM_LOCAL static ParsedArgs<Types> parse_args(const Range& words) {
        return parse_words(detail::views_of_words(words));
    }

    /// Applies the flags from left to right. It refuses a line that has a fault, or that selects
    /// another target.
    Status apply_args(const ParsedArgs<Types>& args);

    /// Lists the visible flags by group, with their docs, choices and defaults.
    static std::string flags_help();

    /// The words that the last of `count` arguments could become, in sorted order.
    template <class Count>
    ATTRIUM_LOCAL static auto complete_args(Count count, const char* const* words) {
        return complete_words(detail::views_of_words(detail::span_of_words(count, words)));
    }

    /// The same for a range of strings, or for strings in braces.
    template <class Range = std::initializer_list<detail::TextArgument>>
    ATTRIUM_LOCAL static auto complete_args(const Range& words) {
        return complete_words(detail::views_of_words(words));
    }

    /// The canonical command line, which gives a fresh `Config` these values.
    Arguments to_args() const;

private:
    /// Becomes `edited`, in which the store of `scope` has been replaced, or else adds a fault.
    void take_edited(Config& edited, std::uint8_t scope, Status& status);

    static ParsedArgs<Types> parse_words(const std::vector<detail::TextArgument>& words);
    static std::vector<std::string> complete_words(const std::vector<detail::TextArgument>& words);
};

}  // namespace attrium
