//! The entry point, its inputs, and the module's variables.

use attrium_defs::{Builtin, Opcode, Pass, TextureAccess, builtin};
use rustc_hash::FxHashSet;
use spirv::{Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass, Word};

use super::types::{Layout, storage_class};
use super::writer::{check_limit, is_writable};
use super::{Emitter, Result, not_lowered, second_immediate};
use crate::ir::{AddressSpace, Annotation, FunctionId, Holds, Operand, Type, TypeId, ValueId};
use crate::{Diagnostic, text};

impl Emitter<'_> {
    pub(super) fn entry_point(&mut self, entry: FunctionId) -> Result {
        let (function, id) = (&self.module[entry], self.functions[&entry]);
        let size = function
            .workgroup_size()
            .ok_or_else(|| Diagnostic::unsupported("vertex and fragment shaders"))?;
        if !is_writable(&function.name) {
            return Err(Diagnostic::unsupported(
                "an entry point's name that is empty, is over 1024 bytes or holds a NUL",
            ));
        }
        let inputs: Vec<_> = self.inputs.iter().map(|&(_, input)| input).collect();
        let model = ExecutionModel::GLCompute as Word;
        self.out.entry_point.push_with_text(Op::EntryPoint, &[model, id], &function.name, &inputs);
        let [x, y, z] = size.map(|size| self.module.constant_index(size).unwrap_or(1));
        let mode = [id, ExecutionMode::LocalSize as Word, x, y, z];
        self.out.entry_point.push(Op::ExecutionMode, None, None, &mode);
        Ok(())
    }

    /// Reads a parameter of the entry point, or a member of one.
    pub(super) fn read_input(&mut self, ty: TypeId, annotations: &[Annotation]) -> Result<Word> {
        if let (Type::Struct(layout), []) = (&self.module[ty], annotations) {
            let members: Vec<_> = layout
                .members
                .iter()
                .map(|it| self.read_input(it.ty, &it.annotations))
                .collect::<Result<_>>()?;
            return self.typed(Op::CompositeConstruct, ty, &members);
        }
        let variable = self.input(ty, annotations)?;
        self.typed(Op::Load, ty, &[variable])
    }

    fn input(&mut self, ty: TypeId, annotations: &[Annotation]) -> Result<Word> {
        let of_compute = |builtin: &Builtin| builtin.attrs().get(builtin::COMPUTE_LANES) > 0;
        let builtin = annotations.iter().find_map(|it| it.builtin()).filter(of_compute);
        let builtin = builtin.ok_or_else(|| {
            Diagnostic::unsupported("an input that is not a built-in value of compute shaders")
        })?;
        if let Some(&(_, known)) = self.inputs.iter().find(|&&(other, _)| other == builtin) {
            return Ok(known);
        }
        if builtin.attrs().get(builtin::NEEDS_SUBGROUPS) {
            self.out.capability(Capability::GroupNonUniform as Word);
        }
        let pointer = self.pointer(AddressSpace::In, ty)?;
        let variable =
            self.out.declare(Op::Variable, Some(pointer), &[StorageClass::Input as Word]);
        self.out.decorate(variable, None, Decoration::BuiltIn, Some(builtin.code() as Word));
        self.inputs.push((builtin, variable));
        Ok(variable)
    }

    pub(super) fn module_variables(&mut self) -> Result {
        let module = self.module;
        check_limit(
            module.module_variables().count() + Builtin::ALL.len(),
            65_535,
            "module variables, with the built-in ones",
        )?;
        // A barrier orders only the buffers and textures that are coherent.
        let [orders_buffers, orders_textures] = [Opcode::StorageBarrier, Opcode::TextureBarrier]
            .map(|barrier| module.has_any(|opcode| opcode == barrier));
        for (pointer, space, stored) in module.module_variables() {
            let id = self
                .module_variable(pointer, space, stored)
                .map_err(|fault| fault.at(module.span(pointer)))?;
            self.define(pointer, id);
            let annotations = &module[pointer].annotations;
            if let Some((group, binding)) = annotations.iter().find_map(|it| it.binding()) {
                self.out.decorate(id, None, Decoration::DescriptorSet, Some(group));
                self.out.decorate(id, None, Decoration::Binding, Some(binding));
            }
            let access = match module[stored] {
                Type::Texture(texture) => texture.access(),
                _ => None,
            };
            let decorations = [
                (
                    Decoration::NonWritable,
                    space == AddressSpace::ReadOnlyStorage || access == Some(TextureAccess::Read),
                ),
                (Decoration::NonReadable, access == Some(TextureAccess::Write)),
                (
                    Decoration::Coherent,
                    annotations.contains(&Annotation::Coherent)
                        || (orders_buffers && space == AddressSpace::Storage)
                        || (orders_textures && access == Some(TextureAccess::ReadWrite)),
                ),
                (Decoration::Volatile, annotations.contains(&Annotation::Volatile)),
            ];
            decorations
                .into_iter()
                .filter(|it| it.1)
                .for_each(|(decoration, _)| self.out.decorate(id, None, decoration, None));
        }
        if let Some((second, ..)) = module
            .module_variables()
            .filter(|&(_, space, _)| space == AddressSpace::Immediate)
            .nth(1)
        {
            return Err(second_immediate(module, second));
        }
        Ok(())
    }

    fn module_variable(
        &mut self,
        pointer: ValueId,
        space: AddressSpace,
        stored: TypeId,
    ) -> Result<Word> {
        let mut operands = vec![storage_class(space)? as Word];
        let ty = match space {
            AddressSpace::In => return self.input(stored, &self.module[pointer].annotations),
            AddressSpace::Handle => self.pointer(space, stored)?,
            _ if space.is_buffer() => self.buffer(pointer, space, stored)?,
            _ => {
                let ty = self.pointer(space, stored)?;
                operands.extend(self.initializer(pointer)?);
                ty
            }
        };
        Ok(self.out.declare(Op::Variable, Some(ty), &operands))
    }

    /// What a variable starts as, unless it is `@uninitialized`.
    pub(super) fn initializer(&mut self, variable: ValueId) -> Result<Option<Word>> {
        match self.module.produced_by(Operand::Value(variable), Opcode::Var) {
            Some(&[value]) => self.operand(value).map(Some),
            _ if self.module[variable].annotations.contains(&Annotation::Uninitialized) => Ok(None),
            _ => Err(not_lowered("a variable that starts as zero", Pass::ZeroVariables)),
        }
    }

    /// The type of a buffer's variable, which points to a block.
    fn buffer(&mut self, variable: ValueId, space: AddressSpace, stored: TypeId) -> Result<Word> {
        let types = &self.module.types;
        let mut block = self.laid_out(stored, Layout::Explicit)?;
        types.scalars(stored).for_each(|scalar| self.narrow_storage(space, scalar.bits()));
        if space == AddressSpace::Uniform {
            self.check_uniform_layout(stored)?;
        }
        if types.holds(stored, Holds::RUNTIME_ARRAY) && !space.is_storage() {
            return Err(Diagnostic::unsupported(
                "an array of no fixed length outside a storage buffer",
            ));
        } else if !(matches!(types[stored], Type::Struct(_))
            && types.holds(stored, Holds::RUNTIME_ARRAY))
        {
            block = self.out.declare(Op::TypeStruct, None, &[block]);
            self.out.decorate(block, None, Decoration::Block, None);
            self.place_member(block, 0, stored, 0);
            self.is_wrapped[variable] = true;
        }
        Ok(self.out.share(Op::TypePointer, None, &[storage_class(space)? as Word, block]))
    }

    fn narrow_storage(&mut self, space: AddressSpace, bits: u32) {
        let capability = match (bits, space) {
            (8, AddressSpace::Uniform) => Capability::UniformAndStorageBuffer8BitAccess,
            (8, AddressSpace::Immediate) => Capability::StoragePushConstant8,
            (8, _) => Capability::StorageBuffer8BitAccess,
            (16, AddressSpace::Uniform) => Capability::UniformAndStorageBuffer16BitAccess,
            (16, AddressSpace::Immediate) => Capability::StoragePushConstant16,
            (16, _) => Capability::StorageBuffer16BitAccess,
            _ => return,
        };
        self.out.capability(capability as Word);
        if bits == 8 {
            self.out.extension("SPV_KHR_8bit_storage");
        }
    }

    /// In a uniform buffer, Vulkan 1.1 keeps arrays, structs and matrices to whole 16-byte slots.
    fn check_uniform_layout(&self, stored: TypeId) -> Result {
        let types = &self.module.types;
        let (mut pending, mut seen) = (vec![stored], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            let fits = match types[ty] {
                _ if !seen.insert(ty) => true,
                Type::Matrix(_, rows, scalar) if types.stride(types.shaped(rows, scalar)) < 16 => {
                    return Err(not_lowered(
                        "a matrix with narrow columns in a uniform buffer",
                        Pass::SplitUniformMatrices,
                    ));
                }
                Type::Array(element, _) => {
                    pending.push(element);
                    types.stride(element).is_multiple_of(16)
                }
                Type::Struct(ref layout) => {
                    pending.extend(layout.members.iter().map(|member| member.ty));
                    let mut free_from = 0;
                    layout.members.iter().all(|member| {
                        let (offset, slot) = (
                            u64::from(member.offset),
                            if types.shape(member.ty).is_some() { 1 } else { 16 },
                        );
                        offset % slot == 0
                            && offset
                                >= std::mem::replace(
                                    &mut free_from,
                                    (offset + types.size(member.ty)).next_multiple_of(slot),
                                )
                    })
                }
                _ => true,
            };
            if !fits {
                let mut name = text::type_name(self.module, ty);
                if self.module.is_from_wgsl {
                    // Only IR text marks the name of a struct.
                    name = name.replace('$', "");
                }
                let fault =
                    Diagnostic::unsupported(format!("the layout of `{name}` in a uniform buffer"));
                let rule = "there, array elements and nested structs take a multiple of 16 bytes";
                return Err(fault.note(rule));
            }
        }
        Ok(())
    }
}
