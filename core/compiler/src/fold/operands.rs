//! The constant operands that WGSL forbids, whatever an instruction's other operands are.

use attrium_defs::Opcode;

use super::{Fault, Numbers, integer, numbers};
use crate::ir::{Module, Number, Operand, Scalar};

const MAX_SUBGROUP_SIZE: i128 = 128;

pub(crate) fn check_operands(
    module: &Module,
    opcode: Opcode,
    operands: &[Operand],
) -> Result<(), Fault> {
    use Opcode::*;
    // It is empty for an operand that is not a constant.
    let known =
        |at: usize| operands[at].constant().map_or_else(Numbers::new, |it| numbers(module, it));
    let outside = |at, end| known(at).into_iter().map(integer).find(|it| !(0..end).contains(it));
    let scalar = || module.shape_of(operands[0]).map_or(Scalar::Bool, |(_, scalar)| scalar);
    let fault = match opcode {
        Div | Rem => known(1).contains(&Number::Int(0)).then(|| "divides by zero".into()),
        Shl | Shr => outside(1, scalar().bits().into())
            .map(|count| format!("shifts a value of {} bits by {count}", scalar().bits())),
        Clamp => known(1)
            .iter()
            .zip(&known(2))
            .any(|(low, high)| low > high)
            .then(|| "has a lower bound that is above its upper bound".into()),
        Smoothstep => known(0)
            .iter()
            .zip(&known(1))
            .any(|(low, high)| low == high)
            .then(|| "has two equal edges".into()),
        ExtractBits | InsertBits => {
            match (&known(operands.len() - 2)[..], &known(operands.len() - 1)[..]) {
                (&[offset], &[count])
                    if integer(offset) + integer(count) > scalar().bits().into() =>
                {
                    Some(format!("has a bit field that ends past bit {}", scalar().bits()))
                }
                _ => None,
            }
        }
        Ldexp => {
            let most = match scalar() {
                Scalar::F16 => 16,
                Scalar::F32 => 128,
                _ => 1024,
            };
            known(1)
                .into_iter()
                .any(|it| integer(it) > most)
                .then(|| format!("has an exponent above {most}"))
        }
        SubgroupShuffle | SubgroupShuffleXor | SubgroupShuffleUp | SubgroupShuffleDown
        | QuadBroadcast => {
            let lanes = if opcode == QuadBroadcast { 4 } else { MAX_SUBGROUP_SIZE };
            outside(1, lanes)
                .map(|lane| format!("has the lane {lane}, which is not from 0 to {}", lanes - 1))
        }
        Access if operands[1].constant().is_some() => {
            match module.types.part_count(module.types.stored(module.type_of(operands[0]))) {
                Some(count) => outside(1, count.into()).map(|index| {
                    format!("has the index {index}, which is not from 0 to {}", count - 1)
                }),
                None => {
                    outside(1, i128::MAX).map(|index| format!("has the negative index {index}"))
                }
            }
        }
        _ => None,
    };
    fault.map_or(Ok(()), Err)
}
