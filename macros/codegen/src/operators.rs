//! The operators of expressions. The lexer, the parser, the interpreter, the language server and
//! both back ends all go by this one table.
//!
//! To add an operator, add a row here, encode it in the solver's `integer.rs`, and describe it in
//! the manual.

use std::ops::RangeInclusive;

use attrium_engine::expression::Undefined::{self, DivisionByZero, Overflow, ShiftCount};

/// How an operator is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `a + b`, with Rust's precedence. A higher number binds more tightly.
    Infix(u8),
    /// `-a`
    Prefix,
    /// `a.abs()`
    UnaryMethod,
    /// `a.min(b)`
    BinaryMethod,
}

/// The types that an operator takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// Bools to a bool.
    Logic,
    /// Two bools, integers, strings or members to a bool.
    Equality,
    /// Two integers or members to a bool.
    Order,
    /// Integers to an integer.
    Arithmetic(Bounds),
}

/// How the range of an integer result follows from the ranges of the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bounds {
    /// The least and the greatest result come from operands that are at an end of their range, or
    /// are 0, 1 or -1.
    Extremes,
    /// The result needs no more bits than the operands, and is negative only if one of them is.
    Width,
}

/// How generated code computes an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// Rust and C++ have the operator themselves, and it is always defined.
    Native,
    /// They have it for 64 bits. Where that may not be enough, it is as for `Function`.
    NativeOr(&'static str),
    /// It is a function of two 128-bit integers, `a` and `b`. In Rust its body is that of
    /// [`Operator::apply`], and in C++ it returns this expression. `s` is the `Frame`.
    Function(&'static str),
}

macro_rules! operators {
    ($($operator:ident $spelling:literal: $syntax:expr, $signature:expr,
        |$a:tt, $b:tt| $apply:expr, $code:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Operator {
            $($operator,)*
        }

        impl Operator {
            pub const ALL: &[Self] = &[$(Self::$operator),*];

            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$operator => $spelling,)*
                }
            }

            pub fn syntax(self) -> Syntax {
                use Syntax::*;
                match self {
                    $(Self::$operator => $syntax,)*
                }
            }

            pub fn signature(self) -> Signature {
                use {Bounds::*, Signature::*};
                match self {
                    $(Self::$operator => $signature,)*
                }
            }

            /// What it gives. A bool is 0 or 1, and an operator with one operand ignores `b`.
            #[inline(always)]
            pub fn apply(self, a: i128, b: i128) -> Result<i128, Undefined> {
                match self {
                    $(Self::$operator => {
                        let ($a, $b) = (a, b);
                        $apply
                    })*
                }
            }

            /// The body of [`apply`](Self::apply), as Rust text.
            pub(crate) fn rust_body(self) -> &'static str {
                match self {
                    $(Self::$operator => stringify!($apply),)*
                }
            }

            pub(crate) fn code(self) -> Code {
                use Code::*;
                match self {
                    $(Self::$operator => $code,)*
                }
            }
        }
    };
}

operators! {
    Or "||": Infix(1), Logic, |a, b| Ok(a | b), Native;
    And "&&": Infix(2), Logic, |a, b| Ok(a & b), Native;
    Not "!": Prefix, Logic, |a, _| Ok(a ^ 1), Native;

    Equal "==": Infix(3), Equality, |a, b| Ok((a == b).into()), Native;
    NotEqual "!=": Infix(3), Equality, |a, b| Ok((a != b).into()), Native;
    Less "<": Infix(3), Order, |a, b| Ok((a < b).into()), Native;
    LessOrEqual "<=": Infix(3), Order, |a, b| Ok((a <= b).into()), Native;
    Greater ">": Infix(3), Order, |a, b| Ok((a > b).into()), Native;
    GreaterOrEqual ">=": Infix(3), Order, |a, b| Ok((a >= b).into()), Native;

    BitOr "|": Infix(4), Arithmetic(Width), |a, b| Ok(a | b),
        NativeOr("Integer{a.low | b.low, a.high | b.high}");
    BitXor "^": Infix(5), Arithmetic(Width), |a, b| Ok(a ^ b),
        NativeOr("Integer{a.low ^ b.low, a.high ^ b.high}");
    BitAnd "&": Infix(6), Arithmetic(Width), |a, b| Ok(a & b),
        NativeOr("Integer{a.low & b.low, a.high & b.high}");
    ShiftLeft "<<": Infix(7), Arithmetic(Extremes),
        |a, b| match b {
            0..=127 if a << b >> b == a => Ok(a << b),
            0..=127 => Err(Overflow),
            _ => Err(ShiftCount),
        },
        Function("s.shift_left(a, b)");
    ShiftRight ">>": Infix(7), Arithmetic(Extremes),
        |a, b| match b {
            0..=127 => Ok(a >> b),
            _ => Err(ShiftCount),
        },
        Function("s.shift_right(a, b)");

    Add "+": Infix(8), Arithmetic(Extremes), |a, b| a.checked_add(b).ok_or(Overflow),
        NativeOr("s.add(a, b)");
    Subtract "-": Infix(8), Arithmetic(Extremes), |a, b| a.checked_sub(b).ok_or(Overflow),
        NativeOr("s.subtract(a, b)");
    Multiply "*": Infix(9), Arithmetic(Extremes), |a, b| a.checked_mul(b).ok_or(Overflow),
        NativeOr("s.multiply(a, b)");
    Divide "/": Infix(9), Arithmetic(Extremes),
        |a, b| a.checked_div(b).ok_or(if b == 0 { DivisionByZero } else { Overflow }),
        NativeOr("s.divide(a, b)");
    Remainder "%": Infix(9), Arithmetic(Width),
        |a, b| a.checked_rem(b).ok_or(if b == 0 { DivisionByZero } else { Overflow }),
        NativeOr("s.remainder(a, b)");
    Negate "-": Prefix, Arithmetic(Extremes), |a, _| a.checked_neg().ok_or(Overflow),
        NativeOr("s.subtract(Integer{}, a)");

    Min "min": BinaryMethod, Arithmetic(Extremes), |a, b| Ok(if a < b { a } else { b }),
        Function("a < b ? a : b");
    Max "max": BinaryMethod, Arithmetic(Extremes), |a, b| Ok(if a < b { b } else { a }),
        Function("a < b ? b : a");
    Abs "abs": UnaryMethod, Arithmetic(Extremes), |a, _| a.checked_abs().ok_or(Overflow),
        Function("a < Integer{} ? s.subtract(Integer{}, a) : a");
}

impl Operator {
    /// The operator that is spelt so, among those whose syntax `fits`.
    pub fn find(spelling: &str, fits: fn(Syntax) -> bool) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.spelling() == spelling && fits(it.syntax()))
    }

    /// The names of those that are written as methods.
    pub fn methods() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().filter(|it| it.syntax().is_method()).map(|it| it.spelling())
    }

    /// A range that holds every result for operands in these ranges, or `None` if some of those
    /// operands have no result.
    pub fn range(self, a: &Range, b: &Range) -> Option<Range> {
        let Signature::Arithmetic(bounds) = self.signature() else { return Some(0..=1) };
        // An operator that is undefined anywhere is also undefined at one of these points.
        let points = |range: &Range| {
            let (start, end) = (*range.start(), *range.end());
            [start, end, (-1).clamp(start, end), 0.clamp(start, end), 1.clamp(start, end)]
        };
        let (mut least, mut most) = (i128::MAX, i128::MIN);
        for left in points(a) {
            for right in points(b) {
                let result = self.apply(left, right).ok()?;
                (least, most) = (least.min(result), most.max(result));
            }
        }
        if bounds == Bounds::Width {
            let ends = [a.start(), a.end(), b.start(), b.end()];
            let magnitudes = ends.iter().fold(0, |all, &&end| all | (end ^ end >> 127));
            most = i128::MAX >> (magnitudes.leading_zeros() - 1);
            least = if *a.start() < 0 || *b.start() < 0 { !most } else { 0 };
        }
        Some(least..=most)
    }
}

/// The integers that an expression may give. It is never empty.
pub type Range = RangeInclusive<i128>;

impl Syntax {
    pub fn is_method(self) -> bool {
        matches!(self, Self::UnaryMethod | Self::BinaryMethod)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_every_result_and_misses_no_undefined_one() {
        let ranges = [0..=0, -1..=-1, 3..=3, 0..=9, -8..=7, -9..=-2, 5..=40, 120..=130];
        for &operator in Operator::ALL.iter().filter(|it| it.signature() != Signature::Logic) {
            for a in &ranges {
                for b in &ranges {
                    let pairs = a.clone().flat_map(|x| b.clone().map(move |y| (x, y)));
                    let results = Vec::from_iter(pairs.map(|(x, y)| operator.apply(x, y)));
                    let is_right = match operator.range(a, b) {
                        Some(range) => {
                            results.iter().all(|it| it.is_ok_and(|x| range.contains(&x)))
                        }
                        None => results.iter().any(Result::is_err),
                    };
                    assert!(is_right, "{a:?} {operator:?} {b:?}");
                }
            }
        }
    }
}
