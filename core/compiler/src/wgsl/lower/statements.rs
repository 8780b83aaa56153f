//! Lists of statements, and the statements that own no block.

use attrium_defs::{Opcode, Property};

use super::control::Behaviors;
use super::{Evaluated, Lowerer};
use crate::Span;
use crate::ir::{Number, Operand, Position};
use crate::nesting::descend;
use crate::wgsl::ast::{self, ExprId, ExprKind, Operator, Statement, StatementKind, ValueKind};
use crate::wgsl::{Outcome, fragment_only};

pub(super) fn declares_variable(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Declare(ast::Value { kind: ValueKind::Var(_), .. }, _))
}

impl Lowerer<'_, '_> {
    /// Ends the block that is being written, unless something has.
    pub(super) fn end_with(&mut self, exit: Opcode, operands: &[Operand]) {
        if !matches!(self.b.position, Position::End(block) if self.b.module.is_ended(block)) {
            self.b.effect(exit, operands);
        }
    }

    /// Goes on within a new `scope`, and gives the position to come back to.
    pub(super) fn open_scope(&mut self) -> Position {
        let scope = self.b.effect(Opcode::Scope, []);
        let block = self.b.module.add_block(scope);
        std::mem::replace(&mut self.b.position, Position::End(block))
    }

    pub(super) fn close_scope(&mut self, outer: Option<Position>) {
        if let Some(outer) = outer {
            self.end_with(Opcode::ExitScope, &[]);
            self.b.position = outer;
        }
    }

    /// If they `end_variables`, the first of those and all after it are in a `scope`.
    pub(super) fn statements(
        &mut self,
        statements: &[Statement],
        end_variables: bool,
    ) -> Outcome<Behaviors> {
        let mut behaviors = Behaviors::NEXT;
        let mut outer = None;
        for statement in statements {
            self.at(statement.span);
            if !behaviors.contains(Behaviors::NEXT) {
                self.unreached(|this| this.statement(statement))?;
                continue;
            }
            if end_variables && outer.is_none() && declares_variable(statement) {
                outer = Some(self.open_scope());
            }
            behaviors = (behaviors - Behaviors::NEXT) | self.statement(statement)?;
        }
        self.close_scope(outer);
        Ok(behaviors)
    }

    pub(super) fn statement(
        &mut self,
        &Statement { ref kind, span }: &Statement,
    ) -> Outcome<Behaviors> {
        match *kind {
            StatementKind::Declare(ref declared, ref attributes) => {
                let local = self.local_value(attributes, declared)?;
                self.locals.push(local);
            }
            StatementKind::Assign(target, operator, value) => {
                self.assign(target, operator, Some(value), span)?
            }
            StatementKind::Step(target, operator) => {
                self.assign(target, Some(operator), None, span)?
            }
            StatementKind::Phony(value) => {
                let value = self.value(value)?;
                // A constant is left out, so a number with no suffix needs no type to fit.
                if value.operand.constant().is_none() {
                    self.b.module.properties.enable(Property::AllowPhonyInstructions);
                    self.b.effect(Opcode::Phony, [value.operand]);
                }
            }
            StatementKind::Call(call) => {
                let ExprKind::Call(callee, arguments) = self.tree[call].kind else {
                    unreachable!("the parser saw a call")
                };
                self.call(callee, arguments, span, false)?;
            }
            StatementKind::ConstAssert(condition) => self.const_assert(condition)?,
            StatementKind::Discard => return fragment_only(span, "discard"),
            StatementKind::Block(ref block) => return descend(|| self.statements(block, true)),
            StatementKind::If(ref branches, ref otherwise) => {
                return self.if_statement(branches, otherwise);
            }
            StatementKind::Switch(selector, ref clauses) => {
                return self.switch_statement(selector, clauses, span);
            }
            StatementKind::Loop(ref it) => return self.loop_statement(it, span),
            StatementKind::Break => return self.break_statement(),
            StatementKind::Continue => return self.continue_statement(),
            StatementKind::Return(value) => return self.return_statement(value, span),
        }
        Ok(Behaviors::NEXT)
    }

    /// With no `value`, it is `++` or `--`.
    fn assign(
        &mut self,
        target: ExprId,
        operator: Option<Operator>,
        value: Option<ExprId>,
        span: Span,
    ) -> Outcome {
        let target = self.expression(target)?;
        let (pointer, lanes) = match target {
            Evaluated::Reference(pointer) => (pointer, None),
            Evaluated::Swizzle(pointer, lanes) => (pointer, Some(lanes)),
            Evaluated::Value(it) if self.is_pointer(it) => {
                return self.refuse("a pointer can't be assigned to; write `*` before it");
            }
            Evaluated::Value(_) => {
                return self.refuse("only a `var`, or a part of one, can be assigned to");
            }
        };
        let types = &self.b.module.types;
        let (space, stored) =
            types.pointee(self.b.module.type_of(pointer)).expect("a reference has a pointer");
        if !space.is_writable() {
            let hint =
                if space.is_storage() { "; declare it `var<storage, read_write>`" } else { "" };
            return self.refuse(format!("this memory is read-only{hint}"));
        } else if !types.is_constructible(stored) {
            let hint = if self.b.module.atomic_behind(pointer).is_some() {
                "; use `atomicStore`"
            } else {
                " as a whole"
            };
            return self.refuse(format!("{} can't be assigned to{hint}", self.type_name(stored)));
        }
        let ty = match (lanes, types.shape(stored)) {
            (Some(lanes), Some((_, scalar))) => types.shaped(lanes.len, scalar),
            _ => stored,
        };

        let old = operator.map(|_| self.load(target)).transpose()?;
        let mut new = match (value, self.b.module.types.shape(ty)) {
            (Some(value), _) => self.value(value)?,
            (None, Some((1, scalar))) if scalar.is_integer() => {
                Operand::from(self.b.module.splat_constant(1, scalar, Number::Int(1))).into()
            }
            (None, _) => {
                return self
                    .refuse(format!("`++` and `--` need an integer, not {}", self.type_name(ty)));
            }
        };
        if let Some((operator, old)) = operator.zip(old) {
            self.at(span);
            new = self.binary(operator, old, new)?;
        }
        let new = self.convert(new, ty, || "the assignment".into())?;
        self.at(span);
        match lanes {
            Some(lanes) => self.store_lanes(pointer, lanes.as_slice(), new),
            None => {
                self.b.store(pointer, new);
                Ok(())
            }
        }
    }

    /// It reads the whole vector, and writes the whole vector back.
    fn store_lanes(&mut self, pointer: Operand, lanes: &[u8], new: Operand) -> Outcome {
        if (1..lanes.len()).any(|at| lanes[..at].contains(&lanes[at])) {
            return self.refuse("this assigns to one element twice");
        }
        let old = self.b.load(pointer);
        let mut elements = self.b.elements(old);
        for (&lane, element) in lanes.iter().zip(self.b.elements(new)) {
            elements[usize::from(lane)] = element;
        }
        let whole = self.b.gather(&elements);
        self.b.store(pointer, whole);
        Ok(())
    }
}
