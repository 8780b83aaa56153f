//! Gives division, shifts, float-to-integer conversion and stored texels a result for every
//! operand. What is left uses the `raw_` opcodes, which are SPIR-V's.

use attrium_defs::Opcode;

use super::textures;
use crate::ir::{Builder, Module, Number, Operand, TypeId};

pub(super) fn run(module: &mut Module) {
    use Opcode::{Convert, Div, Rem, Shl, Shr};
    module.rewrite_where(|opcode| matches!(opcode, Div | Rem | Shl | Shr | Convert), guard);
    textures::saturate_texels(module);
}

/// The guarded form of an instruction that needs one.
pub(super) fn guard(
    b: &mut Builder<'_>,
    opcode: Opcode,
    operands: &[Operand],
    result: TypeId,
) -> Option<Operand> {
    let (_, to) = b.module.types.shape(result).filter(|(_, scalar)| scalar.is_integer())?;
    Some(match (opcode, operands) {
        (Opcode::Div | Opcode::Rem, &[dividend, divisor]) => {
            let divisor = safe_divisor(b, dividend, divisor);
            match opcode {
                Opcode::Div => b.op(Opcode::RawDiv, [dividend, divisor]),
                _ if !to.is_signed() => b.op(Opcode::RawRem, [dividend, divisor]),
                // Vulkan leaves the remainder of negative numbers undefined.
                _ => {
                    let quotient = b.op(Opcode::RawDiv, [dividend, divisor]);
                    let whole = b.op(Opcode::Mul, [quotient, divisor]);
                    b.op(Opcode::Sub, [dividend, whole])
                }
            }
        }
        (Opcode::Shl | Opcode::Shr, &[value, count]) => {
            let is_small = is_constant_where(b, count, |count| count < to.bits().into());
            let count = if is_small { count } else { b.op_int(Opcode::And, count, to.bits() - 1) };
            b.op(
                if opcode == Opcode::Shl { Opcode::RawShl } else { Opcode::RawShr },
                [value, count],
            )
        }
        (Opcode::Convert, &[value]) if b.shape(value).1.is_float() => {
            let (lanes, from) = b.shape(value);
            let bounds: [f64; 2] = from.saturation_bounds(to).into();
            let [least, greatest] = bounds
                .map(|bound| b.module.splat_constant(lanes, from, Number::Float(bound)).into());
            let clamped = b.op(Opcode::Clamp, [value, least, greatest]);
            b.typed(Opcode::RawConvert, [clamped], result)
        }
        _ => return None,
    })
}

fn is_constant_where(b: &Builder<'_>, operand: Operand, test: impl Fn(i128) -> bool) -> bool {
    b.module.numbers(operand).is_some_and(|numbers| {
        numbers.into_iter().all(|it| matches!(it, Number::Int(int) if test(int)))
    })
}

/// 1 where the division would be by zero or overflow, which gives the results that WGSL asks for.
fn safe_divisor(b: &mut Builder<'_>, dividend: Operand, divisor: Operand) -> Operand {
    if is_constant_where(b, divisor, |divisor| divisor != 0 && divisor != -1) {
        return divisor;
    }
    let (_, scalar) = b.shape(divisor);
    let mut is_bad = b.op_int(Opcode::Eq, divisor, 0);
    if scalar.is_signed() {
        let extremes =
            [b.op_int(Opcode::Eq, dividend, scalar.range().0), b.op_int(Opcode::Eq, divisor, -1)];
        let overflows = b.op(Opcode::And, extremes);
        is_bad = b.op(Opcode::Or, [is_bad, overflows]);
    }
    let one = b.int_like(divisor, 1);
    b.op(Opcode::Select, [is_bad, one, divisor])
}
