// Evaluating expressions.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "integer.hpp"
#include "tables.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// The result of an expression. Its type says which of the two fields counts.
struct Operand {
    /// An integer, a bool or a member.
    Integer number;
    std::string_view text;
};

/// Evaluates expressions over some stores. An attribute is read from the first that has it.
class Evaluator {
public:
    /// With `reads_inputs`, a store also has the outer values that it remembers.
    Evaluator(const Registry& registry, Views views, bool reads_inputs)
        : registry_(registry), views_(views), reads_inputs_(reads_inputs) {}

    /// Why an expression has had no value, or null.
    const char* undefined() const { return undefined_; }

    bool holds(std::uint32_t at) { return evaluate(at).number != kZero; }

    /// It recurses on the tree, whose depth the limit on an expression's tokens bounds.
    Operand evaluate(std::uint32_t at) {
        const Node& node = registry_.nodes[at];
        switch (node.op) {
            case Op::kInteger: return {registry_.integers[node.first], {}};
            case Op::kText: return {kZero, registry_.constants[node.first].texts[0]};
            case Op::kRead: return read(locate(node.first));
            case Op::kIsSet: return truth(locate(node.first).is_set());
            case Op::kLength: return count(length(locate(node.first)));
            case Op::kTextLength: return count(evaluate(node.first).text.size());
            case Op::kHasMember: return truth(has_bit(locate(node.first).words(), node.second));
            case Op::kHasItem: return truth(has_item(locate(node.first), evaluate(node.second)));
            case Op::kCount:
                return count(count_in(locate(node.first), *registry_.types[node.second]));
            case Op::kIsIn:
                return truth(
                    has_member(*registry_.types[node.second], evaluate(node.first).number.low));
            case Op::kColumn:
                return column(*registry_.types[node.second], evaluate(node.first).number.low,
                              node.third);
            case Op::kIf: return evaluate(holds(node.first) ? node.second : node.third);
            case Op::kNot: return truth(!holds(node.first));
            case Op::kNegate: return apply(Op::kSubtract, kZero, evaluate(node.first).number);
            case Op::kAnd: return truth(holds(node.first) && holds(node.second));
            case Op::kOr: return truth(holds(node.first) || holds(node.second));
            case Op::kSameText:
                return truth(evaluate(node.first).text == evaluate(node.second).text);
            default: {
                const Integer left = evaluate(node.first).number;
                return apply(node.op, left, evaluate(node.second).number);
            }
        }
    }

    /// The value of each attribute that an expression names, for a message.
    std::string values(const Expression& expression) const {
        std::string text;
        for (const std::uint16_t id : expression.reads) {
            const Place place = locate(id);
            add_to_list(text, ", ",
                        {place.view->name(*place.slot), " = ",
                         to_string(value_of(*place.view, *place.slot))});
        }
        return text;
    }

private:
    struct Place {
        const View* view;
        const Slot* slot;

        const Attribute& attribute() const { return view->attribute(*slot); }
        bool is_set() const { return view->is_set(*slot); }
        const std::uint64_t* words() const { return view->words(*slot); }
        Items items() const { return view->items(slot->offset); }
    };

    static Operand truth(bool value) { return {{value ? 1U : 0U, 0}, {}}; }
    static Operand count(std::size_t value) { return {{value, 0}, {}}; }

    /// The definitions were checked, so one of the stores has the attribute.
    Place locate(std::uint32_t id) const {
        for (const View* view = views_.data;; ++view) {
            const Slot* slot = view->find(id);
            if (!slot && reads_inputs_) slot = find_slot(view->input_slots(), id);
            if (slot) return {view, slot};
        }
    }

    static Operand read(Place place) {
        if (place.attribute().type == Type::kString) return {kZero, place.items().text(0)};
        return {place.view->number(*place.slot), {}};
    }

    static std::size_t length(Place place) {
        const Attribute& attribute = place.attribute();
        return attribute.is_list ? place.items().size
                                 : count_bits(place.words(), words_of(*attribute.members));
    }

    static bool has_item(Place place, const Operand& item) {
        const Items items = place.items();
        const Type type = place.attribute().type;
        for (std::size_t at = 0; at < items.size; ++at) {
            if (type == Type::kString ? items.text(at) == item.text
                                      : widen(type, items.number(at)) == item.number)
                return true;
        }
        return false;
    }

    static std::size_t count_in(Place place, const Enum& subset) {
        std::size_t found = 0;
        for (const std::uint64_t member : subset.subset)
            found += has_bit(place.words(), static_cast<std::size_t>(member)) ? 1U : 0U;
        return found;
    }

    Operand column(const Enum& type, std::uint64_t member, std::uint32_t id) const {
        const Scope* scope = registry_.scopes[type.row_scope];
        const unsigned char* fields =
            static_cast<const unsigned char*>(type.rows) + member * scope->size;
        const View row{&registry_, scope, const_cast<unsigned char*>(fields), nullptr, 0};
        return read(Evaluator(registry_, {&row, 1}, false).locate(id));
    }

    Operand fail(const char* why) {
        if (!undefined_) undefined_ = why;
        return {kZero, {}};
    }

    Operand checked(bool fits, const Integer& result) {
        return fits ? Operand{result, {}} : fail("overflow of i128");
    }

    Operand apply(Op op, Integer a, Integer b) {
        switch (op) {
            case Op::kEqual: return truth(a == b);
            case Op::kNotEqual: return truth(a != b);
            case Op::kLess: return truth(a < b);
            case Op::kLessOrEqual: return truth(!(b < a));
            case Op::kGreater: return truth(b < a);
            case Op::kGreaterOrEqual: return truth(!(a < b));
            case Op::kAdd: return checked(add(a, b), a);
            case Op::kSubtract: return checked(subtract(a, b), a);
            case Op::kMultiply: return checked(multiply(a, b), a);
            case Op::kDivide:
            case Op::kRemainder:
                return b == kZero ? fail("division by zero")
                                  : checked(divide(a, b, op == Op::kRemainder), a);
            case Op::kBitAnd: return {{a.low & b.low, a.high & b.high}, {}};
            case Op::kBitOr: return {{a.low | b.low, a.high | b.high}, {}};
            case Op::kBitXor: return {{a.low ^ b.low, a.high ^ b.high}, {}};
            case Op::kMin: return {a < b ? a : b, {}};
            case Op::kMax: return {a < b ? b : a, {}};
            default: break;
        }
        if (b.high != 0 || b.low > 127) return fail("a shift count outside 0 to 127");
        if (op == Op::kShiftRight) return {shift_right(a, b.low), {}};
        return checked(shift_right(shift_left(a, b.low), b.low) == a, shift_left(a, b.low));
    }

    const Registry& registry_;
    Views views_;
    bool reads_inputs_;
    const char* undefined_ = nullptr;
};

}  // namespace detail

}  // namespace attrium
