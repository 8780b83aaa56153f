// The result of one formula, and why it fails if it does.

#pragma once

#include <cstdint>
#include <string>

#include "../include/status.hpp"
#include "expression.hpp"
#include "force.hpp"
#include "limits.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// Whether a formula has a result, and one that its attribute can hold.
inline bool has_result(const Attribute& attribute, const FormulaRow& formula,
                       const Outcome& outcome) {
    if (!formula.can_fail) return true;
    if (outcome.undefined) return false;
    if (attribute.type == Type::kString) return allows(attribute, outcome.text);
    if (is_integer(attribute.type)) return allows(attribute, outcome.number);
    return !attribute.members || has_member(*attribute.members, outcome.number.low);
}

/// Why `has_result` is false.
inline std::string why_it_fails(const Attribute& attribute, const Outcome& outcome) {
    if (outcome.undefined) return concat({"it meets ", outcome.undefined});
    if (attribute.type == Type::kString) {
        return concat({"its result must be ", demand_on(attribute, outcome.text), ", not ",
                       detail::quoted(outcome.text)});
    }
    if (is_integer(attribute.type)) {
        return concat({"its result must be ", demand_on(attribute, outcome.number), ", not ",
                       to_string(outcome.number)});
    }
    return concat({"its result must be a member of the subset `", attribute.members->name,
                   "`, not `", name_of(*attribute.members->names, outcome.number.low), "`"});
}

inline void check_formula(const View& view, const FormulaRow& formula, Status& status) {
    const Slot& slot = view.scope->slots[formula.slot];
    const Outcome outcome = evaluate(formula.expression, {&view, 1});
    if (has_result(view.attribute(slot), formula, outcome)) return;
    status.fail(FaultKind::kFormula, {"the formula of `", view.name(slot),
                                      "` fails: ", why_it_fails(view.attribute(slot), outcome),
                                      values_read(formula.expression, {&view, 1})});
}

/// Adds a fault for each formula that is followed and fails, and for each undefined `when` of a
/// force.
inline void check_formulas(const View& view, Status& status) {
    for (const std::uint16_t position : view.scope->fallible) {
        const FormulaRow& formula = view.scope->formulas[position];
        if (view.follows(formula)) check_formula(view, formula, status);
        check_forces(view, formula, status);
    }
}

}  // namespace detail

}  // namespace attrium
