//! Types as WGSL writes them, and how it lays out a struct.

use attrium_defs::Property;

use super::attributes::OF_STAGES;
use super::entry_points::Input;
use super::{Global, Known, Lowerer, Value};
use crate::ir::{
    AddressSpace, Annotation, ArrayLength, Holds, Member, Number, Operand, Scalar, Struct, Type,
    TypeId,
};
use crate::nesting::descend;
use crate::wgsl::ast::{ExprId, ExprKind, Field, Name};
use crate::wgsl::parser::declared_twice;
use crate::wgsl::{Outcome, invalid, unsupported};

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
}

impl Predeclared {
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
                Self::Matrix(
                    columns - b'0',
                    rows - b'0',
                    element(suffix).filter(|it| it.is_none_or(Scalar::is_float))?,
                )
            }
            _ => Self::Scalar(Scalar::from_name(name).filter(|it| it.bits() > 8)?),
        })
    }
}

/// What the names that start so belong to.
const UNSUPPORTED: [(&[&str], &str); 6] = [
    (
        &["texture", "sampler", "input_attachment", "inputAttachment", "texel_buffer"],
        "textures and samplers",
    ),
    (&["binding_array"], "binding arrays"),
    (&["dpdx", "dpdy", "fwidth"], "derivatives"),
    (
        &[
            "acceleration_structure",
            "ray_query",
            "rayQuery",
            "Ray",
            "RAY_",
            "hit_object",
            "hitObject",
            "traceRay",
            "reorderThread",
            "getCommittedHit",
            "getCandidateHit",
        ],
        "ray tracing",
    ),
    (&["coop"], "cooperative matrices"),
    (&["debugPrintf"], "`debugPrintf`"),
];

impl Lowerer<'_, '_> {
    /// Refuses a name that neither the module nor the compiler declares as a `noun`.
    pub(super) fn unknown<T>(&self, name: &str, noun: &str) -> Outcome<T> {
        let found = UNSUPPORTED
            .iter()
            .find(|(starts, _)| starts.iter().any(|start| name.starts_with(start)));
        match found {
            Some((_, what)) => unsupported(self.here(), what),
            None => self.refuse(format!("unknown {noun} `{name}`")),
        }
    }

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
            (Some(Global::Unsupported(stop)), _) => Err(stop.clone()),
            (Some(_), _) => self.refuse(format!("`{name}` is not a type")),
            (None, None) => self.unknown(name, "type"),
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
                let (space, stored) =
                    (self.space(space, access.first().copied())?, self.ty(stored)?);
                self.check_stored(space, stored)?;
                Type::Pointer(space, stored)
            }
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

    fn scalar(&mut self, id: ExprId) -> Outcome<Scalar> {
        let ty = self.ty(id)?;
        match self.b.module[ty] {
            Type::Scalar(scalar) => Ok(scalar),
            _ => self.refuse(format!("an element is a scalar, not {}", self.type_name(ty))),
        }
    }

    fn length(&mut self, id: ExprId) -> Outcome<ArrayLength> {
        let value = self.value(id)?;
        self.at(self.tree[id].span);
        match (value.operand, self.b.module.number(value.operand)) {
            _ if !self.is_integer(value) => self
                .refuse(format!("an array's length is an integer, not {}", self.describe(value))),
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
    fn enumerant(&mut self, id: ExprId) -> &str {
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
            "task_payload" | "ray_payload" | "incoming_ray_payload" => return unsupported(self.here(), "payloads"),
            _ => return self.refuse("an address space is `function`, `private`, `workgroup`, `uniform`, `storage` or `immediate`"),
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
        let (mut members, mut inputs, mut seen) =
            (Vec::new(), Vec::new(), rustc_hash::FxHashMap::default());
        let (mut end, mut alignment) = (0_u64, 1);
        for Field { attributes, name, ty } in fields {
            let text = &self.tree[name.symbol];
            if let Some(first) = seen.insert(name.symbol, name.span) {
                return Err(declared_twice(text, name.span, first).into());
            }
            self.allow_attributes(attributes, &[&["align", "size"], &OF_STAGES], "a member")?;
            let ty = self.ty(*ty)?;
            let types = &self.b.module.types;
            let (size, is_sized) = (types.size(ty), !types.holds(ty, Holds::RUNTIME_ARRAY));
            let own =
                self.alignments.get(&types.innermost(ty)).copied().unwrap_or(types.facts(ty).align);
            if types.holds(ty, Holds::POINTER) {
                return self.refuse("a member can't be a pointer");
            }
            let align = self.number_of(attributes, "align")?.map_or(own, u64::from);
            if !align.is_power_of_two() || align < own {
                return self.refuse(format!(
                    "the alignment of {} is a power of 2, and at least {own}",
                    self.type_name(ty)
                ));
            }
            let given_size = self.number_of(attributes, "size")?.map(u64::from);
            if given_size.is_some_and(|given| given < size || !is_sized) {
                let why =
                    if is_sized { format!("is at least {size}") } else { "can't be given".into() };
                return self.refuse(format!("the size of {} {why}", self.type_name(ty)));
            }
            let (offset, input) = (end.next_multiple_of(align), self.input(attributes)?);
            (end, alignment) = (offset + given_size.unwrap_or(size), alignment.max(align));
            let annotations =
                Vec::from_iter(input.and_then(Input::builtin).map(Annotation::Builtin));
            members.push(Member { name: text.into(), ty, offset: offset as u32, annotations });
            inputs.push(input);
        }
        self.at(name.span);
        let Ok(size) = end.next_multiple_of(alignment).try_into() else {
            return invalid(name.span, "this struct is larger than the limit of 4 GiB");
        };
        let id = self.intern(Type::Struct(Struct {
            name: self.tree[name.symbol].into(),
            members,
            size,
        }))?;
        self.alignments.insert(id, alignment);
        if inputs.iter().any(Option::is_some) {
            self.inputs.insert(id, inputs);
        }
        Ok(id)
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
            Type::Reference(..) | Type::Opaque(_) => {
                unreachable!("WGSL is lowered to no such type")
            }
        }
    }
}

fn space_name(space: AddressSpace) -> &'static str {
    if space.is_storage() { "storage" } else { space.name() }
}
