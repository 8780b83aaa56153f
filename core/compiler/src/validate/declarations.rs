//! Which types there may be, and what variables, lets and functions may be declared with.

use attrium_defs::{Opcode, Property};

use super::Validator;
use crate::Span;
use crate::ir::{
    AddressSpace, Annotation, ArrayLength, FunctionId, Holds, Instruction, Opaque, Type, TypeId,
    ValueId,
};

/// What a type may hold only under a property, beside the scalars.
const GATED: [(Holds, Property); 5] = [
    (Holds::REFERENCE, Property::AllowRefTypes),
    (Holds::BUFFER, Property::AllowBufferTypes),
    (Holds::OVERRIDE_ARRAY, Property::AllowOverrides),
    (Holds::RESOURCE_MEMBER, Property::AllowMslEntryPointInterface),
    (Holds::MATRIX_LAYOUT, Property::AllowStructMatrixDecorations),
];

impl Validator<'_> {
    #[inline]
    pub(super) fn check_type(&mut self, ty: TypeId, span: impl FnOnce() -> Option<Span>) {
        if !std::mem::replace(&mut self.checked_types[ty.index()], true) {
            self.check_new_type(ty, span());
        }
    }

    #[cold]
    fn check_new_type(&mut self, ty: TypeId, span: Option<Span>) {
        let (module, types) = (self.module, &self.module.types);
        if let Err(fault) = types.check(ty) {
            return self.faults.push(fault.at(span));
        }
        let gated = GATED
            .into_iter()
            .filter(|(holds, _)| types.holds(ty, *holds))
            .map(|(_, property)| property);
        let is_dialect = matches!(types[ty], Type::Opaque(Opaque::Dialect(_)))
            .then_some(Property::AllowNonCoreTypes);
        let needed: attrium::Set<Property> = types
            .scalars(ty)
            .filter_map(|scalar| scalar.property())
            .chain(gated)
            .chain(is_dialect)
            .collect();
        for property in needed - module.properties {
            self.require(property, span, format!("the type {}", self.name(ty)));
        }
        match types[types.stored(ty)] {
            Type::Opaque(Opaque::Buffer(Some(bytes))) if bytes % 2 != 0 => {
                self.fault(span, "a buffer's size is even")
            }
            Type::Opaque(Opaque::Buffer(Some(bytes))) if bytes % 4 != 0 => {
                self.require(
                    Property::Allow16BitIntegers,
                    span,
                    "a buffer whose size is not a multiple of 4",
                );
            }
            Type::Array(_, ArrayLength::Override(length)) if !self.is_root_integer(length) => {
                self.fault(
                    span,
                    "an array's length is a number, or an integer value of the root block",
                );
            }
            _ => {}
        }
    }

    pub(super) fn is_root_integer(&self, value: ValueId) -> bool {
        let module = self.module;
        module.producer(value.into()).is_some_and(|it| module[it].parent == Some(module.root))
            && matches!(module.shape_of(value), Some((1, scalar)) if scalar.is_integer())
    }

    /// Whether a value of the type can exist outside memory.
    pub(super) fn is_passable(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        types.holds(ty, Holds::POINTER | Holds::REFERENCE)
            || !types.holds(ty, Holds::ATOMIC | Holds::RUNTIME_ARRAY | Holds::OVERRIDE_ARRAY)
    }

    fn is_handle_pointer(&self, ty: TypeId) -> bool {
        matches!(self.module.types.pointee(ty), Some((AddressSpace::Handle, _)))
    }

    pub(super) fn signature(&mut self, id: FunctionId) {
        let (module, function) = (self.module, &self.module[id]);
        for &parameter in &module[function.body].parameters {
            let (ty, span) = (module[parameter].ty, module.span(parameter));
            if !self.is_passable(ty) {
                self.fault(span, format!("a {} can't be passed to a function", self.name(ty)));
            } else if self.is_handle_pointer(ty) {
                self.require(
                    Property::AllowPointerToHandle,
                    span,
                    "a parameter that points to a handle",
                );
            }
            if function.stage.is_none() && !module[parameter].annotations.is_empty() {
                self.fault(span, "only an entry point's parameters have annotations");
            }
        }
        if let Some((size, span)) = function.subgroup_size {
            self.subgroup_size(id, size, span);
        }
        if let Some(result) = function.result {
            self.check_type(result, || function.span);
            if !module.types.is_constructible(result) {
                self.fault(
                    function.span,
                    format!("a function can't return a {}", self.name(result)),
                );
            }
        }
    }

    pub(super) fn declaration(&mut self, instruction: &Instruction) {
        let (module, span) = (self.module, instruction.span);
        for &result in &instruction.results {
            let (ty, annotations) = (module[result].ty, &module[result].annotations[..]);
            match (instruction.opcode, annotations) {
                (Opcode::Var, _) => self.variable(instruction, result),
                (Opcode::Override, _) if instruction.parent != Some(module.root) => {
                    self.fault(span, "an override belongs in the root block")
                }
                (Opcode::Override, [] | [Annotation::Id(_)]) => {}
                (opcode, [_, ..]) => self
                    .fault(span, format!("the result of `{opcode}` can't have these annotations")),
                (Opcode::Let, _) if self.has(Property::AllowAnyLetType) => {}
                (Opcode::Let, _) if self.is_handle_pointer(ty) => {
                    self.require(
                        Property::AllowPointerToHandle,
                        span,
                        "a `let` that points to a handle",
                    );
                }
                (Opcode::Let, _)
                    if !module.types.is_constructible(ty)
                        && !matches!(module[ty], Type::Pointer(..)) =>
                {
                    self.require(
                        Property::AllowAnyLetType,
                        span,
                        format!("a `let` of type {}", self.name(ty)),
                    );
                }
                _ => {}
            }
        }
    }

    fn variable(&mut self, instruction: &Instruction, pointer: ValueId) {
        use AddressSpace::{Function, Handle, In, Out, Private, Storage, Uniform, Workgroup};
        let (module, types, span) = (self.module, &self.module.types, instruction.span);
        let Some((space, stored)) = types.pointee(module[pointer].ty) else { return };
        let (annotations, in_root) =
            (&module[pointer].annotations, instruction.parent == Some(module.root));
        let is_resource = space.is_storage() || matches!(space, Uniform | Handle);
        let has_binding = annotations.iter().any(|it| it.binding().is_some());
        let is_io = matches!(space, In | Out);
        let suits = |annotation: &Annotation| match annotation {
            Annotation::Binding(..) => is_resource,
            Annotation::Builtin(_)
            | Annotation::Location(_)
            | Annotation::Interpolate
            | Annotation::BlendSrc(_) => is_io,
            Annotation::InputAttachmentIndex(_) => space == Handle,
            Annotation::Coherent | Annotation::Volatile => space.is_storage(),
            Annotation::Uninitialized => {
                matches!(space, Function | Private | Workgroup) && instruction.operands.is_empty()
            }
            Annotation::RowMajor | Annotation::MatrixStride(_) | Annotation::Id(_) => false,
        };
        let refusals = [
            (in_root && space == Function, "belongs in a function"),
            (!in_root && !matches!(space, Function | Private), "belongs in the root block"),
            (
                !instruction.operands.is_empty() && !matches!(space, Function | Private),
                "can't have an initializer",
            ),
            (is_resource && !has_binding, "needs a `@binding`"),
            (!annotations.iter().all(suits), "can't have these annotations"),
            (
                space.is_buffer() && types.holds(stored, crate::ir::Scalar::Bool.into()),
                "can't hold a bool",
            ),
            (
                types.holds(stored, Holds::ATOMIC) && !matches!(space, Storage | Workgroup),
                "can't hold an atomic",
            ),
            (
                types.holds(stored, Holds::OVERRIDE_ARRAY) && space != Workgroup,
                "can't hold an override-sized array",
            ),
            (types.is_handle(stored) && space != Handle, "can't hold a handle"),
            (
                types.holds(stored, Holds::RUNTIME_ARRAY) && space == Workgroup,
                "can't hold a runtime-sized array",
            ),
        ];
        for (_, refusal) in refusals.into_iter().filter(|(applies, _)| *applies) {
            self.fault(span, format!("a variable in the {} space {refusal}", space.name()));
        }

        if !in_root && space == Private {
            self.require(
                Property::AllowMslEntryPointInterface,
                span,
                "a private variable in a function",
            );
        }
        if types.holds(stored, Holds::RUNTIME_ARRAY)
            && !space.is_storage()
            && !matches!(space, Handle | Workgroup)
        {
            self.require(
                Property::AllowMslEntryPointInterface,
                span,
                "a runtime-sized variable outside a storage buffer",
            );
        }
        let reads_attachment =
            annotations.iter().any(|it| matches!(it, Annotation::InputAttachmentIndex(_)));
        if reads_attachment && types[stored] != Type::Opaque(Opaque::InputAttachment) {
            self.require(
                Property::AllowAnyInputAttachmentIndexType,
                span,
                format!("an input attachment index on a {}", self.name(stored)),
            );
        }
    }
}
