//! Calls: of a type, of a built-in function, or of one of the module's own.

use smallvec::SmallVec;

use super::types::Predeclared;
use super::{Global, Lowerer, Value};
use crate::Span;
use crate::ir::FunctionId;
use crate::wgsl::Outcome;
use crate::wgsl::ast::{ExprId, ExprKind, List};

pub(super) type Values = SmallVec<[Value; 4]>;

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
                let values = self.arguments(arguments, span)?;
                (Some(self.construct_inferred(generic, name, &values)?), true)
            }
            (Some(_), _) | (None, Some(_)) => {
                let ty = self.ty(callee)?;
                let values = self.arguments(arguments, span)?;
                (Some(self.construct(ty, &values)?.into()), true)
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

    /// Refuses the arguments of a constructor or a built-in function.
    pub(super) fn mismatch<T>(&self, callee: &str, values: &[Value]) -> Outcome<T> {
        let mut types = Vec::from_iter(values.iter().take(8).map(|&value| self.describe(value)));
        if values.len() > 8 {
            types.push(format!("and {} more", values.len() - 8));
        }
        match values {
            [] => self.refuse(format!("{callee} needs arguments")),
            _ => self.refuse(format!("{callee} can't take the arguments ({})", types.join(", "))),
        }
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
            let noun = if wanted == 1 { "argument" } else { "arguments" };
            return self.refuse(format!("`{name}` takes {wanted} {noun}, not {}", arguments.len()));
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
