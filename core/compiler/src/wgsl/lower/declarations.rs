//! Variables, values and functions.

use attrium_defs::{Opcode, Property};

use super::attributes::OF_STAGES;
use super::control::{Behaviors, Surroundings};
use super::{Evaluated, Global, Known, Lowerer, Value};
use crate::Diagnostic;
use crate::ir::{AddressSpace, Annotation, FunctionId, Operand, Position, Type, TypeId, ValueId};
use crate::wgsl::ast::{
    self, Attribute, Declaration, DeclarationKind, ExprId, Function, Name, ValueKind,
};
use crate::wgsl::{Outcome, Stop};

impl Lowerer<'_, '_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Outcome {
        self.b.position = Position::End(self.scratch);
        self.function = None;
        self.is_unreached = false;
        self.is_skipped = false;
        let attributes = &declaration.attributes[..];
        if !matches!(declaration.kind, DeclarationKind::Function(_) | DeclarationKind::Value(_)) {
            self.allow_attributes(attributes, &[], "this declaration")?;
        }
        let name = || declaration.name.expect("only an assertion has no name");
        let outcome = match &declaration.kind {
            DeclarationKind::ConstAssert(condition) => return self.const_assert(*condition),
            DeclarationKind::Function(function) => self.function(name(), attributes, function),
            DeclarationKind::Value(value) => {
                self.global_value(attributes, value).map(Global::Value)
            }
            DeclarationKind::Alias(ty) => self.ty(*ty).map(Global::Type),
            DeclarationKind::Struct(fields) => self.structure(name(), fields).map(Global::Type),
        };
        let global = match outcome {
            Err(stop) if matches!(*stop, Stop::IfReached(_)) => Global::LeftOut(stop),
            outcome => outcome?,
        };
        self.globals[name().symbol.0 as usize] = Some(global);
        Ok(())
    }

    pub(super) fn const_assert(&mut self, condition: ExprId) -> Outcome {
        let condition = self.condition(condition, "const_assert")?;
        match self.b.module.constant_index(condition) {
            Some(0) => self.refuse("this assertion is false"),
            Some(_) => Ok(()),
            None => self.refuse("`const_assert` needs a constant expression"),
        }
    }

    /// The initializer if there is one, and the type: the declared one, or else the initializer's.
    fn initializer(&mut self, declared: &ast::Value) -> Outcome<(Option<Value>, TypeId)> {
        let name = &self.tree[declared.name.symbol];
        let ty = declared.ty.map(|ty| self.ty(ty)).transpose()?;
        let value = match (declared.initializer, ty) {
            (None, _) => None,
            (Some(id), Some(ty)) => Some(self.value_as(id, ty, || format!("`{name}`"))?.into()),
            (Some(id), None) if matches!(declared.kind, ValueKind::Const) => Some(self.value(id)?),
            (Some(id), None) => {
                let value = self.value(id)?;
                Some(self.concrete(value)?.into())
            }
        };
        let (latest, rule) = match declared.kind {
            ValueKind::Const => (Known::Now, "a constant expression"),
            _ if self.function.is_none() => {
                (Known::WithOverrides, "made of constants and overrides")
            }
            _ => (Known::AtRunTime, ""),
        };
        if value.is_some_and(|it| self.known(it.operand) > latest) {
            return self.refuse(format!("the value of `{name}` must be {rule}"));
        }
        self.at(declared.name.span);
        Ok((value, ty.or(value.map(|it| self.type_of(it))).expect("the parser wants one of them")))
    }

    fn name_value(&mut self, value: ValueId, name: Name) {
        self.b.module.set_name(value, Some(&self.tree[name.symbol]));
    }

    pub(super) fn local_value(
        &mut self,
        attributes: &[Attribute],
        declared: &ast::Value,
    ) -> Outcome<Evaluated> {
        let (value, ty) = self.initializer(declared)?;
        let ValueKind::Var(template) = declared.kind else {
            let mut value = value.expect("the parser wants an initializer");
            if let ValueKind::Let = declared.kind {
                // A `let` is known only at run time, whatever it is given.
                if self.known(value.operand) != Known::AtRunTime {
                    value.operand = self.b.typed(Opcode::Let, [value.operand], ty);
                }
                if let Some(id) = value.operand.value()
                    && self.b.module[id].name().is_none()
                {
                    self.name_value(id, declared.name);
                }
            }
            return Ok(Evaluated::Value(value));
        };
        if self.variable_space(template)?.is_some_and(|space| space != AddressSpace::Function) {
            return self.refuse("a variable of a function is in the address space `function`");
        }
        self.at(declared.name.span);
        self.check_stored(AddressSpace::Function, ty)?;
        let pointer = self.b.var(AddressSpace::Function, ty, value.map(|it| it.operand));
        self.name_value(pointer, declared.name);
        if !attributes.is_empty() {
            self.allow_attributes(attributes, &[&["attr"]], "a function's variable")?;
            self.set_on_variable(pointer, attributes)?;
        }
        Ok(Evaluated::Reference(pointer.into()))
    }

    fn variable_space(&mut self, template: ast::List) -> Outcome<Option<AddressSpace>> {
        match self.tree[template] {
            [] => Ok(None),
            [space] => self.space(space, None).map(Some),
            [space, access] => self.space(space, Some(access)).map(Some),
            _ => self.refuse("`var` takes an address space, and perhaps an access mode"),
        }
    }

    fn global_value(
        &mut self,
        attributes: &[Attribute],
        declared: &ast::Value,
    ) -> Outcome<Evaluated> {
        let (value, ty) = self.initializer(declared)?;
        let initializer = value.map(|it| it.operand);
        match declared.kind {
            ValueKind::Var(template) => self
                .global_variable(attributes, declared.name, template, ty, initializer)
                .map(Evaluated::Reference),
            ValueKind::Override => self
                .overridable(attributes, declared.name, ty, initializer)
                .map(|it| Evaluated::Value(it.into())),
            ValueKind::Const | ValueKind::Let => {
                self.allow_attributes(attributes, &[], "a constant")?;
                Ok(Evaluated::Value(value.expect("the parser wants an initializer")))
            }
        }
    }

    fn overridable(
        &mut self,
        attributes: &[Attribute],
        name: Name,
        ty: TypeId,
        default: Option<Operand>,
    ) -> Outcome<Operand> {
        self.allow_attributes(attributes, &[&["id"]], "an override")?;
        if !matches!(self.b.module[ty], Type::Scalar(_)) {
            return self.refuse(format!("an override is a scalar, not {}", self.type_name(ty)));
        }
        let id = self.number_of(attributes, "id")?;
        if id.is_some_and(|id| id > u16::MAX.into()) {
            return self.refuse(format!("an `@id` is at most {}", u16::MAX));
        } else if let Some(first) = id.and_then(|id| self.override_ids.insert(id, name.span)) {
            return Err(Diagnostic::error("two overrides have this `@id`")
                .at(self.here())
                .label(first, "the first is here")
                .into());
        }
        self.at(name.span);
        self.b.position = Position::End(self.b.module.root);
        let instruction = self.b.instruction(Opcode::Override, default.as_slice(), &[ty]);
        let value = self.b.module[instruction].results[0];
        self.name_value(value, name);
        if let Some(id) = id {
            self.b.module.annotate(value, Annotation::Id(id));
        }
        self.b.module.properties.enable(Property::AllowOverrides);
        self.has_overrides = true;
        if default.is_none() {
            self.lowered.required.push((name.symbol, value.into()));
        }
        Ok(value.into())
    }

    fn global_variable(
        &mut self,
        attributes: &[Attribute],
        name: Name,
        template: ast::List,
        ty: TypeId,
        initializer: Option<Operand>,
    ) -> Outcome<Operand> {
        let implied = self.b.module.types.is_handle(ty).then_some(AddressSpace::Handle);
        let space = self.variable_space(template)?.or(implied);
        let Some(space) = space.filter(|&space| space != AddressSpace::Function) else {
            return self
                .refuse("a variable of the module needs an address space, such as `var<private>`");
        };
        let is_resource =
            space.is_storage() || matches!(space, AddressSpace::Uniform | AddressSpace::Handle);
        let allowed: [&[&str]; 3] = [
            &["attr"],
            if is_resource { &["group", "binding"] } else { &[] },
            if space.is_storage() { &["coherent", "volatile"] } else { &[] },
        ];
        self.allow_attributes(attributes, &allowed, "such a variable")?;
        let binding =
            self.number_of(attributes, "group")?.zip(self.number_of(attributes, "binding")?);
        self.at(name.span);
        self.check_stored(space, ty)?;
        if is_resource && binding.is_none() {
            let what = if implied.is_some() { "a texture or a sampler" } else { "a buffer" };
            return self.refuse(format!("{what} needs `@group` and `@binding`"));
        } else if initializer.is_some() && space != AddressSpace::Private {
            return self
                .refuse("only a variable in `private` or `function` can have an initializer");
        }
        let annotations = [
            binding.map(|(group, binding)| Annotation::Binding(group, binding)),
            self.has_attribute(attributes, "coherent")?.then_some(Annotation::Coherent),
            self.has_attribute(attributes, "volatile")?.then_some(Annotation::Volatile),
        ];
        self.b.position = Position::End(self.b.module.root);
        let pointer = self.b.var(space, ty, initializer);
        self.name_value(pointer, name);
        for annotation in annotations.into_iter().flatten() {
            self.b.module.annotate(pointer, annotation);
        }
        self.b.position = Position::End(self.scratch);
        self.set_on_variable(pointer, attributes)?;
        Ok(pointer.into())
    }

    fn function(
        &mut self,
        name: Name,
        attributes: &[Attribute],
        function: &Function,
    ) -> Outcome<Global> {
        self.at(name.span);
        let stage = self.stage(attributes)?;
        let must_use = self.has_attribute(attributes, "must_use")?;
        if must_use && function.result.is_none() {
            return self.refuse("`@must_use` belongs on a function that returns a value");
        }
        let id = self.b.module.add_function(&self.tree[name.symbol], None);
        self.b.module[id].span = Some(name.span);
        let outcome = self.define(id, name, stage, attributes, function);
        match &outcome {
            Ok(()) => self.lowered.functions.push(id),
            Err(stop) if matches!(**stop, Stop::Invalid(_)) => return Err(stop.clone()),
            Err(stop) => {
                self.b.module.destroy_function(id);
                self.lowered.left_out.get_or_insert_with(|| stop.clone());
            }
        }
        let Some(stage) = stage else { return outcome.map(|()| Global::Function { id, must_use }) };
        self.add_entry(name, stage, outcome.map(|()| id));
        Ok(Global::EntryPoint)
    }

    fn define(
        &mut self,
        id: FunctionId,
        name: Name,
        stage: Option<&str>,
        attributes: &[Attribute],
        function: &Function,
    ) -> Outcome {
        let of_stage: &[&str] = if stage.is_some() { &OF_STAGES } else { &[] };
        self.allow_attributes(&function.result_attributes, &[of_stage], "this function's result")?;
        let body = self.b.module[id].body;
        let result = function.result.map(|ty| self.ty(ty)).transpose()?;
        if let Some(ty) = result
            && (stage == Some("compute") || !self.b.module.types.is_constructible(ty))
        {
            return self.refuse(format!("this function can't return {}", self.type_name(ty)));
        }
        self.b.module[id].result = result;
        if stage == Some("compute") {
            self.workgroup_size(id, name, attributes)?;
        }

        self.set_on_function(id, stage.is_some(), attributes)?;

        self.locals.clear();
        self.b.position = Position::End(body);
        let mut inputs = Vec::new();
        for parameter in &function.parameters {
            self.allow_attributes(
                &parameter.attributes,
                &[of_stage],
                "this function's parameters",
            )?;
            let ty = self.ty(parameter.ty)?;
            if !self.b.module.types.is_constructible(ty)
                && self.b.module.types.pointee(ty).is_none()
                && !self.b.module.types.is_handle(ty)
            {
                return self.refuse(format!(
                    "a parameter can't be {}; pass a pointer to it",
                    self.type_name(ty)
                ));
            }
            self.at(parameter.name.span);
            let operand = match stage {
                Some("compute") => {
                    self.compute_parameter(id, &parameter.attributes, ty, &mut inputs)?
                }
                _ => self.b.module.add_parameter(body, ty).into(),
            };
            if let Some(value) = operand.value() {
                self.name_value(value, parameter.name);
            }
            self.locals.push(Evaluated::Value(operand.into()));
        }

        self.function = Some(id);
        self.surroundings = Surroundings::default();
        let behaviors = self.statements(&function.body, false)?;
        self.at(name.span);
        if let Some(ty) = result.filter(|_| behaviors.contains(Behaviors::NEXT)) {
            return self.refuse(format!(
                "this function can reach its end without returning {}",
                self.type_name(ty)
            ));
        }
        self.end_with(if result.is_some() { Opcode::Unreachable } else { Opcode::Return }, &[]);
        Ok(())
    }
}
