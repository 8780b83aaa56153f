// The methods that only a `Config` has.

#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "field.hpp"
#include "flag_complete.hpp"
#include "flag_line.hpp"
#include "flag_parse.hpp"
#include "flags.hpp"
#include "pipeline.hpp"
#include "stores.hpp"
#include "validate.hpp"

namespace attrium {

/// The steps of a pipeline that run under a configuration. If `status` is not ok, there is one
/// step, which has no pass and fails with it. So a loop can't skip every pass and seem to succeed.
template <class Types>
struct [[nodiscard]] Steps {
    Status status;
    std::vector<Step<Types>> list;

    auto begin() const { return list.begin(); }
    auto end() const { return list.end(); }
};

/// The methods of a registry's `Config`, which has a store for each scope.
template <class Config, class Types>
class Configuration : public detail::Stores<Config, Types> {
public:
    /// Checks the formulas, sets and rules of every scope.
    Status validate() const { return detail::validate_configuration(this->views()); }

    /// Each rule of level `warn` that it breaks.
    std::vector<std::string> warnings() const {
        return detail::warnings(this->views(), this->views());
    }

    /// Lends a copy of the store of type `S` to `body`, which returns a `Status` or nothing. The
    /// copy then takes the store's place, and every store is brought up to date. Nothing changes if
    /// `body` fails, leaves a store of another target, or leaves a formula without a result.
    template <class S, class F>
    Status edit(F&& body) {
        using detail::Access;
        auto& self = static_cast<Config&>(*this);
        S lent = Access::store<S>(self);
        Status status = detail::status_of(body, lent);
        if (!status.ok()) return status;
        Config edited = self;
        S& replaced = const_cast<S&>(Access::store<S>(edited));
        detail::check_target(Access::view(lent), Access::view(replaced), status);
        if (!status.ok()) return status;
        replaced = std::move(lent);
        detail::adopt_and_judge(Access::views_of(edited), status);
        if (status.ok()) self = std::move(edited);
        return status;
    }

    /// A hash of the target, the scopes' names and their tracked attributes. It equals Rust's.
    Fingerprint fingerprint() const {
        detail::SipHash hash;
        detail::hash_target(hash, Types::kRegistry,
                            detail::Access::target_of(static_cast<const Config&>(*this)));
        detail::hash_stores(hash, Types::kRegistry, this->views(), false);
        return hash.finish();
    }

    /// It fails if `validate` does, or if a step's `when` is undefined.
    Steps<Types> steps(typename Types::Pipeline pipeline) const {
        const auto all = this->views();
        const auto id = static_cast<std::size_t>(pipeline);
        // The proof of a pipeline covers only valid configurations.
        Steps<Types> running{validate(), {}};
        const std::size_t size =
            running.status.ok() ? Types::kRegistry.pipelines[id].steps.size : 0;
        for (std::size_t at = 0; at < size; ++at) {
            if (detail::runs(Types::kRegistry, all, id, at, running.status))
                running.list.emplace_back(id, at, running.list.empty());
        }
        if (!running.status.ok()) running.list.assign(1, Step<Types>(running.status));
        return running;
    }

    /// Matches `count` arguments, and checks each value. The program's name is not among them.
    template <class Count>
    static ParsedArgs<Types> parse_args(Count count, const char* const* words) {
        return parse_args(detail::span_of_words(count, words));
    }

    /// The same for a range of strings, or for strings in braces.
    template <class Range = std::initializer_list<detail::TextArgument>>
    static ParsedArgs<Types> parse_args(const Range& words) {
        const Config fresh{};
        return ParsedArgs<Types>(detail::Parser<Types>::parse(detail::Access::views_of(fresh),
                                                              detail::views_of_words(words), true));
    }

    /// Applies the flags from left to right. It refuses a line that has a fault, or that selects
    /// another target.
    Status apply_args(const ParsedArgs<Types>& args) {
        return detail::apply_line(this->views(),
                                  detail::Access::target_of(static_cast<const Config&>(*this)),
                                  args.line_);
    }

    /// Lists the visible flags by group, with their docs, choices and defaults.
    static std::string flags_help() {
        std::string help;
        for (const std::string_view piece : Types::kFlags.help) help += piece;
        return help;
    }

    /// The words that the last of `count` arguments could become, in sorted order.
    template <class Count>
    static std::vector<std::string> complete_args(Count count, const char* const* words) {
        return complete_args(detail::span_of_words(count, words));
    }

    /// The same for a range of strings, or for strings in braces.
    template <class Range = std::initializer_list<detail::TextArgument>>
    static std::vector<std::string> complete_args(const Range& words) {
        return detail::Completer<Types>::complete(detail::views_of_words(words));
    }

    /// The canonical command line, which gives a fresh `Config` these values.
    Arguments to_args() const {
        return detail::LineWriter<Config, Types>::to_args(static_cast<const Config&>(*this));
    }
};

}  // namespace attrium
