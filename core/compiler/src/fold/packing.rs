//! The instructions that put several numbers in one word, or take them out of it.

use attrium_defs::Opcode::{self, *};
use smallvec::smallvec;

use super::{Fault, Numbers, float, integer};
use crate::ir::{Number, Scalar};

/// The same bits as other scalars, the first in the lowest.
pub(super) fn bitcast(numbers: &[Number], from: Scalar, to: Scalar) -> Numbers {
    let bytes = |number: &Number| {
        from.encode(*number).to_le_bytes().into_iter().take(from.bits() as usize / 8)
    };
    let bytes = Vec::from_iter(numbers.iter().flat_map(bytes));
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    bytes.chunks(to.bits() as usize / 8).map(|bytes| to.decode(word(bytes))).collect()
}

/// `None` for another instruction.
pub(super) fn evaluate(opcode: Opcode, operands: &[Numbers]) -> Result<Option<Numbers>, Fault> {
    let part = match opcode {
        Pack4x8snorm | Unpack4x8snorm | PackI8 | PackI8Clamp | UnpackI8 | DotI8 => Scalar::I8,
        Pack4x8unorm | Unpack4x8unorm | PackU8 | PackU8Clamp | UnpackU8 | DotU8 => Scalar::U8,
        Pack2x16snorm | Unpack2x16snorm => Scalar::I16,
        Pack2x16unorm | Unpack2x16unorm => Scalar::U16,
        Pack2x16float | Unpack2x16float => Scalar::F16,
        _ => return Ok(None),
    };
    let (least, greatest) = part.range();
    let lowest_float = if least < 0 { -1.0 } else { 0.0 };
    let pack = |each: &dyn Fn(Number) -> Number| {
        bitcast(&Numbers::from_iter(operands[0].iter().map(|&it| each(it))), part, Scalar::U32)
    };
    let unpack = |at: usize| bitcast(&operands[at], Scalar::U32, part);
    Ok(Some(match opcode {
        Pack2x16float if operands[0].iter().any(|&it| float(it).abs() > half::f16::MAX.into()) => {
            return Err("packs a number that `f16` can't hold".into());
        }
        PackI8 | PackU8 | Pack2x16float => pack(&|it| it),
        PackI8Clamp | PackU8Clamp => pack(&|it| Number::Int(integer(it).clamp(least, greatest))),
        Pack4x8snorm | Pack4x8unorm | Pack2x16snorm | Pack2x16unorm => pack(&|it| {
            Number::Float((0.5 + greatest as f64 * float(it).clamp(lowest_float, 1.0)).floor())
        }),
        UnpackI8 | UnpackU8 | Unpack2x16float => unpack(0),
        DotI8 | DotU8 => smallvec![Number::Int(
            unpack(0).iter().zip(&unpack(1)).map(|(&a, &b)| integer(a) * integer(b)).sum()
        )],
        _ => unpack(0)
            .iter()
            .map(|&it| Number::Float((float(it) / greatest as f64).max(lowest_float)))
            .collect(),
    }))
}
