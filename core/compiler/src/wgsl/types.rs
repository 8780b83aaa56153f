//! Types, and the annotations of inputs.

use attrium_defs::{Builtin, ScalarClass, builtin};
use naga::{ArraySize, Binding, Handle, ScalarKind, StorageAccess, TypeInner};

use super::Lowerer;
use crate::Diagnostic;
use crate::ir::{AddressSpace, Annotation, ArrayLength, Member, Scalar, Struct, Type, TypeId};
use crate::nesting::descend;

impl Lowerer<'_> {
    pub(super) fn ty(&mut self, handle: Handle<naga::Type>) -> Result<TypeId, Diagnostic> {
        if let Some(&known) = self.types.get(&handle) {
            return Ok(known);
        }
        let ty = descend(|| self.new_type(handle))?;
        self.b.module.types.check(ty).map_err(|fault| fault.at(self.b.span))?;
        self.types.insert(handle, ty);
        Ok(ty)
    }

    fn new_type(&mut self, handle: Handle<naga::Type>) -> Result<TypeId, Diagnostic> {
        let source = &self.source.types[handle];
        let ty = match source.inner {
            TypeInner::Scalar(scalar) => Type::Scalar(self.scalar(scalar)?),
            TypeInner::Vector { size, scalar } => Type::Vector(size.into(), self.scalar(scalar)?),
            TypeInner::Matrix { columns, rows, scalar } => {
                Type::Matrix(columns.into(), rows.into(), self.scalar(scalar)?)
            }
            TypeInner::Atomic(scalar) if scalar.kind == ScalarKind::Float => {
                return Err(self.unsupported("atomic floats"));
            }
            TypeInner::Atomic(scalar) => Type::Atomic(self.scalar(scalar)?),
            TypeInner::Pointer { base, space } => Type::Pointer(self.space(space)?, self.ty(base)?),
            TypeInner::ValuePointer { size, scalar, space } => {
                let scalar = self.scalar(scalar)?;
                Type::Pointer(
                    self.space(space)?,
                    self.b.module.types.shaped(size.map_or(1, u8::from), scalar),
                )
            }
            TypeInner::Array { base, size, .. } => {
                let length = match size {
                    ArraySize::Constant(count) => ArrayLength::Fixed(count.get()),
                    ArraySize::Pending(count) => ArrayLength::Override(self.overridable(count)?),
                    ArraySize::Dynamic => ArrayLength::Runtime,
                };
                Type::Array(self.ty(base)?, length)
            }
            TypeInner::Struct { ref members, span } => {
                let members: Vec<_> =
                    members.iter().map(|member| self.member(member)).collect::<Result<_, _>>()?;
                let name = source.name.clone().unwrap_or_default();
                // naga doesn't align the members of what built-in functions return.
                if self.source.special_types.predeclared_types.values().any(|&it| it == handle) {
                    return Ok(self
                        .b
                        .module
                        .types
                        .structure(&name, members.iter().map(|it| (&*it.name, it.ty))));
                }
                Type::Struct(Struct { name, members, size: span })
            }
            TypeInner::Image { .. } | TypeInner::Sampler { .. } => {
                return Err(self.unsupported("textures and samplers"));
            }
            TypeInner::BindingArray { .. } => return Err(self.unsupported("binding arrays")),
            TypeInner::CooperativeMatrix { .. } => {
                return Err(self.unsupported("cooperative matrices"));
            }
            TypeInner::AccelerationStructure { .. }
            | TypeInner::RayQuery { .. }
            | TypeInner::HitObject => {
                return Err(self.unsupported("ray tracing"));
            }
        };
        Ok(self.b.module.types.intern(ty))
    }

    fn member(&mut self, member: &naga::StructMember) -> Result<Member, Diagnostic> {
        let annotations = member.binding.iter().filter_map(annotation).collect();
        Ok(Member {
            name: member.name.clone().unwrap_or_default(),
            ty: self.ty(member.ty)?,
            offset: member.offset,
            annotations,
        })
    }

    pub(super) fn scalar(&mut self, scalar: naga::Scalar) -> Result<Scalar, Diagnostic> {
        let class = match scalar.kind {
            ScalarKind::Bool => return Ok(Scalar::Bool),
            ScalarKind::Sint | ScalarKind::AbstractInt => ScalarClass::Signed,
            ScalarKind::Uint => ScalarClass::Unsigned,
            ScalarKind::Float | ScalarKind::AbstractFloat => ScalarClass::Float,
        };
        let bits = u32::from(scalar.width) * 8;
        let scalar = Scalar::of(class, bits)
            .ok_or_else(|| self.unsupported(format_args!("{bits}-bit numbers")))?;
        if let Some(property) = scalar.property() {
            self.b.module.properties.enable(property);
        }
        Ok(scalar)
    }

    pub(super) fn space(&self, space: naga::AddressSpace) -> Result<AddressSpace, Diagnostic> {
        use naga::AddressSpace as Naga;
        Ok(match space {
            Naga::Function => AddressSpace::Function,
            Naga::Private => AddressSpace::Private,
            Naga::WorkGroup => AddressSpace::Workgroup,
            Naga::Uniform => AddressSpace::Uniform,
            Naga::Storage { access } if access == StorageAccess::LOAD => {
                AddressSpace::ReadOnlyStorage
            }
            Naga::Storage { .. } => AddressSpace::Storage,
            Naga::Immediate => AddressSpace::Immediate,
            Naga::Handle => return Err(self.unsupported("textures and samplers")),
            Naga::TaskPayload | Naga::RayPayload | Naga::IncomingRayPayload => {
                return Err(self.unsupported("payloads"));
            }
        })
    }
}

/// The annotation for a binding, if a compute shader can have it.
#[allow(deprecated, reason = "naga still reads the text")]
pub(super) fn annotation(binding: &Binding) -> Option<Annotation> {
    let Binding::BuiltIn(wanted) = binding else { return None };
    let name = format!("{wanted:?}");
    let is_it = |it: &Builtin| it.attrs().get(builtin::NAGA).iter().any(|known| *known == name);
    Builtin::ALL.iter().copied().find(is_it).map(Annotation::Builtin)
}
