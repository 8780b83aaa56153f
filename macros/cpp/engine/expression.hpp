// Evaluating formulas, rules and conditions.
//
// Each expression is a plain function in the registry's part of the header. It reads its attributes
// through a `Frame`, which has the methods of the Rust engine's, since one printer writes the
// functions of both languages.
//
// An operation that is undefined doesn't return early. It tells the frame and yields zero, and the
// function runs on. That is safe because expressions have no effects, and it keeps the generated
// functions free of error handling.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "../include/bits.hpp"
#include "../include/integer.hpp"
#include "arithmetic.hpp"
#include "tables.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// The stores that one evaluation reads, each of another scope.
///
/// Each `scope` and `at` name a store and a bit of it. A number is `Narrow` wherever lowering can
/// prove that this is enough, and an `Integer` elsewhere.
class Frame {
public:
    /// The type of a literal that ends in `LL`.
    using Narrow = long long;

    explicit Frame(Views views) : views_(views) {
        for (const View& view : views) words_[view.scope->id] = view.words;
    }

    /// What the first undefined operation was, or null.
    const char* undefined() const { return undefined_; }

    /// The definitions were checked, so an expression names only the scopes that are here.
    const View& store(std::uint8_t scope) const {
        const View* view = views_.data;
        while (view->scope->id != scope) ++view;
        return *view;
    }

    /// A bool, a set flag, or whether a set has a member.
    ATTRIUM_ALWAYS_INLINE bool bit(std::uint8_t scope, std::uint32_t at) const {
        return has_bit(words_[scope], at);
    }

    /// An unsigned integer or a member. The top bit of a `u64` becomes the sign.
    ATTRIUM_ALWAYS_INLINE Narrow field(std::uint8_t scope, std::uint32_t at,
                                       std::size_t width) const {
        return static_cast<Narrow>(get_field(words_[scope], at, width));
    }

    /// As `field`, in the row of columns that a member of an enum has.
    Narrow column(std::uint16_t type, std::uint32_t at, std::size_t width, Narrow member) const {
        const Enum& table = *registry().types[type];
        const std::size_t words = registry().scopes[table.row_scope]->defaults.size;
        const std::uint64_t* row = table.rows + static_cast<std::size_t>(member) * words;
        return static_cast<Narrow>(get_field(row, at, width));
    }

    std::string_view text(std::uint8_t scope, std::uint32_t at) const {
        return store(scope).text(at);
    }

    /// A string of the tables: a literal, or what the field of a string column names.
    std::string_view constant(Narrow position) const { return registry().strings[position]; }

    static Narrow text_len(std::string_view text) { return static_cast<Narrow>(text.size()); }

    Narrow list_len(std::uint8_t scope, std::uint32_t at) const {
        return static_cast<Narrow>(store(scope).list(at).size);
    }

    Narrow set_len(std::uint8_t scope, std::uint32_t at, std::size_t words) const {
        return static_cast<Narrow>(count_bits(words_[scope] + at / 64, words));
    }

    /// Whether a list of integers or members has `item`.
    bool has_number(std::uint8_t scope, std::uint32_t at, Integer item) const {
        const Items items = store(scope).list(at);
        for (std::size_t it = 0; it < items.size; ++it) {
            if (widen(items.is_signed ? Type::kI64 : Type::kU64, items.number(it)) == item)
                return true;
        }
        return false;
    }

    bool has_text(std::uint8_t scope, std::uint32_t at, std::string_view item) const {
        const Items items = store(scope).list(at);
        for (std::size_t it = 0; it < items.size; ++it) {
            if (items.text(it) == item) return true;
        }
        return false;
    }

    /// How many members of a set are in a subset.
    Narrow count(std::uint8_t scope, std::uint32_t at, std::uint16_t subset) const {
        Narrow found = 0;
        for (const std::uint64_t member : registry().types[subset]->subset) {
            if (bit(scope, at + static_cast<std::uint32_t>(member))) ++found;
        }
        return found;
    }

    bool is_in(std::uint16_t subset, Narrow member) const {
        return has_member(*registry().types[subset], static_cast<std::uint64_t>(member));
    }

    /// As `is_in`, where the subset is the bits of one word.
    ATTRIUM_ALWAYS_INLINE static bool is_among(std::uint64_t subset, Narrow member) {
        return (subset >> (member & 63) & 1) != 0;
    }

    /// As `count`, where the subset is the bits of the one word at `at`.
    Narrow count_among(std::uint8_t scope, std::uint32_t at, std::uint64_t subset) const {
        const std::uint64_t common = words_[scope][at / 64] & subset;
        return static_cast<Narrow>(count_bits(&common, 1));
    }

    /// A term of a mask function.
    ATTRIUM_ALWAYS_INLINE static std::uint64_t fails(unsigned bit, bool holds) {
        return std::uint64_t{!holds} << bit;
    }

    /// Reads the low `width` bits of a field as a signed integer.
    ATTRIUM_ALWAYS_INLINE static Narrow extend_sign(Narrow field, std::size_t width) {
        return static_cast<Narrow>(sign_extended(static_cast<std::uint64_t>(field), width));
    }

    static Integer wide(Narrow number) { return Integer::of(number); }

    /// Reads a field of 64 bits as unsigned.
    static Integer wide_unsigned(Narrow field) { return {static_cast<std::uint64_t>(field), 0}; }

    /// The number is known to fit.
    static Narrow narrow(Integer number) { return static_cast<Narrow>(number.low); }

    // The operations of 128-bit integers that can be undefined.

    Integer add(Integer a, Integer b) { return detail::add(a, b) ? a : overflow(); }
    Integer subtract(Integer a, Integer b) { return detail::subtract(a, b) ? a : overflow(); }
    Integer multiply(Integer a, Integer b) { return detail::multiply(a, b) ? a : overflow(); }
    Integer divide(Integer a, Integer b) { return divided(a, b, false); }
    Integer remainder(Integer a, Integer b) { return divided(a, b, true); }

    Integer shift_left(Integer a, Integer count) {
        if (!is_shift_count(count)) return fail(kShiftCount);
        const Integer shifted = detail::shift_left(a, count.low);
        return detail::shift_right(shifted, count.low) == a ? shifted : overflow();
    }

    Integer shift_right(Integer a, Integer count) {
        return is_shift_count(count) ? detail::shift_right(a, count.low) : fail(kShiftCount);
    }

private:
    static constexpr const char* kShiftCount = "a shift count outside 0 to 127";

    static bool is_shift_count(Integer count) { return count.high == 0 && count.low < 128; }

    const Registry& registry() const { return *views_[0].registry; }

    Integer fail(const char* why) {
        if (!undefined_) undefined_ = why;
        return kZero;
    }

    Integer overflow() { return fail("overflow of i128"); }

    Integer divided(Integer a, Integer b, bool wants_remainder) {
        if (b == kZero) return fail("division by zero");
        return detail::divide(a, b, wants_remainder) ? a : overflow();
    }

    Views views_;
    /// By scope, for those of `views_` alone. With no search, a function that reads a store many
    /// times finds it only once.
    const std::uint64_t* words_[kMaxScopes];
    const char* undefined_ = nullptr;
};

/// The frame of a batch, which reads one store and writes the results of its formulas there.
class Update : public Frame {
public:
    explicit Update(const View& view) : Frame({&view, 1}), words_(view.words) {}

    // These read through the pointer that the writes use, so a compiler keeps words in registers.

    ATTRIUM_ALWAYS_INLINE bool bit(std::uint8_t /*scope*/, std::uint32_t at) const {
        return has_bit(words_, at);
    }

    ATTRIUM_ALWAYS_INLINE Narrow field(std::uint8_t /*scope*/, std::uint32_t at,
                                       std::size_t width) const {
        return static_cast<Narrow>(get_field(words_, at, width));
    }

    ATTRIUM_ALWAYS_INLINE void put_bit(std::uint32_t at, bool result) {
        put(at, 1, result ? 1 : 0);
    }

    ATTRIUM_ALWAYS_INLINE void put(std::uint32_t at, std::size_t width, Narrow result) {
        put_field(words_, at, width, static_cast<std::uint64_t>(result));
    }

    // For a `default_formula`, whose attribute keeps its value if the bit `given` is on.

    ATTRIUM_ALWAYS_INLINE void put_bit_unless(std::uint32_t given, std::uint32_t at, bool result) {
        // With no branch, the results for one word are gathered in a register.
        const std::uint64_t follows = (get_field(words_, given, 1) ^ 1) << at % 64;
        words_[at / 64] =
            (words_[at / 64] & ~follows) | (follows & std::uint64_t{result} << at % 64);
    }

    ATTRIUM_ALWAYS_INLINE void put_unless(std::uint32_t given, std::uint32_t at, std::size_t width,
                                          Narrow result) {
        if (!has_bit(words_, given)) put(at, width, result);
    }

    /// For a force, whose `when` gave `holds`.
    ATTRIUM_ALWAYS_INLINE void put_if(bool holds, std::uint32_t at, std::size_t width,
                                      std::uint64_t bits) {
        put_field(words_, at, width, holds ? bits : get_field(words_, at, width));
    }

private:
    std::uint64_t* words_;
};

/// What an expression gave. Its type says which of the first two fields counts.
struct Outcome {
    /// An integer, a bool or a member.
    Integer number;
    std::string_view text;
    /// Why it has no value, or null.
    const char* undefined;
};

inline Outcome evaluate(const Expression& expression, Views views) {
    Frame frame(views);
    Outcome outcome{};
    if (expression.gives_bool) {
        outcome.number.low = expression.gives_bool(frame) ? 1 : 0;
    } else if (expression.gives_number) {
        outcome.number = expression.gives_number(frame);
    } else {
        outcome.text = expression.gives_text(frame);
    }
    outcome.undefined = frame.undefined();
    return outcome;
}

/// Calls `visit(position, is_certain)` for each of `count` conditions that may fail. If one is
/// undefined, that is all 64 of its mask function, and none is certain.
template <class F>
void for_each_failing(Span<MaskFunction> masks, std::size_t count, Views views, F visit) {
    for (std::size_t at = 0; at < masks.size; ++at) {
        Frame frame(views);
        std::uint64_t failing = masks[at](frame);
        if (frame.undefined()) failing = low_bits(count - 64 * at < 64 ? count - 64 * at : 64);
        for (; failing != 0; failing &= failing - 1)
            visit(64 * at + lowest_bit(failing), !frame.undefined());
    }
}

/// The value of each attribute that an expression names, in parentheses, to end a message.
inline std::string values_read(const Expression& expression, Views views) {
    std::string values;
    for (const Read read : expression.reads) {
        const View& view = Frame(views).store(read.scope);
        const Slot& slot = view.scope->slots[read.slot];
        add_to_list(values, ", ", {view.name(slot), " = ", text_of(view, slot)});
    }
    return values.empty() ? values : concat({" (", values, ")"});
}

}  // namespace detail

}  // namespace attrium
