// The operations on 128-bit integers that only expressions and parsing need.

#pragma once

#include <cstdint>

#include "../include/integer.hpp"

namespace attrium {

namespace detail {

inline constexpr Integer kLargest{~std::uint64_t{0}, ~std::uint64_t{0} >> 1};

/// It keeps the sign.
constexpr Integer shift_right(Integer a, std::uint64_t count) {
    const std::uint64_t sign = a.is_negative() ? ~std::uint64_t{0} : 0;
    if (count >= 64) {
        a = {a.high, sign};
        count -= 64;
    }
    if (count == 0) return a;
    return {a.low >> count | a.high << (64 - count), a.high >> count | sign << (64 - count)};
}

/// Gives a magnitude its sign, and says whether the result fits.
constexpr bool give_sign(Integer& value, bool is_negative) {
    if (is_negative) value = wrapping_negate(value);
    return value == kZero || value.is_negative() == is_negative;
}

// Each of these changes `a`, and says whether the result fits.

constexpr bool add(Integer& a, Integer b) {
    const bool was_negative = a.is_negative();
    a = wrapping_add(a, b);
    return was_negative != b.is_negative() || a.is_negative() == was_negative;
}

constexpr bool subtract(Integer& a, Integer b) {
    const bool was_negative = a.is_negative();
    a = wrapping_add(a, wrapping_negate(b));
    return was_negative == b.is_negative() || a.is_negative() == was_negative;
}

constexpr bool multiply(Integer& a, Integer b) {
    const bool is_negative = a.is_negative() != b.is_negative();
    const Integer x = magnitude(a);
    const Integer y = magnitude(b);
    if (x.high != 0 && y.high != 0) return false;
    const Integer cross = x.high != 0 ? wide_product(x.high, y.low) : wide_product(y.high, x.low);
    a = wide_product(x.low, y.low);
    a.high += cross.low;
    return cross.high == 0 && a.high >= cross.low && give_sign(a, is_negative);
}

/// Rounds towards zero. `b` is not zero.
constexpr bool divide(Integer& a, Integer b, bool wants_remainder) {
    Division result = divide_unsigned(magnitude(a), magnitude(b));
    const bool fits = give_sign(result.quotient, a.is_negative() != b.is_negative());
    give_sign(result.remainder, a.is_negative());
    a = wants_remainder ? result.remainder : result.quotient;
    return fits;
}

}  // namespace detail

}  // namespace attrium
