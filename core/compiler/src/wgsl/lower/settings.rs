//! `@attr` and `@subgroup_size`, which set the registry's attributes on a function or a variable.
//!
//! Each becomes attribute text, such as `SimdSize=16`, which the store checks as it applies it. The
//! rules are judged after the last, and a broken one is blamed on the last attribute that it reads.

use attrium::{Fault, Warning};
use attrium_defs::{Attr, Preset};
use rustc_hash::FxHashSet;

use super::{Known, Lowerer};
use crate::ir::{FunctionId, Number, Operand, Scalar, ValueId};
use crate::wgsl::ast::{Attribute, ExprId, ExprKind};
use crate::wgsl::{Outcome, Stop, invalid};
use crate::{Diagnostic, Span};

struct Setting {
    /// `None` if the name is no attribute's, which the store will say.
    attr: Option<Attr>,
    text: String,
    span: Span,
}

impl Lowerer<'_, '_> {
    pub(super) fn set_on_function(
        &mut self,
        id: FunctionId,
        is_entry: bool,
        attributes: &[Attribute],
    ) -> Outcome {
        let mut settings = self.settings(attributes)?;
        for setting in &settings {
            let outcome = self.b.module[id].attrs.apply(&setting.text);
            self.accept(outcome, setting)?;
        }
        if let Some(setting) = self.subgroup_size(id, attributes, &settings)? {
            // WGSL allows any power of 2, until the entry point is chosen for a device.
            if let Err(error) = self.b.module[id].attrs.apply(&setting.text) {
                let fault = Diagnostic::error(error.faults()[0].message()).at(setting.span);
                return Err(Box::new(Stop::IfReached(fault)));
            }
            settings.push(setting);
        }
        if settings.is_empty() {
            return Ok(());
        }
        let (attrs, device) = (&self.b.module[id].attrs, &self.b.module.config.device);
        attrs.validate(device).map_err(|error| {
            let fault = &error.faults()[0];
            let fault = Diagnostic::broken_rule(fault, attrs, device).at(blame(fault, &settings));
            // An entry point that is not chosen may be meant for another device.
            Box::new(if is_entry { Stop::IfReached(fault) } else { Stop::Invalid(fault) })
        })
    }

    pub(super) fn set_on_variable(
        &mut self,
        pointer: ValueId,
        attributes: &[Attribute],
    ) -> Outcome {
        let settings = self.settings(attributes)?;
        if settings.is_empty() {
            return Ok(());
        }
        let mut attrs = self.b.module.config.var;
        for setting in &settings {
            self.accept(attrs.apply(&setting.text), setting)?;
        }
        let module = &mut *self.b.module;
        let kernel = self.function.map_or(&module.config.kernel, |it| &module[it].attrs);
        if let Err(error) = attrs.validate(kernel, &module.config.device) {
            return invalid(blame(&error.faults()[0], &settings), &error.faults()[0]);
        }
        let declaration = module.producer(pointer.into()).expect("it is a variable");
        *module.variable_attrs_mut(declaration).expect("it is a variable") = attrs;
        Ok(())
    }

    fn accept(
        &mut self,
        outcome: Result<Vec<Warning>, attrium::Error>,
        setting: &Setting,
    ) -> Outcome {
        let warnings =
            outcome.or_else(|error| invalid(setting.span, error.faults()[0].message()))?;
        let placed = warnings.iter().map(|it| Diagnostic::warning(it.message()).at(setting.span));
        self.b.module.warnings.extend(placed);
        Ok(())
    }

    fn settings(&mut self, attributes: &[Attribute]) -> Outcome<Vec<Setting>> {
        let (tree, mut settings, mut seen) = (self.tree, Vec::new(), FxHashSet::default());
        for attribute in attributes.iter().filter(|it| tree[it.name.symbol] == *"attr") {
            let arguments = &tree[attribute.arguments];
            let (first, last) =
                (tree[arguments[0]].span, tree[arguments[arguments.len() - 1]].span);
            let span = Span::from(first.range().start..last.range().end);
            let mut text = self.text_of(arguments[0])?;
            let attr = Attr::from_name(&text);
            if attr.is_some_and(|attr| !seen.insert(attr)) {
                return invalid(span, format!("`{text}` is given twice"));
            } else if Preset::from_name(&text).is_some() {
                return invalid(
                    span,
                    format!("`{text}` is a preset, and `@attr` takes an attribute"),
                );
            }
            if let Some(&value) = arguments.get(1) {
                text = format!("{text}={}", self.text_of(value)?);
            } else if attr.is_some_and(|it| !matches!(it.default_value(), attrium::Value::Bool(_)))
            {
                let fault = format!("`{text}` needs a value: write `@attr({text}, VALUE)`");
                return invalid(span, fault);
            }
            settings.push(Setting { attr, text, span });
        }
        Ok(settings)
    }

    fn text_of(&mut self, id: ExprId) -> Outcome<String> {
        if let ExprKind::Word(symbol) = self.tree[id].kind {
            return Ok(self.tree[symbol].to_owned());
        }
        let value = self.value(id)?;
        match self.b.module.number(value.operand) {
            Some(Number::Int(number)) if self.is_integer(value) => Ok(number.to_string()),
            Some(Number::Int(truth)) => Ok((truth != 0).to_string()),
            _ if self.known(value.operand) != Known::Now => invalid(
                self.tree[id].span,
                "the value of an `@attr` must be a constant expression, which uses no override",
            ),
            _ => invalid(self.tree[id].span, "`@attr` takes a constant integer or bool here"),
        }
    }

    /// Records the size for `substitute-overrides` to check, and gives its setting if it is known.
    fn subgroup_size(
        &mut self,
        id: FunctionId,
        attributes: &[Attribute],
        others: &[Setting],
    ) -> Outcome<Option<Setting>> {
        let Some(argument) = self.argument_of(attributes, "subgroup_size")? else {
            return Ok(None);
        };
        let span = self.tree[argument].span;
        if !self.tree.enabled.contains(&"subgroup_size_control") {
            return invalid(span, "`@subgroup_size` needs `enable subgroup_size_control;`");
        } else if others.iter().any(|it| it.attr == Some(Attr::SimdSize)) {
            return invalid(
                span,
                format!("`@subgroup_size` gives `{}`, and so does an `@attr`", Attr::SimdSize),
            );
        }
        let value = self.value(argument)?;
        let size: Operand = self.concrete(value)?;
        if !matches!(self.b.module.shape_of(size), Some((1, Scalar::I32 | Scalar::U32))) {
            return invalid(
                span,
                format!("a subgroup size is an `i32` or a `u32`, not {}", self.describe(value)),
            );
        }
        self.b.module[id].subgroup_size = Some((size, span));
        if self.known(size) != Known::Now {
            return Ok(None);
        }
        let Some(size) = self.b.module.constant_index(size).filter(|it| it.is_power_of_two())
        else {
            return invalid(span, "a subgroup size is a power of 2");
        };
        Ok(Some(Setting {
            attr: Some(Attr::SimdSize),
            text: format!("{}={size}", Attr::SimdSize),
            span,
        }))
    }
}

fn blame(fault: &Fault, settings: &[Setting]) -> Span {
    let is_read = |it: &&Setting| {
        it.attr.is_some_and(|attr| fault.attributes().any(|name| name == attr.name()))
    };
    settings.iter().rfind(is_read).unwrap_or(&settings[0]).span
}
