//! Types as WGSL writes them, and how it lays out a struct.

use attrium_defs::{Property, TextureKind};
use rustc_hash::FxHashMap;

use super::attributes::OF_STAGES;
use super::entry_points::Input;
use super::unknown::Role;
use super::{Global, Known, Lowerer, Value};
use crate::ir::{
    AddressSpace, Annotation, ArrayLength, Holds, Member, Number, Operand, Sampler, Scalar, Struct,
    Type, TypeId,
};
use crate::nesting::descend;
use crate::wgsl::ast::{Attribute, ExprId, ExprKind, Field, Name};
use crate::wgsl::parser::declared_twice;
use crate::wgsl::{Outcome, unsupported};

/// A type that WGSL declares, before any template list.
#[derive(Clone, Copy)]
pub(super) enum Predeclared {
    Scalar(Scalar),
    /// With its element if its name gives that, as `vec3f` does.
    Vector(u8, Option<Scalar>),
    Matrix(u8, u8, Option<Scalar>),
    Array,
    Atomic,
    Pointer,
    Texture(TextureKind),
    Sampler(Sampler),
}

impl Predeclared {
    /// Whether it can be called with no template list, as `vec3(1, 2, 3)` is.
    pub(super) fn infers_element(self) -> bool {
        matches!(self, Self::Vector(_, None) | Self::Matrix(.., None) | Self::Array)
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        let element = |suffix: &[u8]| match suffix {
            b"" => Some(None),
            b"i" => Some(Some(Scalar::I32)),
            b"u" => Some(Some(Scalar::U32)),
            b"f" => Some(Some(Scalar::F32)),
            b"h" => Some(Some(Scalar::F16)),
            _ => None,
        };
        Some(match name.as_bytes() {
            b"array" => Self::Array,
            b"atomic" => Self::Atomic,
            b"ptr" => Self::Pointer,
            [b'v', b'e', b'c', lanes @ b'2'..=b'4', suffix @ ..] => {
                Self::Vector(lanes - b'0', element(suffix)?)
            }
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
                let element = element(suffix).filter(|it| it.is_none_or(Scalar::is_float))?;
                Self::Matrix(columns - b'0', rows - b'0', element)
            }
            [b't', ..] => Self::Texture(TextureKind::from_name(name)?),
            [b's', ..] => Self::Sampler(Sampler::from_name(name)?),
            _ => Self::Scalar(Scalar::from_name(name).filter(|it| it.bits() > 8)?),
        })
    }

    /// Every name that [`Self::named`] knows, with the most usual first.
    pub(super) fn names() -> Vec<String> {
        let mut names =
            Vec::from(["f32", "i32", "u32", "array", "atomic", "ptr"].map(String::from));
        names.extend(Scalar::ALL.map(|scalar| scalar.name().into()));
        for suffix in ["", "f", "i", "u", "h"] {
            for columns in 2..=4 {
                names.push(format!("vec{columns}{suffix}"));
                names.extend((2..=4).map(|rows| format!("mat{columns}x{rows}{suffix}")));
            }
        }
        names.extend(TextureKind::ALL.iter().map(|kind| kind.name().into()));
        names.extend(Sampler::ALL.map(|sampler| sampler.name().into()));
        names.retain(|name| Self::named(name).is_some());
        names
    }
}

impl<'l> Lowerer<'l, '_> {
    /// Sees that a scalar type has been enabled.
    pub(super) fn admit(&mut self, scalar: Scalar) -> Outcome<Scalar> {
        let extension = match scalar {
            Scalar::F16 => "f16",
            Scalar::F64 => "wgpu_f64",
            Scalar::I16 | Scalar::U16 => {
                self.b.module.properties.enable(Property::Allow16BitIntegers);
                "wgpu_int16"
            }
            _ => return Ok(scalar),
        };
        if !self.tree.enabled.contains(&extension) {
            return self.refuse(format!("`{}` needs `enable {extension};`", scalar.name()));
        }
        Ok(scalar)
    }

    pub(super) fn intern(&mut self, ty: Type) -> Outcome<TypeId> {
        if let Type::Array(element, _) = ty {
            let unfit =
                Holds::POINTER | Holds::HANDLE | Holds::RUNTIME_ARRAY | Holds::OVERRIDE_ARRAY;
            if self.b.module.types.holds(element, unfit) {
                return self.refuse(format!("an array can't hold {}", self.type_name(element)));
            }
        }
        let id = self.b.module.types.intern(ty);
        self.b.module.types.check(id).map_err(|fault| fault.at(self.b.span))?;
        Ok(id)
    }

    pub(super) fn ty(&mut self, id: ExprId) -> Outcome<TypeId> {
        let tree = self.tree;
        self.at(tree[id].span);
        let ExprKind::Global(symbol, template) = tree[id].kind else {
            return self.refuse("this is a value, where a type is needed");
        };
        let (name, arguments) = (&tree[symbol], &tree[template]);
        match (&self.globals[symbol.0 as usize], Predeclared::named(name)) {
            (&Some(Global::Type(ty)), _) if arguments.is_empty() => Ok(ty),
            (Some(Global::Type(_)), _) => self.refuse(format!("`{name}` takes no template list")),
            (Some(Global::LeftOut(stop)), _) => Err(stop.clone()),
            (Some(_), _) => self.refuse(format!("`{name}` is not a type")),
            (None, None) => self.unknown(name, Role::Type),
            (None, Some(predeclared)) => {
                // The length of an array is evaluated even where a value would not be.
                let is_skipped = std::mem::take(&mut self.is_skipped);
                let ty = descend(|| self.predeclared(predeclared, name, arguments))?;
                self.is_skipped = is_skipped;
                self.at(tree[id].span);
                self.intern(ty)
            }
        }
    }

    fn predeclared(
        &mut self,
        predeclared: Predeclared,
        name: &str,
        arguments: &[ExprId],
    ) -> Outcome<Type> {
        Ok(match (predeclared, arguments) {
            (Predeclared::Scalar(scalar), []) => Type::Scalar(self.admit(scalar)?),
            (Predeclared::Vector(lanes, Some(scalar)), []) => {
                Type::Vector(lanes, self.admit(scalar)?)
            }
            (Predeclared::Vector(lanes, None), &[element]) => {
                Type::Vector(lanes, self.scalar(element)?)
            }
            (Predeclared::Matrix(columns, rows, Some(scalar)), []) => {
                Type::Matrix(columns, rows, self.admit(scalar)?)
            }
            (Predeclared::Matrix(columns, rows, None), &[element]) => {
                Type::Matrix(columns, rows, self.scalar(element)?)
            }
            (Predeclared::Atomic, &[element]) => match self.scalar(element)? {
                Scalar::F32 => return unsupported(self.here(), "atomic floats"),
                scalar => Type::Atomic(scalar),
            },
            (Predeclared::Array, &[element]) => {
                Type::Array(self.ty(element)?, ArrayLength::Runtime)
            }
            (Predeclared::Array, &[element, length]) => {
                Type::Array(self.ty(element)?, self.length(length)?)
            }
            (Predeclared::Pointer, &[space, stored, ref access @ ..]) if access.len() < 2 => {
                let space = self.space(space, access.first().copied())?;
                let stored = self.ty(stored)?;
                self.check_stored(space, stored)?;
                Type::Pointer(space, stored)
            }
            (Predeclared::Texture(kind), _) => Type::Texture(self.texture_type(kind, arguments)?),
            (Predeclared::Sampler(sampler), []) => Type::Sampler(sampler),
            _ => {
                let template = match predeclared {
                    Predeclared::Vector(_, None)
                    | Predeclared::Matrix(.., None)
                    | Predeclared::Atomic => "<T>",
                    Predeclared::Array => "<T, N>` or `array<T>",
                    Predeclared::Pointer => "<SPACE, T>` or `ptr<SPACE, T, ACCESS>",
                    _ => return self.refuse(format!("`{name}` takes no template list")),
                };
                return self.refuse(format!("this type is written `{name}{template}`"));
            }
        })
    }

    pub(super) fn scalar(&mut self, id: ExprId) -> Outcome<Scalar> {
        let ty = self.ty(id)?;
        match self.b.module[ty] {
            Type::Scalar(scalar) => Ok(scalar),
            _ => self.refuse(format!("an element is a scalar, not {}", self.type_name(ty))),
        }
    }

    fn length(&mut self, id: ExprId) -> Outcome<ArrayLength> {
        let value = self.value(id)?;
        self.at(self.tree[id].span);
        if !self.is_integer(value) {
            let found = self.describe(value);
            return self.refuse(format!("an array's length is an integer, not {found}"));
        }
        match (value.operand, self.b.module.number(value.operand)) {
            (_, Some(Number::Int(count @ 1..=0xffff_ffff))) => Ok(ArrayLength::Fixed(count as u32)),
            (_, Some(Number::Int(count))) => {
                self.refuse(format!("an array can't have {count} elements"))
            }
            (Operand::Value(length), _) if self.known(value.operand) == Known::WithOverrides => {
                Ok(ArrayLength::Override(length))
            }
            _ => self.refuse("an array's length is a constant, or follows from overrides"),
        }
    }

    /// A word such as `storage`, which a declaration can hide.
    pub(super) fn enumerant(&mut self, id: ExprId) -> &'l str {
        self.at(self.tree[id].span);
        match self.tree[id].kind {
            ExprKind::Global(symbol, template)
                if self.globals[symbol.0 as usize].is_none() && self.tree[template].is_empty() =>
            {
                &self.tree[symbol]
            }
            _ => "",
        }
    }

    pub(super) fn space(&mut self, space: ExprId, access: Option<ExprId>) -> Outcome<AddressSpace> {
        let space = match self.enumerant(space) {
            "function" => AddressSpace::Function,
            "private" => AddressSpace::Private,
            "workgroup" => AddressSpace::Workgroup,
            "uniform" => AddressSpace::Uniform,
            "storage" => AddressSpace::ReadOnlyStorage,
            "immediate" => AddressSpace::Immediate,
            "push_constant" => return self.refuse("WGSL calls push constants `immediate`"),
            "task_payload" | "ray_payload" | "incoming_ray_payload" => {
                return unsupported(self.here(), "payloads");
            }
            _ => {
                return self.refuse(
                    "an address space is `function`, `private`, `workgroup`, `uniform`, \
                     `storage` or `immediate`",
                );
            }
        };
        match access.map(|access| self.enumerant(access)) {
            None => Ok(space),
            Some(_) if !space.is_storage() => {
                self.refuse("only the address space `storage` takes an access mode")
            }
            Some("read") => Ok(space),
            Some("read_write") => Ok(AddressSpace::Storage),
            Some(_) => self.refuse("the access mode of a buffer is `read` or `read_write`"),
        }
    }

    /// Sees that memory in `space` can hold a `ty`.
    pub(super) fn check_stored(&self, space: AddressSpace, ty: TypeId) -> Outcome {
        let holds = |what| self.b.module.types.holds(ty, what);
        let why = match space {
            _ if holds(Holds::POINTER) => "no memory holds a pointer",
            _ if holds(Holds::HANDLE) && space != AddressSpace::Handle => {
                "a texture or a sampler is a variable of the module, with no address space"
            }
            AddressSpace::Immediate if holds(Holds::ARRAY) => {
                "an `immediate` variable can't hold an array"
            }
            _ if space.is_buffer() && holds(Scalar::Bool.into()) => {
                "a `bool` is not host-shareable"
            }
            _ if holds(Holds::ATOMIC)
                && !matches!(space, AddressSpace::Workgroup | AddressSpace::Storage) =>
            {
                "an atomic belongs in `workgroup`, or in `storage` with `read_write`"
            }
            _ if holds(Holds::RUNTIME_ARRAY) && !space.is_storage() => {
                "an array with no length belongs in `storage`"
            }
            _ if holds(Holds::OVERRIDE_ARRAY) && space != AddressSpace::Workgroup => {
                "an array that an override sizes belongs in `workgroup`"
            }
            _ => return Ok(()),
        };
        self.refuse(format!(
            "the address space `{}` can't hold {}: {why}",
            space_name(space),
            self.type_name(ty)
        ))
    }

    pub(super) fn structure(&mut self, name: Name, fields: &[Field]) -> Outcome<TypeId> {
        let mut members = Vec::new();
        let mut inputs = Vec::new();
        let mut seen = FxHashMap::default();
        let mut end = 0_u64;
        let mut alignment = 1;
        for Field { attributes, name, ty } in fields {
            let text = &self.tree[name.symbol];
            if let Some(first) = seen.insert(name.symbol, name.span) {
                return Err(declared_twice(text, name.span, first).into());
            }
            self.allow_attributes(attributes, &[&["align", "size"], &OF_STAGES], "a member")?;
            let ty = self.ty(*ty)?;
            self.check_member(ty, members.len() + 1 == fields.len())?;
            let align = self.member_alignment(attributes, ty)?;
            let offset = end.next_multiple_of(align);
            end = offset + self.member_size(attributes, ty)?;
            alignment = alignment.max(align);

            let input = self.input(attributes)?;
            let builtin = input.and_then(Input::builtin);
            let annotations = Vec::from_iter(builtin.map(Annotation::Builtin));
            members.push(Member { name: text.into(), ty, offset: offset as u32, annotations });
            inputs.push(input);
        }
        self.at(name.span);
        let Ok(size) = end.next_multiple_of(alignment).try_into() else {
            return self.refuse("this struct is larger than the limit of 4 GiB");
        };
        let name = self.tree[name.symbol].into();
        let id = self.intern(Type::Struct(Struct { name, members, size }))?;
        self.alignments.insert(id, alignment);
        for (number, field) in (0..).zip(fields) {
            self.members.insert((id, field.name.symbol), number);
        }
        if inputs.iter().any(Option::is_some) {
            self.inputs.insert(id, inputs);
        }
        Ok(id)
    }

    fn check_member(&self, ty: TypeId, is_last: bool) -> Outcome {
        let types = &self.b.module.types;
        if matches!(types[ty], Type::Array(_, ArrayLength::Runtime)) {
            if !is_last {
                return self.refuse("only the last member can be an array with no length");
            }
        } else if types.holds(
            ty,
            Holds::POINTER | Holds::HANDLE | Holds::RUNTIME_ARRAY | Holds::OVERRIDE_ARRAY,
        ) {
            return self.refuse(format!("a struct can't hold {}", self.type_name(ty)));
        }
        Ok(())
    }

    fn member_alignment(&mut self, attributes: &[Attribute], ty: TypeId) -> Outcome<u64> {
        let types = &self.b.module.types;
        let of_struct = self.alignments.get(&types.innermost(ty)).copied();
        let least = of_struct.unwrap_or(types.facts(ty).align);
        let align = self.number_of(attributes, "align")?.map_or(least, u64::from);
        if !align.is_power_of_two() || align < least {
            let ty = self.type_name(ty);
            return self
                .refuse(format!("the alignment of {ty} is a power of 2, and at least {least}"));
        }
        Ok(align)
    }

    fn member_size(&mut self, attributes: &[Attribute], ty: TypeId) -> Outcome<u64> {
        let least = self.b.module.types.size(ty);
        let Some(size) = self.number_of(attributes, "size")? else { return Ok(least) };
        if self.b.module.types.holds(ty, Holds::RUNTIME_ARRAY) {
            self.refuse(format!("the size of {} can't be given", self.type_name(ty)))
        } else if u64::from(size) < least {
            self.refuse(format!("the size of {} is at least {least}", self.type_name(ty)))
        } else {
            Ok(size.into())
        }
    }

    /// A type in WGSL's words and in backticks, for a message.
    pub(super) fn type_name(&self, ty: TypeId) -> String {
        format!("`{}`", self.spelling(ty, false))
    }

    /// The same for the type of a value.
    pub(super) fn describe(&self, value: Value) -> String {
        format!("`{}`", self.spelling(self.type_of(value), value.is_abstract))
    }

    fn spelling(&self, ty: TypeId, is_abstract: bool) -> String {
        let element = |scalar: Scalar| match is_abstract {
            true if scalar.is_float() => "AbstractFloat",
            true => "AbstractInt",
            false => scalar.name(),
        };
        let inner = |ty| descend(|| self.spelling(ty, is_abstract));
        match self.b.module[ty] {
            Type::Scalar(scalar) => element(scalar).into(),
            Type::Vector(lanes, scalar) => format!("vec{lanes}<{}>", element(scalar)),
            Type::Matrix(columns, rows, scalar) => {
                format!("mat{columns}x{rows}<{}>", element(scalar))
            }
            Type::Atomic(scalar) => format!("atomic<{}>", element(scalar)),
            Type::Array(ty, ArrayLength::Fixed(count)) => format!("array<{}, {count}>", inner(ty)),
            Type::Array(ty, ArrayLength::Runtime) => format!("array<{}>", inner(ty)),
            Type::Array(ty, ArrayLength::Override(count)) => {
                format!("array<{}, {}>", inner(ty), self.b.module[count].name().unwrap_or("..."))
            }
            Type::Struct(ref layout) => layout.name.clone(),
            Type::Pointer(AddressSpace::Storage, ty) => {
                format!("ptr<storage, {}, read_write>", inner(ty))
            }
            Type::Pointer(space, ty) => format!("ptr<{}, {}>", space_name(space), inner(ty)),
            Type::Texture(texture) => texture.to_string(),
            Type::Sampler(sampler) => sampler.name().into(),
            Type::Reference(..) | Type::Opaque(_) => {
                unreachable!("WGSL is lowered to no such type")
            }
        }
    }
}

fn space_name(space: AddressSpace) -> &'static str {
    if space.is_storage() { "storage" } else { space.name() }
}
