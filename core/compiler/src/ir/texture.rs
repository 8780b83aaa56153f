//! Texture types, and what the instructions on them take and give.
//!
//! The opcode table lists an instruction's operands as terms, such as `address` and `layer`. The
//! texture's type decides which of those are there, and what type each has. The front end, the
//! validator, the passes and the back end all ask here, so they can't disagree.

use std::fmt;

use attrium_defs::{
    ChannelType, Opcode, TexelFormat, TextureAccess, TextureClass, TextureKind, TextureResult,
    TextureTerm as Term, op, texel, texture,
};

use super::{Module, Number, Operand, Scalar, Type, TypeId, Types};

/// The type of a texture. It displays as WGSL and IR text write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// Its name, whose columns say how its texels are arranged.
    pub kind: TextureKind,
    /// Its template list, which must suit the kind's class.
    pub texels: Texels,
}

/// What a [`Texture`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Texels {
    /// Four `f32`, `i32` or `u32`.
    Sampled(Scalar),
    /// One `f32`.
    Depth,
    /// Four numbers that are kept in this format.
    Storage(TexelFormat, TextureAccess),
}

/// The type of a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sampler {
    /// It gives texels.
    Plain,
    /// It compares depths with a reference.
    Comparison,
}

impl Sampler {
    pub(crate) const ALL: [Self; 2] = [Self::Plain, Self::Comparison];

    /// Its name in WGSL and in IR text.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Plain => "sampler",
            Self::Comparison => "sampler_comparison",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|sampler| sampler.name() == name)
    }
}

/// The types that one operand may have.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Texture(Texture),
    Sampler(Sampler),
    /// So many `i32`, or so many `u32`.
    Integers(u8),
    Numbers(u8, Scalar),
}

impl Wanted {
    pub(crate) fn allows(self, types: &Types, ty: TypeId) -> bool {
        match self {
            Self::Texture(texture) => types[ty] == Type::Texture(texture),
            Self::Sampler(sampler) => types[ty] == Type::Sampler(sampler),
            Self::Integers(lanes) => {
                ty == types.shaped(lanes, Scalar::I32) || ty == types.shaped(lanes, Scalar::U32)
            }
            Self::Numbers(lanes, scalar) => ty == types.shaped(lanes, scalar),
        }
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Texture(texture) => write!(f, "`{texture}`"),
            Self::Sampler(sampler) => write!(f, "`{}`", sampler.name()),
            Self::Integers(lanes) => {
                let [signed, unsigned] =
                    [Scalar::I32, Scalar::U32].map(|it| Self::Numbers(lanes, it));
                write!(f, "{signed} or {unsigned}")
            }
            Self::Numbers(1, scalar) => write!(f, "`{}`", scalar.name()),
            Self::Numbers(lanes, scalar) => write!(f, "`vec{lanes}<{}>`", scalar.name()),
        }
    }
}

impl fmt::Display for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.texels {
            Texels::Sampled(scalar) => write!(f, "{}<{}>", self.kind, scalar.name()),
            Texels::Depth => write!(f, "{}", self.kind),
            Texels::Storage(format, access) => write!(f, "{}<{format}, {access}>", self.kind),
        }
    }
}

impl Texture {
    /// Why no module may use the type.
    pub(super) fn flaw(self) -> Option<&'static str> {
        match (self.kind.attrs().get(texture::CLASS), self.texels) {
            (TextureClass::Sampled, Texels::Sampled(Scalar::F32 | Scalar::I32 | Scalar::U32))
            | (TextureClass::Depth, Texels::Depth)
            | (TextureClass::Storage, Texels::Storage(..)) => None,
            (TextureClass::Sampled, _) => Some("a sampled texture holds `f32`, `i32` or `u32`"),
            _ => Some("the texels don't suit the kind of texture"),
        }
    }

    /// What a shader sees in each channel.
    pub(crate) fn scalar(self) -> Scalar {
        match self.texels {
            Texels::Sampled(scalar) => scalar,
            Texels::Depth => Scalar::F32,
            Texels::Storage(format, _) => match format.attrs().get(texel::CHANNEL) {
                ChannelType::F32 => Scalar::F32,
                ChannelType::I32 => Scalar::I32,
                ChannelType::U32 => Scalar::U32,
            },
        }
    }

    /// Only a storage texture has one.
    pub(crate) fn access(self) -> Option<TextureAccess> {
        match self.texels {
            Texels::Storage(_, access) => Some(access),
            _ => None,
        }
    }

    /// Why an instruction can't take this texture, in words that follow "it".
    pub(crate) fn refusal(self, opcode: Opcode) -> Option<&'static str> {
        let columns = opcode.attrs();
        let reads = columns.get(op::TEXTURE_RESULT) == TextureResult::Texel;
        let writes = columns.get(op::TEXTURE_OPERANDS).contains(Term::Texel);
        Some(match self.access() {
            _ if !columns.get(op::TEXTURES).contains(self.kind) => "is the wrong kind of texture",
            _ if !columns.get(op::OVER).contains(self.scalar().class()) => "holds integers",
            Some(TextureAccess::Write) if reads => "can only be written",
            Some(TextureAccess::Read) if writes => "can only be read",
            _ => return None,
        })
    }

    /// What each operand of an instruction on this texture is. The last may be optional.
    pub(crate) fn terms(self, opcode: Opcode) -> impl Iterator<Item = Term> {
        let columns = self.kind.attrs();
        opcode.attrs().get(op::TEXTURE_OPERANDS).iter().filter(move |term| match term {
            Term::Component => self.texels != Texels::Depth,
            Term::Layer => columns.get(texture::ARRAYED),
            Term::Level | Term::OptionalLevel => columns.get(texture::HAS_LEVELS),
            Term::Sample => columns.get(texture::MULTISAMPLED),
            Term::Offset => columns.get(texture::TAKES_OFFSET),
            _ => true,
        })
    }

    /// The fewest and the most operands of an instruction on this texture.
    pub(crate) fn operand_counts(self, opcode: Opcode) -> std::ops::RangeInclusive<usize> {
        let (mut fewest, mut most) = (0, 0);
        for term in self.terms(opcode) {
            fewest += usize::from(!matches!(term, Term::OptionalLevel | Term::Offset));
            most += 1;
        }
        fewest..=most
    }

    pub(crate) fn wanted(self, term: Term) -> Wanted {
        let columns = self.kind.attrs();
        match term {
            Term::Texture => Wanted::Texture(self),
            Term::Sampler => Wanted::Sampler(Sampler::Plain),
            Term::Comparison => Wanted::Sampler(Sampler::Comparison),
            Term::Component | Term::Layer | Term::Level | Term::OptionalLevel | Term::Sample => {
                Wanted::Integers(1)
            }
            Term::Address => Wanted::Integers(columns.get(texture::SIZE_LANES)),
            Term::Detail if self.texels == Texels::Depth => Wanted::Integers(1),
            Term::Detail | Term::Reference => Wanted::Numbers(1, Scalar::F32),
            Term::Point | Term::Gradient => {
                Wanted::Numbers(columns.get(texture::POINT_LANES), Scalar::F32)
            }
            Term::Offset => Wanted::Numbers(columns.get(texture::POINT_LANES), Scalar::I32),
            Term::Texel => Wanted::Numbers(4, self.scalar()),
        }
    }

    /// The type of the result of an instruction on this texture, if it has one.
    pub(crate) fn result(self, opcode: Opcode, types: &Types) -> Option<TypeId> {
        let (lanes, scalar) = match opcode.attrs().get(op::TEXTURE_RESULT) {
            TextureResult::None => return None,
            TextureResult::Texel if self.texels == Texels::Depth => (1, Scalar::F32),
            TextureResult::Texel | TextureResult::Four => (4, self.scalar()),
            TextureResult::Size => (self.kind.attrs().get(texture::SIZE_LANES), Scalar::U32),
            TextureResult::Count => (1, Scalar::U32),
        };
        Some(types.shaped(lanes, scalar))
    }
}

pub(crate) fn takes_texture(opcode: Opcode) -> bool {
    !opcode.attrs().get(op::TEXTURE_OPERANDS).is_empty()
}

impl Module {
    /// The first of these operands that is a texture: its position, and its type.
    pub(crate) fn texture_among(&self, operands: &[Operand]) -> Option<(usize, Texture)> {
        operands.iter().enumerate().find_map(|(at, &operand)| match self[self.type_of(operand)] {
            Type::Texture(texture) => Some((at, texture)),
            _ => None,
        })
    }

    /// What an operand of the right type must be beyond that, if it is not.
    pub(crate) fn unmet_by(&self, term: Term, operand: Operand) -> Option<&'static str> {
        let (range, rule) = match term {
            Term::Component => (0..=3, "a constant from 0 to 3"),
            Term::Offset => (-8..=7, "made of constants from -8 to 7"),
            _ => return None,
        };
        let is_within = |it: &Number| matches!(it, Number::Int(int) if range.contains(int));
        let is_met = self.numbers(operand).is_some_and(|numbers| numbers.iter().all(is_within));
        (!is_met).then_some(rule)
    }
}
