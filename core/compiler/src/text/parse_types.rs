//! Reads types, constants and annotations.

use attrium_defs::{TextureClass, TextureKind, texture};

use super::lexer::{Kind, Token};
use super::parser::{Parser, define, look_up};
use super::type_name;
use crate::ir::{
    AddressSpace, Annotation, ArrayLength, ConstantId, Member, Opaque, Sampler, Scalar, Struct,
    Texels, Texture, Type, TypeId,
};
use crate::nesting::{descend, types_too_deep};
use crate::{Diagnostic, MAX_TYPE_DEPTH};

impl Parser<'_> {
    pub(super) fn structure(&mut self) -> Result<(), Diagnostic> {
        let name = self.tokens.expect_kind(Kind::Struct, "a name such as `$Point`")?;
        let size = self.layout_number("size")?;
        self.tokens.expect("{")?;
        self.tokens.skip_line_ends();
        let mut members = Vec::new();
        while !self.tokens.eat("}") {
            let name = self.tokens.expect_kind(Kind::Word, "a member's name")?.name()?.into_owned();
            self.tokens.expect(":")?;
            let ty = self.ty()?;
            let offset = self
                .layout_number("offset")?
                .unwrap_or_else(|| self.module.types.next_offset(&members, ty));
            members.push(Member { name, ty, offset, annotations: self.annotations()? });
            self.tokens.end_line()?;
        }
        let size = size.unwrap_or_else(|| self.module.types.padded_size(&members));
        let ty = self.module.types.intern(Type::Struct(Struct {
            name: name.name()?.into_owned(),
            members,
            size,
        }));
        self.module.types.check(ty).map_err(|fault| fault.at(name.span()))?;
        define(&mut self.structs, name, ty)
    }

    fn layout_number(&mut self, keyword: &str) -> Result<Option<u32>, Diagnostic> {
        self.tokens.eat(keyword).then(|| self.tokens.count()).transpose()
    }

    pub(super) fn ty(&mut self) -> Result<TypeId, Diagnostic> {
        self.type_at(0)
    }

    fn type_at(&mut self, depth: usize) -> Result<TypeId, Diagnostic> {
        if let Some(name) = self.tokens.eat_kind(Kind::Struct) {
            return look_up(&self.structs, name);
        }
        let word = self.tokens.expect_kind(Kind::Word, "a type")?;
        if depth > MAX_TYPE_DEPTH {
            return Err(types_too_deep(Some(word.span())));
        }
        let ty = match word.text {
            "input_attachment" => Type::Opaque(Opaque::InputAttachment),
            "buffer" if self.tokens.peek().text != "<" => Type::Opaque(Opaque::Buffer(None)),
            name => {
                if let Some(scalar) = Scalar::from_name(name) {
                    Type::Scalar(scalar)
                } else if let Some(sampler) = Sampler::from_name(name) {
                    Type::Sampler(sampler)
                } else if let Some(kind) = TextureKind::from_name(name) {
                    Type::Texture(Texture { kind, texels: self.texels(kind)? })
                } else {
                    descend(|| self.generic_type(word, depth + 1))?
                }
            }
        };
        let ty = self.module.types.intern(ty);
        self.module.types.check(ty).map_err(|fault| fault.at(self.tokens.span_from(word)))?;
        Ok(ty)
    }

    fn generic_type(&mut self, word: Token<'_>, depth: usize) -> Result<Type, Diagnostic> {
        let unknown = || Diagnostic::error(format!("unknown type `{}`", word.text)).at(word.span());
        if !self.tokens.eat("<") {
            return Err(unknown());
        }
        let ty = match *word.text.as_bytes() {
            [b'v', b'e', b'c', lanes @ b'0'..=b'9'] => Type::Vector(lanes - b'0', self.scalar()?),
            [b'm', b'a', b't', columns @ b'0'..=b'9', b'x', rows @ b'0'..=b'9'] => {
                Type::Matrix(columns - b'0', rows - b'0', self.scalar()?)
            }
            _ => match word.text {
                "atomic" => Type::Atomic(self.scalar()?),
                "array" => Type::Array(self.type_at(depth)?, self.array_length()?),
                "ptr" => Type::Pointer(self.address_space()?, self.type_at(depth)?),
                "ref" => Type::Reference(self.address_space()?, self.type_at(depth)?),
                "buffer" => Type::Opaque(Opaque::Buffer(Some(self.tokens.count()?))),
                "handle" => Type::Opaque(Opaque::Handle(self.opaque_name()?)),
                "dialect" => Type::Opaque(Opaque::Dialect(self.opaque_name()?)),
                _ => return Err(unknown()),
            },
        };
        self.tokens.expect(">")?;
        Ok(ty)
    }

    fn texels(&mut self, kind: TextureKind) -> Result<Texels, Diagnostic> {
        let class = kind.attrs().get(texture::CLASS);
        if class == TextureClass::Depth {
            return Ok(Texels::Depth);
        }
        self.tokens.expect("<")?;
        let texels = if class == TextureClass::Storage {
            let format = self.member("a texel format")?;
            self.tokens.expect(",")?;
            Texels::Storage(format, self.member("an access mode")?)
        } else {
            Texels::Sampled(self.scalar()?)
        };
        self.tokens.expect(">")?;
        Ok(texels)
    }

    fn opaque_name(&mut self) -> Result<String, Diagnostic> {
        Ok(self.tokens.expect_kind(Kind::Word, "a name")?.name()?.into_owned())
    }

    fn scalar(&mut self) -> Result<Scalar, Diagnostic> {
        let scalar = Scalar::from_name(self.tokens.peek().text)
            .ok_or_else(|| self.tokens.expected("a scalar type"))?;
        self.tokens.advance();
        Ok(scalar)
    }

    fn address_space(&mut self) -> Result<AddressSpace, Diagnostic> {
        let space = AddressSpace::ALL.into_iter().find(|space| self.tokens.eat(space.name()));
        let names = || AddressSpace::ALL.map(AddressSpace::name).join(", ");
        let space = space.ok_or_else(|| {
            self.tokens.expected("an address space").note(format!("the spaces are {}", names()))
        })?;
        self.tokens.expect(",")?;
        Ok(space)
    }

    fn array_length(&mut self) -> Result<ArrayLength, Diagnostic> {
        if !self.tokens.eat(",") {
            return Ok(ArrayLength::Runtime);
        }
        match self.tokens.eat_kind(Kind::Value) {
            Some(name) => look_up(&self.globals, name).map(ArrayLength::Override),
            None => self.tokens.count().map(ArrayLength::Fixed),
        }
    }

    pub(super) fn constant(&mut self) -> Result<ConstantId, Diagnostic> {
        self.constant_at(0)
    }

    fn constant_at(&mut self, depth: usize) -> Result<ConstantId, Diagnostic> {
        let first = self.tokens.peek();
        if depth > MAX_TYPE_DEPTH {
            return Err(types_too_deep(Some(first.span())));
        } else if first.kind == Kind::Number || matches!(first.text, "true" | "false") {
            return self.literal();
        } else if !matches!(first.kind, Kind::Word | Kind::Struct) {
            return Err(self.tokens.expected("an operand"));
        }
        let ty = self.ty()?;
        if let Type::Scalar(scalar) = self.module[ty] {
            // By its bits, for a float that has no literal.
            self.tokens.expect("(")?;
            let bits =
                scalar.unsigned().parse(self.tokens.peek().text).filter(|_| scalar.is_float());
            let bits = bits.ok_or_else(|| self.tokens.expected("the bits of a float"))?;
            self.tokens.advance();
            self.tokens.expect(")")?;
            return Ok(self.module.scalar_constant(scalar, bits));
        }
        let parts = descend(|| self.parenthesized(|parser| parser.constant_at(depth + 1)))?;
        let constant = match *parts {
            _ if !self.module.types.is_constructible(ty) => None,
            [] => Some(self.module.zero(ty)),
            _ => self.module.composite_constant(ty, &parts),
        };
        let fault =
            || format!("these are not the parts of a constant `{}`", type_name(&self.module, ty));
        constant.ok_or_else(|| Diagnostic::error(fault()).at(self.tokens.span_from(first)))
    }

    fn literal(&mut self) -> Result<ConstantId, Diagnostic> {
        let token = self.tokens.advance();
        let fault = |message| Diagnostic::error(message).at(token.span());
        let suffixed = |scalar: Scalar| Some((token.text.strip_suffix(scalar.name())?, scalar));
        let (digits, scalar) = match token.kind {
            Kind::Word => (token.text, Scalar::Bool),
            _ => Scalar::ALL.into_iter().find_map(suffixed).ok_or_else(|| {
                fault(format!("`{}` needs its type as a suffix, as in `1u32`", token.text))
            })?,
        };
        let bits = scalar.parse(digits).ok_or_else(|| {
            fault(format!("`{digits}` is not a value of type `{}`", scalar.name()))
        })?;
        Ok(self.module.scalar_constant(scalar, bits))
    }

    pub(super) fn annotations(&mut self) -> Result<Vec<Annotation>, Diagnostic> {
        let mut annotations = Vec::new();
        while let Some(name) = self.tokens.eat_kind(Kind::Annotation) {
            let annotation = self.annotation(name)?;
            if annotations
                .iter()
                .any(|other| std::mem::discriminant(other) == std::mem::discriminant(&annotation))
            {
                return Err(
                    Diagnostic::error(format!("`{}` is given twice", name.text)).at(name.span())
                );
            }
            annotations.push(annotation);
        }
        Ok(annotations)
    }

    fn annotation(&mut self, name: Token<'_>) -> Result<Annotation, Diagnostic> {
        if name.text == "@builtin" {
            self.tokens.expect("(")?;
            let builtin = self.member("a built-in value")?;
            self.tokens.expect(")")?;
            return Ok(Annotation::Builtin(builtin));
        }
        let has_numbers = self.tokens.peek().text == "(";
        let numbers = if has_numbers {
            self.parenthesized(|parser| parser.tokens.count())?
        } else {
            Vec::new()
        };
        Ok(match (name.text, &*numbers) {
            ("@binding", &[group, binding]) => Annotation::Binding(group, binding),
            ("@location", &[number]) => Annotation::Location(number),
            ("@blend_src", &[number]) => Annotation::BlendSrc(number),
            ("@input_attachment_index", &[number]) => Annotation::InputAttachmentIndex(number),
            ("@matrix_stride", &[bytes]) => Annotation::MatrixStride(bytes),
            ("@id", &[number]) => Annotation::Id(number),
            ("@interpolate", []) => Annotation::Interpolate,
            ("@row_major", []) => Annotation::RowMajor,
            ("@coherent", []) => Annotation::Coherent,
            ("@volatile", []) => Annotation::Volatile,
            ("@uninitialized", []) => Annotation::Uninitialized,
            _ => {
                let fault = format!(
                    "there is no annotation `{}` that takes {} numbers",
                    name.text,
                    numbers.len()
                );
                return Err(Diagnostic::error(fault).at(self.tokens.span_from(name)));
            }
        })
    }
}
