//! Puts a function's variables back in their scopes. naga lists them all at the top, so each is
//! declared when the lowering passes the place of its declaration in the text.

use std::cmp::Reverse;

use attrium_defs::Opcode;
use naga::{Expression, Handle, LocalVariable};
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::Diagnostic;
use crate::ir::{AddressSpace, Builder, InstructionId};

pub(super) struct Locals<'a> {
    function: &'a naga::Function,
    /// The expressions that point to each variable.
    pointers: FxHashMap<Handle<LocalVariable>, Vec<Handle<Expression>>>,
    /// The variables still to declare, each with the end of its declaration. The next is last.
    undeclared: Vec<(usize, Handle<LocalVariable>)>,
    /// The `var`s that no `scope` holds yet, oldest first.
    open: Vec<InstructionId>,
}

impl<'a> Locals<'a> {
    pub(super) fn new(function: &'a naga::Function) -> Self {
        let mut pointers = FxHashMap::<_, Vec<_>>::default();
        for (handle, expression) in function.expressions.iter() {
            if let Expression::LocalVariable(variable) = *expression {
                pointers.entry(variable).or_default().push(handle);
            }
        }
        let named = function
            .local_variables
            .iter()
            .filter(|(handle, it)| it.name.is_some() && pointers.contains_key(handle));
        let end =
            |handle| function.local_variables.get_span(handle).to_range().unwrap_or_default().end;
        let mut undeclared: Vec<_> = named.map(|(handle, _)| (end(handle), handle)).collect();
        undeclared.sort_by_key(|&(end, _)| Reverse(end));
        Self { function, pointers, undeclared, open: Vec::new() }
    }

    /// Declares each variable whose declaration ends by this offset in the text.
    pub(super) fn declare_up_to(
        &mut self,
        lowerer: &mut Lowerer<'_>,
        offset: usize,
    ) -> Result<(), Diagnostic> {
        while let Some((_, handle)) = self.undeclared.pop_if(|(end, _)| *end <= offset) {
            let variable = &self.function.local_variables[handle];
            let pointer =
                lowerer.at(self.function.local_variables.get_span(handle), |lowerer| {
                    let (ty, initializer) = (
                        lowerer.ty(variable.ty)?,
                        variable.init.map(|init| lowerer.operand(init)).transpose()?,
                    );
                    Ok::<_, Diagnostic>(lowerer.b.var(AddressSpace::Function, ty, initializer))
                })?;
            lowerer.b.module.set_name(pointer, variable.name.as_deref());
            self.open.extend(lowerer.b.module.producer(pointer.into()));
            for expression in &self.pointers[&handle] {
                lowerer.values[expression.index()] = Some(pointer.into());
            }
        }
        Ok(())
    }

    /// Declares the variable that an expression points to, if it is one and is still undeclared.
    pub(super) fn declare_for(
        &mut self,
        lowerer: &mut Lowerer<'_>,
        pointer: Handle<Expression>,
    ) -> Result<(), Diagnostic> {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(variable) if lowerer.values[pointer.index()].is_none() => {
                self.declare_up_to(
                    lowerer,
                    self.function
                        .local_variables
                        .get_span(variable)
                        .to_range()
                        .unwrap_or_default()
                        .end,
                )
            }
            _ => Ok(()),
        }
    }

    /// The variable that naga made for the result of `&&` or `||`, if an expression points to one.
    pub(super) fn temporary(&self, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(variable)
                if self.function.local_variables[variable].name.is_none() =>
            {
                Some(variable)
            }
            _ => None,
        }
    }

    /// A mark for [`close`](Self::close) and [`leave_open`](Self::leave_open).
    pub(super) fn mark(&self) -> usize {
        self.open.len()
    }

    /// Leaves the variables since `mark` to the scope around their block.
    pub(super) fn leave_open(&mut self, mark: usize) {
        self.open.truncate(mark);
    }

    /// Ends the variables since `mark`: the first, and the rest of its block, move to a `scope`.
    pub(super) fn close(&mut self, lowerer: &mut Lowerer<'_>, mark: usize) {
        let Some(first) = self.open.drain(mark..).next() else { return };
        let module = &mut *lowerer.b.module;
        let mut b = Builder::before(module, first);
        let scope = b.effect(Opcode::Scope, []);
        let block = b.module.add_block(scope);
        b.module.move_tail(Some(first), block);
        if !b.module.is_ended(block) {
            b.within(block, |b| b.effect(Opcode::ExitScope, []));
        }
    }

    /// Ends the counter of a `for` loop, which naga declares before the loop that was just lowered.
    pub(super) fn close_counter(&mut self, lowerer: &mut Lowerer<'_>, loop_start: usize) {
        let is_counter = |&last: &InstructionId| {
            lowerer.b.module[last].span.is_some_and(|span| span.range().start > loop_start)
        };
        if self.open.last().is_some_and(is_counter) {
            self.close(lowerer, self.open.len() - 1);
        }
    }
}
