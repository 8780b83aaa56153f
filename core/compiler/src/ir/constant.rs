//! Constants, each held once. A constant is an operand but no value: it has no owner or use list.

use super::{Module, Number, Operand, Scalar, TypeId};

/// A handle to a [`Constant`]. Equal constants have equal handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConstantId(pub(super) u32);

impl ConstantId {
    /// Its place among the module's constants.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A value that is known at compile time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Constant {
    /// Its type.
    pub ty: TypeId,
    /// Its contents.
    pub value: ConstantValue,
}

/// The contents of a [`Constant`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConstantValue {
    /// A scalar's bits, extended with zeros.
    Bits(u64),
    /// A composite's parts, of which at least one is not zero.
    Parts(Box<[ConstantId]>),
    /// A composite that is all zeros, however large.
    Zero,
}

impl Module {
    pub(crate) fn constant_count(&self) -> usize {
        self.constants.len()
    }

    fn intern_constant(&mut self, ty: TypeId, value: ConstantValue) -> ConstantId {
        ConstantId(self.constants.insert_full(Constant { ty, value }).0 as u32)
    }

    /// The scalar with these bits. Those above its width are ignored.
    pub fn scalar_constant(&mut self, scalar: Scalar, bits: u64) -> ConstantId {
        let width = if scalar == Scalar::Bool { 1 } else { scalar.bits() };
        self.intern_constant(
            self.types.scalar(scalar),
            ConstantValue::Bits(bits & (u64::MAX >> (64 - width))),
        )
    }

    /// The zero of a type.
    pub fn zero(&mut self, ty: TypeId) -> ConstantId {
        match self.types.shape(ty) {
            Some((1, scalar)) => self.scalar_constant(scalar, 0),
            _ => self.intern_constant(ty, ConstantValue::Zero),
        }
    }

    /// The composite of these parts, or `None` if they are not the parts of a `ty`.
    pub fn composite_constant(&mut self, ty: TypeId, parts: &[ConstantId]) -> Option<ConstantId> {
        let fits = |(index, &part): (u32, &ConstantId)| {
            self.types.part(ty, Some(index)) == Some(self[part].ty)
        };
        if self.types.part_count(ty)? as usize != parts.len() || !(0..).zip(parts).all(fits) {
            return None;
        }
        let is_zero = |&part: &ConstantId| {
            matches!(self[part].value, ConstantValue::Zero | ConstantValue::Bits(0))
        };
        let value = if parts.iter().all(is_zero) {
            ConstantValue::Zero
        } else {
            ConstantValue::Parts(parts.into())
        };
        Some(self.intern_constant(ty, value))
    }

    /// A scalar, or a vector with `number` in every element.
    pub(crate) fn splat_constant(
        &mut self,
        lanes: u8,
        scalar: Scalar,
        number: Number,
    ) -> ConstantId {
        let element = self.scalar_constant(scalar, scalar.encode(number));
        let ty = self.types.shaped(lanes, scalar);
        self.composite_constant(ty, &[element; 4][..lanes.into()]).unwrap_or(element)
    }

    /// A part of a composite constant, if it has one there.
    pub(crate) fn constant_part(&mut self, constant: ConstantId, index: u32) -> Option<ConstantId> {
        let ty = self[constant].ty;
        match &self[constant].value {
            ConstantValue::Parts(parts) => parts.get(index as usize).copied(),
            ConstantValue::Zero if index < self.types.part_count(ty)? => {
                Some(self.zero(self.types.part(ty, Some(index))?))
            }
            _ => None,
        }
    }

    /// The elements of an operand that is a constant scalar or vector.
    pub(crate) fn numbers(&self, operand: Operand) -> Option<Vec<Number>> {
        let constant = &self[operand.constant()?];
        let (lanes, scalar) = self.types.shape(constant.ty)?;
        match &constant.value {
            ConstantValue::Bits(bits) => Some(vec![scalar.decode(*bits)]),
            ConstantValue::Zero => Some(vec![scalar.decode(0); lanes.into()]),
            ConstantValue::Parts(parts) => {
                parts.iter().map(|&part| self.number(part.into())).collect()
            }
        }
    }

    /// The value of an operand that is a constant scalar.
    pub(crate) fn number(&self, operand: Operand) -> Option<Number> {
        match self[operand.constant()?] {
            Constant { ty, value: ConstantValue::Bits(bits) } => {
                Some(self.types.shape(ty)?.1.decode(bits))
            }
            _ => None,
        }
    }

    /// The value of an operand that is a constant integer in the range of a `u32`.
    pub(crate) fn constant_index(&self, operand: Operand) -> Option<u32> {
        match self.number(operand)? {
            Number::Int(int) => int.try_into().ok(),
            Number::Float(_) => None,
        }
    }

    /// The value of `index`, if it is a constant that is surely within a `composite`.
    pub(crate) fn index_within(&self, composite: TypeId, index: Operand) -> Option<u32> {
        // An array of unknown length has at least one element.
        self.constant_index(index)
            .filter(|&index| index < self.types.part_count(composite).unwrap_or(1))
    }
}
