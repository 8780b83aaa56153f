//! Expressions. Operators and built-in functions find their opcodes in the table's `Naga` column.

use std::fmt;
use std::sync::LazyLock;

use attrium_defs::{Opcode, Property, op};
use naga::{Expression, Handle, Literal, PredeclaredType, VectorSize};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Lowerer;
use crate::Diagnostic;
use crate::ir::{Operand, Scalar, Type, TypeId, ValueId, signature};
use crate::nesting::descend;

/// Constants that are made of each other can double with each line, and IR text spells them out.
const MAX_CONSTRUCTED_BYTES: u64 = 4 << 20;

#[allow(deprecated, reason = "naga still reads the text")]
static BY_NAGA_NAME: LazyLock<FxHashMap<&str, Opcode>> = LazyLock::new(|| {
    let names =
        |&opcode: &Opcode| opcode.attrs().get(op::NAGA).iter().map(move |name| (&**name, opcode));
    Opcode::ALL.iter().flat_map(names).collect()
});

impl Lowerer<'_> {
    pub(super) fn opcode(&self, naga_name: fmt::Arguments<'_>) -> Result<Opcode, Diagnostic> {
        let name = naga_name.to_string();
        BY_NAGA_NAME
            .get(&*name)
            .copied()
            .ok_or_else(|| self.unsupported(format_args!("the operation {name}")))
    }

    /// What an expression became. One that has not been met is lowered here.
    pub(super) fn operand(&mut self, handle: Handle<Expression>) -> Result<Operand, Diagnostic> {
        if let Some(known) = self.values[handle.index()] {
            return Ok(known);
        }
        let expressions = self.expressions;
        let value = descend(|| {
            self.at(expressions.get_span(handle), |this| this.expression(&expressions[handle]))
        })?;
        self.values[handle.index()] = Some(value);
        Ok(value)
    }

    pub(super) fn operands(
        &mut self,
        handles: impl IntoIterator<Item = Handle<Expression>>,
    ) -> Result<SmallVec<[Operand; 4]>, Diagnostic> {
        handles.into_iter().map(|handle| self.operand(handle)).collect()
    }

    fn expression(&mut self, expression: &Expression) -> Result<Operand, Diagnostic> {
        Ok(match *expression {
            Expression::Literal(literal) => self.literal(literal)?,
            Expression::Constant(constant) => {
                self.root_values[self.source.constants[constant].init.index()]
            }
            Expression::Override(handle) => self.overridable(handle)?.into(),
            Expression::GlobalVariable(handle) => self.global(handle)?.into(),
            Expression::ZeroValue(ty) => {
                let ty = self.ty(ty)?;
                self.b.module.zero(ty).into()
            }
            Expression::Compose { ty, ref components } => {
                let (ty, parts) = (self.ty(ty)?, self.operands(components.iter().copied())?);
                match *parts {
                    [whole] if self.b.module.type_of(whole) == ty => whole,
                    _ if self.b.module.types.size(ty) > MAX_CONSTRUCTED_BYTES => {
                        let fault = format!(
                            "this value is larger than the limit of {} MiB",
                            MAX_CONSTRUCTED_BYTES >> 20
                        );
                        return Err(Diagnostic::error(fault).at(self.b.span));
                    }
                    _ => self.b.construct(ty, &parts),
                }
            }
            Expression::Splat { size, value } => {
                let value = self.operand(value)?;
                self.b.splat(value, size.into())
            }
            Expression::Access { base, index } => {
                let (base, index) = (self.operand(base)?, self.operand(index)?);
                self.access(base, index)
            }
            Expression::AccessIndex { base, index } => {
                let (base, index) = (self.operand(base)?, self.b.u32(index));
                self.access(base, index)
            }
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.operand(vector)?;
                let mut operands = vec![vector];
                operands
                    .extend(pattern[..size as usize].iter().map(|&lane| self.b.u32(lane as u32)));
                self.b.typed(
                    Opcode::Swizzle,
                    operands,
                    self.b.module.types.shaped(size.into(), self.b.shape(vector).1),
                )
            }
            Expression::Load { pointer } => {
                let pointer = self.operand(pointer)?;
                self.load(pointer)
            }
            Expression::ArrayLength(array) => {
                let array = self.operand(array)?;
                self.b.array_length(array)
            }
            Expression::Unary { op, expr } => self.operation(format_args!("{op:?}"), [expr])?,
            Expression::Binary { op, left, right } => {
                self.operation(format_args!("{op:?}"), [left, right])?
            }
            Expression::Relational { fun, argument } => {
                self.operation(format_args!("{fun:?}"), [argument])?
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => self.operation(
                format_args!("{fun:?}"),
                [Some(arg), arg1, arg2, arg3].into_iter().flatten(),
            )?,
            Expression::Select { condition, accept, reject } => {
                let operands = self.operands([condition, accept, reject])?;
                self.broadcast(Opcode::Select, operands)
            }
            Expression::As { expr, target } => {
                let (value, scalar) = (self.operand(expr)?, self.scalar(target)?);
                match self.type_of(value) {
                    Type::Matrix(columns, rows, _) => {
                        let ty = self.b.module.types.intern(Type::Matrix(columns, rows, scalar));
                        self.by_column(ty, &[value], |this, column| {
                            this.b.convert(column[0], scalar)
                        })
                    }
                    _ => self.b.convert(value, scalar),
                }
            }
            Expression::Bitcast { expr, ty } => {
                let (value, ty) = (self.operand(expr)?, self.ty(ty)?);
                self.b.bitcast(value, ty)
            }
            Expression::ImageSample { .. }
            | Expression::ImageLoad { .. }
            | Expression::ImageQuery { .. } => {
                return Err(self.unsupported("textures and samplers"));
            }
            Expression::Derivative { .. } => return Err(self.unsupported("derivatives")),
            Expression::RayQueryVertexPositions { .. }
            | Expression::RayQueryGetIntersection { .. }
            | Expression::HitObjectQuery { .. } => {
                return Err(self.unsupported("ray tracing"));
            }
            Expression::CooperativeLoad { .. } | Expression::CooperativeMultiplyAdd { .. } => {
                return Err(self.unsupported("cooperative matrices"));
            }
            // A statement or a declaration gives each of these its value.
            Expression::FunctionArgument(_)
            | Expression::LocalVariable(_)
            | Expression::CallResult(_)
            | Expression::AtomicResult { .. }
            | Expression::WorkGroupUniformLoadResult { .. }
            | Expression::RayQueryProceedResult
            | Expression::SubgroupBallotResult
            | Expression::SubgroupOperationResult { .. } => {
                return Err(Diagnostic::error(
                    "this is used where it has no declaration that has run",
                )
                .at(self.b.span));
            }
        })
    }

    fn literal(&mut self, literal: Literal) -> Result<Operand, Diagnostic> {
        let bits = match literal {
            Literal::Bool(value) => value.into(),
            Literal::F16(value) => value.to_bits().into(),
            Literal::F32(value) => value.to_bits().into(),
            Literal::F64(value) | Literal::AbstractFloat(value) => value.to_bits(),
            Literal::U16(value) => value.into(),
            Literal::U32(value) => value.into(),
            Literal::U64(value) => value,
            Literal::I16(value) => value as u64,
            Literal::I32(value) => value as u64,
            Literal::I64(value) | Literal::AbstractInt(value) => value as u64,
        };
        let scalar = self.scalar(literal.scalar())?;
        Ok(self.b.module.scalar_constant(scalar, bits).into())
    }

    fn type_of(&self, operand: Operand) -> Type {
        self.b.module[self.b.module.type_of(operand)].clone()
    }

    fn access(&mut self, base: Operand, index: Operand) -> Operand {
        let module = &mut *self.b.module;
        if module
            .types
            .pointee(module.type_of(base))
            .is_some_and(|(_, pointee)| matches!(module[pointee], Type::Vector(..)))
        {
            module.properties.enable(Property::AllowVectorElementPointer);
        }
        self.b.access(base, &[index])
    }

    pub(super) fn load(&mut self, pointer: Operand) -> Operand {
        match self.b.module.atomic_behind(pointer) {
            Some(_) => self.b.op(Opcode::AtomicLoad, [pointer]),
            None => self.b.load(pointer),
        }
    }

    fn operation(
        &mut self,
        naga_name: fmt::Arguments<'_>,
        operands: impl IntoIterator<Item = Handle<Expression>>,
    ) -> Result<Operand, Diagnostic> {
        let (opcode, operands) = (self.opcode(naga_name)?, self.operands(operands)?);
        if operands.iter().any(|&operand| self.b.module.shape_of(operand).is_none()) {
            return Ok(self.matrix_operation(opcode, &operands));
        }
        let (lanes, scalar) = self.b.shape(operands[0]);
        let size = [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad]
            .into_iter()
            .find(|&size| u8::from(size) == lanes);
        let scalar = naga::Scalar::float((scalar.bits() / 8) as u8);
        let result = match opcode {
            Opcode::All | Opcode::Any if lanes == 1 => return Ok(operands[0]),
            Opcode::Modf => PredeclaredType::ModfResult { size, scalar },
            Opcode::Frexp => PredeclaredType::FrexpResult { size, scalar },
            _ => return Ok(self.broadcast(opcode, operands)),
        };
        let ty = self.source.special_types.predeclared_types.get(&result);
        self.as_struct(
            opcode,
            &operands,
            *ty.ok_or_else(|| self.unsupported(format_args!("`{opcode}` of this type")))?,
        )
    }

    /// An instruction with several results, which WGSL gives as one struct.
    pub(super) fn as_struct(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        ty: Handle<naga::Type>,
    ) -> Result<Operand, Diagnostic> {
        let (ty, types) =
            (self.ty(ty)?, signature::results(self.b.module, opcode, operands).unwrap_or_default());
        let instruction = self.b.instruction(opcode, operands, &types);
        // naga gives `frexp` an exponent as wide as its fraction.
        let results = self.b.module[instruction].results.clone();
        let as_member = |(number, result): (u32, ValueId)| {
            let member = self.b.module.types.part(ty, Some(number));
            match member.and_then(|member| self.b.module.types.shape(member)) {
                Some((_, scalar)) => self.b.convert(result.into(), scalar),
                None => result.into(),
            }
        };
        let parts: Vec<_> = (0..).zip(results).map(as_member).collect();
        Ok(self.b.construct(ty, &parts))
    }

    /// WGSL lets a scalar stand for a vector of it, where the IR wants operands of one length.
    fn broadcast(&mut self, opcode: Opcode, mut operands: SmallVec<[Operand; 4]>) -> Operand {
        let lanes = operands.iter().map(|&operand| self.b.shape(operand).0).max().unwrap_or(1);
        for (operand, term) in operands.iter_mut().zip(opcode.attrs().get(op::OPERANDS)) {
            match term.name() {
                "T" | "bools" => *operand = self.b.splat(*operand, lanes),
                "i32s" => *operand = self.b.convert(*operand, Scalar::I32),
                _ => {}
            }
        }
        self.b.op(opcode, operands)
    }

    fn matrix_operation(&mut self, opcode: Opcode, operands: &[Operand]) -> Operand {
        let first = self.type_of(operands[0]);
        let (opcode, ty) = match (opcode, &first, operands) {
            (Opcode::Mul, Type::Scalar(_), &[scalar, matrix]) => {
                return self.matrix_operation(opcode, &[matrix, scalar]);
            }
            (Opcode::Mul, _, &[_, right]) => {
                (Opcode::MatrixMul, first.matrix_product(&self.type_of(right)).unwrap_or(first))
            }
            (Opcode::Transpose, &Type::Matrix(columns, rows, scalar), _) => {
                (opcode, Type::Matrix(rows, columns, scalar))
            }
            (Opcode::Determinant, &Type::Matrix(.., scalar), _) => (opcode, Type::Scalar(scalar)),
            _ => {
                return self.by_column(
                    self.b.module.type_of(operands[0]),
                    operands,
                    |this, columns| this.b.op(opcode, columns),
                );
            }
        };
        let ty = self.b.module.types.intern(ty);
        self.b.typed(opcode, operands, ty)
    }

    fn by_column(
        &mut self,
        ty: TypeId,
        matrices: &[Operand],
        each: impl Fn(&mut Self, &[Operand]) -> Operand,
    ) -> Operand {
        let count = self.b.module.types.part_count(ty).unwrap_or(0);
        let column = |index| {
            let columns: Vec<_> =
                matrices.iter().map(|&matrix| self.b.part(matrix, index)).collect();
            each(self, &columns)
        };
        let columns: Vec<_> = (0..count).map(column).collect();
        self.b.construct(ty, &columns)
    }
}
