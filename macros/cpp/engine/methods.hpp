// The methods of stores and configurations that `include/` only declares.
//
// Each turns its stores into `View`s, and calls the one engine that works on those.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "../include/config.hpp"
#include "environment.hpp"
#include "equality.hpp"
#include "fingerprint.hpp"
#include "flag_complete.hpp"
#include "flag_line.hpp"
#include "flag_parse.hpp"
#include "frozen.hpp"
#include "merge.hpp"
#include "pipeline.hpp"
#include "print.hpp"
#include "reflection.hpp"
#include "refusal.hpp"
#include "text.hpp"
#include "typed_write.hpp"
#include "validate.hpp"
#include "views.hpp"

namespace attrium {

namespace detail {

template <class E>
constexpr std::uint16_t index_of(E member) {
    return static_cast<std::uint16_t>(member);
}

/// Lets `read` fill a checker, and then applies its edits unless there is a fault.
template <class Types, class D, class F>
Status check_and_write(const D& holder, F read) {
    const auto views = detail::views_of(holder);
    Checker checker(Types::Tables::kRegistry, views);
    read(checker);
    return checker.finish(Source::kExplicit);
}

template <class Derived, class Types>
Derived Stores<Derived, Types>::for_target(Target target) {
    Derived made;
    const auto views = detail::views_of(made);
    const std::uint16_t number = detail::counting_from_1(target);
    for (const View& view : Views(views)) apply_target(view, number);
    if constexpr (std::is_base_of_v<Configuration<Derived, Types>, Derived>)
        Access::set_target(made, number);
    return made;
}

template <class Derived, class Types>
std::optional<Value> Stores<Derived, Types>::value(Attr attr) const {
    return find_value(detail::views_of(self()), detail::index_of(attr));
}

template <class Derived, class Types>
bool Stores<Derived, Types>::is_set(Attr attr) const {
    const auto views = detail::views_of(self());
    for (const View& view : Views(views)) {
        const Slot* slot = view.find(detail::index_of(attr));
        if (slot && view.is_set(*slot)) return true;
    }
    return false;
}

template <class Derived, class Types>
Status Stores<Derived, Types>::set_value(Attr attr, const Value& given) {
    Place place{};
    Integer number = kZero;
    if (is_plain_write(Types::Tables::kRegistry, detail::views_of(self()), detail::index_of(attr),
                       given, place, number))
        return write_number(place, number, Source::kExplicit);
    return detail::check_and_write<Types>(
        self(), [&](Checker& checker) { check_value(checker, detail::index_of(attr), given); });
}

template <class Derived, class Types>
Status Stores<Derived, Types>::unset(Attr attr) {
    return detail::unset(detail::views_of(self()), detail::index_of(attr));
}

template <class Derived, class Types>
Status Stores<Derived, Types>::apply(TextArgument text) {
    return detail::check_and_write<Types>(self(), [&](Checker& checker) {
        if (check_not_null(text, "the text", checker.status)) Scanner(text.view(), checker).items();
    });
}

template <class Derived, class Types>
Status Stores<Derived, Types>::set_text(TextArgument name, TextArgument text) {
    if (!name.is_null() && !text.is_null() && text.view().size() <= kMaxTextBytes) {
        const Registry& registry = Types::Tables::kRegistry;
        const std::size_t id = find_plain(*registry.attribute_names, name.view());
        Place place{};
        Integer number = kZero;
        if (is_plain_write(registry, detail::views_of(self()), id, text.view(), place, number))
            return write_number(place, number, Source::kExplicit);
    }
    return detail::check_and_write<Types>(self(), [&](Checker& checker) {
        if (check_not_null(name, "the name", checker.status) &&
            check_not_null(text, "the text", checker.status))
            Scanner(text.view(), checker).lone_value(checker.resolve(trim(name.view())));
    });
}

template <class Derived, class Types>
Status Stores<Derived, Types>::apply_env(TextArgument prefix) {
    return detail::check_and_write<Types>(self(), [&](Checker& checker) {
        if (check_not_null(prefix, "the prefix", checker.status))
            check_environment(checker, Types::Tables::kVariables, prefix.view());
    });
}

template <class Derived, class Types>
Status Stores<Derived, Types>::apply_env(TextArgument prefix, const char* const* entries) {
    return detail::check_and_write<Types>(self(), [&](Checker& checker) {
        // After `clearenv`, `environ` itself is null.
        if (check_not_null(prefix, "the prefix", checker.status) && entries)
            check_environment(checker, Types::Tables::kVariables, prefix.view(), entries,
                              kVariablesIgnoreCase);
    });
}

template <class Derived, class Types>
Status Stores<Derived, Types>::apply_preset(typename Types::Preset preset) {
    return detail::apply_preset(detail::views_of(self()), detail::index_of(preset));
}

template <class Derived, class Types>
Status Stores<Derived, Types>::merge(const Derived& callee) {
    const auto callers = detail::views_of(self());
    const auto callees = detail::views_of(callee);
    if (is_refused(callers, callees)) return Refusal<Derived>::of(self(), callee, refuse_merges);
    Status status;
    if (differ(callers, callees, &Scope::taken)) take_values(callers, callees, status);
    return status;
}

template <class Derived, class Types>
Status Stores<Derived, Types>::covers(const Derived& request) const {
    const auto hosts = detail::views_of(self());
    const auto requests = detail::views_of(request);
    const Coverage worst = worst_coverage(hosts, requests);
    if (worst == Coverage::kCovered) return {};
    if (worst == Coverage::kUncovered) return Refusal<Derived>::of(self(), request, refuse_covers);
    // A formula may ask whether that attribute is set.
    Derived merged = self();
    Status status = merged.Stores::merge(request);
    check_unchanged(hosts, detail::views_of(merged), status);
    return status;
}

template <class Derived, class Types>
bool Stores<Derived, Types>::values_eq(const Derived& other) const {
    return are_equal(detail::views_of(self()), detail::views_of(other), true);
}

template <class Derived, class Types>
bool Stores<Derived, Types>::equals(const Derived& other) const {
    return Access::target_of(self()) == Access::target_of(other) &&
           are_equal(detail::views_of(self()), detail::views_of(other), false);
}

template <class Derived, class Types>
Fingerprint Stores<Derived, Types>::values_fingerprint() const {
    SipHash hash;
    hash_stores(hash, Types::Tables::kRegistry, detail::views_of(self()), true);
    return hash.finish();
}

template <class Derived, class Types>
void Stores<Derived, Types>::dump() const {
    const std::string text =
        listing(Types::Tables::kRegistry, Access::target_of(self()), detail::views_of(self()));
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

template <class Derived, class Types>
Status Stores<Derived, Types>::write_number(Place place, Integer number, Source source) {
    return detail::write_number<Types::Tables::kHasFormulas>(detail::views_of(self()), place,
                                                             number, source);
}

template <class Derived, class Types>
Status Stores<Derived, Types>::write_set(Place place, const std::uint64_t* set, Source source) {
    return detail::write_set<Types::Tables::kHasFormulas>(detail::views_of(self()), place, set,
                                                          source);
}

template <class Derived, class Types>
Status Stores<Derived, Types>::write_text(Place place, TextArgument text, Source source) {
    return detail::write_text(detail::views_of(self()), place, text, source);
}

template <class Derived, class Types>
Status Stores<Derived, Types>::write_value(Place place, const Value& value, Source source) {
    return detail::write_value(detail::views_of(self()), place, value, source);
}

template <class Derived, class Types>
Status Stores<Derived, Types>::write_values(std::uint8_t scope, const std::uint16_t* attributes,
                                            const Value& values) {
    return detail::write_values(detail::views_of(self()), scope, attributes, values);
}

template <class Derived, class Types>
Status Stores<Derived, Types>::unset_slot(Place place, bool is_formula_key) {
    return detail::unset_slot<Types::Tables::kHasFormulas>(detail::views_of(self()), place,
                                                           is_formula_key);
}

template <class Derived, class Types>
void Stores<Derived, Types>::visit_all(void* callable, Visitor visitor) const {
    const auto views = detail::views_of(self());
    for (const View& view : Views(views)) {
        for (const Slot& slot : view.own_slots()) {
            visitor(callable, view.scope->name, static_cast<Attr>(slot.attribute),
                    value_of(view, slot), view.is_set(slot));
        }
    }
}

template <class Derived, class Types>
std::string Stores<Derived, Types>::to_text() const {
    return detail::to_text(detail::views_of(self()),
                           detail::giving_presets<typename Types::Tables>(self()));
}

template <class Scope, class... Outer>
Status StoreMethods<Scope, Outer...>::validate(const Outer&... outers) const {
    const auto& store = static_cast<const Store<Scope>&>(*this);
    return validate_store(detail::views_of_stores(store, outers...));
}

template <class Scope, class... Outer>
std::vector<std::string> StoreMethods<Scope, Outer...>::warnings(const Outer&... outers) const {
    const auto& store = static_cast<const Store<Scope>&>(*this);
    return detail::warnings(detail::views_of(store), detail::views_of_stores(store, outers...));
}

template <class Scope, class... Outer>
Status StoreMethods<Scope, Outer...>::adopt(const Outer&... outers) {
    const auto& store = static_cast<const Store<Scope>&>(*this);
    return detail::adopt(detail::view_of(store), detail::views_of_stores(outers...));
}

template <class Scope, class... Outer>
Fingerprint StoreMethods<Scope, Outer...>::fingerprint() const {
    SipHash hash;
    hash_store(hash, detail::view_of(static_cast<const Store<Scope>&>(*this)), false);
    return hash.finish();
}

}  // namespace detail

template <class Config, class Types>
Status Configuration<Config, Types>::validate() const {
    return detail::validate_configuration(detail::views_of(static_cast<const Config&>(*this)));
}

template <class Config, class Types>
std::vector<std::string> Configuration<Config, Types>::warnings() const {
    const auto views = detail::views_of(static_cast<const Config&>(*this));
    return detail::warnings(views, views);
}

template <class Config, class Types>
void Configuration<Config, Types>::take_edited(Config& edited, std::uint8_t scope, Status& status) {
    auto& self = static_cast<Config&>(*this);
    detail::judge_edit(detail::views_of(self), detail::views_of(edited), scope, status);
    if (status.ok()) self = std::move(edited);
}

template <class Config, class Types>
Fingerprint Configuration<Config, Types>::fingerprint() const {
    const auto& self = static_cast<const Config&>(*this);
    detail::SipHash hash;
    detail::hash_target(hash, Types::Tables::kRegistry, detail::Access::target_of(self));
    detail::hash_stores(hash, Types::Tables::kRegistry, detail::views_of(self), false);
    return hash.finish();
}

template <class Config, class Types>
Steps<Types> Configuration<Config, Types>::steps(typename Types::Pipeline pipeline) const {
    // The proof of a pipeline covers only valid configurations.
    Steps<Types> running{validate(), {}};
    if (running.status.ok()) {
        running.list =
            detail::choose_steps<Types>(detail::views_of(static_cast<const Config&>(*this)),
                                        detail::index_of(pipeline), running.status);
    }
    if (!running.status.ok()) running.list.assign(1, Step<Types>(running.status));
    return running;
}

template <class Config, class Types>
ParsedArgs<Types> Configuration<Config, Types>::parse_words(
    const std::vector<detail::TextArgument>& words) {
    const Config fresh{};
    detail::CommandLine line =
        detail::Parser<typename Types::Tables>::parse(detail::views_of(fresh), words, true);
    ParsedArgs<Types> args;
    if (line.wants_help) {
        for (const std::string& warning : line.status.warnings()) args.status.warn({warning});
    } else {
        args.status = line.status;
    }
    args.edits_.pointer = new detail::Edits(std::move(line.edits));
    args.line_ = std::move(static_cast<detail::MatchedLine<>&>(line));
    return args;
}

template <class Config, class Types>
Status Configuration<Config, Types>::apply_args(const ParsedArgs<Types>& args) {
    const auto& self = static_cast<const Config&>(*this);
    if (!args.edits_.pointer) return Status::error("the parsed arguments have been moved from");
    return detail::apply_line(Types::Tables::kRegistry, detail::views_of(self),
                              detail::Access::target_of(self), args.line_, *args.edits_.pointer);
}

template <class Config, class Types>
std::string Configuration<Config, Types>::flags_help() {
    std::string help;
    for (const std::string_view piece : Types::Tables::kHelp) help += piece;
    return help;
}

template <class Config, class Types>
std::vector<std::string> Configuration<Config, Types>::complete_words(
    const std::vector<detail::TextArgument>& words) {
    return detail::Completer<typename Types::Tables>::complete(words);
}

template <class Config, class Types>
Arguments Configuration<Config, Types>::to_args() const {
    return detail::LineWriter<Config, typename Types::Tables>::to_args(
        static_cast<const Config&>(*this));
}

}  // namespace attrium
