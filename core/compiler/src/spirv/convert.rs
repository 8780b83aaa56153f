//! Conversions between scalar types, element by element.

use attrium_defs::ScalarClass::{Bool, Float, Signed, Unsigned};
use spirv::{Op, Word};

use super::{Emitter, Result};
use crate::ir::{Number, Operand, Scalar};

impl Emitter<'_> {
    pub(super) fn convert(&mut self, value: Operand, to: Scalar) -> Result<Word> {
        let (lanes, from) = self.module.shape_of(value).unwrap_or((1, to));
        let (value, ty) = (self.operand(value)?, self.shaped(lanes, to)?);
        let op = match (from.class(), to.class()) {
            _ if from == to => Op::CopyObject,
            (Bool, _) => {
                let (one, zero) =
                    (self.splat(lanes, to, to.encode(Number::Int(1)))?, self.splat(lanes, to, 0)?);
                return Ok(self.value(Op::Select, ty, &[value, one, zero]));
            }
            (class, Bool) => {
                let zero = self.splat(lanes, from, 0)?;
                return Ok(self.value(
                    if class == Float { Op::FUnordNotEqual } else { Op::INotEqual },
                    ty,
                    &[value, zero],
                ));
            }
            (Float, Float) => Op::FConvert,
            (Float, Signed) => Op::ConvertFToS,
            (Float, Unsigned) => Op::ConvertFToU,
            (Signed, Float) => Op::ConvertSToF,
            (Unsigned, Float) => Op::ConvertUToF,
            _ if from.bits() == to.bits() => Op::Bitcast,
            (Signed, _) => Op::SConvert,
            (Unsigned, Unsigned) => Op::UConvert,
            // OpUConvert gives only unsigned types.
            (Unsigned, Signed) => {
                let unsigned = self.shaped(lanes, to.unsigned())?;
                let resized = self.value(Op::UConvert, unsigned, &[value]);
                return Ok(self.value(Op::Bitcast, ty, &[resized]));
            }
        };
        Ok(self.value(op, ty, &[value]))
    }
}
