//! What is known of a type from its parts. It is worked out once, so nothing walks a type to ask.

use super::{Annotation, ArrayLength, Member, Opaque, Scalar, Type, TypeId, Types};
use crate::nesting::types_too_deep;
use crate::{Diagnostic, MAX_TYPE_DEPTH};

bitflags::bitflags! {
    /// What a type is or contains at any depth. The low bits stand for the scalars.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Holds: u32 {
        const ATOMIC = 1 << 16;
        const RUNTIME_ARRAY = 1 << 17;
        const OVERRIDE_ARRAY = 1 << 18;
        const POINTER = 1 << 19;
        const REFERENCE = 1 << 20;
        const HANDLE = 1 << 21;
        const BUFFER = 1 << 22;
        const DIALECT = 1 << 23;
        /// A struct member that is a pointer or a handle.
        const RESOURCE_MEMBER = 1 << 24;
        /// A struct member that is row-major or has a stride.
        const MATRIX_LAYOUT = 1 << 25;
        const ARRAY = 1 << 26;

        const OPAQUE = Self::HANDLE.bits() | Self::BUFFER.bits() | Self::DIALECT.bits();
        const NOT_CONSTRUCTIBLE = Self::ATOMIC.bits() | Self::RUNTIME_ARRAY.bits()
            | Self::OVERRIDE_ARRAY.bits() | Self::POINTER.bits() | Self::REFERENCE.bits()
            | Self::OPAQUE.bits();
    }
}

impl From<Scalar> for Holds {
    fn from(scalar: Scalar) -> Self {
        Self::from_bits_retain(1 << scalar as u32)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub(crate) size: u64,
    pub(crate) align: u64,
    depth: usize,
    /// The scalars, vectors and matrices that code must name to reach it all. Those of an array's
    /// elements count once, since a loop serves them all.
    pub(crate) leaves: u32,
    pub(crate) holds: Holds,
    /// Why no module may use the type.
    flaw: Option<&'static str>,
}

impl Facts {
    pub(super) fn of(types: &Types, ty: &Type) -> Self {
        let mut facts = match ty {
            Type::Scalar(scalar) => Self::vector(1, *scalar),
            Type::Vector(lanes, scalar) => Self::vector(*lanes, *scalar),
            Type::Matrix(columns, rows, scalar) => {
                let column = Self::vector(*rows, *scalar);
                Self { size: column.align * u64::from(*columns), ..column }
            }
            Type::Atomic(scalar) => Self::vector(1, *scalar).with(Holds::ATOMIC),
            Type::Array(element, length) => {
                let (count, holds) = match length {
                    ArrayLength::Fixed(count) => (*count, Holds::empty()),
                    ArrayLength::Runtime => (1, Holds::RUNTIME_ARRAY),
                    ArrayLength::Override(_) => (1, Holds::OVERRIDE_ARRAY),
                };
                let size = types.stride(*element).saturating_mul(count.into());
                Self { size, ..types.facts(*element).enclosed() }.with(holds | Holds::ARRAY)
            }
            Type::Struct(layout) => {
                Self { size: layout.size.into(), ..Self::members(types, &layout.members) }
            }
            // A pointer adds no depth, so that a variable may have any type within the limit.
            Type::Pointer(_, pointee) => {
                Self { size: 8, align: 8, ..*types.facts(*pointee) }.with(Holds::POINTER)
            }
            Type::Reference(_, pointee) => {
                Self { size: 8, align: 8, ..*types.facts(*pointee) }.with(Holds::REFERENCE)
            }
            Type::Texture(_)
            | Type::Sampler(_)
            | Type::Opaque(Opaque::Handle(_) | Opaque::InputAttachment) => {
                Self::opaque(Holds::HANDLE)
            }
            Type::Opaque(Opaque::Buffer(_)) => Self::opaque(Holds::BUFFER),
            Type::Opaque(Opaque::Dialect(_)) => Self::opaque(Holds::DIALECT),
        };
        facts.flaw = facts.flaw.or_else(|| flaw(types, ty, &facts));
        facts
    }

    fn vector(lanes: u8, scalar: Scalar) -> Self {
        let (lanes, bytes) = (u64::from(lanes), u64::from(scalar.bits() / 8));
        Self {
            size: lanes * bytes,
            align: lanes.next_power_of_two() * bytes,
            depth: 1,
            leaves: 1,
            holds: scalar.into(),
            flaw: None,
        }
    }

    fn opaque(holds: Holds) -> Self {
        Self { size: 8, align: 8, depth: 1, leaves: 1, holds, flaw: None }
    }

    fn members(types: &Types, members: &[Member]) -> Self {
        let mut all =
            Self { size: 0, align: 1, depth: 1, leaves: 0, holds: Holds::empty(), flaw: None };
        for member in members {
            let part = types.facts(member.ty).enclosed();
            all.align = all.align.max(part.align);
            all.depth = all.depth.max(part.depth);
            all.leaves = all.leaves.saturating_add(part.leaves);
            all.flaw = all.flaw.or(part.flaw);
            all.holds |= part.holds;
            if part.holds.intersects(Holds::POINTER | Holds::HANDLE) {
                all.holds |= Holds::RESOURCE_MEMBER;
            }
            if has_matrix_layout(member) {
                all.holds |= Holds::MATRIX_LAYOUT;
            }
        }
        all
    }

    fn enclosed(&self) -> Self {
        Self { depth: self.depth + 1, ..*self }
    }

    fn with(self, holds: Holds) -> Self {
        Self { holds: self.holds | holds, ..self }
    }
}

fn has_matrix_layout(member: &Member) -> bool {
    member
        .annotations
        .iter()
        .any(|note| matches!(note, Annotation::RowMajor | Annotation::MatrixStride(_)))
}

fn flaw(types: &Types, ty: &Type, facts: &Facts) -> Option<&'static str> {
    let unsized_or_reference = Holds::RUNTIME_ARRAY | Holds::OVERRIDE_ARRAY | Holds::REFERENCE;
    Some(match ty {
        _ if facts.size > u32::MAX.into() => "it is larger than the limit of 4 GiB",
        Type::Vector(..2 | 5.., _) => "a vector has two to four elements",
        Type::Matrix(..2 | 5.., ..) | Type::Matrix(_, ..2 | 5.., _) => {
            "a matrix has two to four columns and rows"
        }
        Type::Matrix(.., scalar) if !scalar.is_float() => "a matrix holds floats",
        Type::Atomic(scalar) if !scalar.is_integer() || scalar.bits() < 32 => {
            "an atomic is a 32- or 64-bit integer"
        }
        Type::Array(_, ArrayLength::Fixed(0)) => "an array has at least one element",
        Type::Array(element, _)
            if types.holds(*element, unsized_or_reference) || types.pointee(*element).is_some() =>
        {
            "an array's elements have a fixed size, and are not pointers or references"
        }
        Type::Pointer(_, pointee) | Type::Reference(_, pointee)
            if types.pointee(*pointee).is_some() =>
        {
            "nothing points to a pointer or a reference"
        }
        Type::Texture(texture) => return texture.flaw(),
        Type::Struct(layout) => return struct_flaw(types, &layout.members, facts),
        _ => return None,
    })
}

fn struct_flaw(types: &Types, members: &[Member], facts: &Facts) -> Option<&'static str> {
    let mut end = 0;
    for (index, member) in members.iter().enumerate() {
        let (part, offset) = (types.facts(member.ty), u64::from(member.offset));
        let is_tail = index + 1 == members.len() && matches!(types[member.ty], Type::Array(..));
        let is_pointer = matches!(types[member.ty], Type::Pointer(..));
        if offset < end || offset % part.align != 0 {
            return Some("a member overlaps the one before it, or is not aligned");
        } else if part.holds.intersects(Holds::REFERENCE | Holds::OVERRIDE_ARRAY) {
            return Some("a member is not a reference or an override-sized array");
        } else if part.holds.contains(Holds::RUNTIME_ARRAY) && !is_tail && !is_pointer {
            return Some("a runtime-sized array is the last member of an outermost struct");
        } else if has_matrix_layout(member)
            && !matches!(types[types.innermost(member.ty)], Type::Matrix(..))
        {
            return Some("only a matrix, or an array of them, is row-major or has a matrix stride");
        }
        end = offset.saturating_add(part.size);
    }
    if members.is_empty() {
        Some("a struct has at least one member")
    } else {
        (facts.size < end).then_some("its members end past its size, which has a limit of 4 GiB")
    }
}

impl Types {
    /// Refuses a type that no module may use.
    pub(crate) fn check(&self, ty: TypeId) -> Result<(), Diagnostic> {
        match self.facts(ty) {
            facts if facts.depth > MAX_TYPE_DEPTH => Err(types_too_deep(None)),
            Facts { flaw: Some(flaw), .. } => {
                Err(Diagnostic::error(format!("malformed type: {flaw}")))
            }
            _ => Ok(()),
        }
    }

    /// Whether it is itself a texture, a sampler or another handle.
    pub(crate) fn is_handle(&self, ty: TypeId) -> bool {
        matches!(
            self[ty],
            Type::Texture(_)
                | Type::Sampler(_)
                | Type::Opaque(Opaque::Handle(_) | Opaque::InputAttachment)
        )
    }

    /// The bytes from one element of an array to the next.
    pub(crate) fn stride(&self, element: TypeId) -> u64 {
        let facts = self.facts(element);
        facts.size.checked_next_multiple_of(facts.align).unwrap_or(u64::MAX)
    }

    /// The element of an array of any depth, or else the type itself.
    pub(crate) fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array(element, _) = self[ty] {
            ty = element;
        }
        ty
    }

    /// The scalars that the type contains at any depth.
    pub(crate) fn scalars(&self, ty: TypeId) -> impl Iterator<Item = Scalar> + use<> {
        let holds = self.facts(ty).holds;
        Scalar::ALL.into_iter().filter(move |&scalar| holds.contains(scalar.into()))
    }

    /// The first offset after `members` that suits a `ty`.
    pub(crate) fn next_offset(&self, members: &[Member], ty: TypeId) -> u32 {
        self.aligned_end(members, self.facts(ty).align)
    }

    /// The usual size of a struct of these members.
    pub(crate) fn padded_size(&self, members: &[Member]) -> u32 {
        self.aligned_end(members, Facts::members(self, members).align)
    }

    fn aligned_end(&self, members: &[Member], align: u64) -> u32 {
        let end =
            members.last().map_or(0, |last| self.size(last.ty).saturating_add(last.offset.into()));
        end.checked_next_multiple_of(align).and_then(|end| end.try_into().ok()).unwrap_or(u32::MAX)
    }
}
