//! Writes a module as text. It takes any module, valid or not, since dumps are for debugging.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use attrium_defs::Opcode;
use rustc_hash::FxHashMap;

use super::VERSION;
use super::names::{Names, spell};
use crate::ir::{
    Annotation, ArrayLength, BlockId, Case, ConstantId, ConstantValue, FunctionId, InstructionId,
    Module, Number, Opaque, Operand, Scalar, Stage, Struct, Type, TypeId, ValueId,
};
use crate::nesting::descend;

/// A type as IR text has it, for a message.
pub(crate) fn type_name(module: &Module, ty: TypeId) -> String {
    Printer::new(module).ty(ty)
}

/// The text of each instruction in the module's functions, without the blocks that it owns.
pub(crate) fn instruction_lines(module: &Module) -> impl Iterator<Item = (InstructionId, String)> {
    let mut printer = Printer::new(module);
    printer.lines = Some(Vec::new());
    _ = printer.module(&mut String::new());
    printer.lines.into_iter().flatten()
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::new(self).module(f)
    }
}

struct Printer<'m> {
    module: &'m Module,
    names: Names<'m>,
    values: FxHashMap<ValueId, String>,
    structs: FxHashMap<TypeId, String>,
    functions: FxHashMap<FunctionId, String>,
    lines: Option<Vec<(InstructionId, String)>>,
}

fn joined<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(", ")
}

/// ` [A=1, B]`, or nothing for a store with nothing set.
fn attributes(store: impl fmt::Display) -> String {
    let set = store.to_string();
    if set.is_empty() { set } else { format!(" [{set}]") }
}

fn annotations(all: &[Annotation]) -> String {
    let text = |annotation: &Annotation| match annotation {
        Annotation::Binding(group, binding) => format!(" @binding({group}, {binding})"),
        Annotation::Builtin(builtin) => format!(" @builtin({builtin})"),
        Annotation::Location(number) => format!(" @location({number})"),
        Annotation::BlendSrc(number) => format!(" @blend_src({number})"),
        Annotation::InputAttachmentIndex(number) => format!(" @input_attachment_index({number})"),
        Annotation::MatrixStride(bytes) => format!(" @matrix_stride({bytes})"),
        Annotation::Id(number) => format!(" @id({number})"),
        Annotation::Interpolate => " @interpolate".to_owned(),
        Annotation::RowMajor => " @row_major".to_owned(),
        Annotation::Coherent => " @coherent".to_owned(),
        Annotation::Volatile => " @volatile".to_owned(),
        Annotation::Uninitialized => " @uninitialized".to_owned(),
    };
    all.iter().map(text).collect()
}

fn literal(scalar: Scalar, bits: u64) -> String {
    let suffix = scalar.name();
    match scalar.decode(bits) {
        _ if scalar == Scalar::Bool => (bits != 0).to_string(),
        Number::Int(int) => format!("{int}{suffix}"),
        Number::Float(float) if !float.is_finite() => format!("{suffix}({bits:#x})"),
        Number::Float(float) if scalar == Scalar::F64 => format!("{float:?}{suffix}"),
        Number::Float(float) => format!("{:?}{suffix}", float as f32),
    }
}

/// The structs that the module's code needs, each after those within it.
fn structs_in_use(module: &Module) -> Vec<(TypeId, &Struct)> {
    let operands = module.instructions().flat_map(|it| {
        let cases = module[it].cases().iter().flatten();
        let cases = cases.filter_map(|case| {
            if let Case::Value(value) = case { Some(Operand::from(*value)) } else { None }
        });
        module[it].operands.iter().copied().chain(cases)
    });
    let sizes =
        module.functions().filter_map(|function| module[function].workgroup_size()).flatten();
    let mut pending: BTreeSet<_> = operands
        .chain(sizes)
        .chain(module.values().map(Operand::from))
        .map(|it| module.type_of(it))
        .collect();
    pending.extend(module.functions().filter_map(|function| module[function].result));
    let mut structs = Vec::new();
    while let Some(ty) = pending.pop_last() {
        match &module[ty] {
            Type::Array(part, _) | Type::Pointer(_, part) | Type::Reference(_, part) => {
                _ = pending.insert(*part)
            }
            Type::Struct(layout) => {
                pending.extend(layout.members.iter().map(|member| member.ty));
                structs.push((ty, layout));
            }
            _ => {}
        }
    }
    structs.reverse();
    structs
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module) -> Self {
        let (values, structs, functions) = Default::default();
        Self { module, names: Names::default(), values, structs, functions, lines: None }
    }

    fn module(&mut self, out: &mut dyn Write) -> fmt::Result {
        let module = self.module;
        writeln!(out, "version {VERSION}")?;
        if !module.properties.is_empty() {
            writeln!(
                out,
                "properties {}",
                joined(module.properties, |property| property.to_string())
            )?;
        }
        let mut names = Names::default();
        for (ty, layout) in structs_in_use(module) {
            self.structs.insert(ty, names.unique(Some(&layout.name)));
            self.structure(out, ty, layout)?;
        }
        let mut names = Names::default();
        self.functions =
            module.functions().map(|it| (it, names.unique(Some(&module[it].name)))).collect();
        if module[module.root].first.is_some() {
            writeln!(out)?;
            self.instructions(out, module.root, 0)?;
        }
        module.functions().try_for_each(|function| self.function(out, function))
    }

    fn structure(&mut self, out: &mut dyn Write, ty: TypeId, layout: &Struct) -> fmt::Result {
        let types = &self.module.types;
        let unusual = |keyword, actual, usual| {
            if actual == usual { String::new() } else { format!(" {keyword} {actual}") }
        };
        writeln!(
            out,
            "\nstruct {}{} {{",
            self.ty(ty),
            unusual("size", layout.size, types.padded_size(&layout.members))
        )?;
        for (index, member) in layout.members.iter().enumerate() {
            let offset = unusual(
                "offset",
                member.offset,
                types.next_offset(&layout.members[..index], member.ty),
            );
            writeln!(
                out,
                "  {}: {}{offset}{}",
                spell(&member.name),
                self.ty(member.ty),
                annotations(&member.annotations)
            )?;
        }
        writeln!(out, "}}")
    }

    fn function(&mut self, out: &mut dyn Write, id: FunctionId) -> fmt::Result {
        let function = &self.module[id];
        self.names.start_function();
        let parameters = self.declarations(&self.module[function.body].parameters);
        write!(out, "\nfn {}({parameters})", self.functions[&id])?;
        if let Some(result) = function.result {
            write!(out, " -> {}{}", self.ty(result), annotations(&function.result_annotations))?;
        }
        match function.stage {
            Some(Stage::Compute(size)) => write!(out, " compute({})", self.operands(&size))?,
            Some(Stage::Vertex) => write!(out, " vertex")?,
            Some(Stage::Fragment) => write!(out, " fragment")?,
            None => {}
        }
        if let Some((size, _)) = function.subgroup_size {
            write!(out, " subgroup_size({})", self.operands(&[size]))?;
        }
        writeln!(out, "{} {{", attributes(&function.attrs))?;
        self.instructions(out, function.body, 2)?;
        writeln!(out, "}}")
    }

    fn instructions(&mut self, out: &mut dyn Write, block: BlockId, indent: usize) -> fmt::Result {
        let module = self.module;
        for id in module.block_instructions(block) {
            let line = self.line(id);
            let margin = " ".repeat(indent);
            write!(out, "{margin}{line}")?;
            self.lines.iter_mut().for_each(|lines| lines.push((id, line.clone())));
            for (number, &block) in module[id].blocks.iter().enumerate() {
                writeln!(out, "{} {{", self.block_heading(id, number))?;
                descend(|| self.instructions(out, block, indent + 2))?;
                write!(out, "{margin}}}")?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn line(&mut self, id: InstructionId) -> String {
        let instruction = &self.module[id];
        let mut line = self.declarations(&instruction.results);
        if !line.is_empty() {
            line += " = ";
        }
        line += instruction.opcode.name();
        let operands = self.operands(&instruction.operands);
        if let Some(callee) = instruction.callee() {
            line += &format!(
                " {}({operands})",
                self.functions.get(&callee).unwrap_or(&self.module[callee].name)
            );
        } else if !operands.is_empty() {
            line += &format!(" {operands}");
        }
        line + &instruction.variable_attrs().map(attributes).unwrap_or_default()
    }

    fn block_heading(&mut self, statement: InstructionId, number: usize) -> String {
        let instruction = &self.module[statement];
        let keyword = match (instruction.opcode, number) {
            (Opcode::If, 1) => " else".to_owned(),
            (Opcode::Loop, 0) => " body".to_owned(),
            (Opcode::Loop, _) => " continuing".to_owned(),
            (Opcode::Switch, _) => {
                let cases =
                    joined(
                        instruction.cases().get(number).into_iter().flatten(),
                        |case| match *case {
                            Case::Value(value) => self.constant(value),
                            Case::Default => "default".to_owned(),
                        },
                    );
                format!(" case {cases}")
            }
            _ => String::new(),
        };
        match &self.module[instruction.blocks[number]].parameters[..] {
            [] => keyword,
            parameters => format!("{keyword}({})", self.declarations(parameters)),
        }
    }

    fn declarations(&mut self, values: &[ValueId]) -> String {
        let module = self.module;
        joined(values, |&it| {
            format!(
                "{}: {}{}",
                self.value(it),
                self.ty(module[it].ty),
                annotations(&module[it].annotations)
            )
        })
    }

    fn value(&mut self, value: ValueId) -> String {
        let name = self.module[value].name().filter(|name| !name.is_empty());
        self.values.entry(value).or_insert_with(|| format!("%{}", self.names.unique(name))).clone()
    }

    fn operands(&mut self, operands: &[Operand]) -> String {
        joined(operands, |operand| match *operand {
            Operand::Value(value) => self.value(value),
            Operand::Constant(constant) => self.constant(constant),
        })
    }

    fn constant(&mut self, id: ConstantId) -> String {
        let constant = &self.module[id];
        match (&constant.value, &self.module[constant.ty]) {
            (ConstantValue::Bits(bits), Type::Scalar(scalar)) => literal(*scalar, *bits),
            (ConstantValue::Parts(parts), _) => {
                format!(
                    "{}({})",
                    self.ty(constant.ty),
                    joined(parts, |&part| descend(|| self.constant(part)))
                )
            }
            _ => format!("{}()", self.ty(constant.ty)),
        }
    }

    fn ty(&mut self, ty: TypeId) -> String {
        descend(|| match &self.module[ty] {
            Type::Scalar(scalar) => scalar.name().to_owned(),
            Type::Vector(lanes, scalar) => format!("vec{lanes}<{}>", scalar.name()),
            Type::Matrix(columns, rows, scalar) => {
                format!("mat{columns}x{rows}<{}>", scalar.name())
            }
            Type::Atomic(scalar) => format!("atomic<{}>", scalar.name()),
            Type::Array(element, ArrayLength::Fixed(count)) => {
                format!("array<{}, {count}>", self.ty(*element))
            }
            Type::Array(element, ArrayLength::Runtime) => format!("array<{}>", self.ty(*element)),
            Type::Array(element, ArrayLength::Override(count)) => {
                format!("array<{}, {}>", self.ty(*element), self.value(*count))
            }
            Type::Struct(layout) => format!("${}", self.structs.get(&ty).unwrap_or(&layout.name)),
            Type::Pointer(space, pointee) => {
                format!("ptr<{}, {}>", space.name(), self.ty(*pointee))
            }
            Type::Reference(space, pointee) => {
                format!("ref<{}, {}>", space.name(), self.ty(*pointee))
            }
            Type::Texture(texture) => texture.to_string(),
            Type::Sampler(sampler) => sampler.name().to_owned(),
            Type::Opaque(Opaque::Handle(name)) => format!("handle<{}>", spell(name)),
            Type::Opaque(Opaque::Dialect(name)) => format!("dialect<{}>", spell(name)),
            Type::Opaque(Opaque::InputAttachment) => "input_attachment".to_owned(),
            Type::Opaque(Opaque::Buffer(None)) => "buffer".to_owned(),
            Type::Opaque(Opaque::Buffer(Some(bytes))) => format!("buffer<{bytes}>"),
        })
    }
}
