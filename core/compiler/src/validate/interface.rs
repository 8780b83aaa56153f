//! Entry points, their inputs and outputs, and their bindings.

use attrium_defs::{Builtin, Property, builtin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Validator;
use crate::ir::{
    AddressSpace, Annotation, ArrayLength, CallGraph, FunctionId, Holds, Operand, Scalar, Type,
    TypeId,
};
use crate::{Diagnostic, Span};

/// What carries an input or an output.
#[derive(Clone, Copy, PartialEq)]
enum Carrier {
    Variable,
    Signature,
    Member,
}

impl Validator<'_> {
    pub(super) fn interface(&mut self) {
        let module = self.module;
        for (pointer, space, stored) in module.module_variables() {
            if matches!(space, AddressSpace::In | AddressSpace::Out) {
                self.shader_io(
                    stored,
                    &module[pointer].annotations,
                    Carrier::Variable,
                    module.span(pointer),
                );
            }
        }
        let mut bindings = FxHashSet::default();
        let mut all_bindings = module
            .module_variables()
            .flat_map(|(it, ..)| &module[it].annotations)
            .filter_map(|it| it.binding());
        let shares_bindings = !all_bindings.all(|binding| bindings.insert(binding));
        let must_compare = shares_bindings && !self.has(Property::AllowDuplicateBindings);
        let calls = must_compare.then(|| CallGraph::of(module));
        for (number, entry) in module.entry_points().enumerate() {
            if number > 0 {
                self.require(
                    Property::AllowMultipleEntryPoints,
                    module[entry].span,
                    "a second entry point",
                );
            }
            self.entry_point(entry);
            if let Some(calls) = &calls {
                self.duplicate_bindings(entry, calls);
            }
        }
    }

    fn entry_point(&mut self, id: FunctionId) {
        let (module, function) = (self.module, &self.module[id]);
        for &parameter in &module[function.body].parameters {
            let (value, span) = (&module[parameter], module.span(parameter));
            if module.types.holds(value.ty, Holds::POINTER)
                || value.annotations.iter().any(|it| it.binding().is_some())
            {
                self.require(
                    Property::AllowMslEntryPointInterface,
                    span,
                    "a resource as an entry point's parameter",
                );
            } else {
                self.shader_io(value.ty, &value.annotations, Carrier::Signature, span);
            }
        }
        if let Some(result) = function.result {
            self.shader_io(result, &function.result_annotations, Carrier::Signature, function.span);
        }
        let Some(size) = function.workgroup_size() else { return };
        if function.result.is_some() {
            self.fault(function.span, "a compute entry point returns nothing");
        }
        let is_size = |&size: &Operand| match size {
            Operand::Value(value) => self.is_root_integer(value),
            Operand::Constant(_) => {
                module.constant_index(size) > Some(0)
                    && module.type_of(size) != module.types.scalar(Scalar::Bool)
            }
        };
        if !size.iter().all(is_size) {
            self.fault(
                function.span,
                "a workgroup's sizes are positive integers, or integer values of the root block",
            );
        } else if size.iter().any(|size| size.value().is_some()) {
            self.require(
                Property::AllowOverrides,
                function.span,
                "a workgroup size that is not a constant",
            );
        }
    }

    pub(super) fn subgroup_size(&mut self, function: FunctionId, size: Operand, span: Span) {
        let module = self.module;
        let is_size = matches!(module.shape_of(size), Some((1, Scalar::I32 | Scalar::U32)))
            && size.value().is_none_or(|value| self.is_root_integer(value));
        if module[function].workgroup_size().is_none() {
            self.fault(Some(span), "only a compute entry point has a subgroup size");
        } else if !is_size {
            self.fault(Some(span), "a subgroup size is an `i32` or a `u32` of the root block");
        } else if size.value().is_some() {
            self.require(
                Property::AllowOverrides,
                Some(span),
                "a subgroup size that is not a constant",
            );
        }
    }

    fn shader_io(
        &mut self,
        ty: TypeId,
        annotations: &[Annotation],
        carrier: Carrier,
        span: Option<Span>,
    ) {
        let types = &self.module.types;
        let builtin = annotations.iter().find_map(|it| it.builtin());
        let has_location = annotations.iter().any(|it| matches!(it, Annotation::Location(_)));
        match (&types[ty], builtin) {
            (_, Some(builtin)) => self.builtin(builtin, ty, carrier, span),
            (_, None) if has_location => {
                if !types.is_constructible(ty) || types.holds(ty, Scalar::Bool.into()) {
                    self.fault(
                        span,
                        format!("a {} is not numeric, so it can't have a location", self.name(ty)),
                    );
                } else if types.shape(ty).is_none() {
                    self.require(
                        Property::AllowLocationForNumericComposites,
                        span,
                        format!("a location on a {}", self.name(ty)),
                    );
                }
            }
            (Type::Struct(layout), None) if carrier != Carrier::Member => {
                layout.members.iter().for_each(|member| {
                    self.shader_io(member.ty, &member.annotations, Carrier::Member, span)
                });
            }
            _ if carrier == Carrier::Variable => {
                self.require(
                    Property::AllowUnannotatedModuleIOVariables,
                    span,
                    "an input or output with no location or built-in",
                );
            }
            _ => self.fault(
                span,
                "an entry point's input or output needs a `@location` or a `@builtin`",
            ),
        }
        if carrier != Carrier::Member
            && annotations.iter().any(|it| matches!(it, Annotation::BlendSrc(_)))
        {
            self.require(
                Property::AllowBackendSpecificShaderIO,
                span,
                "`@blend_src` outside a struct",
            );
        }
        if !has_location && annotations.contains(&Annotation::Interpolate) {
            self.require(
                Property::AllowBackendSpecificShaderIO,
                span,
                "`@interpolate` without a location",
            );
        }
    }

    fn builtin(&mut self, builtin: Builtin, ty: TypeId, carrier: Carrier, span: Option<Span>) {
        let types = &self.module.types;
        let float = types.scalar(Scalar::F32);
        let expected = match builtin {
            Builtin::Position => {
                if carrier == Carrier::Variable {
                    self.require(
                        Property::AllowBackendSpecificShaderIO,
                        span,
                        "a position in a module's variable",
                    );
                }
                types.shaped(4, Scalar::F32)
            }
            Builtin::PointSize => {
                self.require(Property::AllowPointSizeBuiltin, span, "the built-in point_size");
                float
            }
            Builtin::ClipDistances => {
                return match types[ty] {
                    Type::Array(element, ArrayLength::Fixed(..=8)) if element == float => {}
                    Type::Scalar(Scalar::F32) | Type::Vector(_, Scalar::F32) => {
                        self.require(
                            Property::AllowClipDistancesOnF32ScalarAndVector,
                            span,
                            format!("clip_distances as a {}", self.name(ty)),
                        );
                    }
                    _ => self.fault(span, "clip_distances is an array of at most eight f32"),
                };
            }
            _ => match builtin.attrs().get(builtin::COMPUTE_LANES) {
                0 => ty,
                lanes => types.shaped(lanes, Scalar::U32),
            },
        };
        if ty != expected {
            self.fault(
                span,
                format!(
                    "the built-in {builtin} is a {}, not a {}",
                    self.name(expected),
                    self.name(ty)
                ),
            );
        }
    }

    fn duplicate_bindings(&mut self, entry: FunctionId, calls: &CallGraph) {
        let (module, mut seen) = (self.module, FxHashMap::default());
        for (pointer, ..) in module.variables_used_by(&calls.reachable(entry)) {
            let Some((group, binding)) =
                module[pointer].annotations.iter().find_map(|it| it.binding())
            else {
                continue;
            };
            if let Some(first) = seen.insert((group, binding), pointer) {
                let name = &module[entry].name;
                let mut fault =
                    format!("`{name}` reaches two variables at group {group}, binding {binding}");
                // WGSL has no properties, and never allows this.
                if !module.is_from_wgsl {
                    let property = Property::AllowDuplicateBindings;
                    fault += &format!(", which needs the property {property}");
                }
                self.faults.push(
                    Diagnostic::error(fault)
                        .at(module.span(pointer))
                        .label(module.span(first), "the other one"),
                );
            }
        }
    }
}
