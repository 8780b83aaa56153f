// Checking a store's formulas and sets, and the rules that hold in its scope.
//
// A rule reads its own store and those that it is within. For a lone store, the caller hands those
// in, so they must first be checked to belong together. The stores of a configuration always do.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "../include/status.hpp"
#include "expression.hpp"
#include "group.hpp"
#include "write.hpp"

namespace attrium {

namespace detail {

inline bool lacks_target(const View& view) {
    return view.registry->requires_target && !view.scope->holds_columns && view.target() == 0;
}

/// Adds a fault if `given` was made for another target than `expected` was.
inline void check_target(const View& given, const View& expected, Status& status) {
    if (given.target() == expected.target()) return;
    status.fail(FaultKind::kTarget,
                {"the `", given.scope->name, "` store is for ",
                 describe_target(*given.registry, given.target()), ", but is used with one for ",
                 describe_target(*given.registry, expected.target())});
}

/// Adds a fault for each value that `view` remembers, and that `outers` no longer hold.
inline void check_current(const View& view, Views outers, Status& status) {
    for (std::size_t at = 0; at < view.scope->inputs.size; ++at) {
        const View* outer = find_view(outers, view.scope->inputs[at].scope);
        if (!outer || !is_stale(view, at, *outer)) continue;
        status.fail(FaultKind::kStale, {"the `", view.scope->name, "` store is stale: `",
                                        view.name(view.input_slots()[at]),
                                        "`, which its formulas read, has changed in the `",
                                        outer->scope->name, "` store; call `adopt`"});
    }
}

/// Finds what keeps `view` from relying on `outers`: one is for another target, is itself stale, or
/// has a formula that fails.
inline Status check_outers(const View& view, Views outers) {
    Status status;
    for (const View& outer : outers) check_target(outer, view, status);
    if (!status.ok()) return status;
    for (const View& outer : outers) {
        check_current(outer, outers, status);
        check_formulas(outer, status);
    }
    return status;
}

/// Judges the rules of one level in the scope of `view`. It, and the stores that it is within, are
/// among `views`.
inline void check_rules(const View& view, Views views, bool are_warnings, Status& status) {
    for (const Rule& rule : view.scope->rules) {
        if (rule.is_warning != are_warnings) continue;
        const Outcome outcome = evaluate(rule.check, views);
        if (!outcome.undefined && outcome.number != kZero) continue;
        const std::string cause =
            outcome.undefined ? concat({" by ", outcome.undefined}) : std::string();
        const std::string why = rule.message.data ? std::string(rule.message)
                                                  : concat({"`", rule.check.text, "` must hold"});
        const std::string message = concat(
            {"rule `", rule.name, "` is broken", cause, ": ", why, values_read(rule.check, views)});
        if (are_warnings) {
            status.warn({message});
        } else {
            status.fail(FaultKind::kRule, {message});
        }
    }
}

inline void check_store(const View& view, Views views, Status& status) {
    check_formulas(view, status);
    for (const std::uint16_t at : view.scope->sets) {
        const Slot& slot = view.scope->slots[at];
        check_set(*view.attribute(slot).members, view.members(slot), FaultKind::kSet,
                  concat({"`", view.name(slot), "` is invalid: "}), status);
    }
    check_rules(view, views, false, status);
}

inline Status missing_target() {
    Status status;
    status.fail(FaultKind::kMissingTarget, {"a target is required"});
    return status;
}

/// Validates the first store of `chain`. The others are those that it is within.
inline Status validate_store(Views chain) {
    const Views outers{chain.data + 1, chain.size - 1};
    if (lacks_target(chain[0])) return missing_target();
    // All else would be judged on values that are out of date, or that don't belong together.
    Status status = check_outers(chain[0], outers);
    if (status.ok()) check_current(chain[0], outers, status);
    if (status.ok()) check_store(chain[0], chain, status);
    return status;
}

inline Status validate_configuration(Views views) {
    if (views.size != 0 && lacks_target(views[0])) return missing_target();
    Status status;
    for (const View& view : views) check_store(view, views, status);
    return status;
}

/// The rules of level `warn` that `judged` break, and their set values that a force overrules.
/// They, and the stores that they are within, are among `views`.
inline std::vector<std::string> warnings(Views judged, Views views) {
    Status status;
    for (const View& view : judged) {
        if (lacks_target(view)) continue;
        check_rules(view, views, true, status);
        warn_of_overruled_settings(view, status);
    }
    return status.warnings();
}

/// `edited` is a copy of `original` in which the store of `scope` has been replaced. This brings
/// its stores up to date with each other, and adds a fault if they can't take the place of
/// `original`.
inline void judge_edit(Views original, Views edited, std::uint8_t scope, Status& status) {
    check_target(*find_view(edited, scope), *find_view(original, scope), status);
    if (!status.ok()) return;
    detail::transact(edited, false, status, [](Writer& writer) { writer.update(); });
}

/// Brings a lone store up to date with the stores that it is within.
inline Status adopt(const View& view, Views outers) {
    Status status = check_outers(view, outers);
    if (!status.ok()) return status;
    bool reaches_fallible = false;
    for (const Slot& input : view.input_slots())
        reaches_fallible = reaches_fallible || can_fail(input);
    detail::transact({&view, 1}, reaches_fallible, status, [&](Writer& writer) {
        writer.adopt(outers);
        writer.update();
    });
    return status;
}

}  // namespace detail

}  // namespace attrium
