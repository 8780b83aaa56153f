//! Types and constants. Declaring a scalar type is what asks the target for its feature.

use attrium_defs::ScalarClass;
use spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::writer::{check_limit, check_operands};
use super::{Emitter, Result};
use crate::ir::{
    AddressSpace, ArrayLength, ConstantId, ConstantValue, Holds, Scalar, Struct, Type, TypeId,
};
use crate::nesting::descend;
use crate::{Diagnostic, text};

/// Whether arrays and structs carry offsets and strides. Vulkan wants them in buffers only.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    None,
    Explicit,
}

pub(super) fn storage_class(space: AddressSpace) -> Result<StorageClass> {
    Ok(match space {
        AddressSpace::Function => StorageClass::Function,
        AddressSpace::Private => StorageClass::Private,
        AddressSpace::Workgroup => StorageClass::Workgroup,
        AddressSpace::Uniform => StorageClass::Uniform,
        AddressSpace::Storage | AddressSpace::ReadOnlyStorage => StorageClass::StorageBuffer,
        AddressSpace::Immediate => StorageClass::PushConstant,
        AddressSpace::In => StorageClass::Input,
        AddressSpace::Handle => StorageClass::UniformConstant,
        AddressSpace::Out => {
            return Err(Diagnostic::unsupported("the outputs of a graphics stage"));
        }
    })
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: TypeId) -> Result<Word> {
        self.laid_out(ty, Layout::None)
    }

    pub(super) fn shaped(&mut self, lanes: u8, scalar: Scalar) -> Result<Word> {
        self.ty(self.module.types.shaped(lanes, scalar))
    }

    pub(super) fn pointer(&mut self, space: AddressSpace, pointee: TypeId) -> Result<Word> {
        let class = storage_class(space)?;
        if (space == AddressSpace::Handle) != self.module.types.is_handle(pointee) {
            let (ty, space) = (text::type_name(self.module, pointee), space.name());
            return Err(Diagnostic::unsupported(format!("a `{ty}` in the {space} space")));
        }
        let pointee = self
            .laid_out(pointee, if space.is_buffer() { Layout::Explicit } else { Layout::None })?;
        Ok(self.out.share(Op::TypePointer, None, &[class as Word, pointee]))
    }

    #[inline]
    pub(super) fn laid_out(&mut self, ty: TypeId, layout: Layout) -> Result<Word> {
        match self.types[ty.index()][layout as usize] {
            Some(known) => Ok(known),
            None => self.remember_type(ty, layout),
        }
    }

    #[cold]
    fn remember_type(&mut self, ty: TypeId, layout: Layout) -> Result<Word> {
        let id = descend(|| self.new_type(ty, layout))?;
        self.types[ty.index()][layout as usize] = Some(id);
        Ok(id)
    }

    fn new_type(&mut self, ty: TypeId, layout: Layout) -> Result<Word> {
        let types = &self.module.types;
        let (op, operands) = match types[ty] {
            Type::Scalar(scalar) | Type::Atomic(scalar) => return self.scalar(scalar),
            Type::Vector(lanes, scalar) => (Op::TypeVector, [self.scalar(scalar)?, lanes.into()]),
            Type::Matrix(columns, rows, scalar) => {
                (Op::TypeMatrix, [self.shaped(rows, scalar)?, columns.into()])
            }
            Type::Pointer(space, pointee) => return self.pointer(space, pointee),
            Type::Texture(texture) => return self.image_type(texture),
            Type::Sampler(_) => return Ok(self.out.share(Op::TypeSampler, None, &[])),
            Type::Array(element, length) if !types.holds(ty, Holds::HANDLE) => {
                return self.array(element, length, layout);
            }
            Type::Struct(ref members)
                if !types.holds(ty, Holds::RESOURCE_MEMBER | Holds::MATRIX_LAYOUT) =>
            {
                return self.structure(members, layout);
            }
            Type::Array(..) | Type::Struct(_) | Type::Reference(..) | Type::Opaque(_) => {
                return Err(Diagnostic::unsupported(format_args!(
                    "the type `{}`",
                    text::type_name(self.module, ty)
                )));
            }
        };
        Ok(self.out.share(op, None, &operands))
    }

    fn scalar(&mut self, scalar: Scalar) -> Result<Word> {
        if let Some(feature) = scalar.feature() {
            self.require(feature, format_args!("the type `{}`", scalar.name()))?;
            self.out.capability(match (scalar.is_float(), scalar.bits()) {
                (true, 16) => Capability::Float16,
                (true, _) => Capability::Float64,
                (false, 8) => Capability::Int8,
                (false, 16) => Capability::Int16,
                (false, _) => Capability::Int64,
            } as Word);
        }
        Ok(match scalar.class() {
            ScalarClass::Bool => self.out.share(Op::TypeBool, None, &[]),
            ScalarClass::Float => self.out.share(Op::TypeFloat, None, &[scalar.bits()]),
            ScalarClass::Signed | ScalarClass::Unsigned => {
                self.out.share(Op::TypeInt, None, &[scalar.bits(), scalar.is_signed().into()])
            }
        })
    }

    fn array(&mut self, element: TypeId, length: ArrayLength, layout: Layout) -> Result<Word> {
        let part = self.laid_out(element, layout)?;
        let id = match (length, layout) {
            (ArrayLength::Fixed(count), _) => {
                let count = self.u32(count)?;
                self.out.declare(Op::TypeArray, None, &[part, count])
            }
            (ArrayLength::Runtime, Layout::Explicit) => {
                self.out.declare(Op::TypeRuntimeArray, None, &[part])
            }
            _ => {
                return Err(Diagnostic::unsupported(
                    "an array of no fixed length outside a storage buffer",
                ));
            }
        };
        if layout == Layout::Explicit {
            self.out.decorate(
                id,
                None,
                Decoration::ArrayStride,
                Some(self.module.types.stride(element) as Word),
            );
        }
        Ok(id)
    }

    fn structure(&mut self, source: &Struct, layout: Layout) -> Result<Word> {
        check_limit(source.members.len(), 16_383, "members in a struct")?;
        let members: Vec<_> = source
            .members
            .iter()
            .map(|member| self.laid_out(member.ty, layout))
            .collect::<Result<_>>()?;
        let id = self.out.declare(Op::TypeStruct, None, &members);
        self.out.name(id, None, &source.name);
        for (number, member) in (0..).zip(&source.members) {
            self.out.name(id, Some(number), &member.name);
            if layout == Layout::Explicit {
                self.place_member(id, number, member.ty, member.offset);
            }
        }
        // Such a struct is never within another, so it is always a whole buffer.
        if source
            .members
            .last()
            .is_some_and(|last| self.module.types.holds(last.ty, Holds::RUNTIME_ARRAY))
        {
            self.out.decorate(id, None, Decoration::Block, None);
        }
        Ok(id)
    }

    pub(super) fn place_member(&mut self, structure: Word, number: Word, ty: TypeId, offset: u32) {
        let types = &self.module.types;
        self.out.decorate(structure, Some(number), Decoration::Offset, Some(offset));
        if let Type::Matrix(_, rows, scalar) = types[types.innermost(ty)] {
            self.out.decorate(structure, Some(number), Decoration::ColMajor, None);
            self.out.decorate(
                structure,
                Some(number),
                Decoration::MatrixStride,
                Some(types.stride(types.shaped(rows, scalar)) as Word),
            );
        }
    }

    pub(super) fn u32(&mut self, value: u32) -> Result<Word> {
        if let Some(&known) = self.u32s.get(&value) {
            return Ok(known);
        }
        let id = self.splat(1, Scalar::U32, value.into())?;
        self.u32s.insert(value, id);
        Ok(id)
    }

    /// A scalar with these bits, or a vector of it.
    pub(super) fn splat(&mut self, lanes: u8, scalar: Scalar, bits: u64) -> Result<Word> {
        let ty = Some(self.shaped(1, scalar)?);
        let element = match scalar {
            Scalar::Bool => self.out.share(
                if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue },
                ty,
                &[],
            ),
            // A narrow signed literal fills its word with its sign.
            Scalar::I8 => self.out.share(Op::Constant, ty, &[bits as i8 as Word]),
            Scalar::I16 => self.out.share(Op::Constant, ty, &[bits as i16 as Word]),
            _ => self.out.share(
                Op::Constant,
                ty,
                &[bits as Word, (bits >> 32) as Word][..scalar.bits().div_ceil(32) as usize],
            ),
        };
        if lanes == 1 {
            return Ok(element);
        }
        let ty = self.shaped(lanes, scalar)?;
        Ok(self.out.share(Op::ConstantComposite, Some(ty), &[element; 4][..lanes.into()]))
    }

    #[inline]
    pub(super) fn constant(&mut self, id: ConstantId) -> Result<Word> {
        match self.constants[id.index()] {
            Some(known) => Ok(known),
            None => self.new_constant(id),
        }
    }

    #[cold]
    fn new_constant(&mut self, id: ConstantId) -> Result<Word> {
        let (constant, ty) = (&self.module[id], Some(self.ty(self.module[id].ty)?));
        let word = match (&constant.value, &self.module[constant.ty]) {
            (&ConstantValue::Bits(bits), &Type::Scalar(scalar)) => self.splat(1, scalar, bits)?,
            (ConstantValue::Parts(parts), _) => {
                check_operands(parts.len())?;
                let parts: Vec<_> = parts
                    .iter()
                    .map(|&part| descend(|| self.constant(part)))
                    .collect::<Result<_>>()?;
                self.out.share(Op::ConstantComposite, ty, &parts)
            }
            _ => self.out.share(Op::ConstantNull, ty, &[]),
        };
        self.constants[id.index()] = Some(word);
        Ok(word)
    }
}
