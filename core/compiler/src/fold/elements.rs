//! The instructions that treat each element of a vector alone.

use std::f64::consts::LN_2;

use attrium_defs::Opcode::{self, *};
use half::f16;

use super::{Fault, Rules};
use crate::ir::Number::{self, Float, Int};
use crate::ir::Scalar;

pub(super) struct Operation {
    pub(super) opcode: Opcode,
    /// Which of its results is wanted.
    pub(super) number: usize,
    /// The elements of its first operand, and of that result.
    pub(super) from: Scalar,
    pub(super) to: Scalar,
    pub(super) rules: Rules,
}

/// `value` times 2 to the `exponent`.
pub(crate) fn scaled(value: f64, exponent: i128) -> f64 {
    // No float holds the power itself at the ends of the range.
    let exponent = exponent.clamp(-3000, 3000) as i32;
    let third = 2f64.powi(exponent / 3);
    value * third * third * 2f64.powi(exponent - exponent / 3 * 2)
}

/// The exponent that leaves a fraction from a half up to one.
fn exponent_of(value: f64) -> i128 {
    match value.to_bits() >> 52 & 0x7ff {
        _ if value == 0.0 => 0,
        0 => exponent_of(scaled(value, 64)) - 64,
        biased => i128::from(biased) - 1022,
    }
}

impl Operation {
    /// An integer may be outside its type, and a float not finite. `None` for another instruction.
    pub(super) fn evaluate(&self, operands: &[Number]) -> Result<Option<Number>, Fault> {
        let min = |a: Number, b: Number| if b < a { b } else { a };
        let max = |a: Number, b: Number| if a < b { b } else { a };
        Ok(Some(match (self.opcode, operands) {
            (Select, &[Int(0), _, reject]) => reject,
            (Select, &[_, accept, _]) => accept,
            (Eq, [a, b]) => Int((a == b).into()),
            (Ne, [a, b]) => Int((a != b).into()),
            (Lt, [a, b]) => Int((a < b).into()),
            (Le, [a, b]) => Int((a <= b).into()),
            (Gt, [a, b]) => Int((a > b).into()),
            (Ge, [a, b]) => Int((a >= b).into()),
            (Min, &[a, b]) => min(a, b),
            (Max, &[a, b]) => max(a, b),
            (Clamp, &[a, low, high]) => min(max(a, low), high),
            (Convert | RawConvert, &[Float(a)]) if self.to.is_integer() => {
                let (least, greatest) = self.from.saturation_bounds(self.to);
                Float(a.clamp(least, greatest))
            }
            // Through f64 it would be rounded twice.
            (Convert, &[Int(a)]) if self.to == Scalar::F32 => Float((a as f32).into()),
            (Convert, &[a]) => a,
            (Ldexp, &[Float(a), Int(exponent)]) => Float(scaled(a, exponent)),
            (Frexp, &[Float(a)]) if self.number == 1 => Int(exponent_of(a)),
            (_, [Int(_), ..]) => {
                let integer = |at: usize| operands.get(at).map_or(0, |&it| super::integer(it));
                return self.of_integers(std::array::from_fn(integer));
            }
            _ => {
                let float = |at: usize| operands.get(at).map_or(0.0, |&it| super::float(it));
                return Ok(self.of_floats(std::array::from_fn(float)).map(Float));
            }
        }))
    }

    fn of_integers(&self, [a, b, c, d]: [i128; 4]) -> Result<Option<Number>, Fault> {
        let (bits, width) = (self.from.encode(Int(a)), self.from.bits());
        let field = |offset: i128, count: i128| {
            let offset = offset.min(width.into());
            (offset, count.min(i128::from(width) - offset))
        };
        Ok(Some(Int(match self.opcode {
            Add => a + b,
            Sub => a - b,
            Mul => a.wrapping_mul(b),
            Div | Rem | RawDiv | RawRem if b == 0 => return Err("divides by zero".into()),
            Div | Rem if self.rules != Rules::Ir && a / b > self.from.range().1 => {
                return Err("divides the least integer by -1".into());
            }
            Div | RawDiv => a / b,
            Rem | RawRem => a % b,
            Neg => -a,
            Abs if a == i64::MIN.into() => a,
            Abs => a.abs(),
            Sign => a.signum(),
            Not if self.from == Scalar::Bool => a ^ 1,
            Not => !a,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Shl | RawShl if self.rules == Rules::Ir => a << (b as u32 % width),
            Shr | RawShr if self.rules == Rules::Ir => a >> (b as u32 % width),
            Shl => match a << b.min(64) {
                shifted if self.from.decode(self.from.encode(Int(shifted))) == Int(shifted) => {
                    shifted
                }
                _ => return Err(format!("shifts bits of {a} out of its type")),
            },
            Shr => a >> b.min(64),
            ReverseBits => (bits.reverse_bits() >> (64 - width)).into(),
            CountOneBits => bits.count_ones().into(),
            CountLeadingZeros => (bits.leading_zeros() + width - 64).into(),
            CountTrailingZeros => bits.trailing_zeros().min(width).into(),
            FirstLeadingBit => a.max(!a).checked_ilog2().map_or(-1, i128::from),
            FirstTrailingBit if bits == 0 => -1,
            FirstTrailingBit => bits.trailing_zeros().into(),
            ExtractBits => match field(b, c) {
                (_, 0) => 0,
                (offset, count) if self.from.is_signed() => {
                    a << (128 - offset - count) >> (128 - count)
                }
                (offset, count) => a >> offset & ((1 << count) - 1),
            },
            InsertBits => {
                let (offset, count) = field(c, d);
                let mask = ((1 << count) - 1) << offset;
                a & !mask | b << offset & mask
            }
            _ => return Ok(None),
        })))
    }

    fn of_floats(&self, [a, b, c]: [f64; 3]) -> Option<f64> {
        let step = |value| super::step(value, self.from);
        Some(match self.opcode {
            Add => a + b,
            Sub => a - b,
            Mul => a * b,
            Div => a / b,
            Rem => a % b,
            Neg => -a,
            Abs => a.abs(),
            Sign if a == 0.0 => a,
            Sign => a.signum(),
            Saturate => a.clamp(0.0, 1.0),
            Ceil => a.ceil(),
            Floor => a.floor(),
            Round => a.round_ties_even(),
            Modf if self.number == 0 => a.fract(),
            Trunc | Modf => a.trunc(),
            Frexp => scaled(a, -exponent_of(a)),
            Fract => a - a.floor(),
            Sqrt => a.sqrt(),
            InverseSqrt => a.sqrt().recip(),
            Radians => a.to_radians(),
            Degrees => a.to_degrees(),
            Sin => a.sin(),
            Cos => a.cos(),
            Tan => a.tan(),
            Asin => a.asin(),
            Acos => a.acos(),
            Atan => a.atan(),
            Sinh => a.sinh(),
            Cosh => a.cosh(),
            Tanh => a.tanh(),
            // The library's own overflow on the way for the largest numbers.
            Asinh if a.abs() > 1e150 => (a.abs().ln() + LN_2).copysign(a),
            Acosh if a > 1e150 => a.ln() + LN_2,
            Asinh => a.asinh(),
            Acosh => a.acosh(),
            Atanh => a.atanh(),
            Exp => a.exp(),
            Log => a.ln(),
            Exp2 => a.exp2(),
            Log2 => a.log2(),
            Atan2 => a.atan2(b),
            Pow if self.rules != Rules::Ir && (a < 0.0 || (a == 0.0 && b <= 0.0)) => f64::NAN,
            Pow => a.powf(b),
            Fma => step(a * b) + c,
            Mix => step(a * step(1.0 - c)) + step(b * c),
            Step => f64::from(a <= b),
            Smoothstep => {
                let t = (step(c - a) / step(b - a)).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            }
            QuantizeToF16 => f16::from_f64(a).into(),
            _ => return None,
        })
    }
}
