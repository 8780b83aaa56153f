//! Entry points, their inputs, and which of them a module keeps.

use attrium_defs::{Builtin, Opcode, Property, builtin, compiler};
use rustc_hash::FxHashSet;

use super::{Known, Lowered, Lowerer, order};
use crate::Diagnostic;
use crate::ir::{Annotation, Builder, FunctionId, Module, Operand, Scalar, Stage, TypeId};
use crate::wgsl::ast::{Attribute, ExprKind, Name, Symbol, Tree};
use crate::wgsl::{Outcome, Stop, invalid};

const STAGES: [&str; 9] = [
    "compute",
    "vertex",
    "fragment",
    "task",
    "mesh",
    "ray_generation",
    "any_hit",
    "closest_hit",
    "miss",
];

pub(super) struct Entry<'s> {
    name: &'s str,
    symbol: Symbol,
    is_compute: bool,
    function: Outcome<FunctionId>,
}

/// What `@builtin` names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    Builtin(Builtin),
    GlobalInvocationIndex,
    WorkgroupIndex,
    /// One that only other stages have, or none has.
    Other,
}

impl Input {
    pub(super) fn builtin(self) -> Option<Builtin> {
        if let Self::Builtin(builtin) = self { Some(builtin) } else { None }
    }
}

impl Lowerer<'_, '_> {
    /// It also refuses the attributes that a function of that stage can't have.
    pub(super) fn stage(&self, attributes: &[Attribute]) -> Outcome<Option<&'static str>> {
        let stage = STAGES.into_iter().find(|stage| self.attribute(attributes, stage).is_some());
        let others: &[&str] = match stage {
            None => &["must_use", "attr"],
            Some("compute") => &["workgroup_size", "subgroup_size", "attr"],
            Some(_) => {
                &["workgroup_size", "early_depth_test", "payload", "incoming_payload", "attr"]
            }
        };
        self.allow_attributes(attributes, &[stage.as_slice(), others], "this function")?;
        self.has_attribute(attributes, "compute")?;
        Ok(stage)
    }

    pub(super) fn add_entry(&mut self, name: Name, stage: &str, mut function: Outcome<FunctionId>) {
        let text = self.tree.symbols[name.symbol.0 as usize];
        if stage != "compute" {
            let fault =
                Diagnostic::unsupported(format!("the {stage} shader `{text}`")).at(name.span);
            function =
                Err(Box::new(Stop::IfReached(fault.note("only compute shaders are compiled"))));
        }
        self.lowered.entries.push(Entry {
            name: text,
            symbol: name.symbol,
            is_compute: stage == "compute",
            function,
        });
    }

    pub(super) fn workgroup_size(
        &mut self,
        id: FunctionId,
        name: Name,
        attributes: &[Attribute],
    ) -> Outcome {
        let Some(attribute) = self.attribute(attributes, "workgroup_size") else {
            return invalid(name.span, "a compute shader needs `@workgroup_size`");
        };
        let sides = self.arguments(&self.tree[attribute.arguments], attribute.name.span)?;
        let element = self.common_element(sides.iter().copied()).map(|it| it.concrete());
        let Some(element) =
            element.filter(|it| sides.len() <= 3 && matches!(it.scalar, Scalar::I32 | Scalar::U32))
        else {
            return self
                .refuse("`@workgroup_size` takes one to three sizes, all `i32` or all `u32`");
        };
        let ty = self.b.module.types.scalar(element.scalar);
        let mut size = [self.b.u32(1); 3];
        for (size, &side) in size.iter_mut().zip(&sides) {
            *size = self.convert(side, ty, || "`@workgroup_size`".into())?;
            if self.known(*size) == Known::Now {
                let Some(side @ 1..) = self.b.module.constant_index(*size) else {
                    return self.refuse("a workgroup's sizes are at least 1");
                };
                *size = self.b.u32(side);
            }
        }
        self.b.module[id].stage = Some(Stage::Compute(size));
        Ok(())
    }

    pub(super) fn input(&self, attributes: &[Attribute]) -> Outcome<Option<Input>> {
        let refuse_any = |names: &[&str], why: &str| match names
            .iter()
            .find_map(|it| self.attribute(attributes, it))
        {
            Some(Attribute { name, .. }) => {
                invalid(name.span, format!("{why} `@{}`", &self.tree[name.symbol]))
            }
            None => Ok(()),
        };
        let only_position = "only `@builtin(position)` can be";
        let Some(argument) = self.argument_of(attributes, "builtin")? else {
            return refuse_any(&["invariant"], only_position).map(|()| None);
        };
        let symbol = match self.tree[argument].kind {
            ExprKind::Global(symbol, template) if self.tree[template].is_empty() => symbol,
            _ => return invalid(self.tree[argument].span, "`@builtin` takes a name"),
        };
        refuse_any(&["location"], "a built-in value has no")?;
        if self.tree[symbol] != *"position" {
            refuse_any(&["invariant"], only_position)?;
        }
        let input = match &self.tree[symbol] {
            "global_invocation_index" => Input::GlobalInvocationIndex,
            "workgroup_index" => Input::WorkgroupIndex,
            name => Builtin::from_name(name)
                .filter(|it| it.attrs().get(builtin::COMPUTE_LANES) > 0)
                .map_or(Input::Other, Input::Builtin),
        };
        if input != Input::Other {
            refuse_any(
                &["interpolate", "blend_src", "per_primitive"],
                "an input of a compute shader has no",
            )?;
        }
        Ok(Some(input))
    }

    /// A parameter of a compute shader, which has had the inputs that are `seen`.
    pub(super) fn compute_parameter(
        &mut self,
        id: FunctionId,
        attributes: &[Attribute],
        ty: TypeId,
        seen: &mut Vec<Input>,
    ) -> Outcome<Operand> {
        self.allow_attributes(attributes, &[&["builtin"]], "a compute shader's parameter")?;
        let own = self.input(attributes)?;
        let Some(inputs) = self.inputs.get(&ty).filter(|_| own.is_none()).cloned() else {
            return self.read_input(id, own, ty, seen);
        };
        let mut members = Vec::new();
        for (number, input) in (0..).zip(inputs) {
            let ty = self.b.module.types.part(ty, Some(number)).expect("each member has an entry");
            members.push(self.read_input(id, input, ty, seen)?);
        }
        Ok(self.b.construct(ty, &members))
    }

    fn read_input(
        &mut self,
        id: FunctionId,
        input: Option<Input>,
        ty: TypeId,
        seen: &mut Vec<Input>,
    ) -> Outcome<Operand> {
        let Some(input) = input.filter(|&it| it != Input::Other) else {
            return self.refuse(
                "each input of a compute shader is a built-in value of that stage, \
                 such as `@builtin(global_invocation_id)`",
            );
        };
        let lanes = input.builtin().map_or(1, |it| it.attrs().get(builtin::COMPUTE_LANES));
        let wanted = self.b.module.types.shaped(lanes, Scalar::U32);
        if ty != wanted {
            return self.refuse(format!(
                "this built-in value is {}, not {}",
                self.type_name(wanted),
                self.type_name(ty)
            ));
        } else if seen.contains(&input) {
            return self.refuse("this entry point takes one built-in value twice");
        }
        seen.push(input);
        let place = match input {
            Input::Builtin(builtin) => return Ok(self.add_input(id, builtin)),
            Input::GlobalInvocationIndex => self.add_input(id, Builtin::GlobalInvocationId),
            Input::WorkgroupIndex | Input::Other => self.add_input(id, Builtin::WorkgroupId),
        };
        // It counts along x fastest.
        let groups = self.add_input(id, Builtin::NumWorkgroups);
        let sides = self.b.module[id].workgroup_size().expect("it is a compute shader");
        let mut index = self.b.part(place, 2);
        for axis in [1, 0] {
            let mut extent = self.b.part(groups, axis);
            if input == Input::GlobalInvocationIndex {
                let side = self.b.convert(sides[axis as usize], Scalar::U32);
                extent = self.b.op(Opcode::Mul, [extent, side]);
            }
            let terms = [self.b.op(Opcode::Mul, [index, extent]), self.b.part(place, axis)];
            index = self.b.op(Opcode::Add, terms);
        }
        Ok(index)
    }

    fn add_input(&mut self, id: FunctionId, builtin: Builtin) -> Operand {
        let module = &mut *self.b.module;
        let ty = module.types.shaped(builtin.attrs().get(builtin::COMPUTE_LANES), Scalar::U32);
        let parameter = module.add_parameter(module[id].body, ty);
        module.annotate(parameter, Annotation::Builtin(builtin));
        module.set_span(parameter, self.b.span);
        parameter.into()
    }
}

/// Leaves the entry point that the configuration names, or else those of compute shaders, and what
/// they reach. A module with no entry point keeps all its functions.
pub(in crate::wgsl) fn keep_chosen(
    module: &mut Module,
    tree: &Tree<'_>,
    lowered: &Lowered<'_>,
) -> Outcome {
    let chosen = module.config.compiler.get(compiler::ENTRY_POINT);
    let all = &lowered.entries;
    let is_named = all.iter().any(|entry| entry.name == chosen);
    let has_compute = all.iter().any(|entry| entry.is_compute);
    let (mut kept, mut last_kept) = (FxHashSet::default(), None);
    for entry in all {
        let is_kept =
            if is_named { entry.name == chosen } else { entry.is_compute || !has_compute };
        if is_kept {
            let function = entry.function.clone()?;
            kept.insert(function);
            last_kept = Some((entry.symbol, function));
        }
    }
    if kept.len() > 1 {
        module.properties.enable(Property::AllowMultipleEntryPoints);
    } else if let Some((name, entry)) = last_kept {
        use_required_overrides(module, tree, lowered, name, entry);
    } else {
        if let Some(stop) = &lowered.left_out {
            return Err(stop.clone());
        }
        kept.extend(&lowered.functions);
    }
    for (caller, callee) in lowered.calls.iter().rev() {
        if kept.contains(caller) {
            kept.insert(*callee);
        }
    }
    for &function in &lowered.functions {
        if !kept.contains(&function) {
            module.destroy_function(function);
        }
    }
    let unused: Vec<_> = module
        .module_variables()
        .filter(|&(pointer, ..)| module[pointer].uses().is_empty())
        .filter_map(|(pointer, ..)| module.producer(pointer.into()))
        .collect();
    for variable in unused {
        module.destroy(variable);
    }
    Ok(())
}

/// An override with no default needs a value if the shader names it anywhere, even in code that
/// can't run. That code is not in the module, so a `phony` stands for it.
fn use_required_overrides(
    module: &mut Module,
    tree: &Tree<'_>,
    lowered: &Lowered<'_>,
    name: Symbol,
    entry: FunctionId,
) {
    if lowered.required.is_empty() {
        return;
    }
    let named = order::named_from(tree, name);
    for &(_, value) in lowered.required.iter().filter(|(symbol, _)| named.contains(symbol)) {
        module.properties.enable(Property::AllowPhonyInstructions);
        Builder::at_start(module, module[entry].body).effect(Opcode::Phony, [value]);
    }
}
