// Forced values: which force holds, and the value that it hides.
//
// An attribute that a force names has two places in a store. Its slot holds what every reader sees,
// so a read costs nothing more. The other holds the remembered value, which is what the attribute
// would be if no force held. A `Writer` keeps the two in step.

#pragma once

#include <cstdint>
#include <string>

#include "../include/status.hpp"
#include "expression.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// The force that decides the value of `slot`, which is the first that holds, or null.
inline const Force* holding_force(const View& view, const Slot& slot) {
    for (const Force& force : view.forces(slot)) {
        const Outcome when = evaluate(force.when, {&view, 1});
        if (!when.undefined && when.number != kZero) return &force;
    }
    return nullptr;
}

inline bool has_undefined_force(const View& view, const FormulaRow& row) {
    if (!row.can_fail) return false;
    for (const Force& force : row.forces) {
        if (evaluate(force.when, {&view, 1}).undefined) return true;
    }
    return false;
}

/// The value that `force` gives `slot`, in the form of a formula's result.
inline Outcome forced_result(const View& view, const Slot& slot, const Force& force) {
    const Type type = view.attribute(slot).type;
    if (type == Type::kString) return {kZero, view.registry->strings[force.value], nullptr};
    return {widen(type, force.value), {}, nullptr};
}

inline Value forced_value(const View& view, const Slot& slot, const Force& force) {
    const Attribute& attribute = view.attribute(slot);
    return attribute.type == Type::kString ? Value::of_string(forced_result(view, slot, force).text)
                                           : value_of(attribute, force.value);
}

/// Adds a fault for each force of `row` whose `when` is undefined.
inline void check_forces(const View& view, const FormulaRow& row, Status& status) {
    for (const Force& force : row.forces) {
        if (!force.is_first) continue;
        const Outcome when = evaluate(force.when, {&view, 1});
        if (!when.undefined) continue;
        status.fail(FaultKind::kFormula, {"the `when` of force `", force.name, "` fails: it meets ",
                                          when.undefined, values_read(force.when, {&view, 1})});
    }
}

/// Warns of each attribute that is set to one value, and forced to another.
inline void warn_of_overruled_settings(const View& view, Status& status) {
    for (const FormulaRow& row : view.scope->formulas) {
        const Slot& slot = view.scope->slots[row.slot];
        if (row.forces.size == 0 || !view.is_set(slot)) continue;
        const Slot remembered = view.remembered_slot(slot);
        const Force* force = holding_force(view, slot);
        if (!force || has_same_value(view, slot, view, remembered)) continue;
        status.warn({"`", view.name(slot), "` is set to ", text_of(view, remembered),
                     ", but force `", force->name, "` makes it ", text_of(view, slot)});
    }
}

}  // namespace detail

}  // namespace attrium
