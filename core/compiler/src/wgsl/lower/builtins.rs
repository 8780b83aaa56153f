//! Built-in functions. Most find their opcode by the table's `Wgsl` column, and take what its
//! signature does.

use std::sync::LazyLock;

use attrium_defs::{Opcode, ScalarClass, SignatureTerm as Term, SubgroupUse, op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::calls::Call;
use super::conversion::Element;
use super::unknown::Role;
use super::{Known, Lowerer, Value};
use crate::Span;
use crate::ir::{
    AddressSpace, ArrayLength, Operand, Scalar, Type, TypeId, signature, takes_texture,
};
use crate::wgsl::Outcome;
use crate::wgsl::ast::ExprId;

static OPCODES: LazyLock<FxHashMap<&str, Opcode>> = LazyLock::new(|| {
    let tabled = Opcode::ALL.iter().map(|&opcode| (opcode.attrs().get(op::WGSL), opcode));
    let others = [
        ("subgroupBroadcast", Opcode::SubgroupShuffle),
        ("quadSwapX", Opcode::QuadSwap),
        ("quadSwapY", Opcode::QuadSwap),
        ("quadSwapDiagonal", Opcode::QuadSwap),
        ("workgroupUniformLoad", Opcode::Load),
    ];
    tabled.filter(|(name, _)| !name.is_empty()).chain(others).collect()
});

pub(super) fn builtin_names() -> impl Iterator<Item = &'static str> {
    OPCODES.keys().copied()
}

/// The result of a call, which may be nothing; or `None` if the function can't take its arguments.
type Attempt = Outcome<Option<Option<Value>>>;

fn gives(operand: Operand, is_abstract: bool) -> Attempt {
    Ok(Some(Some(Value { operand, is_abstract })))
}

impl Lowerer<'_, '_> {
    /// The result, if there is one, and whether it must be used.
    pub(super) fn builtin(
        &mut self,
        name: &str,
        template: &[ExprId],
        arguments: &[ExprId],
        span: Span,
    ) -> Outcome<(Option<Value>, bool)> {
        let Some(&opcode) = OPCODES.get(name) else { return self.unknown(name, Role::Function) };
        let columns = opcode.attrs();
        if !columns.get(op::PURE) && self.function.is_none() {
            return self
                .refuse(format!("`{name}` runs with the shader, so only a function can call it"));
        }
        let target = match (opcode, template) {
            (Opcode::Bitcast, &[ty]) => Some(self.ty(ty)?),
            (Opcode::Bitcast, _) => {
                return self.refuse("this function is written `bitcast<T>(value)`");
            }
            (_, []) => None,
            _ => return self.refuse(format!("`{name}` takes no template list")),
        };
        let call = Call { name, arguments, values: self.arguments(arguments, span)? };
        if takes_texture(opcode) {
            let result = self.texture_call(opcode, &call)?;
            return Ok((result, result.is_some()));
        }
        let values = &call.values;
        let attempt = match (opcode, &values[..], target) {
            (_, &[value], Some(ty)) => self.bitcast(value, ty),
            (Opcode::ArrayLength, &[array], _) => self.array_length(array),
            (Opcode::Load, &[pointer], _) => self.workgroup_uniform_load(pointer),
            (Opcode::Transpose | Opcode::Determinant, &[matrix], _) => {
                self.of_matrix(opcode, matrix)
            }
            (
                Opcode::Bitcast
                | Opcode::ArrayLength
                | Opcode::Load
                | Opcode::Transpose
                | Opcode::Determinant,
                ..,
            ) => Ok(None),
            (Opcode::All | Opcode::Any, &[value], _)
                if self.b.module.shape_of(value.operand) == Some((1, Scalar::Bool)) =>
            {
                gives(value.operand, false)
            }
            (Opcode::Select, &[reject, accept, condition], _) => {
                self.tabled(opcode, &[condition, accept, reject])
            }
            (Opcode::SubgroupBallot, [], _) => {
                let all = self.b.bool(true).into();
                self.tabled(opcode, &[all])
            }
            (Opcode::QuadSwap, _, _) => {
                let direction = match name {
                    "quadSwapX" => 0,
                    "quadSwapY" => 1,
                    _ => 2,
                };
                let direction = self.b.u32(direction).into();
                self.tabled(opcode, &[&values[..], &[direction]].concat())
            }
            (Opcode::SubgroupShuffle | Opcode::QuadBroadcast, &[value, lane], _)
                if self.is_integer(lane) =>
            {
                if name.ends_with("Broadcast") && lane.operand.constant().is_none() {
                    return self.refuse(format!("the lane of `{name}` is a constant"));
                }
                let lane = self.conversion(lane, self.b.module.types.scalar(Scalar::U32))?;
                self.tabled(opcode, &[value, lane.into()])
            }
            _ => self.tabled(opcode, values),
        };
        let Some(result) = attempt? else { return self.refuse_builtin(opcode, &call) };
        if name == "subgroupBroadcast" {
            let shuffle = result.and_then(|it| self.b.module.producer(it.operand));
            self.lowered.broadcasts.extend(shuffle);
        }
        // Only the atomic functions are called for their effect alone.
        let must_use = result.is_some() && !columns.get(op::OPERANDS).contains(Term::Atomic);
        Ok((result, must_use))
    }

    /// What the `T` of a signature is made of.
    fn element_of_call(&self, opcode: Opcode, values: &[Value]) -> Option<Element> {
        use Opcode::*;
        let columns = opcode.attrs();
        let terms = columns.get(op::OPERANDS);
        if terms.get(0) == Some(Term::Atomic) {
            return self.b.module.atomic_behind(values[0].operand).map(Element::from);
        } else if !terms.contains(Term::T) {
            return Some(Scalar::U32.into());
        }
        let of_t =
            terms.iter().zip(values).filter(|(term, _)| matches!(term, Term::T | Term::Element));
        let mut element = self.common_element(of_t.map(|(_, &value)| value))?;
        if element == Element::ABSTRACT_INT && !columns.get(op::OVER).contains(ScalarClass::Signed)
        {
            element = Element::ABSTRACT_FLOAT;
        }
        let needs_width = match opcode {
            CountOneBits | CountLeadingZeros | CountTrailingZeros | FirstLeadingBit
            | FirstTrailingBit | ReverseBits | ExtractBits | InsertBits | QuantizeToF16 => true,
            Ldexp => !values[1].is_abstract,
            _ => !columns.get(op::PURE) || values.iter().any(|it| it.operand.constant().is_none()),
        };
        if needs_width {
            element = element.concrete();
        }
        (opcode != QuantizeToF16 || element.scalar == Scalar::F32).then_some(element)
    }

    fn tabled(&mut self, opcode: Opcode, values: &[Value]) -> Attempt {
        let terms = opcode.attrs().get(op::OPERANDS);
        if terms.len() != values.len() {
            return Ok(None);
        }
        let Some(element) = self.element_of_call(opcode, values) else { return Ok(None) };
        let first = terms.iter().zip(values).find(|&(term, _)| term == Term::T);
        let lanes = first
            .and_then(|(_, it)| self.b.module.shape_of(it.operand))
            .map_or(1, |(lanes, _)| lanes);
        let mut operands = SmallVec::<[_; 4]>::new();
        for (term, &(mut value)) in terms.iter().zip(values) {
            if term == Term::Atomic {
                operands.push(value.operand);
                continue;
            }
            // One scalar may serve each lane here.
            if matches!((opcode, operands.len()), (Opcode::Select, 0) | (Opcode::Mix, 2)) {
                value.operand = self.splat(value.operand, lanes)?;
            }
            let (lanes, scalar) = signature::shape(term, lanes, element.scalar);
            let ty = self.b.module.types.shaped(lanes, scalar);
            let Some(operand) = self.try_convert(value, ty)? else { return Ok(None) };
            operands.push(operand);
        }
        let Some(mut types) = signature::results(self.b.module, opcode, &operands) else {
            return Ok(None);
        };
        if opcode == Opcode::Select
            && types[0] == self.b.module.types.scalar(Scalar::Bool)
            && operands.iter().map(|&it| self.known(it)).max() == Some(Known::WithOverrides)
        {
            return gives(self.select_among_overrides(&operands, types[0])?, false);
        }
        let whole = (types.len() > 1).then(|| self.result_struct(opcode, lanes, element));
        if let Some(whole) = whole {
            types[1] = self.b.module.types.part(whole, Some(1)).expect("it has two members");
        }
        let results = if opcode.attrs().get(op::PURE) {
            self.apply_all(opcode, &operands, &types, element.is_abstract)?
        } else {
            if opcode.attrs().get(op::SUBGROUP) != SubgroupUse::None {
                self.check_operands(opcode, &operands)?;
            }
            let instruction = self.b.instruction(opcode, &operands, &types);
            self.b.module[instruction].results.iter().map(|&it| it.into()).collect()
        };
        match (whole, results.first()) {
            (Some(whole), _) => {
                gives(self.apply(Opcode::Construct, &results, whole, false)?, element.is_abstract)
            }
            (None, Some(&result)) => gives(result, element.is_abstract),
            (None, None) => Ok(Some(None)),
        }
    }

    /// In the root block, `select` on bools stands for `&&` and `||`, and so may skip an operand
    /// and the errors in it. WGSL's own `select` skips nothing, so it is spelt out there.
    fn select_among_overrides(&mut self, operands: &[Operand], ty: TypeId) -> Outcome<Operand> {
        let otherwise = self.apply(Opcode::Not, &operands[..1], ty, false)?;
        let accepted = self.apply(Opcode::And, &operands[..2], ty, false)?;
        let rejected = self.apply(Opcode::And, &[otherwise, operands[2]], ty, false)?;
        self.apply(Opcode::Or, &[accepted, rejected], ty, false)
    }

    fn bitcast(&mut self, value: Value, ty: TypeId) -> Attempt {
        let Some((from_lanes, _)) = self.b.module.shape_of(value.operand) else { return Ok(None) };
        let Some((to_lanes, to)) = self.b.module.types.shape(ty) else {
            return self.refuse(format!(
                "`bitcast` gives a number or a vector, not {}",
                self.type_name(ty)
            ));
        };
        let fits = |from: Scalar| {
            u32::from(from_lanes) * from.bits() == u32::from(to_lanes) * to.bits()
                && from != Scalar::Bool
                && to != Scalar::Bool
        };
        let has_f16 = self.tree.enabled.contains(&"f16");
        let element = match self.element(value) {
            own if own.is_abstract && has_f16 && fits(Scalar::F16) => Scalar::F16.into(),
            Element::ABSTRACT_INT if to == Scalar::U32 => to.into(),
            own => own.concrete(),
        };
        if !fits(element.scalar) {
            let (from, to) = (self.describe(value), self.type_name(ty));
            return self.refuse(format!("{from} can't be read as the bits of {to}"));
        }
        let value = self.convert_element(value, element)?;
        if self.type_of(value) == ty {
            return gives(value.operand, false);
        }
        gives(self.apply(Opcode::Bitcast, &[value.operand], ty, false)?, false)
    }

    fn of_matrix(&mut self, opcode: Opcode, matrix: Value) -> Attempt {
        let ty = match self.b.module[self.type_of(matrix)] {
            Type::Matrix(columns, rows, scalar) if opcode == Opcode::Transpose => {
                Type::Matrix(rows, columns, scalar)
            }
            Type::Matrix(columns, rows, scalar) if columns == rows => Type::Scalar(scalar),
            _ => return Ok(None),
        };
        let ty = self.intern(ty)?;
        gives(self.apply(opcode, &[matrix.operand], ty, false)?, matrix.is_abstract)
    }

    fn array_length(&mut self, array: Value) -> Attempt {
        match self.b.module.types.pointee(self.type_of(array)).map(|(_, ty)| &self.b.module[ty]) {
            Some(Type::Array(_, ArrayLength::Runtime)) => {
                gives(self.b.array_length(array.operand), false)
            }
            _ => Ok(None),
        }
    }

    fn workgroup_uniform_load(&mut self, pointer: Value) -> Attempt {
        let Type::Pointer(AddressSpace::Workgroup, stored) = self.b.module[self.type_of(pointer)]
        else {
            return Ok(None);
        };
        let (opcode, ty) = match self.b.module[stored] {
            Type::Atomic(scalar) => (Opcode::AtomicLoad, self.b.module.types.scalar(scalar)),
            _ if self.b.module.types.is_constructible(stored) => (Opcode::Load, stored),
            _ => return Ok(None),
        };
        self.b.effect(Opcode::WorkgroupBarrier, []);
        let load = self.b.instruction(opcode, &[pointer.operand], &[ty]);
        self.b.effect(Opcode::WorkgroupBarrier, []);
        self.lowered.uniform_loads.insert(load);
        gives(self.b.module[load].results[0].into(), false)
    }
}
