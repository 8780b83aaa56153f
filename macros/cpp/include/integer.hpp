// The 128-bit integers that expressions compute with, in standard C++.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

namespace attrium {

namespace detail {

template <class T>
inline constexpr bool kIsInteger =
    std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

}  // namespace detail

/// An integer in two's complement, wide enough for a value of any attribute.
struct Integer {
    std::uint64_t low;
    std::uint64_t high;

    template <class T, std::enable_if_t<detail::kIsInteger<T>, int> = 0>
    static constexpr Integer of(T value) {
        if constexpr (std::is_signed_v<T>) {
            return {static_cast<std::uint64_t>(std::int64_t{value}),
                    value < 0 ? ~std::uint64_t{0} : 0};
        } else {
            return {value, 0};
        }
    }

    constexpr bool is_negative() const { return high >> 63 != 0; }

    /// Its value, if a `T` can hold it.
    template <class T>
    constexpr std::optional<T> to() const {
        const auto narrow = static_cast<T>(low);
        return of(narrow) == *this ? std::optional<T>(narrow) : std::nullopt;
    }

    friend constexpr bool operator==(Integer a, Integer b) {
        return a.low == b.low && a.high == b.high;
    }
    friend constexpr bool operator!=(Integer a, Integer b) { return !(a == b); }

    friend constexpr bool operator<(Integer a, Integer b) {
        constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
        return a.high == b.high ? a.low < b.low : (a.high ^ kSign) < (b.high ^ kSign);
    }
    friend constexpr bool operator>(Integer a, Integer b) { return b < a; }
    friend constexpr bool operator<=(Integer a, Integer b) { return !(b < a); }
    friend constexpr bool operator>=(Integer a, Integer b) { return !(a < b); }
};

namespace detail {

inline constexpr Integer kZero{0, 0};

constexpr Integer wrapping_add(Integer a, Integer b) {
    return {a.low + b.low, a.high + b.high + (a.low + b.low < a.low ? 1U : 0U)};
}

constexpr Integer wrapping_negate(Integer a) { return wrapping_add({~a.low, ~a.high}, {1, 0}); }

/// The absolute value, to be read as unsigned.
constexpr Integer magnitude(Integer a) { return a.is_negative() ? wrapping_negate(a) : a; }

constexpr Integer shift_left(Integer a, std::uint64_t count) {
    if (count >= 64) return {0, a.low << (count - 64)};
    return count == 0 ? a : Integer{a.low << count, a.high << count | a.low >> (64 - count)};
}

/// `count` is below 64.
constexpr std::uint64_t rotate_left(std::uint64_t word, int count) {
    return word << count | word >> (-count & 63);
}

constexpr Integer wide_product(std::uint64_t a, std::uint64_t b) {
#ifdef __SIZEOF_INT128__
    const __uint128_t product = __uint128_t{a} * b;
    return {static_cast<std::uint64_t>(product), static_cast<std::uint64_t>(product >> 64)};
#else
    constexpr std::uint64_t kHalf = 0xffffffff;
    const Integer outer{(a & kHalf) * (b & kHalf), (a >> 32) * (b >> 32)};
    const Integer inner = wrapping_add({(a >> 32) * (b & kHalf), 0}, {(a & kHalf) * (b >> 32), 0});
    return wrapping_add(outer, shift_left(inner, 32));
#endif
}

struct Division {
    Integer quotient;
    Integer remainder;
};

/// Divides two magnitudes.
constexpr Division divide_unsigned(Integer a, Integer b) {
    if (a.high == 0 && b.high == 0) return {{a.low / b.low, 0}, {a.low % b.low, 0}};
    Division result{a, kZero};
    for (int bit = 0; bit < 128; ++bit) {
        Integer& rest = result.remainder;
        rest = shift_left(rest, 1);
        rest.low |= result.quotient.high >> 63;
        result.quotient = shift_left(result.quotient, 1);
        if (rest.high == b.high ? rest.low >= b.low : rest.high > b.high) {
            rest = wrapping_add(rest, wrapping_negate(b));
            result.quotient.low |= 1;
        }
    }
    return result;
}

}  // namespace detail

inline std::string to_string(Integer value) {
    char digits[40] = {};
    std::size_t start = sizeof digits;
    detail::Division rest{detail::magnitude(value), detail::kZero};
    do {
        rest = detail::divide_unsigned(rest.quotient, {10, 0});
        digits[--start] = static_cast<char>('0' + rest.remainder.low);
    } while (rest.quotient != detail::kZero);
    if (value.is_negative()) digits[--start] = '-';
    return {digits + start, sizeof digits - start};
}

}  // namespace attrium
