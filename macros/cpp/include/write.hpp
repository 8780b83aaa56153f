// Writing to stores. Every write goes through a `Writer`, which keeps formulas current.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "expression.hpp"
#include "limits.hpp"
#include "target.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// Evaluates a formula of `view`. It gives why that fails, or an empty string.
inline std::string evaluate_formula(const View& view, const FormulaRow& formula, Operand& result) {
    const Attribute& attribute = view.attribute(view.scope->slots[formula.slot]);
    Evaluator evaluator(*view.registry, {&view, 1}, true);
    result = evaluator.evaluate(formula.expression.root);
    if (evaluator.undefined()) return concat({"it meets ", evaluator.undefined()});
    if (attribute.type == Type::kString) {
        const std::string must_be = demand_on(attribute, result.text);
        if (!must_be.empty())
            return concat({"its result must be ", must_be, ", not ", detail::quoted(result.text)});
    } else if (is_integer(attribute.type)) {
        const std::string must_be = demand_on(attribute, result.number);
        if (!must_be.empty())
            return concat({"its result must be ", must_be, ", not ", to_string(result.number)});
    } else if (attribute.members && !has_member(*attribute.members, result.number.low)) {
        return concat({"its result must be a member of the subset `", attribute.members->name,
                       "`, not `", name_of(*attribute.members->names, result.number.low), "`"});
    }
    return {};
}

/// Who gives a value.
enum class Source {
    /// A user or a merge. The attribute is then set.
    kExplicit,
    /// `set_default`. The attribute is then not set.
    kImplicit,
    /// `unset`, which restores the target's value, or the formula if the target gave none.
    kUnset,
};

/// Records the writes to one store, and then updates the formulas that depend on them.
class Writer {
public:
    explicit Writer(const View& view) : view_(view) {}

    /// Records who gave the value that has just been put in `slot`.
    void wrote(const Slot& slot, Source source) {
        view_.put_flag(slot, source == Source::kExplicit);
        if (const FormulaRow* formula = view_.formula(slot)) {
            if (formula->is_default) {
                save(view_.fields, formula->given_offset,
                     source != Source::kUnset || target_bits(view_, formula->given_offset, 1) != 0);
            }
            outdate(slot.formula - 1U);
        }
        for (const std::uint16_t reader : slot.readers) outdate(reader);
    }

    /// A formula comes after all that it reads, so one pass in order is enough.
    void finish() {
        for (std::size_t at = 0; at < 64 * outdated_.size(); ++at) {
            if (outdated_[at / 64] >> at % 64 == 0) at |= 63;
            if (!has_bit(outdated_.data(), at)) continue;
            const FormulaRow& formula = view_.scope->formulas[at];
            const Slot& slot = view_.scope->slots[formula.slot];
            if (view_.follows(formula) && put_result(formula, slot)) {
                for (const std::uint16_t reader : slot.readers) outdate(reader);
            }
        }
    }

private:
    void outdate(std::size_t formula) {
        if (outdated_.empty())
            outdated_ = std::vector<std::uint64_t>((view_.scope->formulas.size + 63) / 64);
        outdated_[formula / 64] |= std::uint64_t{1} << formula % 64;
    }

    /// Says whether the value may have changed. A formula that fails gives what the defaults hold.
    bool put_result(const FormulaRow& formula, const Slot& slot) {
        const std::uint64_t before = view_.bits(slot);
        Operand result{};
        if (!evaluate_formula(view_, formula, result).empty()) {
            view_.put_bits(slot, load_bits(view_.scope->defaults, slot.offset,
                                           size_of(view_.attribute(slot))));
        } else if (view_.attribute(slot).type != Type::kString) {
            view_.put_bits(slot, result.number.low);
        } else if (view_.items(slot.offset).text(0) != result.text) {
            Owned text;
            text.strings.emplace_back(result.text);
            view_.put_items(slot, std::move(text));
            return true;
        }
        return view_.bits(slot) != before;
    }

    const View& view_;
    std::vector<std::uint64_t> outdated_;
};

/// Calls `visit` with each input of `view` whose outer store, among `outers`, now has another
/// value.
template <class F>
void for_each_stale_input(const View& view, Views outers, F visit) {
    for (std::size_t at = 0; at < view.scope->inputs.size; ++at) {
        const Slot& copy = view.input_slots()[at];
        const View* outer = find_view(outers, view.scope->inputs[at].outer);
        const Slot* original = outer ? outer->find(copy.attribute) : nullptr;
        if (!original) continue;
        const bool is_set = view.scope->inputs[at].has_flag && outer->is_set(*original);
        if (view.is_set(copy) != is_set || !has_same_value(view, copy, *outer, *original))
            visit(copy, *outer, *original, is_set);
    }
}

/// Copies from `outers` the values that the formulas of `view` read.
inline void adopt(const View& view, Views outers) {
    Writer writer(view);
    for_each_stale_input(
        view, outers, [&](const Slot& copy, const View& outer, const Slot& original, bool is_set) {
            copy_value(view, copy, outer, original);
            writer.wrote(copy, is_set ? Source::kExplicit : Source::kImplicit);
        });
    writer.finish();
}

/// Brings each store up to date with the others, outermost first.
inline void adopt_all(Views views) {
    for (std::size_t depth = 1, left = views.size - 1; views.size > 1 && left != 0; ++depth) {
        left = 0;
        for (const View& view : views) {
            std::size_t own_depth = 0;
            for (const Scope* scope = view.scope->within; scope; scope = scope->within) ++own_depth;
            if (own_depth == depth) adopt(view, views);
            if (own_depth > depth) ++left;
        }
    }
}

/// Ends the one write that was just made to `slot` of `view`.
inline void end_write(const View& view, const Slot& slot, Source source) {
    Writer writer(view);
    writer.wrote(slot, source);
    writer.finish();
}

inline void unset(const View& view, const Slot& slot) {
    const Attribute& attribute = view.attribute(slot);
    if (attribute.type == Type::kSet) {
        for (std::size_t at = 0; at < words_of(*attribute.members); ++at)
            view.words(slot)[at] = target_bits(view, slot.offset + 8 * at, 8);
    } else {
        view.put_bits(slot, target_bits(view, slot.offset, size_of(attribute)));
    }
    end_write(view, slot, Source::kUnset);
}

}  // namespace detail

}  // namespace attrium
