//! Evaluates an instruction of the root block whose operands are constants.

use attrium_defs::Opcode;

use crate::Diagnostic;
use crate::ir::{Builder, InstructionId, Module, Number, Operand, Scalar};

/// The constant or earlier value that an instruction gives, or `None` if that is not known here.
pub(super) fn fold(
    module: &mut Module,
    instruction: InstructionId,
) -> Result<Option<Operand>, Diagnostic> {
    let (opcode, operands) = (module[instruction].opcode, module[instruction].operands.clone());
    if let (Opcode::Override | Opcode::Let, &[value]) = (opcode, &operands[..]) {
        return Ok(Some(value));
    }
    let Some(result) =
        module.result(instruction).filter(|_| operands.iter().all(|it| it.constant().is_some()))
    else {
        return Ok(None);
    };
    let (ty, mut b) = (module[result].ty, Builder::before(module, instruction));
    let part = |module: &mut Module, whole: Operand, index| {
        Some(module.constant_part(whole.constant()?, module.constant_index(index)?)?.into())
    };
    let parts = match (opcode, &operands[..]) {
        (Opcode::Override, []) => {
            let name = b.module[result].name().unwrap_or("NAME");
            let fault = Diagnostic::error(format!(
                "the override `{name}` has no default and was given no value"
            ));
            return Err(fault.at(b.span).note(format!("give one with --override {name}=VALUE")));
        }

        (Opcode::Construct, parts) => return Ok(Some(b.construct(ty, parts))),
        (Opcode::Access, [base, indices @ ..]) => {
            return Ok(indices
                .iter()
                .try_fold(*base, |whole, &index| part(b.module, whole, index)));
        }
        (Opcode::Swizzle, [base, indices @ ..]) => {
            indices.iter().map(|&index| part(b.module, *base, index)).collect()
        }
        _ => by_element(&mut b, opcode, &operands, result.into())?,
    };
    Ok(parts.map(|parts: Vec<_>| b.gather(&parts)))
}

fn by_element(
    b: &mut Builder<'_>,
    opcode: Opcode,
    operands: &[Operand],
    result: Operand,
) -> Result<Option<Vec<Operand>>, Diagnostic> {
    let numbers: Option<Vec<_>> =
        operands.iter().map(|&operand| b.module.numbers(operand)).collect();
    let (Some(numbers), Some((lanes, to))) = (numbers, b.module.shape_of(result)) else {
        return Ok(None);
    };
    let (from, span) = (b.shape(operands[0]).1, b.span);
    let refuse =
        |why| Err(Diagnostic::error(format!("with the overrides' values, this {why}")).at(span));
    let mut elements = Vec::new();
    for lane in 0..usize::from(lanes) {
        let number = match (opcode, &numbers[..]) {
            (Opcode::All, [all]) => Some(Number::Int((!all.contains(&Number::Int(0))).into())),
            (Opcode::Any, [all]) => Some(Number::Int(all.contains(&Number::Int(1)).into())),
            _ if numbers.iter().any(|it| it.len() != usize::from(lanes)) => None,
            (Opcode::Div | Opcode::Rem, [_, divisor]) if divisor[lane] == Number::Int(0) => {
                return refuse("divides by zero");
            }
            _ => evaluate(opcode, &numbers.iter().map(|it| it[lane]).collect::<Vec<_>>(), from, to),
        };
        let Some(bits) = number.map(|number| to.encode(number)) else { return Ok(None) };
        if matches!(to.decode(bits), Number::Float(float) if !float.is_finite()) {
            return refuse("is not a finite number");
        }
        elements.push(b.module.scalar_constant(to, bits).into());
    }
    Ok(Some(elements))
}

fn evaluate(opcode: Opcode, operands: &[Number], from: Scalar, to: Scalar) -> Option<Number> {
    use Number::{Float, Int};
    let min = |a: Number, b: Number| if b < a { b } else { a };
    let max = |a: Number, b: Number| if a < b { b } else { a };
    Some(match (opcode, operands) {
        (Opcode::Select, &[condition, accept, reject]) => {
            if condition == Int(1) {
                accept
            } else {
                reject
            }
        }
        (Opcode::Eq, [a, b]) => Int((a == b).into()),
        (Opcode::Ne, [a, b]) => Int((a != b).into()),
        (Opcode::Lt, [a, b]) => Int((a < b).into()),
        (Opcode::Le, [a, b]) => Int((a <= b).into()),
        (Opcode::Gt, [a, b]) => Int((a > b).into()),
        (Opcode::Ge, [a, b]) => Int((a >= b).into()),
        (Opcode::Min, &[a, b]) => min(a, b),
        (Opcode::Max, &[a, b]) => max(a, b),
        (Opcode::Clamp, &[a, low, high]) => min(max(a, low), high),
        (Opcode::Bitcast, &[a]) => to.decode(from.encode(a)),
        (Opcode::Convert, &[Float(a)]) if to.is_integer() => {
            let (least, greatest) = from.saturation_bounds(to);
            Float(a.clamp(least, greatest))
        }
        (Opcode::Convert, &[a]) => a,
        (_, &[Int(a)]) => Int(integer(opcode, a, 0, from)?),
        (_, &[Int(a), Int(b)]) => Int(integer(opcode, a, b, from)?),
        (_, &[Float(a)]) => Float(float(opcode, a, 0.0)?),
        (_, &[Float(a), Float(b)]) => Float(float(opcode, a, b)?),
        _ => return None,
    })
}

fn integer(opcode: Opcode, a: i128, b: i128, scalar: Scalar) -> Option<i128> {
    let (bits, width) = (scalar.encode(Number::Int(a)), scalar.bits());
    Some(match opcode {
        Opcode::Add => a + b,
        Opcode::Sub => a - b,
        Opcode::Mul => a.wrapping_mul(b),
        Opcode::Div => a / b,
        Opcode::Rem => a % b,
        Opcode::Neg => -a,
        Opcode::Abs => a.abs(),
        Opcode::Sign => a.signum(),
        Opcode::Not if scalar == Scalar::Bool => a ^ 1,
        Opcode::Not => !a,
        Opcode::And => a & b,
        Opcode::Or => a | b,
        Opcode::Xor => a ^ b,
        Opcode::Shl => a << (b as u32 % width),
        Opcode::Shr => a >> (b as u32 % width),
        Opcode::ReverseBits => (bits.reverse_bits() >> (64 - width)).into(),
        Opcode::CountOneBits => bits.count_ones().into(),
        Opcode::CountLeadingZeros => (bits.leading_zeros() + width - 64).into(),
        Opcode::CountTrailingZeros => bits.trailing_zeros().min(width).into(),
        Opcode::FirstLeadingBit => a.max(!a).checked_ilog2().map_or(-1, i128::from),
        Opcode::FirstTrailingBit if bits == 0 => -1,
        Opcode::FirstTrailingBit => bits.trailing_zeros().into(),
        _ => return None,
    })
}

fn float(opcode: Opcode, a: f64, b: f64) -> Option<f64> {
    Some(match opcode {
        Opcode::Add => a + b,
        Opcode::Sub => a - b,
        Opcode::Mul => a * b,
        Opcode::Div => a / b,
        Opcode::Rem => a % b,
        Opcode::Neg => -a,
        Opcode::Abs => a.abs(),
        Opcode::Ceil => a.ceil(),
        Opcode::Floor => a.floor(),
        Opcode::Round => a.round_ties_even(),
        Opcode::Trunc => a.trunc(),
        Opcode::Sqrt => a.sqrt(),
        Opcode::InverseSqrt => a.sqrt().recip(),
        Opcode::Fract => a - a.floor(),
        Opcode::Saturate => a.clamp(0.0, 1.0),
        Opcode::Exp => a.exp(),
        Opcode::Log => a.ln(),
        Opcode::Exp2 => a.exp2(),
        Opcode::Log2 => a.log2(),
        Opcode::Pow => a.powf(b),
        _ => return None,
    })
}
