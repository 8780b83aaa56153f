// Checking a store's formulas and sets, and the rules that hold in its scope.

#pragma once

#include <cstddef>
#include <string>

#include "expression.hpp"
#include "group.hpp"
#include "status.hpp"
#include "write.hpp"

namespace attrium {

namespace detail {

/// Null stands for every check.
inline bool includes(const Checks* checks, Ids Checks::*kind, std::uint16_t id) {
    if (!checks) return true;
    for (const std::uint16_t listed : checks->*kind) {
        if (listed == id) return true;
    }
    return false;
}

inline bool lacks_target(const View& view) {
    return view.registry->requires_target && !view.scope->holds_columns && view.target == 0;
}

/// Says whether `view` remembers what the stores that it is within, among `views`, now hold.
inline bool check_current(const View& view, Views views, Status& status) {
    const std::size_t known = status.faults().size();
    for_each_stale_input(
        view, views,
        [&](const Slot& copy, const View& outer, const Slot& /*original*/, bool /*is_set*/) {
            status.fail(FaultKind::kStale,
                        {"the `", view.scope->name, "` store is stale: `", view.name(copy),
                         "`, which its formulas read, has changed in the `", outer.scope->name,
                         "` store; call `adopt`"});
        });
    return status.faults().size() == known;
}

/// Judges the rules of one level in the scope of `view`. The stores that it is within are among
/// `views`.
inline void check_rules(const View& view, Views views, bool are_warnings, const Checks* checks,
                        Status& status) {
    constexpr std::size_t kMaxScopes = 64;
    View chain[kMaxScopes];
    chain[0] = view;
    std::size_t depth = 1;
    for (const Scope* scope = view.scope->within; scope; scope = scope->within) {
        if (const View* found = find_view(views, scope->id)) chain[depth++] = *found;
    }
    for (const std::uint16_t id : view.scope->rules) {
        const Rule& rule = view.registry->rules[id];
        if (rule.is_warning != are_warnings || !includes(checks, &Checks::rules, id)) continue;
        Evaluator evaluator(*view.registry, {chain, depth}, false);
        if (evaluator.holds(rule.check.root) && !evaluator.undefined()) continue;
        const std::string cause =
            evaluator.undefined() ? concat({" by ", evaluator.undefined()}) : std::string();
        const std::string why = rule.message.data ? std::string(rule.message)
                                                  : concat({"`", rule.check.text, "` must hold"});
        const std::string message = concat({"rule `", rule.name, "` is broken", cause, ": ", why,
                                            " (", evaluator.values(rule.check), ")"});
        if (are_warnings) {
            status.warn({message});
        } else {
            status.fail(FaultKind::kRule, {message});
        }
    }
}

inline void check_formulas(const View& view, const Checks* checks, Status& status) {
    for (const FormulaRow& formula : view.scope->formulas) {
        if (!includes(checks, &Checks::formulas, view.scope->slots[formula.slot].attribute))
            continue;
        Operand result{};
        const std::string why =
            view.follows(formula) ? evaluate_formula(view, formula, result) : std::string();
        if (why.empty()) continue;
        const std::string values =
            Evaluator(*view.registry, {&view, 1}, true).values(formula.expression);
        status.fail(FaultKind::kFormula,
                    {"the formula of `", view.name(view.scope->slots[formula.slot]),
                     "` fails: ", why, " (", values, ")"});
    }
}

inline void check_store(const View& view, Views views, const Checks* checks, Status& status) {
    check_formulas(view, checks, status);
    for (const std::uint16_t at : view.scope->sets) {
        const Slot& slot = view.scope->slots[at];
        if (!includes(checks, &Checks::sets, slot.attribute)) continue;
        check_set(*view.attribute(slot).members, view.words(slot), FaultKind::kSet,
                  concat({"`", view.name(slot), "` is invalid: "}), status);
    }
    check_rules(view, views, false, checks, status);
}

/// Validates each of `judged`. The stores that they are within are among `views`.
inline Status validate(Views judged, Views views) {
    Status status;
    for (const View& view : judged) {
        if (lacks_target(view)) {
            status.fail(FaultKind::kMissingTarget, {"a target is required"});
            return status;
        }
    }
    for (const View& view : judged) {
        // All else would be judged on results that are out of date.
        if (check_current(view, views, status)) check_store(view, views, nullptr, status);
    }
    return status;
}

inline std::vector<std::string> warnings(Views judged, Views views) {
    Status status;
    for (const View& view : judged) {
        if (!lacks_target(view)) check_rules(view, views, true, nullptr, status);
    }
    return status.warnings();
}

}  // namespace detail

}  // namespace attrium
