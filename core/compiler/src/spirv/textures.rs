//! Texture types, and the instructions on them.
//!
//! The opcode table gives each instruction's number. SPIR-V takes its operands in another order than
//! the IR does: the image, then the coordinates with any layer as their last, then what that
//! instruction alone needs, and then a mask that says which optional operands follow.

use attrium_defs::{
    Opcode, Pass, TextureAccess, TextureResult, TextureTerm as Term, op, texel, texture,
};
use spirv::{Capability, ImageFormat, ImageOperands, Op, Word};

use super::code::Words;
use super::{Emitter, Result, not_lowered};
use crate::ir::{Instruction, Operand, Scalar, Texels, Texture};

/// The operands of an instruction, as SPIR-V wants them.
#[derive(Default)]
struct Arranged {
    required: Words,
    mask: u32,
    /// In the order of their bits in the mask.
    optional: Words,
}

impl Arranged {
    fn add(&mut self, which: ImageOperands, word: Word) {
        self.mask |= which.bits();
        self.optional.push(word);
    }

    fn into_words(mut self) -> Words {
        if self.mask != 0 {
            self.required.push(self.mask);
            self.required.extend(self.optional);
        }
        self.required
    }
}

impl Emitter<'_> {
    /// Declaring a storage texture's type is what asks the target for its format.
    pub(super) fn image_type(&mut self, texture: Texture) -> Result<Word> {
        let columns = texture.kind.attrs();
        self.optional_capability(columns.get(texture::CAPABILITY));
        let (usage, format) = match texture.texels {
            Texels::Storage(format, access) => {
                for feature in format.attrs().get(texel::NEEDS_FEATURES) {
                    self.require(feature, format_args!("the texel format `{format}`"))?;
                }
                self.optional_capability(format.attrs().get(texel::CAPABILITY));
                if format.code() as Word == ImageFormat::Unknown as Word {
                    self.allow_unknown_format(access);
                }
                (2, format.code() as Word)
            }
            _ => (1, ImageFormat::Unknown as Word),
        };
        let operands = [
            self.shaped(1, texture.scalar())?,
            columns.get(texture::DIMENSION).code() as Word,
            (texture.texels == Texels::Depth).into(),
            columns.get(texture::ARRAYED).into(),
            columns.get(texture::MULTISAMPLED).into(),
            usage,
            format,
        ];
        Ok(self.out.share(Op::TypeImage, None, &operands))
    }

    /// Vulkan asks for these by what a variable's decorations allow, whatever the code does with it.
    fn allow_unknown_format(&mut self, access: TextureAccess) {
        if access != TextureAccess::Write {
            self.out.capability(Capability::StorageImageReadWithoutFormat as Word);
        }
        if access != TextureAccess::Read {
            self.out.capability(Capability::StorageImageWriteWithoutFormat as Word);
        }
    }

    pub(super) fn on_texture(&mut self, source: &Instruction) -> Result {
        let (_, texture) =
            self.module.texture_among(&source.operands).expect("the validator saw a texture");
        let op = image_op(source.opcode, texture).ok_or_else(|| {
            not_lowered(format_args!("`{}`", source.opcode), Pass::ExpandBuiltins)
        })?;
        self.optional_capability(source.opcode.attrs().get(op::CAPABILITY));
        let operands = self.arrange(source, texture, op)?.into_words();
        let Some(&result) = source.results.first() else {
            self.effect(op, &operands);
            return Ok(());
        };
        let (columns, ty) = (texture.kind.attrs(), self.module[result].ty);
        let word = match op {
            // These give the layers after the size.
            Op::ImageQuerySize | Op::ImageQuerySizeLod if columns.get(texture::ARRAYED) => {
                let both = self.shaped(3, Scalar::U32)?;
                let both = self.value(op, both, &operands);
                match source.opcode.attrs().get(op::TEXTURE_RESULT) {
                    TextureResult::Size => {
                        self.typed(Op::VectorShuffle, ty, &[both, both, 0, 1])?
                    }
                    _ => self.typed(Op::CompositeExtract, ty, &[both, 2])?,
                }
            }
            // These give a depth as the first of four channels.
            Op::ImageFetch | Op::ImageSampleExplicitLod if texture.texels == Texels::Depth => {
                let channels = self.shaped(4, Scalar::F32)?;
                let channels = self.value(op, channels, &operands);
                self.typed(Op::CompositeExtract, ty, &[channels, 0])?
            }
            _ => self.typed(op, ty, &operands)?,
        };
        self.define(result, word);
        Ok(())
    }

    fn arrange(&mut self, source: &Instruction, texture: Texture, op: Op) -> Result<Arranged> {
        let (mut all, mut component) = (Arranged::default(), None);
        for (at, (term, &operand)) in texture.terms(source.opcode).zip(&source.operands).enumerate()
        {
            let word = self.operand(operand)?;
            match term {
                Term::Component => component = Some(word),
                Term::Texture | Term::Point | Term::Address | Term::OptionalLevel | Term::Texel => {
                    all.required.push(word);
                }
                Term::Sampler | Term::Comparison => {
                    let image = self.ty(self.module.type_of(source.operands[at - 1]))?;
                    let ty = self.out.share(Op::TypeSampledImage, None, &[image]);
                    all.required[0] = self.value(Op::SampledImage, ty, &[all.required[0], word]);
                }
                Term::Layer => {
                    all.required[1] = self.with_layer(source.operands[at - 1], operand)?
                }
                Term::Reference => {
                    all.required.push(word);
                    if op == Op::ImageSampleDrefExplicitLod {
                        all.add(ImageOperands::LOD, self.splat(1, Scalar::F32, 0)?);
                    }
                }
                Term::Level => all.add(ImageOperands::LOD, word),
                Term::Detail => all.add(ImageOperands::LOD, self.as_scalar(operand, Scalar::F32)?),
                Term::Gradient => all.add(ImageOperands::GRAD, word),
                Term::Offset => all.add(ImageOperands::CONST_OFFSET, word),
                Term::Sample => all.add(ImageOperands::SAMPLE, word),
            }
        }
        // A depth texture has only component 0, and a size is that of level 0 unless one is given.
        if op == Op::ImageGather || (op == Op::ImageQuerySizeLod && all.required.len() == 1) {
            all.required.push(component.map_or_else(|| self.u32(0), Ok)?);
        }
        Ok(all)
    }

    /// Some coordinates, with a layer as one more of their type.
    fn with_layer(&mut self, coordinates: Operand, layer: Operand) -> Result<Word> {
        let (lanes, scalar) = self.module.shape_of(coordinates).expect("coordinates are numbers");
        let parts = [self.operand(coordinates)?, self.as_scalar(layer, scalar)?];
        let ty = self.shaped(lanes + 1, scalar)?;
        Ok(self.value(Op::CompositeConstruct, ty, &parts))
    }

    fn as_scalar(&mut self, number: Operand, scalar: Scalar) -> Result<Word> {
        if self.module.shape_of(number) == Some((1, scalar)) {
            self.operand(number)
        } else {
            self.convert(number, scalar)
        }
    }
}

fn image_op(opcode: Opcode, texture: Texture) -> Option<Op> {
    let columns = opcode.attrs();
    let own = match texture.texels {
        Texels::Storage(..) => columns.get(op::ON_STORAGE),
        _ if texture.kind.attrs().get(texture::MULTISAMPLED) => columns.get(op::ON_MULTISAMPLED),
        _ => 0,
    };
    let number = [own, columns.get(op::SPIRV)].into_iter().find(|&number| number != 0)?;
    Op::from_u32(number.into())
}
