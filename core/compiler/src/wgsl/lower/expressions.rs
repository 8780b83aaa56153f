//! Names, and the ways into and out of memory and composites.

use attrium_defs::{Opcode, Property};
use smallvec::SmallVec;

use super::unknown::Role;
use super::{Evaluated, Global, Lanes, Lowerer, Value};
use crate::Diagnostic;
use crate::ir::{AddressSpace, Operand, Scalar, Type};
use crate::nesting::descend;
use crate::wgsl::ast::{Expr, ExprId, ExprKind, List, Operator, Symbol, Unary};
use crate::wgsl::parser::not_a_template;
use crate::wgsl::{Outcome, did_you_mean};

impl Lanes {
    pub(super) fn as_slice(&self) -> &[u8] {
        &self.lanes[..self.len.into()]
    }

    /// Reads letters such as `xzy`, of a vector of `count` elements.
    fn named(letters: &str, count: u8) -> Option<Self> {
        let alphabet =
            ["xyzw", "rgba"].into_iter().find(|it| letters.starts_with(|c| it.contains(c)))?;
        let mut lanes = [0; 4];
        for (at, letter) in letters.chars().enumerate() {
            *lanes.get_mut(at)? = alphabet[..count.into()].find(letter)? as u8;
        }
        Some(Self { lanes, len: letters.len() as u8 })
    }
}

impl Lowerer<'_, '_> {
    /// An expression's value, which is loaded if it is in memory.
    pub(super) fn value(&mut self, id: ExprId) -> Outcome<Value> {
        let evaluated = self.expression(id)?;
        self.load(evaluated)
    }

    pub(super) fn load(&mut self, evaluated: Evaluated) -> Outcome<Value> {
        match evaluated {
            Evaluated::Value(value) => Ok(value),
            Evaluated::Reference(pointer) => {
                let stored = self.b.module.types.stored(self.b.module.type_of(pointer));
                if !self.b.module.types.is_constructible(stored)
                    && !self.b.module.types.is_handle(stored)
                {
                    let is_atomic = self.b.module.atomic_behind(pointer).is_some();
                    let hint = if is_atomic {
                        "; pass its address, with `&`, to a function such as `atomicLoad`"
                    } else {
                        " as a whole"
                    };
                    return self.refuse(format!("{} can't be read{hint}", self.type_name(stored)));
                }
                Ok(self.b.typed(Opcode::Load, [pointer], stored).into())
            }
            Evaluated::Swizzle(pointer, lanes) => {
                let vector = self.b.load(pointer).into();
                self.swizzle(vector, lanes)
            }
        }
    }

    /// It leaves the place at the expression.
    pub(super) fn expression(&mut self, id: ExprId) -> Outcome<Evaluated> {
        let expr = &self.tree[id];
        self.at(expr.span);
        match expr.kind {
            ExprKind::Literal(literal) => {
                if !literal.is_abstract {
                    self.admit(literal.scalar)?;
                }
                let operand = self.b.module.scalar_constant(literal.scalar, literal.bits).into();
                Ok(Evaluated::Value(Value { operand, is_abstract: literal.is_abstract }))
            }
            ExprKind::Local(number, symbol) => self.local(number, symbol),
            ExprKind::Global(symbol, template) => self.global(symbol, template),
            _ => descend(|| self.compound(id)),
        }
    }

    fn compound(&mut self, id: ExprId) -> Outcome<Evaluated> {
        let Expr { kind, span, .. } = self.tree[id];
        let value = match kind {
            ExprKind::Call(callee, arguments) => match self.call(callee, arguments, span, true)? {
                Some(value) => value,
                None => return self.refuse("this function gives no value"),
            },
            ExprKind::Unary(Unary::AddressOf, operand) => {
                let operand = self.expression(operand)?;
                self.at(span);
                self.address_of(operand)?
            }
            ExprKind::Unary(operator, operand) => {
                let operand = self.value(operand)?;
                self.at(span);
                match operator {
                    Unary::Dereference if self.is_pointer(operand) => {
                        return Ok(Evaluated::Reference(operand.operand));
                    }
                    _ => self.unary(operator, operand)?,
                }
            }
            ExprKind::Binary(
                operator @ (Operator::LogicalAnd | Operator::LogicalOr),
                left,
                right,
            ) => self.short_circuit(operator, left, right, span)?,
            ExprKind::Binary(operator, left, right) => {
                let left = self.value(left)?;
                let right = self.value(right)?;
                self.at(span);
                self.binary(operator, left, right)?
            }
            ExprKind::Index(base, index) => {
                let base = self.composite(base)?;
                let index = self.value(index)?;
                self.at(span);
                return self.index(base, index);
            }
            ExprKind::Member(base, name) => {
                let base = self.composite(base)?;
                self.at(span);
                return self.member(base, name);
            }
            ExprKind::Literal(_) | ExprKind::Local(..) | ExprKind::Global(..) => {
                unreachable!("these have no parts")
            }
            ExprKind::Word(_) => unreachable!("only `@attr` has one"),
        };
        Ok(Evaluated::Value(value))
    }

    fn local(&self, number: u32, symbol: Symbol) -> Outcome<Evaluated> {
        if let Some(skip) = self.surroundings.skipping(number) {
            let fault = format!(
                "`continue` can skip the declaration of `{}`, which `continuing` uses",
                &self.tree[symbol]
            );
            return Err(Diagnostic::error(fault).at(skip).label(self.here(), "used here").into());
        }
        Ok(self.locals[number as usize])
    }

    fn global(&self, symbol: Symbol, template: List) -> Outcome<Evaluated> {
        let name = &self.tree[symbol];
        match &self.globals[symbol.0 as usize] {
            Some(Global::Value(_)) if !self.tree[template].is_empty() => {
                self.refuse(not_a_template(name))
            }
            Some(Global::Value(Evaluated::Reference(_))) if self.function.is_none() => {
                self.refuse(format!("`{name}` is a variable, which only a function can use"))
            }
            &Some(Global::Value(value)) => Ok(value),
            Some(Global::LeftOut(stop)) => Err(stop.clone()),
            Some(Global::Type(_)) => {
                self.refuse(format!("`{name}` is a type, where a value is needed"))
            }
            Some(Global::Function { .. } | Global::EntryPoint) => {
                self.refuse(format!("`{name}` is a function, where a value is needed"))
            }
            None => self.unknown(name, Role::Value),
        }
    }

    pub(super) fn is_pointer(&self, value: Value) -> bool {
        matches!(self.b.module[self.type_of(value)], Type::Pointer(..))
    }

    fn address_of(&self, operand: Evaluated) -> Outcome<Value> {
        let module = &*self.b.module;
        let is_element = |pointer| {
            module.producer(pointer).is_some_and(|it| {
                module[it].opcode == Opcode::Access && module.points_into_vector(it)
            })
        };
        let is_handle = |pointer| {
            matches!(module[module.type_of(pointer)], Type::Pointer(AddressSpace::Handle, _))
        };
        match operand {
            Evaluated::Reference(pointer) if is_handle(pointer) => {
                self.refuse("`&` can't take the address of a texture or a sampler")
            }
            Evaluated::Reference(pointer) if !is_element(pointer) => Ok(pointer.into()),
            Evaluated::Value(_) => {
                self.refuse("`&` needs a variable or a part of one, and this is a value")
            }
            _ => self.refuse("`&` can't take the address of an element of a vector"),
        }
    }

    /// What is indexed or has a member picked. A pointer stands for what it points to there.
    fn composite(&mut self, id: ExprId) -> Outcome<Evaluated> {
        Ok(match self.expression(id)? {
            Evaluated::Value(value) if self.is_pointer(value) => {
                Evaluated::Reference(value.operand)
            }
            other => other,
        })
    }

    fn index(&mut self, base: Evaluated, index: Value) -> Outcome<Evaluated> {
        if !self.is_integer(index) {
            return self.refuse(format!("an index is an integer, not {}", self.describe(index)));
        }
        let index = self.concrete(index)?;
        match base {
            Evaluated::Swizzle(pointer, lanes) => {
                let lanes: SmallVec<[_; 4]> =
                    lanes.as_slice().iter().map(|&it| self.b.u32(it.into())).collect();
                let lanes = self.b.gather(&lanes);
                let ty = self.b.module.types.scalar(Scalar::U32);
                let lane = self.apply(Opcode::Access, &[lanes, index], ty, false)?;
                self.part(Evaluated::Reference(pointer), lane, None)
            }
            Evaluated::Value(value) if index.constant().is_none() => {
                let value = self.concrete(value)?.into();
                self.part(Evaluated::Value(value), index, None)
            }
            _ => self.part(base, index, None),
        }
    }

    /// A value, or the pointer of a reference.
    fn operand_of(base: Evaluated) -> Value {
        match base {
            Evaluated::Value(value) => value,
            Evaluated::Reference(pointer) | Evaluated::Swizzle(pointer, _) => pointer.into(),
        }
    }

    /// Only a struct needs the `number` of the part, and only a name can pick a member.
    pub(super) fn part(
        &mut self,
        base: Evaluated,
        index: Operand,
        number: Option<u32>,
    ) -> Outcome<Evaluated> {
        let base = Self::operand_of(base);
        let ty = self.type_of(base);
        let types = &mut self.b.module.types;
        let whole = types.stored(ty);
        let Some(part) = types.part(whole, number) else {
            return self.refuse(format!("{} can't be indexed", self.type_name(whole)));
        };
        let Some((space, _)) = types.pointee(ty) else {
            let operand = self.apply(Opcode::Access, &[base.operand, index], part, false)?;
            return Ok(Evaluated::Value(Value { operand, ..base }));
        };
        let pointer = types.pointer(space, part);
        if matches!(types[whole], Type::Vector(..)) {
            self.b.module.properties.enable(Property::AllowVectorElementPointer);
        }
        self.apply(Opcode::Access, &[base.operand, index], pointer, false).map(Evaluated::Reference)
    }

    pub(super) fn numbered_part(&mut self, base: Evaluated, number: u32) -> Outcome<Evaluated> {
        let index = self.b.u32(number);
        self.part(base, index, Some(number))
    }

    fn member(&mut self, base: Evaluated, symbol: Symbol) -> Outcome<Evaluated> {
        let name = &self.tree[symbol];
        let value = Self::operand_of(base);
        let ty = self.b.module.types.stored(self.type_of(value));
        if let Type::Struct(layout) = &self.b.module[ty] {
            // The structs that built-in functions give are not in the table.
            let search = || layout.members.iter().position(|it| it.name == name);
            let number = self.members.get(&(ty, symbol)).copied();
            if let Some(number) = number.or_else(|| search().map(|at| at as u32)) {
                return self.numbered_part(base, number);
            }
        }
        let lanes = match (base, &self.b.module[ty]) {
            (Evaluated::Swizzle(_, outer), _) => Lanes::named(name, outer.len).map(|it| Lanes {
                lanes: it.lanes.map(|lane| outer.lanes[usize::from(lane)]),
                ..it
            }),
            (_, &Type::Vector(count, _)) => Lanes::named(name, count),
            _ => None,
        };
        match (lanes, base) {
            (None, _) => {
                let hint = match &self.b.module[ty] {
                    Type::Struct(layout) => {
                        did_you_mean(name, layout.members.iter().map(|it| &*it.name))
                    }
                    _ => String::new(),
                };
                self.refuse(format!("{} has no member `{name}`{hint}", self.type_name(ty)))
            }
            (Some(Lanes { lanes, len: 1 }), _) => self.numbered_part(base, lanes[0].into()),
            (Some(lanes), Evaluated::Value(_)) => self.swizzle(value, lanes).map(Evaluated::Value),
            (Some(lanes), _) => Ok(Evaluated::Swizzle(value.operand, lanes)),
        }
    }

    fn swizzle(&mut self, vector: Value, lanes: Lanes) -> Outcome<Value> {
        let mut operands = SmallVec::<[_; 5]>::from_slice(&[vector.operand]);
        operands.extend(lanes.as_slice().iter().map(|&lane| self.b.u32(lane.into())));
        let ty = self.b.module.types.shaped(lanes.len, self.element(vector).scalar);
        Ok(Value { operand: self.apply(Opcode::Swizzle, &operands, ty, false)?, ..vector })
    }
}
