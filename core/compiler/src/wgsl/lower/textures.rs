//! Texture types, and the built-in functions that take them.

use attrium_defs::{
    Opcode, TexelFormat, TextureAccess, TextureClass, TextureKind, TextureTerm as Term, op, texture,
};
use smallvec::SmallVec;

use super::calls::Call;
use super::{Lowerer, Value};
use crate::ir::{Operand, Scalar, Texels, Texture, Wanted};
use crate::wgsl::ast::ExprId;
use crate::wgsl::{Outcome, did_you_mean, invalid, unsupported};

impl Lowerer<'_, '_> {
    pub(super) fn texture_type(
        &mut self,
        kind: TextureKind,
        template: &[ExprId],
    ) -> Outcome<Texture> {
        let texels = match (kind.attrs().get(texture::CLASS), template) {
            (TextureClass::Sampled, &[element]) => Texels::Sampled(self.scalar(element)?),
            (TextureClass::Depth, []) => Texels::Depth,
            (TextureClass::Storage, &[format, access]) => {
                Texels::Storage(self.texel_format(format)?, self.texture_access(access)?)
            }
            (TextureClass::Sampled, _) => {
                return self.refuse(format!("this type is written `{kind}<T>`"));
            }
            (TextureClass::Depth, _) => {
                return self.refuse(format!("`{kind}` takes no template list"));
            }
            (TextureClass::Storage, _) => {
                return self.refuse(format!("this type is written `{kind}<FORMAT, ACCESS>`"));
            }
        };
        Ok(Texture { kind, texels })
    }

    fn texel_format(&mut self, id: ExprId) -> Outcome<TexelFormat> {
        let name = self.enumerant(id);
        match (TexelFormat::from_name(name), name) {
            (Some(format), _) => Ok(format),
            (None, "") => self.refuse("this must be a texel format, such as `rgba8unorm`"),
            (None, "r64uint") => unsupported(self.here(), "atomic textures"),
            (None, _) => {
                let hint = did_you_mean(name, TexelFormat::ALL.iter().map(|format| format.name()));
                self.refuse(format!("unknown texel format `{name}`{hint}"))
            }
        }
    }

    fn texture_access(&mut self, id: ExprId) -> Outcome<TextureAccess> {
        let name = self.enumerant(id);
        match TextureAccess::from_name(name) {
            Some(access) => Ok(access),
            None if name == "atomic" => unsupported(self.here(), "atomic textures"),
            None => self
                .refuse("the access mode of a storage texture is `read`, `write` or `read_write`"),
        }
    }

    /// The texture decides which overload is meant, so it is found first.
    pub(super) fn texture_call(
        &mut self,
        opcode: Opcode,
        call: &Call<'_>,
    ) -> Outcome<Option<Value>> {
        let (name, values) = (call.name, &call.values);
        let mut operands: SmallVec<[Operand; 8]> = values.iter().map(|it| it.operand).collect();
        let Some((at, texture)) = self.b.module.texture_among(&operands) else {
            let has_component = opcode.attrs().get(op::TEXTURE_OPERANDS).contains(Term::Component);
            return match values[..] {
                [] => self.refuse(format!("`{name}` needs arguments")),
                [first, _, ..] if has_component && self.is_integer(first) => {
                    self.wrong_argument(call, 1, "a texture")
                }
                _ => self.wrong_argument(call, 0, "a texture"),
            };
        };
        let place = |at: usize| self.tree[call.arguments[at]].span;
        if let Some(refusal) = texture.refusal(opcode) {
            let fault =
                format!("argument {} of `{name}` can't be `{texture}`: it {refusal}", at + 1);
            return invalid(place(at), fault);
        }
        if opcode == Opcode::TextureGather && texture.texels == Texels::Depth && at == 1 {
            let fault = format!(
                "a depth texture has one channel, so `{name}` takes no component; remove argument 1"
            );
            return invalid(place(0), fault);
        }
        let counts = texture.operand_counts(opcode);
        if !counts.contains(&values.len()) {
            return self.wrong_count(&format!("with `{texture}`, `{name}`"), counts, values.len());
        }
        let span = self.here();
        for (at, (term, &value)) in texture.terms(opcode).zip(values).enumerate() {
            self.at(self.tree[call.arguments[at]].span);
            let wanted = texture.wanted(term);
            let Some(operand) = self.texture_argument(value, wanted)? else {
                return self.wrong_argument(call, at, wanted);
            };
            if let Some(rule) = self.b.module.unmet_by(term, operand) {
                return self.refuse(format!(
                    "argument {} of `{name}` is its {term}, which must be {rule}",
                    at + 1
                ));
            }
            operands[at] = operand;
        }
        self.at(span);
        let result = texture.result(opcode, &self.b.module.types);
        let instruction = self.b.instruction(opcode, &operands, result.as_slice());
        Ok(self.b.module.result(instruction).map(|result| Operand::from(result).into()))
    }

    fn texture_argument(&mut self, value: Value, wanted: Wanted) -> Outcome<Option<Operand>> {
        let types = &self.b.module.types;
        match wanted {
            Wanted::Integers(lanes) if value.is_abstract => {
                self.try_convert(value, types.shaped(lanes, Scalar::I32))
            }
            Wanted::Numbers(lanes, scalar) => self.try_convert(value, types.shaped(lanes, scalar)),
            _ => Ok(wanted.allows(types, self.type_of(value)).then_some(value.operand)),
        }
    }
}
