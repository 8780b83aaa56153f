//! Types, each held once.

use std::ops::Index;
use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::layout::{Facts, Holds};
use super::{Annotation, Sampler, Scalar, Texture, ValueId};

/// A handle to a [`Type`]. Equal types have equal handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);

impl TypeId {
    /// Its place among the module's types.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a value is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// One bool or number.
    Scalar(Scalar),
    /// Two to four elements.
    Vector(u8, Scalar),
    /// Two to four columns, of two to four floats each.
    Matrix(u8, u8, Scalar),
    /// An integer that only atomic instructions touch.
    Atomic(Scalar),
    /// Elements of one type, each at the next multiple of its alignment.
    Array(TypeId, ArrayLength),
    /// Named members.
    Struct(Struct),
    /// The address of a variable or of a part of one.
    Pointer(AddressSpace, TypeId),
    /// A pointer that the source language follows without being asked.
    Reference(AddressSpace, TypeId),
    /// A texture that the host binds.
    Texture(Texture),
    /// A sampler that the host binds.
    Sampler(Sampler),
    /// A type whose inside the IR doesn't know.
    Opaque(Opaque),
}

impl Type {
    /// The type of a `matrix_mul`, if it takes this type and `right`.
    pub(crate) fn matrix_product(&self, right: &Self) -> Option<Self> {
        match (self, right) {
            (&Self::Matrix(inner, rows, a), &Self::Matrix(columns, other, b))
                if (inner, a) == (other, b) =>
            {
                Some(Self::Matrix(columns, rows, a))
            }
            (&Self::Matrix(inner, rows, a), &Self::Vector(other, b))
                if (inner, a) == (other, b) =>
            {
                Some(Self::Vector(rows, a))
            }
            (&Self::Vector(inner, a), &Self::Matrix(columns, other, b))
                if (inner, a) == (other, b) =>
            {
                Some(Self::Vector(columns, a))
            }
            (Self::Matrix(.., a), Self::Scalar(b)) if a == b => Some(self.clone()),
            _ => None,
        }
    }
}

/// The number of elements in an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ArrayLength {
    /// This many.
    Fixed(u32),
    /// As many as fit the buffer.
    Runtime,
    /// A value of the root block.
    Override(ValueId),
}

/// A struct type. [`Types::structure`] makes one with the usual layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Struct {
    /// Its name, which other structs may share.
    pub name: String,
    /// Its members, by rising offset.
    pub members: Vec<Member>,
    /// Its size in bytes, with the padding at its end.
    pub size: u32,
}

/// A member of a [`Struct`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: TypeId,
    /// Where it starts, in bytes.
    pub offset: u32,
    /// Its annotations.
    pub annotations: Vec<Annotation>,
}

/// The types that only graphics stages and other back ends use.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opaque {
    /// A resource of some other type, by name.
    Handle(String),
    /// The handle of an input attachment.
    InputAttachment,
    /// An untyped buffer, with its size in bytes if that is fixed.
    Buffer(Option<u32>),
    /// A type of a back end's dialect, by name.
    Dialect(String),
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddressSpace {
    /// In one call of a function.
    Function,
    /// In one invocation.
    Private,
    /// In memory that a workgroup shares.
    Workgroup,
    /// In a uniform buffer.
    Uniform,
    /// In a storage buffer.
    Storage,
    /// In a storage buffer that is only read.
    ReadOnlyStorage,
    /// In data that comes with the command: Vulkan's push constants.
    Immediate,
    /// Among textures and samplers.
    Handle,
    /// Among a stage's inputs.
    In,
    /// Among a stage's outputs.
    Out,
}

impl AddressSpace {
    pub(crate) const ALL: [Self; 10] = [
        Self::Function,
        Self::Private,
        Self::Workgroup,
        Self::Uniform,
        Self::Storage,
        Self::ReadOnlyStorage,
        Self::Immediate,
        Self::Handle,
        Self::In,
        Self::Out,
    ];

    /// Its name in IR text.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Private => "private",
            Self::Workgroup => "workgroup",
            Self::Uniform => "uniform",
            Self::Storage => "storage",
            Self::ReadOnlyStorage => "read_only_storage",
            Self::Immediate => "immediate",
            Self::Handle => "handle",
            Self::In => "in",
            Self::Out => "out",
        }
    }

    /// Whether the host sees its bytes, so that their layout matters.
    pub(crate) fn is_buffer(self) -> bool {
        self.is_storage() || matches!(self, Self::Uniform | Self::Immediate)
    }

    pub(crate) fn is_storage(self) -> bool {
        matches!(self, Self::Storage | Self::ReadOnlyStorage)
    }

    pub(crate) fn is_writable(self) -> bool {
        matches!(self, Self::Function | Self::Private | Self::Workgroup | Self::Storage | Self::Out)
    }
}

/// A module's types.
///
/// ```
/// use attrium_compiler::ir::{Scalar, Types};
///
/// let mut types = Types::default();
/// let (position, mass) = (types.shaped(3, Scalar::F32), types.scalar(Scalar::F32));
/// let body = types.structure("Body", [("position", position), ("mass", mass)]);
/// assert_eq!(types.size(body), 16);
/// assert_eq!(types.scalar(Scalar::F32), mass);
/// ```
#[derive(Clone, Debug)]
pub struct Types(IndexMap<Type, Facts, FxBuildHasher>);

impl Default for Types {
    /// Starts with every scalar and vector, so that finding one takes no search.
    fn default() -> Self {
        static START: LazyLock<Types> = LazyLock::new(|| {
            let mut types = Types(IndexMap::with_capacity_and_hasher(96, FxBuildHasher));
            for scalar in Scalar::ALL {
                types.intern(Type::Scalar(scalar));
                for lanes in 2..=4 {
                    types.intern(Type::Vector(lanes, scalar));
                }
            }
            types
        });
        START.clone()
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        self.0.get_index(id.0 as usize).expect("the type is of this module").0
    }
}

impl Types {
    /// The handle of a type.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        let index = self.0.get_index_of(&ty).unwrap_or_else(|| {
            let facts = Facts::of(self, &ty);
            self.0.insert_full(ty, facts).0
        });
        TypeId(index as u32)
    }

    /// The handle of a scalar type.
    pub fn scalar(&self, scalar: Scalar) -> TypeId {
        self.shaped(1, scalar)
    }

    /// A scalar if `lanes` is 1, and otherwise a vector.
    ///
    /// # Panics
    /// If `lanes` is not from 1 to 4.
    pub fn shaped(&self, lanes: u8, scalar: Scalar) -> TypeId {
        assert!((1..=4).contains(&lanes), "a vector has at most four elements");
        TypeId(scalar as u32 * 4 + u32::from(lanes - 1))
    }

    /// A pointer to `pointee`.
    pub fn pointer(&mut self, space: AddressSpace, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(space, pointee))
    }

    /// A struct with each member at the next offset that suits it.
    pub fn structure<'a>(
        &mut self,
        name: &str,
        members: impl IntoIterator<Item = (&'a str, TypeId)>,
    ) -> TypeId {
        let mut layout = Struct { name: name.to_owned(), members: Vec::new(), size: 0 };
        for (name, ty) in members {
            let offset = self.next_offset(&layout.members, ty);
            layout.members.push(Member {
                name: name.to_owned(),
                ty,
                offset,
                annotations: Vec::new(),
            });
        }
        layout.size = self.padded_size(&layout.members);
        self.intern(Type::Struct(layout))
    }

    /// A value's bytes, by WGSL's rules. An array of no fixed length counts one element.
    pub fn size(&self, ty: TypeId) -> u64 {
        self.facts(ty).size
    }

    /// Every type, each after its parts.
    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        (0..self.0.len() as u32).map(TypeId)
    }

    pub(crate) fn facts(&self, ty: TypeId) -> &Facts {
        &self.0[ty.0 as usize]
    }

    pub(crate) fn holds(&self, ty: TypeId, what: Holds) -> bool {
        self.facts(ty).holds.intersects(what)
    }

    /// Whether it is plain data of a fixed size, which can be loaded, stored and passed.
    pub(crate) fn is_constructible(&self, ty: TypeId) -> bool {
        !self.holds(ty, Holds::NOT_CONSTRUCTIBLE)
    }

    /// Whether it is an array or a struct.
    pub(crate) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Array(..) | Type::Struct(_))
    }

    /// The number and type of the elements of a scalar or a vector.
    pub(crate) fn shape(&self, ty: TypeId) -> Option<(u8, Scalar)> {
        match self[ty] {
            Type::Scalar(scalar) => Some((1, scalar)),
            Type::Vector(lanes @ 2..=4, scalar) => Some((lanes, scalar)),
            _ => None,
        }
    }

    /// What a pointer or a reference points to.
    pub(crate) fn pointee(&self, ty: TypeId) -> Option<(AddressSpace, TypeId)> {
        match self[ty] {
            Type::Pointer(space, pointee) | Type::Reference(space, pointee) => {
                Some((space, pointee))
            }
            _ => None,
        }
    }

    /// What a pointer points to, or else the type itself.
    pub(crate) fn stored(&self, ty: TypeId) -> TypeId {
        self.pointee(ty).map_or(ty, |(_, pointee)| pointee)
    }

    /// The number of parts in a composite, if it is fixed.
    pub(crate) fn part_count(&self, ty: TypeId) -> Option<u32> {
        match &self[ty] {
            Type::Vector(count, _) | Type::Matrix(count, ..) => Some((*count).into()),
            Type::Array(_, ArrayLength::Fixed(count)) => Some(*count),
            Type::Struct(layout) => Some(layout.members.len() as u32),
            _ => None,
        }
    }

    /// The type of a part of a composite. Only a struct needs the index.
    pub(crate) fn part(&self, ty: TypeId, index: Option<u32>) -> Option<TypeId> {
        match &self[ty] {
            Type::Vector(_, scalar) => Some(self.scalar(*scalar)),
            Type::Matrix(_, rows @ 2..=4, scalar) => Some(self.shaped(*rows, *scalar)),
            Type::Array(element, _) => Some(*element),
            Type::Struct(layout) => Some(layout.members.get(index? as usize)?.ty),
            _ => None,
        }
    }
}
