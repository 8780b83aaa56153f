//! The bit functions at every width, in terms of the few that Vulkan has for 32 bits.

use attrium_defs::Opcode;

use crate::ir::{Builder, Operand, Scalar};

/// What a bit function is in simpler terms. `None` for any other opcode, and where SPIR-V has it.
pub(super) fn expand(b: &mut Builder<'_>, opcode: Opcode, operands: &[Operand]) -> Option<Operand> {
    let &value = operands.first()?;
    let (_, scalar) = b.module.shape_of(value)?;
    let result = match opcode {
        Opcode::CountLeadingZeros => {
            let bits = b.convert(value, scalar.unsigned());
            let (top, highest) =
                (b.int_like(bits, scalar.bits() - 1), b.op(Opcode::FirstLeadingBit, [bits]));
            b.op(Opcode::Sub, [top, highest])
        }
        Opcode::CountTrailingZeros => {
            let bits = b.convert(value, scalar.unsigned());
            let lowest = b.op(Opcode::FirstTrailingBit, [bits]);
            b.op_int(Opcode::Min, lowest, scalar.bits())
        }
        Opcode::ExtractBits | Opcode::InsertBits => bit_field(b, operands),
        Opcode::CountOneBits
        | Opcode::ReverseBits
        | Opcode::FirstLeadingBit
        | Opcode::FirstTrailingBit => match scalar.bits() {
            32 => return None,
            64 => in_halves(b, opcode, value),
            _ => extended(b, opcode, value),
        },
        _ => return None,
    };
    Some(b.convert(result, scalar))
}

fn extended(b: &mut Builder<'_>, opcode: Opcode, value: Operand) -> Operand {
    let (_, scalar) = b.shape(value);
    let wide = if opcode == Opcode::FirstLeadingBit && scalar.is_signed() {
        b.convert(value, Scalar::I32)
    } else {
        let bits = b.convert(value, scalar.unsigned());
        b.convert(bits, Scalar::U32)
    };
    let result = b.op(opcode, [wide]);
    if opcode == Opcode::ReverseBits {
        b.shift(Opcode::RawShr, result, 32 - scalar.bits())
    } else {
        result
    }
}

fn in_halves(b: &mut Builder<'_>, opcode: Opcode, mut value: Operand) -> Operand {
    if opcode == Opcode::FirstLeadingBit && b.shape(value).1.is_signed() {
        let sign = b.shift(Opcode::RawShr, value, 63);
        value = b.op(Opcode::Xor, [value, sign]);
    }
    let [low, high] = [0, 32].map(|count| {
        let shifted = b.shift(Opcode::RawShr, value, count);
        let half = b.convert(shifted, Scalar::U32);
        b.op(opcode, [half])
    });
    match opcode {
        Opcode::CountOneBits => b.op(Opcode::Add, [low, high]),
        Opcode::ReverseBits => {
            let [low, high] = [low, high].map(|half| b.convert(half, Scalar::U64));
            let low = b.shift(Opcode::RawShl, low, 32);
            b.op(Opcode::Or, [low, high])
        }
        _ => {
            // "No bit" is all ones: the greatest unsigned number, and below any place if signed.
            let high = b.op_int(Opcode::Or, high, 32);
            let (pick, kind) = if opcode == Opcode::FirstLeadingBit {
                (Opcode::Max, Scalar::I32)
            } else {
                (Opcode::Min, Scalar::U32)
            };
            let places = [low, high].map(|place| b.convert(place, kind));
            let place = b.op(pick, places);
            b.convert(place, Scalar::I32)
        }
    }
}

/// `extract_bits` of three operands, or `insert_bits` of four. The field is cut to fit the value.
fn bit_field(b: &mut Builder<'_>, operands: &[Operand]) -> Operand {
    let (value, offset, count) =
        (operands[0], operands[operands.len() - 2], operands[operands.len() - 1]);
    let (lanes, scalar) = b.shape(value);
    let width = b.u32(scalar.bits());
    let offset = b.op(Opcode::Min, [offset, width]);
    let room = b.op(Opcode::Sub, [width, offset]);
    let count = b.op(Opcode::Min, [count, room]);
    let (above, outside) = (b.op(Opcode::Sub, [room, count]), b.op(Opcode::Sub, [width, count]));
    let is_empty = b.op_int(Opcode::Eq, count, 0);
    let [offset, above, outside, is_empty] =
        [offset, above, outside, is_empty].map(|it| b.splat(it, lanes));

    let &[_, new, _, _] = operands else {
        let at_top = b.op(Opcode::Shl, [value, above]);
        let (field, zero) = (b.op(Opcode::Shr, [at_top, outside]), b.int_like(value, 0));
        return b.op(Opcode::Select, [is_empty, zero, field]);
    };
    let ones = b.int_like(value, -1);
    let ones = b.convert(ones, scalar.unsigned());
    let mask = b.op(Opcode::Shr, [ones, outside]);
    let mask = b.convert(mask, scalar);
    let [mask, new] = [mask, new].map(|it| b.op(Opcode::Shl, [it, offset]));
    let differing = b.op(Opcode::Xor, [value, new]);
    let flips = b.op(Opcode::And, [differing, mask]);
    let inserted = b.op(Opcode::Xor, [value, flips]);
    b.op(Opcode::Select, [is_empty, value, inserted])
}
