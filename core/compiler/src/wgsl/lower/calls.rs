//! Calls: of a type, of a built-in function, or of one of the module's own.

use smallvec::SmallVec;

use super::types::Predeclared;
use super::{Global, Lowerer, Value};
use crate::Span;
use crate::ir::FunctionId;
use crate::wgsl::Outcome;
use crate::wgsl::ast::{ExprId, ExprKind, List};

pub(super) type Values = SmallVec<[Value; 4]>;

/// A call of a type or of a built-in function, whose arguments have been lowered.
pub(super) struct Call<'c> {
    pub(super) name: &'c str,
    pub(super) arguments: &'c [ExprId],
    pub(super) values: Values,
}

impl Lowerer<'_, '_> {
    /// The result, if there is one. It leaves the place at the call.
    pub(super) fn call(
        &mut self,
        callee: ExprId,
        arguments: List,
        span: Span,
        is_used: bool,
    ) -> Outcome<Option<Value>> {
        let tree = self.tree;
        self.at(tree[callee].span);
        let ExprKind::Global(symbol, template) = tree[callee].kind else {
            return self.refuse("this is a value, so it can't be called");
        };
        let name = &tree[symbol];
        let arguments = &tree[arguments];
        let template = &tree[template];
        let (result, must_use) = match (&self.globals[symbol.0 as usize], Predeclared::named(name))
        {
            (&Some(Global::Function { id, must_use }), _) if template.is_empty() => {
                (self.user_call(id, name, arguments, span)?, must_use)
            }
            (Some(Global::Function { .. }), _) => {
                return self.refuse(format!("`{name}` takes no template list"));
            }
            (Some(Global::EntryPoint), _) => {
                return self.refuse(format!("`{name}` is an entry point, so it can't be called"));
            }
            (Some(Global::Value(_)), _) => {
                return self.refuse(format!("`{name}` is a value, so it can't be called"));
            }
            (None, Some(generic)) if generic.infers_element() && template.is_empty() => {
                let call = Call { name, arguments, values: self.arguments(arguments, span)? };
                match self.construct_inferred(generic, &call.values)? {
                    None => return self.refuse_constructor(None, &call),
                    value => (value, true),
                }
            }
            (Some(_), _) | (None, Some(_)) => {
                let ty = self.ty(callee)?;
                let call = Call { name, arguments, values: self.arguments(arguments, span)? };
                match self.construct(ty, &call.values)? {
                    None => return self.refuse_constructor(Some(ty), &call),
                    Some(operand) => (Some(operand.into()), true),
                }
            }
            (None, None) => self.builtin(name, template, arguments, span)?,
        };
        if must_use && !is_used {
            return self.refuse(format!("the result of `{name}` must be used; `_ =` discards it"));
        }
        Ok(result)
    }

    /// It leaves the place at `call`.
    pub(super) fn arguments(&mut self, arguments: &[ExprId], call: Span) -> Outcome<Values> {
        let values = arguments.iter().map(|&argument| self.value(argument)).collect();
        self.at(call);
        values
    }

    fn user_call(
        &mut self,
        callee: FunctionId,
        name: &str,
        arguments: &[ExprId],
        span: Span,
    ) -> Outcome<Option<Value>> {
        let Some(caller) = self.function else {
            return self
                .refuse(format!("`{name}` runs with the shader, so only a function can call it"));
        };
        let body = self.b.module[callee].body;
        let wanted = self.b.module[body].parameters.len();
        if arguments.len() != wanted {
            return self.wrong_count(&format!("`{name}`"), wanted..=wanted, arguments.len());
        }
        let mut operands = SmallVec::<[_; 4]>::new();
        for (at, &argument) in arguments.iter().enumerate() {
            let ty = self.b.module.type_of(self.b.module[body].parameters[at]);
            let user = || format!("argument {} of `{name}`", at + 1);
            operands.push(self.value_as(argument, ty, user)?);
        }
        if !self.is_unreached {
            self.lowered.calls.push((caller, callee));
        }
        self.at(span);
        Ok(self.b.call(callee, &operands).map(Value::from))
    }
}
