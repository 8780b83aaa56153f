//! Does the arithmetic of a narrow integer type in 32 bits.
//!
//! A widened value is kept extended by its sign, or with zeros. So first all that depends on the
//! width is spelt out, then the types change, and then each result is cut back to its width.

use attrium_defs::{Opcode, op};

use super::{bits, guard_arithmetic};
use crate::Diagnostic;
use crate::ir::{Builder, Module, Operand, Scalar, Type, TypeId};

pub(super) fn run(module: &mut Module, narrow: [Scalar; 2]) -> Result<(), Diagnostic> {
    let narrow_in =
        |module: &Module, ty| module.types.scalars(ty).find(|scalar| narrow.contains(scalar));
    for value in module.values() {
        let in_buffer =
            module.types.pointee(module[value].ty).is_some_and(|(space, _)| space.is_buffer());
        if let Some(scalar) = narrow_in(module, module[value].ty).filter(|_| in_buffer)
            && let Some(feature) = scalar.feature()
        {
            return Err(Diagnostic::lacking(
                &module.config,
                feature,
                format_args!("`{}` in a buffer", scalar.name()),
            )
            .at(module.span(value)));
        }
    }

    module.rewrite(|b, opcode, operands, result| {
        if opcode == Opcode::Bitcast {
            return narrow_in(b.module, result)
                .or(narrow_in(b.module, b.module.type_of(operands[0])))
                .map(|_| repack(b, operands[0], result));
        }
        narrow_in(b.module, result)?;
        bits::expand(b, opcode, operands)
            .or_else(|| guard_arithmetic::guard(b, opcode, operands, result))
    });

    let computes =
        |opcode: Opcode| opcode == Opcode::Convert || !opcode.attrs().get(op::OPERANDS).is_empty();
    let narrow_result = |instruction| {
        Some((instruction, narrow_in(module, module[module.result(instruction)?].ty)?))
    };
    let to_cut: Vec<_> =
        module.instructions_where(computes).into_iter().filter_map(narrow_result).collect();
    let wide = |scalar: Scalar| {
        narrow.contains(&scalar).then_some(if scalar.is_signed() {
            Scalar::I32
        } else {
            Scalar::U32
        })
    };
    module.change_types(|ty| match *ty {
        Type::Scalar(scalar) => wide(scalar).map(Type::Scalar),
        Type::Vector(lanes, scalar) => wide(scalar).map(|scalar| Type::Vector(lanes, scalar)),
        _ => None,
    })?;
    for (instruction, scalar) in to_cut {
        let result = module[instruction].results[0];
        let uses = module[result].uses.clone();
        let cut = cut(&mut Builder::after(module, instruction), result.into(), scalar);
        uses.into_iter().for_each(|it| module.set_operand(it.user, it.index as usize, cut));
    }
    Ok(())
}

fn cut(b: &mut Builder<'_>, value: Operand, narrow: Scalar) -> Operand {
    if !narrow.is_signed() {
        return b.op_int(Opcode::And, value, narrow.range().1);
    }
    let at_top = b.shift(Opcode::RawShl, value, 32 - narrow.bits());
    b.shift(Opcode::RawShr, at_top, 32 - narrow.bits())
}

/// A bitcast as conversions and shifts, which mean the same once the types are wider.
fn repack(b: &mut Builder<'_>, value: Operand, result: TypeId) -> Operand {
    let (from, (lanes, to)) =
        (b.shape(value).1, b.module.types.shape(result).unwrap_or(b.shape(value)));
    let word = if from.bits().max(to.bits()) == 64 { Scalar::U64 } else { Scalar::U32 };
    let sources: Vec<_> =
        b.elements(value).into_iter().map(|element| to_bits(b, element, word)).collect();
    let element = |lane: u32| {
        let (first, offset) =
            ((lane * to.bits() / from.bits()) as usize, lane * to.bits() % from.bits());
        let mut bits = b.shift(Opcode::RawShr, sources[first], offset);
        for next in 1..to.bits() / from.bits() {
            let placed =
                b.shift(Opcode::RawShl, sources[first + next as usize], next * from.bits());
            bits = b.op(Opcode::Or, [bits, placed]);
        }
        from_bits(b, bits, to)
    };
    let elements: Vec<_> = (0..lanes.into()).map(element).collect();
    b.gather(&elements)
}

// An f16 goes by way of a pair of them, since a device with halves may lack 16-bit integers.

fn to_bits(b: &mut Builder<'_>, element: Operand, word: Scalar) -> Operand {
    let bits = match b.shape(element).1 {
        Scalar::F16 => {
            let pair = [element, b.int_like(element, 0)];
            let pair = b.gather(&pair);
            b.bitcast(pair, b.module.types.scalar(Scalar::U32))
        }
        scalar if scalar.is_float() => b.bitcast(element, b.module.types.scalar(scalar.unsigned())),
        scalar => b.convert(element, scalar.unsigned()),
    };
    b.convert(bits, word)
}

fn from_bits(b: &mut Builder<'_>, bits: Operand, scalar: Scalar) -> Operand {
    match scalar {
        Scalar::F16 => {
            let pair = b.bitcast(bits, b.module.types.shaped(2, scalar));
            b.part(pair, 0)
        }
        _ if scalar.is_float() => b.bitcast(bits, b.module.types.scalar(scalar)),
        _ => b.convert(bits, scalar),
    }
}
