//! Entry points, functions, overrides and the module's variables.

use attrium_defs::{Opcode, Property, compiler};
use naga::{Handle, MemoryDecorations, ShaderStage};

use super::survey::Survey;
use super::{Lowerer, span, statements, types};
use crate::Diagnostic;
use crate::ir::{Annotation, Builder, FunctionId, Position, Stage, ValueId};

impl<'a> Lowerer<'a> {
    pub(super) fn module(mut self, survey: &Survey<'_>) -> Result<(), Diagnostic> {
        let source = self.source;
        for (handle, _) in source.global_expressions.iter() {
            let value = self.operand(handle)?;
            self.root_values.push(value);
        }
        for (handle, _) in source.overrides.iter() {
            self.overridable(handle)?;
        }

        let chosen = self.b.module.config.compiler.get(compiler::ENTRY_POINT);
        let mut entries: Vec<_> = source.entry_points.iter().collect();
        if let Some(&entry) = entries.iter().find(|entry| entry.name == chosen) {
            entries = vec![entry];
        } else if entries.iter().any(|entry| entry.stage == ShaderStage::Compute) {
            entries.retain(|entry| entry.stage == ShaderStage::Compute);
        }
        if entries.len() > 1 {
            self.b.module.properties.enable(Property::AllowMultipleEntryPoints);
        } else if entries.is_empty() {
            source.functions.iter().try_for_each(|(handle, _)| self.function(handle).map(drop))?;
        }
        for entry in entries {
            self.b.span = survey.functions.get(&*entry.name).copied();
            self.entry_point(entry)?;
        }
        while let Some((function, id)) = self.pending.pop() {
            statements::lower_body(&mut self, function, id)?;
        }
        Ok(())
    }

    fn entry_point(&mut self, entry: &'a naga::EntryPoint) -> Result<(), Diagnostic> {
        if entry.stage != ShaderStage::Compute {
            let stage = format!("{:?}", entry.stage).to_lowercase();
            return Err(self
                .unsupported(format_args!("the {stage} shader `{}`", entry.name))
                .note("only compute shaders are compiled"));
        }
        let id = self.declare(&entry.function)?;
        let size = [0, 1, 2].map(|axis| {
            match entry.workgroup_size_overrides.and_then(|sizes| sizes[axis]) {
                Some(size) => self.root_values[size.index()],
                None => self.b.u32(entry.workgroup_size[axis]),
            }
        });
        let body = self.b.module[id].body;
        for (argument, parameter) in
            entry.function.arguments.iter().zip(self.b.module[body].parameters.clone())
        {
            if let Some(annotation) = argument.binding.as_ref().and_then(types::annotation) {
                self.b.module.annotate(parameter, annotation);
            }
        }
        self.b.module[id].stage = Some(Stage::Compute(size));
        Ok(())
    }

    pub(super) fn function(
        &mut self,
        handle: Handle<naga::Function>,
    ) -> Result<FunctionId, Diagnostic> {
        if let Some(&known) = self.functions.get(&handle) {
            return Ok(known);
        }
        let functions = &self.source.functions;
        let id = self.at(functions.get_span(handle), |this| this.declare(&functions[handle]))?;
        self.functions.insert(handle, id);
        Ok(id)
    }

    fn declare(&mut self, function: &'a naga::Function) -> Result<FunctionId, Diagnostic> {
        let result = function.result.as_ref().map(|result| self.ty(result.ty)).transpose()?;
        let id = self.b.module.add_function(function.name.as_deref().unwrap_or_default(), result);
        self.b.module[id].span = self.b.span;
        for argument in &function.arguments {
            let ty = self.ty(argument.ty)?;
            let parameter = self.b.module.add_parameter(self.b.module[id].body, ty);
            self.b.module.set_name(parameter, argument.name.as_deref());
        }
        self.pending.push((function, id));
        Ok(id)
    }

    fn in_root(&mut self, at: naga::Span) -> Builder<'_> {
        Builder {
            position: Position::End(self.b.module.root),
            span: span(at),
            module: self.b.module,
        }
    }

    pub(super) fn overridable(
        &mut self,
        handle: Handle<naga::Override>,
    ) -> Result<ValueId, Diagnostic> {
        if let Some(&known) = self.overrides.get(&handle) {
            return Ok(known);
        }
        let (source, at) = (&self.source.overrides[handle], self.source.overrides.get_span(handle));
        let (ty, default) =
            (self.ty(source.ty)?, source.init.map(|init| self.root_values[init.index()]));
        let instruction = self.in_root(at).instruction(Opcode::Override, default.as_slice(), &[ty]);
        let module = &mut *self.b.module;
        let value = module[instruction].results[0];
        module.properties.enable(Property::AllowOverrides);
        module.set_name(value, source.name.as_deref());
        if let Some(id) = source.id {
            module.annotate(value, Annotation::Id(id.into()));
        }
        self.overrides.insert(handle, value);
        Ok(value)
    }

    pub(super) fn global(
        &mut self,
        handle: Handle<naga::GlobalVariable>,
    ) -> Result<ValueId, Diagnostic> {
        if let Some(&known) = self.globals.get(&handle) {
            return Ok(known);
        }
        let (source, at) =
            (&self.source.global_variables[handle], self.source.global_variables.get_span(handle));
        let (ty, space) = self
            .at(at, |this| Ok::<_, Diagnostic>((this.ty(source.ty)?, this.space(source.space)?)))?;
        let initializer = source.init.map(|init| self.root_values[init.index()]);
        let pointer = self.in_root(at).var(space, ty, initializer);
        self.b.module.set_name(pointer, source.name.as_deref());
        let annotations = [
            source.binding.as_ref().map(|it| Annotation::Binding(it.group, it.binding)),
            source
                .memory_decorations
                .contains(MemoryDecorations::COHERENT)
                .then_some(Annotation::Coherent),
            source
                .memory_decorations
                .contains(MemoryDecorations::VOLATILE)
                .then_some(Annotation::Volatile),
        ];
        annotations
            .into_iter()
            .flatten()
            .for_each(|annotation| self.b.module.annotate(pointer, annotation));
        self.globals.insert(handle, pointer);
        Ok(pointer)
    }
}
