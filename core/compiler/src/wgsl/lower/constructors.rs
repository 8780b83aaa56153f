//! A type that is called: its zero, a conversion, or a composite of some parts.

use attrium_defs::Opcode;
use smallvec::SmallVec;

use super::calls::Values;
use super::conversion::Element;
use super::types::Predeclared;
use super::{Lowerer, Value};
use crate::ir::{ArrayLength, Operand, Type, TypeId};
use crate::wgsl::Outcome;

/// Constants that are made of each other can double with each line, and IR text spells them out.
const MAX_CONSTRUCTED_BYTES: u64 = 4 << 20;

impl Lowerer<'_, '_> {
    /// `vec3(..)`, `mat2x2(..)` or `array(..)`, whose element is that of the arguments.
    pub(super) fn construct_inferred(
        &mut self,
        generic: Predeclared,
        values: &[Value],
    ) -> Outcome<Option<Value>> {
        let element = match (generic, self.common_element(values.iter().copied())) {
            (Predeclared::Vector(..), None) if values.is_empty() => Element::ABSTRACT_INT,
            (Predeclared::Matrix(..), Some(Element::ABSTRACT_INT)) => Element::ABSTRACT_FLOAT,
            (Predeclared::Matrix(..), Some(element)) if !element.scalar.is_float() => {
                return Ok(None);
            }
            (_, Some(element)) => element,
            (_, None) => return Ok(None),
        };
        // Each now has the element, so it is a plain part of the type that stands for the whole.
        let mut parts = Values::new();
        for &value in values {
            parts.push(self.convert_element(value, element)?.operand.into());
        }
        let ty = self.intern(match generic {
            Predeclared::Vector(lanes, _) => Type::Vector(lanes, element.scalar),
            Predeclared::Matrix(columns, rows, _) => Type::Matrix(columns, rows, element.scalar),
            _ => Type::Array(self.type_of(parts[0]), ArrayLength::Fixed(parts.len() as u32)),
        })?;
        let operand = self.construct(ty, &parts)?;
        Ok(operand.map(|operand| Value { operand, is_abstract: element.is_abstract }))
    }

    /// It gives nothing if the type can't take these arguments.
    pub(super) fn construct(&mut self, ty: TypeId, values: &[Value]) -> Outcome<Option<Operand>> {
        let module = &*self.b.module;
        if !module.types.is_constructible(ty) {
            return self.refuse(format!("{} can't be constructed", self.type_name(ty)));
        }
        match (&module[ty], values) {
            (_, []) => Ok(Some(self.b.module.zero(ty).into())),
            (_, &[value]) if self.is_conversion(self.type_of(value), ty) => {
                self.conversion(value, ty).map(Some)
            }
            (Type::Scalar(_), _) => Ok(None),
            (&Type::Vector(lanes, _), _) => self.vector(ty, lanes, values),
            (&Type::Matrix(columns, rows, scalar), _)
                if values.len() == usize::from(columns * rows) =>
            {
                let column = module.types.shaped(rows, scalar);
                let mut parts = Values::new();
                for elements in values.chunks(rows.into()) {
                    let Some(part) = self.vector(column, rows, elements)? else { return Ok(None) };
                    parts.push(part.into());
                }
                self.of_parts(ty, &parts)
            }
            _ => self.of_parts(ty, values),
        }
    }

    /// Whether two types are scalars, or vectors or matrices of one shape.
    fn is_conversion(&self, from: TypeId, to: TypeId) -> bool {
        match (&self.b.module[from], &self.b.module[to]) {
            (Type::Scalar(_), Type::Scalar(_)) => true,
            (Type::Vector(m, _), Type::Vector(n, _)) => m == n,
            (Type::Matrix(a, b, _), Type::Matrix(c, d, _)) => (a, b) == (c, d),
            _ => false,
        }
    }

    pub(super) fn conversion(&mut self, value: Value, ty: TypeId) -> Outcome<Operand> {
        match self.b.module[ty] {
            _ if self.type_of(value) == ty => Ok(value.operand),
            Type::Matrix(..) => self.by_column(Opcode::Convert, &[value.operand], ty),
            _ => self.apply(Opcode::Convert, &[value.operand], ty, value.is_abstract),
        }
    }

    /// Of one scalar for every element, or of scalars and vectors that make them up.
    fn vector(&mut self, ty: TypeId, lanes: u8, values: &[Value]) -> Outcome<Option<Operand>> {
        let (_, scalar) = self.b.module.types.shape(ty).expect("it is a vector");
        let mut parts = SmallVec::<[_; 4]>::new();
        let mut total = 0;
        for &value in values {
            let Some((count, _)) = self.b.module.shape_of(value.operand) else { return Ok(None) };
            let wanted = self.b.module.types.shaped(count, scalar);
            let Some(part) = self.try_convert(value, wanted)? else { return Ok(None) };
            parts.push(part);
            total += usize::from(count);
        }
        match total {
            1 => self.splat(parts[0], lanes).map(Some),
            _ if total == usize::from(lanes) => {
                self.apply(Opcode::Construct, &parts, ty, false).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A matrix, an array or a struct.
    fn of_parts(&mut self, ty: TypeId, values: &[Value]) -> Outcome<Option<Operand>> {
        if self.b.module.types.part_count(ty) != Some(values.len() as u32) {
            return Ok(None);
        } else if self.b.module.types.size(ty) > MAX_CONSTRUCTED_BYTES {
            return self.refuse(format!(
                "this value is larger than the limit of {} MiB",
                MAX_CONSTRUCTED_BYTES >> 20
            ));
        }
        let mut parts = Vec::with_capacity(values.len());
        for (index, &value) in (0..).zip(values) {
            let part = self.b.module.types.part(ty, Some(index)).expect("it has as many parts");
            let Some(part) = self.try_convert(value, part)? else { return Ok(None) };
            parts.push(part);
        }
        self.apply(Opcode::Construct, &parts, ty, false).map(Some)
    }
}
