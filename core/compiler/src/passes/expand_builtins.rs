//! Writes the built-in functions that SPIR-V lacks in terms of those that it has.

use attrium_defs::{Opcode, ScalarClass, op};

use super::{bits, textures};
use crate::ir::{Builder, Module, Number, Operand, Scalar};

pub(super) fn run(module: &mut Module) {
    let is_builtin = |opcode: Opcode| !opcode.attrs().get(op::WGSL).is_empty();
    module.rewrite_where(is_builtin, |b, opcode, operands, _| {
        expand(b, opcode, operands).or_else(|| bits::expand(b, opcode, operands))
    });
}

fn expand(b: &mut Builder<'_>, opcode: Opcode, operands: &[Operand]) -> Option<Operand> {
    if opcode == Opcode::TextureSampleBase {
        return Some(textures::sample_base(b, operands.try_into().ok()?));
    }
    let (_, scalar) = b.module.shape_of(*operands.first()?)?;
    Some(match (opcode, operands) {
        (Opcode::Abs, &[value]) if scalar.class() == ScalarClass::Unsigned => value,
        // SPIR-V's clamp and smoothstep are undefined if the bounds are the wrong way round.
        (Opcode::Clamp, &[value, low, high])
            if scalar.is_integer() || !is_ordered(b, low, high) =>
        {
            let raised = b.op(Opcode::Max, [value, low]);
            b.op(Opcode::Min, [raised, high])
        }
        (Opcode::Smoothstep, &[low, high, value]) => smoothstep(b, low, high, value),
        (Opcode::Saturate, &[value]) => clamp(b, value, 0, 1),
        (Opcode::Dot, &[left, right]) if scalar.is_integer() => {
            let products = b.op(Opcode::Mul, [left, right]);
            reduce(b, Opcode::Add, products)?
        }
        (Opcode::PackI8 | Opcode::PackU8, &[value]) => pack(b, value)?,
        (Opcode::PackI8Clamp, &[value]) => {
            let clamped = clamp(b, value, -128, 127);
            pack(b, clamped)?
        }
        (Opcode::PackU8Clamp, &[value]) => {
            let clamped = b.op_int(Opcode::Min, value, 255);
            pack(b, clamped)?
        }
        (Opcode::Pack4x8snorm, &[value]) => pack_fractions(b, value, Scalar::I8)?,
        (Opcode::Pack4x8unorm, &[value]) => pack_fractions(b, value, Scalar::U8)?,
        (Opcode::Pack2x16snorm, &[value]) => pack_fractions(b, value, Scalar::I16)?,
        (Opcode::Pack2x16unorm, &[value]) => pack_fractions(b, value, Scalar::U16)?,
        (Opcode::UnpackI8, &[packed]) => unpack(b, packed, Scalar::I32),
        (Opcode::UnpackU8, &[packed]) => unpack(b, packed, Scalar::U32),
        (Opcode::DotI8 | Opcode::DotU8, &[left, right]) => {
            let scalar = if opcode == Opcode::DotI8 { Scalar::I32 } else { Scalar::U32 };
            let bytes = [left, right].map(|packed| unpack(b, packed, scalar));
            b.op(Opcode::Dot, bytes)
        }
        _ => return None,
    })
}

fn is_ordered(b: &Builder<'_>, low: Operand, high: Operand) -> bool {
    let bounds = b.module.numbers(low).zip(b.module.numbers(high));
    bounds.is_some_and(|(lows, highs)| lows.iter().zip(&highs).all(|(low, high)| low <= high))
}

fn clamp(b: &mut Builder<'_>, value: Operand, low: i32, high: i32) -> Operand {
    let (low, high) = (b.int_like(value, low), b.int_like(value, high));
    b.op(Opcode::Clamp, [value, low, high])
}

/// `t * t * (3 - 2 * t)`, where `t` is how far the value is from `low` to `high`.
fn smoothstep(b: &mut Builder<'_>, low: Operand, high: Operand, value: Operand) -> Operand {
    let distances = [value, high].map(|it| b.op(Opcode::Sub, [it, low]));
    let t = b.op(Opcode::Div, distances);
    let t = clamp(b, t, 0, 1);
    let (three, twice) = (b.int_like(t, 3), b.op_int(Opcode::Mul, t, 2));
    let factors = [b.op(Opcode::Mul, [t, t]), b.op(Opcode::Sub, [three, twice])];
    b.op(Opcode::Mul, factors)
}

fn reduce(b: &mut Builder<'_>, opcode: Opcode, vector: Operand) -> Option<Operand> {
    b.elements(vector).into_iter().reduce(|left, right| b.op(opcode, [left, right]))
}

fn shift_each(b: &mut Builder<'_>, vector: Operand, counts: &[u32]) -> Operand {
    let counts = Vec::from_iter(counts.iter().map(|&count| b.u32(count)));
    let counts = b.gather(&counts);
    b.op(Opcode::RawShl, [vector, counts])
}

/// The low bits of two or four integers, in one word.
fn pack(b: &mut Builder<'_>, vector: Operand) -> Option<Operand> {
    let (mask, places): (_, &[_]) =
        if b.shape(vector).0 == 2 { (0xffff, &[0, 16]) } else { (0xff, &[0, 8, 16, 24]) };
    let words = b.convert(vector, Scalar::U32);
    let parts = b.op_int(Opcode::And, words, mask);
    let placed = shift_each(b, parts, places);
    reduce(b, Opcode::Or, placed)
}

/// WGSL rounds a tie upwards, where SPIR-V's instructions may round it either way.
fn pack_fractions(b: &mut Builder<'_>, vector: Operand, part: Scalar) -> Option<Operand> {
    let lanes = b.shape(vector).0;
    let clamped = clamp(b, vector, if part.is_signed() { -1 } else { 0 }, 1);
    let scaled = b.op_int(Opcode::Mul, clamped, part.range().1);
    let half = b.module.splat_constant(lanes, Scalar::F32, Number::Float(0.5)).into();
    let raised = b.op(Opcode::Add, [scaled, half]);
    let whole = b.op(Opcode::Floor, [raised]);
    let steps = b.typed(Opcode::RawConvert, [whole], b.module.types.shaped(lanes, Scalar::I32));
    pack(b, steps)
}

fn unpack(b: &mut Builder<'_>, packed: Operand, scalar: Scalar) -> Operand {
    let word = b.convert(packed, scalar);
    let words = b.splat(word, 4);
    let at_top = shift_each(b, words, &[24, 16, 8, 0]);
    b.shift(Opcode::RawShr, at_top, 24)
}
