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
    std::uint64_t stale = 0;
    for (const Transfer& transfer : view.scope->transfers) {
        if (const View* outer = find_view(outers, transfer.outer))
            stale |= stale_bits(transfer, view, *outer);
    }
    if (stale == 0 && view.scope->other_inputs.size == 0) return;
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
    for (const View& outer : outers) {
        if (outer.target() != view.target()) check_target(outer, view, status);
    }
    if (!status.ok()) return status;
    for (const View& outer : outers) {
        if (outer.scope->inputs.size != 0) check_current(outer, outers, status);
        if (outer.scope->fallible.size != 0) check_formulas(outer, status);
    }
    return status;
}

/// Adds a fault or a warning, unless the rule holds.
inline void check_rule(const Rule& rule, Views views, Status& status) {
    const Outcome outcome = evaluate(rule.check, views);
    if (!outcome.undefined && outcome.number != kZero) return;
    const std::string cause =
        outcome.undefined ? concat({" by ", outcome.undefined}) : std::string();
    const std::string why = rule.message.data ? std::string(rule.message)
                                              : concat({"`", rule.check.text, "` must hold"});
    const std::string message = concat(
        {"rule `", rule.name, "` is broken", cause, ": ", why, values_read(rule.check, views)});
    if (rule.is_warning) {
        status.warn({message});
    } else {
        status.fail(FaultKind::kRule, {message});
    }
}

/// Judges the rules of one level in the scope of `view`. It, and the stores that it is within, are
/// among `views`.
inline void check_rules(const View& view, Views views, bool are_warnings, Status& status) {
    const Span<Rule> rules = view.scope->rules;
    for_each_failing(view.scope->rule_masks, rules.size, views,
                     [&](std::size_t at, bool /*is_certain*/) {
                         if (rules[at].is_warning == are_warnings)
                             check_rule(rules[at], views, status);
                     });
}

inline void refuse_set(const View& view, const Slot& slot, Status& status) {
    check_set(*view.attribute(slot).members, view.members(slot), FaultKind::kSet,
              concat({"`", view.name(slot), "` is invalid: "}), status);
}

/// It is inlined, so that with constant tables a test of what a scope lacks costs nothing.
ATTRIUM_ALWAYS_INLINE inline void check_store(const View& view, Views views, Status& status) {
    if (view.scope->fallible.size != 0) check_formulas(view, status);
    for (const std::uint16_t at : view.scope->constrained_sets) {
        const Slot& slot = view.scope->slots[at];
        if (!is_valid_set(*view.attribute(slot).members, view.members(slot)))
            refuse_set(view, slot, status);
    }
    if (view.scope->rules.size != 0) check_rules(view, views, false, status);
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

ATTRIUM_ALWAYS_INLINE inline Status validate_configuration(Views views) {
    Status status;
    if (views.size != 0 && lacks_target(views[0])) {
        status = missing_target();
    } else {
        for (const View& view : views) check_store(view, views, status);
    }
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
    detail::transact({&view, 1}, view.scope->adopting_can_fail, status, [&](Writer& writer) {
        writer.adopt(outers);
        writer.update();
    });
    return status;
}

}  // namespace detail

}  // namespace attrium
