//! A function's body.

use attrium_defs::{Opcode, Property};
use naga::{
    AtomicFunction, Barrier, Expression, GatherMode, Handle, LocalVariable, Statement, SwitchValue,
};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::locals::Locals;
use crate::Diagnostic;
use crate::ir::{BlockId, Case, FunctionId, InstructionId, Operand, Position, Scalar};
use crate::nesting::descend;

pub(super) fn lower_body<'a>(
    lowerer: &mut Lowerer<'a>,
    function: &'a naga::Function,
    id: FunctionId,
) -> Result<(), Diagnostic> {
    let block = lowerer.b.module[id].body;
    let parameters = &lowerer.b.module[block].parameters;
    let argument = |(_, expression): (_, &Expression)| match *expression {
        Expression::FunctionArgument(number) => Some(parameters[number as usize].into()),
        _ => None,
    };
    lowerer.values = function.expressions.iter().map(argument).collect();
    lowerer.expressions = &function.expressions;
    lowerer.b.span = lowerer.b.module[id].span;
    let locals = Locals::new(function);
    let mut body = Body {
        l: lowerer,
        function,
        locals,
        temporaries: FxHashMap::default(),
        break_exit: Opcode::ExitLoop,
        continues: false,
    };
    body.within(block, |body| {
        body.statements(function.body.span_iter())?;
        body.end_with(
            if function.result.is_some() { Opcode::Unreachable } else { Opcode::Return },
            &[],
        );
        Ok(())
    })
}

struct Body<'l, 'a> {
    l: &'l mut Lowerer<'a>,
    function: &'a naga::Function,
    locals: Locals<'a>,
    /// The result of each `&&` and `||`, by the variable that naga keeps it in.
    temporaries: FxHashMap<Handle<LocalVariable>, Operand>,
    /// What `break` is here.
    break_exit: Opcode,
    /// Whether the innermost loop has had a `continue`.
    continues: bool,
}

fn start(span: naga::Span) -> usize {
    span.to_range().unwrap_or_default().start
}

impl<'a> Body<'_, 'a> {
    fn within(
        &mut self,
        block: BlockId,
        lower: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let outer = std::mem::replace(&mut self.l.b.position, Position::End(block));
        let mark = self.locals.mark();
        descend(|| lower(self))?;
        self.locals.leave_open(mark);
        self.l.b.position = outer;
        Ok(())
    }

    fn is_ended(&self) -> bool {
        matches!(self.l.b.position, Position::End(block) if self.l.b.module.is_ended(block))
    }

    fn end_with(&mut self, exit: Opcode, operands: &[Operand]) {
        if !self.is_ended() {
            self.l.b.effect(exit, operands);
        }
    }

    /// Lowers statements up to the first that leaves the block.
    fn statements(
        &mut self,
        statements: impl Iterator<Item = (&'a Statement, &'a naga::Span)>,
    ) -> Result<(), Diagnostic> {
        let outer = self.l.b.span;
        for (statement, &span) in statements {
            if self.is_ended() {
                break;
            }
            self.l.b.span = super::span(span).or(outer);
            self.statement(statement, span)?;
        }
        self.l.b.span = outer;
        Ok(())
    }

    fn scoped(&mut self, block: &'a naga::Block) -> Result<(), Diagnostic> {
        let mark = self.locals.mark();
        descend(|| self.statements(block.span_iter()))?;
        self.locals.close(self.l, mark);
        Ok(())
    }

    fn branch(
        &mut self,
        block: BlockId,
        source: &'a naga::Block,
        exit: Opcode,
    ) -> Result<(), Diagnostic> {
        self.within(block, |this| this.scoped(source).map(|()| this.end_with(exit, &[])))
    }

    fn operand(&mut self, handle: Handle<Expression>) -> Result<Operand, Diagnostic> {
        self.locals.declare_for(self.l, handle)?;
        self.l.operand(handle)
    }

    /// Records what an expression became, under the name that a `let` gave it.
    fn define(&mut self, handle: Handle<Expression>, operand: Operand) {
        self.l.values[handle.index()] = Some(operand);
        let module = &mut *self.l.b.module;
        match (self.function.named_expressions.get(&handle).map(String::as_str), operand) {
            (Some("phony"), _) => {
                module.properties.enable(Property::AllowPhonyInstructions);
                self.l.b.effect(Opcode::Phony, [operand]);
            }
            (Some(name), Operand::Value(value)) if module[value].name.is_none() => {
                module.set_name(value, Some(name))
            }
            _ => {}
        }
    }

    fn emit(&mut self, handle: Handle<Expression>) -> Result<(), Diagnostic> {
        if let Expression::Load { pointer }
        | Expression::Access { base: pointer, .. }
        | Expression::AccessIndex { base: pointer, .. } = self.function.expressions[handle]
        {
            if let Some(&result) =
                self.locals.temporary(pointer).and_then(|variable| self.temporaries.get(&variable))
            {
                self.define(handle, result);
                return Ok(());
            }
            self.locals.declare_for(self.l, pointer)?;
        }
        let value = self.l.operand(handle)?;
        self.define(handle, value);
        Ok(())
    }

    fn statement(&mut self, statement: &'a Statement, span: naga::Span) -> Result<(), Diagnostic> {
        if matches!(
            statement,
            Statement::Block(_) | Statement::If { .. } | Statement::Switch { .. }
        ) {
            self.locals.declare_up_to(self.l, start(span))?;
        }
        match *statement {
            Statement::Emit(ref range) => range.clone().try_for_each(|handle| self.emit(handle))?,
            Statement::Block(ref block) => self.scoped(block)?,
            Statement::If { condition, ref accept, ref reject } => {
                self.conditional(condition, [accept, reject])?
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases)?,
            Statement::Loop { ref body, ref continuing, break_if } => {
                // The span of a `for` takes in its counter, which is declared outside the loop.
                let first = body
                    .span_iter()
                    .find(|(statement, _)| !matches!(statement, Statement::Emit(_)));
                self.locals
                    .declare_up_to(self.l, start(first.map_or(span, |(_, &first)| first)))?;
                self.repeat(body, continuing, break_if)?;
                self.locals.close_counter(self.l, start(span));
            }
            Statement::Break => self.end_with(self.break_exit, &[]),
            Statement::Continue => {
                self.continues = true;
                self.end_with(Opcode::Continue, &[]);
            }
            // naga adds a return to each way out of the function. One at the end is enough.
            Statement::Return { value: None } if !span.is_defined() => {}
            Statement::Return { value } => {
                let value = self.l.operands(value)?;
                self.end_with(Opcode::Return, &value);
            }
            Statement::Store { pointer, value } => {
                let (pointer, value) = (self.operand(pointer)?, self.operand(value)?);
                let is_atomic = self.l.b.module.atomic_behind(pointer).is_some();
                self.l.b.effect(
                    if is_atomic { Opcode::AtomicStore } else { Opcode::Store },
                    [pointer, value],
                );
            }
            Statement::Call { function, ref arguments, result } => {
                let arguments: Vec<_> = arguments
                    .iter()
                    .map(|&argument| self.operand(argument))
                    .collect::<Result<_, _>>()?;
                let callee = self.l.function(function)?;
                if let Some((result, value)) = result.zip(self.l.b.call(callee, &arguments)) {
                    self.define(result, value);
                }
            }
            Statement::Atomic { pointer, fun, value, result } => {
                self.atomic(pointer, fun, value, result)?
            }
            Statement::ControlBarrier(barrier) | Statement::MemoryBarrier(barrier) => {
                self.barrier(barrier)?
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                let pointer = self.operand(pointer)?;
                self.barrier(Barrier::WORK_GROUP)?;
                let value = self.l.load(pointer);
                self.define(result, value);
                self.barrier(Barrier::WORK_GROUP)?;
            }
            Statement::SubgroupBallot { result, predicate } => {
                let predicate = predicate
                    .map(|it| self.operand(it))
                    .transpose()?
                    .unwrap_or_else(|| self.l.b.bool(true));
                self.instruction(result, Opcode::SubgroupBallot, &[predicate]);
            }
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                let (opcode, argument) = (
                    self.l.opcode(format_args!("{collective_op:?} {op:?}"))?,
                    self.operand(argument)?,
                );
                self.instruction(result, opcode, &[argument]);
            }
            Statement::SubgroupGather { mode, argument, result } => {
                self.gather(mode, argument, result)?
            }
            Statement::SubgroupBallotFindBit { .. } => {
                return Err(self.l.unsupported("searching a ballot"));
            }
            Statement::Kill => return Err(self.l.unsupported("`discard`")),
            Statement::ImageStore { .. } | Statement::ImageAtomic { .. } => {
                return Err(self.l.unsupported("textures and samplers"));
            }
            Statement::RayQuery { .. }
            | Statement::RayPipelineFunction(_)
            | Statement::HitObject { .. } => {
                return Err(self.l.unsupported("ray tracing"));
            }
            Statement::CooperativeStore { .. } => {
                return Err(self.l.unsupported("cooperative matrices"));
            }
            Statement::DebugPrintf { .. } => return Err(self.l.unsupported("`debugPrintf`")),
        }
        Ok(())
    }

    fn instruction(&mut self, result: Handle<Expression>, opcode: Opcode, operands: &[Operand]) {
        let value = self.l.b.op(opcode, operands);
        self.define(result, value);
    }

    fn add_block(&mut self, statement: InstructionId) -> BlockId {
        self.l.b.module.add_block(statement)
    }

    fn conditional(
        &mut self,
        condition: Handle<Expression>,
        branches: [&'a naga::Block; 2],
    ) -> Result<(), Diagnostic> {
        let condition = self.operand(condition)?;
        let last_store = |branch: &naga::Block| match *branch.last()? {
            Statement::Store { pointer, value } => Some((self.locals.temporary(pointer)?, value)),
            _ => None,
        };
        let [Some((variable, accept)), Some((_, reject))] = branches.map(last_store) else {
            let statement = self.l.b.effect(Opcode::If, [condition]);
            return branches.into_iter().try_for_each(|branch| {
                let block = self.add_block(statement);
                self.branch(block, branch, Opcode::ExitIf)
            });
        };

        // `&&` or `||`: what each branch stores becomes the result of the `if`.
        let statement = self.l.b.instruction(
            Opcode::If,
            &[condition],
            &[self.l.b.module.types.scalar(Scalar::Bool)],
        );
        for (branch, value) in branches.into_iter().zip([accept, reject]) {
            let block = self.add_block(statement);
            self.within(block, |this| {
                this.statements(branch.span_iter().take(branch.len() - 1))?;
                this.operand(value).map(|value| this.end_with(Opcode::ExitIf, &[value]))
            })?;
        }
        self.temporaries.insert(variable, self.l.b.module[statement].results[0].into());
        Ok(())
    }

    fn switch(
        &mut self,
        selector: Handle<Expression>,
        cases: &'a [naga::SwitchCase],
    ) -> Result<(), Diagnostic> {
        let selector = self.operand(selector)?;
        let (statement, scalar) =
            (self.l.b.effect(Opcode::Switch, [selector]), self.l.b.shape(selector).1);
        let outer = std::mem::replace(&mut self.break_exit, Opcode::ExitSwitch);
        // naga spells `case 1, 2` as an empty case that falls through to the next.
        for group in cases.split_inclusive(|case| !case.fall_through) {
            let module = &mut *self.l.b.module;
            let selects = |case: &naga::SwitchCase| match case.value {
                SwitchValue::I32(value) => {
                    Case::Value(module.scalar_constant(scalar, value as u64))
                }
                SwitchValue::U32(value) => {
                    Case::Value(module.scalar_constant(scalar, value.into()))
                }
                SwitchValue::Default => Case::Default,
            };
            let selectors = group.iter().map(selects).collect();
            let block = module.add_case(statement, selectors);
            self.branch(block, &group[group.len() - 1].body, Opcode::ExitSwitch)?;
        }
        self.break_exit = outer;
        Ok(())
    }

    fn repeat(
        &mut self,
        body: &'a naga::Block,
        continuing: &'a naga::Block,
        break_if: Option<Handle<Expression>>,
    ) -> Result<(), Diagnostic> {
        let statement = self.l.b.effect(Opcode::Loop, []);
        let blocks = [self.add_block(statement), self.add_block(statement)];
        let outer = (
            std::mem::replace(&mut self.break_exit, Opcode::ExitLoop),
            std::mem::take(&mut self.continues),
        );
        self.within(blocks[0], |this| {
            // The continuing block sees the body's variables, so it keeps them from a scope.
            if continuing.is_empty() && break_if.is_none() {
                this.scoped(body)?
            } else {
                this.statements(body.span_iter())?
            }
            this.continues |= !this.is_ended();
            this.end_with(Opcode::Continue, &[]);
            Ok(())
        })?;
        self.within(blocks[1], |this| {
            // If it is never reached, it may use what was left out after the body's `break`.
            if this.continues {
                this.statements(continuing.span_iter())?;
                if let Some(condition) = break_if {
                    let condition = this.operand(condition)?;
                    this.end_with(Opcode::BreakIf, &[condition]);
                }
            }
            this.end_with(Opcode::NextIteration, &[]);
            Ok(())
        })?;
        (self.break_exit, self.continues) = outer;
        Ok(())
    }

    fn atomic(
        &mut self,
        pointer: Handle<Expression>,
        function: AtomicFunction,
        value: Handle<Expression>,
        result: Option<Handle<Expression>>,
    ) -> Result<(), Diagnostic> {
        let (pointer, value) = (self.operand(pointer)?, self.operand(value)?);
        let old = match (function, result.map(|result| &self.function.expressions[result])) {
            (
                AtomicFunction::Exchange { compare: Some(compare) },
                Some(&Expression::AtomicResult { ty, .. }),
            ) => {
                let compare = self.operand(compare)?;
                self.l.as_struct(Opcode::AtomicCompareExchange, &[pointer, compare, value], ty)?
            }
            (AtomicFunction::Exchange { compare: None }, _) => {
                self.l.b.op(Opcode::AtomicExchange, [pointer, value])
            }
            _ => self.l.b.op(self.l.opcode(format_args!("Atomic {function:?}"))?, [pointer, value]),
        };
        if let Some(result) = result {
            self.define(result, old);
        }
        Ok(())
    }

    fn barrier(&mut self, barrier: Barrier) -> Result<(), Diagnostic> {
        let opcode = match barrier {
            Barrier::WORK_GROUP => Opcode::WorkgroupBarrier,
            Barrier::STORAGE => Opcode::StorageBarrier,
            Barrier::SUB_GROUP => Opcode::SubgroupBarrier,
            _ => return Err(self.l.unsupported("texture barriers")),
        };
        self.l.b.effect(opcode, []);
        Ok(())
    }

    fn gather(
        &mut self,
        mode: GatherMode,
        argument: Handle<Expression>,
        result: Handle<Expression>,
    ) -> Result<(), Diagnostic> {
        let mut operands = vec![self.operand(argument)?];
        let (opcode, lane) = match mode {
            GatherMode::BroadcastFirst => (Opcode::SubgroupBroadcastFirst, None),
            GatherMode::Broadcast(lane) | GatherMode::Shuffle(lane) => {
                (Opcode::SubgroupShuffle, Some(lane))
            }
            GatherMode::ShuffleDown(lane) => (Opcode::SubgroupShuffleDown, Some(lane)),
            GatherMode::ShuffleUp(lane) => (Opcode::SubgroupShuffleUp, Some(lane)),
            GatherMode::ShuffleXor(lane) => (Opcode::SubgroupShuffleXor, Some(lane)),
            GatherMode::QuadBroadcast(lane) => (Opcode::QuadBroadcast, Some(lane)),
            GatherMode::QuadSwap(direction) => {
                operands.push(self.l.b.u32(direction as u32));
                (Opcode::QuadSwap, None)
            }
        };
        if let Some(lane) = lane {
            let lane = self.operand(lane)?;
            operands.push(self.l.b.convert(lane, Scalar::U32));
        }
        self.instruction(result, opcode, &operands);
        Ok(())
    }
}
