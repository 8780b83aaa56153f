//! How numbers with no suffix take on a type.

use attrium_defs::Opcode;

use super::{Lowerer, Value};
use crate::ir::{ConstantId, ConstantValue, Operand, Scalar, Type, TypeId};
use crate::nesting::descend;
use crate::wgsl::Outcome;
use crate::wgsl::ast::ExprId;

/// The scalar that a scalar, a vector, a matrix or an array of those is made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Element {
    pub(super) scalar: Scalar,
    pub(super) is_abstract: bool,
}

impl From<Scalar> for Element {
    fn from(scalar: Scalar) -> Self {
        Self { scalar, is_abstract: false }
    }
}

impl Element {
    pub(super) const ABSTRACT_INT: Self = Self { scalar: Scalar::I64, is_abstract: true };
    pub(super) const ABSTRACT_FLOAT: Self = Self { scalar: Scalar::F64, is_abstract: true };

    /// Whether it becomes `other` without being asked.
    pub(super) fn converts_to(self, other: Self) -> bool {
        self == other
            || (self.is_abstract
                && (other.scalar.is_float()
                    || (self.scalar.is_integer() && other.scalar.is_integer())))
    }

    pub(super) fn concrete(self) -> Self {
        match self {
            Self::ABSTRACT_INT => Scalar::I32.into(),
            Self::ABSTRACT_FLOAT => Scalar::F32.into(),
            _ => self,
        }
    }
}

impl Lowerer<'_, '_> {
    /// Of a struct, that of its first member, which is all that those of `frexp` and `modf` need.
    fn scalar_of(&self, mut ty: TypeId) -> Scalar {
        loop {
            ty = match self.b.module[ty] {
                Type::Scalar(scalar)
                | Type::Vector(_, scalar)
                | Type::Matrix(.., scalar)
                | Type::Atomic(scalar) => return scalar,
                Type::Array(inner, _) | Type::Pointer(_, inner) | Type::Reference(_, inner) => {
                    inner
                }
                Type::Struct(ref layout) => layout.members[0].ty,
                // No number converts to a bool, and so none does to a handle.
                Type::Texture(_) | Type::Sampler(_) => return Scalar::Bool,
                Type::Opaque(_) => unreachable!("WGSL is lowered to no such type"),
            }
        }
    }

    pub(super) fn element(&self, value: Value) -> Element {
        Element { scalar: self.scalar_of(self.type_of(value)), is_abstract: value.is_abstract }
    }

    pub(super) fn is_integer(&self, value: Value) -> bool {
        matches!(self.b.module[self.type_of(value)], Type::Scalar(scalar) if scalar.is_integer())
    }

    /// The element that all of `values` convert to, if there is one.
    pub(super) fn common_element(
        &self,
        values: impl IntoIterator<Item = Value>,
    ) -> Option<Element> {
        let mut elements = values.into_iter().map(|value| self.element(value));
        let first = elements.next()?;
        elements.try_fold(first, |a, b| {
            if a.converts_to(b) { Some(b) } else { b.converts_to(a).then_some(a) }
        })
    }

    /// The struct that `frexp`, `modf` or `atomicCompareExchangeWeak` gives.
    pub(super) fn result_struct(&mut self, opcode: Opcode, lanes: u8, element: Element) -> TypeId {
        let types = &mut self.b.module.types;
        let own = types.shaped(lanes, element.scalar);
        let exponent = if element.is_abstract { Scalar::I64 } else { Scalar::I32 };
        let (function, members) = match opcode {
            Opcode::Frexp => ("frexp", [("fract", own), ("exp", types.shaped(lanes, exponent))]),
            Opcode::Modf => ("modf", [("fract", own), ("whole", own)]),
            _ => {
                let exchanged = types.scalar(Scalar::Bool);
                ("atomic_compare_exchange", [("old_value", own), ("exchanged", exchanged)])
            }
        };
        let vector = if lanes == 1 { String::new() } else { format!("vec{lanes}_") };
        let scalar = if element.is_abstract { "abstract" } else { element.scalar.name() };
        types.structure(&format!("__{function}_result_{vector}{scalar}"), members)
    }

    /// An abstract type, with another element.
    fn with_element(&mut self, ty: TypeId, element: Element) -> TypeId {
        let changed = match self.b.module[ty] {
            Type::Matrix(columns, rows, _) => Type::Matrix(columns, rows, element.scalar),
            Type::Array(inner, length) => {
                Type::Array(descend(|| self.with_element(inner, element)), length)
            }
            Type::Struct(ref layout) => {
                let opcode =
                    if layout.members[1].name == "exp" { Opcode::Frexp } else { Opcode::Modf };
                let lanes = self.b.module.types.part_count(layout.members[0].ty).unwrap_or(1);
                return self.result_struct(opcode, lanes as u8, element);
            }
            _ => {
                let lanes = self.b.module.types.part_count(ty).unwrap_or(1);
                return self.b.module.types.shaped(lanes as u8, element.scalar);
            }
        };
        self.b.module.types.intern(changed)
    }

    /// An abstract constant as a `ty` of the same shape.
    fn converted(&mut self, constant: ConstantId, ty: TypeId) -> Outcome<ConstantId> {
        if self.b.module.types.shape(ty).is_some() {
            let converted = self.apply(Opcode::Convert, &[constant.into()], ty, true)?;
            return Ok(converted.constant().expect("a constant converts to a constant"));
        }
        if let Some(&known) = self.converted.get(&(constant, ty)) {
            return Ok(known);
        }
        let ConstantValue::Parts(mut parts) = self.b.module[constant].value.clone() else {
            return Ok(self.b.module.zero(ty));
        };
        for (index, part) in (0..).zip(&mut parts) {
            let ty = self.b.module.types.part(ty, Some(index)).expect("both types have this part");
            *part = descend(|| self.converted(*part, ty))?;
        }
        let converted =
            self.b.module.composite_constant(ty, &parts).expect("each part has been converted");
        if !self.is_skipped {
            self.converted.insert((constant, ty), converted);
        }
        Ok(converted)
    }

    /// A value with another element, which its own converts to.
    pub(super) fn convert_element(&mut self, value: Value, element: Element) -> Outcome<Value> {
        match value.operand {
            Operand::Constant(constant) if value.is_abstract && self.element(value) != element => {
                let ty = self.with_element(self.type_of(value), element);
                Ok(Value {
                    operand: self.converted(constant, ty)?.into(),
                    is_abstract: element.is_abstract,
                })
            }
            _ => Ok(value),
        }
    }

    pub(super) fn concrete(&mut self, value: Value) -> Outcome<Operand> {
        if !value.is_abstract {
            return Ok(value.operand);
        }
        Ok(self.convert_element(value, self.element(value).concrete())?.operand)
    }

    /// The value as a `ty`, if it is one or becomes one without being asked.
    pub(super) fn try_convert(&mut self, value: Value, ty: TypeId) -> Outcome<Option<Operand>> {
        let mut converted = value;
        if value.is_abstract {
            let element = self.scalar_of(ty).into();
            if !self.element(value).converts_to(element)
                || self.with_element(self.type_of(value), element) != ty
            {
                return Ok(None);
            }
            converted = self.convert_element(value, element)?;
        }
        Ok((self.type_of(converted) == ty).then_some(converted.operand))
    }

    /// The same, where `user` needs a `ty`.
    pub(super) fn convert(
        &mut self,
        value: Value,
        ty: TypeId,
        user: impl FnOnce() -> String,
    ) -> Outcome<Operand> {
        match self.try_convert(value, ty)? {
            Some(operand) => Ok(operand),
            None => self.refuse(format!(
                "{} needs {}, but this is {}",
                user(),
                self.type_name(ty),
                self.describe(value)
            )),
        }
    }

    /// Lowers an expression where `user` needs a `ty`.
    pub(super) fn value_as(
        &mut self,
        id: ExprId,
        ty: TypeId,
        user: impl FnOnce() -> String,
    ) -> Outcome<Operand> {
        let value = self.value(id)?;
        self.at(self.tree[id].span);
        self.convert(value, ty, user)
    }
}
