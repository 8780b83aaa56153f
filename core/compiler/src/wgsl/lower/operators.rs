//! Operators.

use attrium_defs::Opcode;
use smallvec::SmallVec;

use super::conversion::Element;
use super::{Evaluated, Known, Lowerer, Value};
use crate::Span;
use crate::ir::{Operand, Position, Scalar, Type, TypeId, signature};
use crate::wgsl::Outcome;
use crate::wgsl::ast::{ExprId, Operator, Unary};

impl Lowerer<'_, '_> {
    /// An instruction with a signature, unless that does not take the operands.
    fn by_signature(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        is_abstract: bool,
    ) -> Outcome<Option<Value>> {
        let Some(results) = signature::results(self.b.module, opcode, operands) else {
            return Ok(None);
        };
        let operand = self.apply(opcode, operands, results[0], is_abstract)?;
        Ok(Some(Value {
            operand,
            is_abstract: is_abstract && self.b.shape(operand).1 != Scalar::Bool,
        }))
    }

    pub(super) fn unary(&mut self, operator: Unary, operand: Value) -> Outcome<Value> {
        let is_bool = self.element(operand).scalar == Scalar::Bool;
        let (sign, opcode) = match operator {
            Unary::Negate => ('-', Some(Opcode::Neg)),
            Unary::Not => ('!', is_bool.then_some(Opcode::Not)),
            Unary::Complement => ('~', (!is_bool).then_some(Opcode::Not)),
            Unary::Dereference => ('*', None),
            Unary::AddressOf => ('&', None),
        };
        if let Some(opcode) = opcode
            && let Some(value) =
                self.by_signature(opcode, &[operand.operand], operand.is_abstract)?
        {
            return Ok(value);
        }
        self.refuse(format!("`{sign}` can't take {}", self.describe(operand)))
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
    ) -> Outcome<Value> {
        let (sign, opcode) = operator.sign_and_opcode();
        let result = match opcode {
            Opcode::Shl | Opcode::Shr => self.shift(opcode, left, right)?,
            _ => self.on_one_element(opcode, left, right)?,
        };
        match result {
            Some(value) => Ok(value),
            None => self.refuse(format!(
                "`{sign}` can't take {} and {}",
                self.describe(left),
                self.describe(right)
            )),
        }
    }

    fn shift(&mut self, opcode: Opcode, mut value: Value, count: Value) -> Outcome<Option<Value>> {
        let Some((lanes, _)) = self.b.module.shape_of(value.operand) else { return Ok(None) };
        let ty = self.b.module.types.shaped(lanes, Scalar::U32);
        let Some(count) = self.try_convert(count, ty)? else { return Ok(None) };
        if count.constant().is_none() {
            value = self.concrete(value)?.into();
        }
        self.by_signature(opcode, &[value.operand, count], value.is_abstract)
    }

    fn on_one_element(
        &mut self,
        opcode: Opcode,
        left: Value,
        right: Value,
    ) -> Outcome<Option<Value>> {
        use Opcode::{Add, Div, Mul, Rem, Sub, Xor};
        let Some(element) = self.common_element([left, right]) else { return Ok(None) };
        let mut operands = [
            self.convert_element(left, element)?.operand,
            self.convert_element(right, element)?.operand,
        ];
        match operands.map(|it| self.b.module.shape_of(it)) {
            _ if opcode == Xor && element.scalar == Scalar::Bool => return Ok(None),
            [Some((m, _)), Some((n, _))]
                if m == n || !matches!(opcode, Add | Sub | Mul | Div | Rem) => {}
            [Some((m, _)), Some((n, _))] => {
                operands = [self.splat(operands[0], n)?, self.splat(operands[1], m)?]
            }
            _ => return self.on_matrices(opcode, operands, element),
        }
        self.by_signature(opcode, &operands, element.is_abstract)
    }

    /// Repeats a scalar in `lanes` elements. Anything else is left as it is.
    pub(super) fn splat(&mut self, value: Operand, lanes: u8) -> Outcome<Operand> {
        match self.b.module.shape_of(value) {
            Some((1, scalar)) if lanes > 1 => self.apply(
                Opcode::Construct,
                &[value; 4][..lanes.into()],
                self.b.module.types.shaped(lanes, scalar),
                false,
            ),
            _ => Ok(value),
        }
    }

    fn on_matrices(
        &mut self,
        opcode: Opcode,
        mut operands: [Operand; 2],
        element: Element,
    ) -> Outcome<Option<Value>> {
        if self.b.module.shape_of(operands[0]).is_some_and(|(lanes, _)| lanes == 1) {
            operands.reverse();
        }
        let [left, right] = operands.map(|it| self.b.module.type_of(it));
        let operand = match (opcode, self.b.module[left].matrix_product(&self.b.module[right])) {
            (Opcode::Mul, Some(product)) => {
                let ty = self.intern(product)?;
                self.apply(Opcode::MatrixMul, &operands, ty, false)?
            }
            (Opcode::Add | Opcode::Sub, _)
                if left == right && matches!(self.b.module[left], Type::Matrix(..)) =>
            {
                self.by_column(opcode, &operands, left)?
            }
            _ => return Ok(None),
        };
        Ok(Some(Value { operand, is_abstract: element.is_abstract }))
    }

    /// The matrix of type `ty` that an instruction on each column of some others gives.
    pub(super) fn by_column(
        &mut self,
        opcode: Opcode,
        matrices: &[Operand],
        ty: TypeId,
    ) -> Outcome<Operand> {
        let types = &self.b.module.types;
        let mut columns = SmallVec::<[_; 4]>::new();
        let (count, column) =
            types.part_count(ty).zip(types.part(ty, None)).expect("it is a matrix");
        for number in 0..count {
            let mut operands = SmallVec::<[_; 2]>::new();
            for &matrix in matrices {
                let column = self.numbered_part(Evaluated::Value(matrix.into()), number)?;
                operands.push(self.load(column)?.operand);
            }
            columns.push(self.apply(opcode, &operands, column, false)?);
        }
        self.apply(Opcode::Construct, &columns, ty, false)
    }

    pub(super) fn condition(&mut self, id: ExprId, user: &str) -> Outcome<Operand> {
        self.value_as(id, self.b.module.types.scalar(Scalar::Bool), || format!("`{user}`"))
    }

    pub(super) fn short_circuit(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Outcome<Value> {
        let (sign, _) = operator.sign_and_opcode();
        let is_or = operator == Operator::LogicalOr;
        let ty = self.b.module.types.scalar(Scalar::Bool);
        let left = self.condition(left, sign)?;
        let decisive = self.b.bool(is_or);
        let ordered = |right| if is_or { [decisive, right] } else { [right, decisive] };
        let right = if left == decisive {
            let outer = std::mem::replace(&mut self.is_skipped, true);
            let right = self.unreached(|this| this.condition(right, sign))?;
            self.is_skipped = outer;
            // The whole is known no sooner than its right side would be.
            if self.known(right) == Known::AtRunTime {
                self.at(span);
                return Ok(self.b.typed(Opcode::Let, [left], ty).into());
            }
            right
        } else {
            self.at(span);
            let statement = self.b.instruction(Opcode::If, &[left], &[ty]);
            let blocks = [(); 2].map(|()| self.b.module.add_block(statement));
            let outer = self.b.position;
            self.b.position = Position::End(blocks[usize::from(is_or)]);
            let right = self.condition(right, sign)?;
            self.b.position = outer;
            self.at(span);
            if self.known(left).max(self.known(right)) == Known::AtRunTime {
                for (block, result) in blocks.into_iter().zip(ordered(right)) {
                    self.b.within(block, |b| b.effect(Opcode::ExitIf, [result]));
                }
                return Ok(Operand::from(self.b.module[statement].results[0]).into());
            }
            self.b.module.destroy(statement);
            right
        };
        self.at(span);
        let [accept, reject] = ordered(right);
        self.apply(Opcode::Select, &[left, accept, reject], ty, false).map(Value::from)
    }
}
