//! Fills the sections of an rspirv module. rspirv's own builder searches every earlier type for
//! each new one, so this keeps a map.

use indexmap::IndexSet;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Result;
use crate::Diagnostic;

/// SPIR-V limits a module's bound, which is one more than its last id, to 4,194,303.
const MAX_IDS: usize = 4_194_302;

/// An instruction has at most 65,535 words, of which three may come before its operands.
const MAX_OPERANDS: usize = 65_532;

/// The longest name that is kept for debuggers.
const MAX_NAME_BYTES: usize = 1024;

pub(super) fn check_limit(count: usize, limit: usize, what: &str) -> Result {
    if count > limit {
        return Err(Diagnostic::unsupported(format_args!(
            "{count} {what}, where SPIR-V's limit is {limit}"
        )));
    }
    Ok(())
}

/// An instruction whose operands are all single words. An id and a literal assemble alike.
pub(super) fn instruction(
    op: Op,
    ty: Option<Word>,
    id: Option<Word>,
    operands: &[Word],
) -> Instruction {
    Instruction::new(op, ty, id, operands.iter().map(|&word| Operand::LiteralBit32(word)).collect())
}

pub(super) fn check_operands(count: usize) -> Result {
    check_limit(count, MAX_OPERANDS, "operands in one instruction")
}

#[derive(Default)]
pub(super) struct Writer {
    pub(super) module: dr::Module,
    /// What follows the module's declarations.
    pub(super) functions: Vec<Word>,
    last_id: Word,
    shared: FxHashMap<SmallVec<[Word; 6]>, Word>,
    capabilities: IndexSet<Word>,
    extensions: IndexSet<&'static str>,
    glsl: Option<Word>,
}

impl Writer {
    pub(super) fn id(&mut self) -> Word {
        self.last_id += 1;
        self.last_id
    }

    /// A new type, constant or variable.
    pub(super) fn declare(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        let id = self.id();
        self.module.types_global_values.push(instruction(op, ty, Some(id), operands));
        id
    }

    /// A type or a constant that is declared once, however often it is asked for.
    pub(super) fn share(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        let mut key = SmallVec::from_slice(&[op as Word, ty.unwrap_or(0)]);
        key.extend_from_slice(operands);
        self.shared.get(&key).copied().unwrap_or_else(|| {
            let id = self.declare(op, ty, operands);
            self.shared.insert(key, id);
            id
        })
    }

    pub(super) fn capability(&mut self, number: Word) {
        self.capabilities.insert(number);
    }

    pub(super) fn extension(&mut self, name: &'static str) {
        self.extensions.insert(name);
    }

    /// The GLSL.std.450 instruction set.
    pub(super) fn glsl(&mut self) -> Word {
        self.glsl.unwrap_or_else(|| {
            let id = self.id();
            self.module.ext_inst_imports.push(Instruction::new(
                Op::ExtInstImport,
                None,
                Some(id),
                vec!["GLSL.std.450".into()],
            ));
            *self.glsl.insert(id)
        })
    }

    /// Decorates an id, or one of its members.
    pub(super) fn decorate(
        &mut self,
        id: Word,
        member: Option<Word>,
        decoration: Decoration,
        value: Option<Word>,
    ) {
        let operands: Vec<_> =
            [Some(id), member, Some(decoration as Word), value].into_iter().flatten().collect();
        self.module.annotations.push(instruction(
            if member.is_some() { Op::MemberDecorate } else { Op::Decorate },
            None,
            None,
            &operands,
        ));
    }

    /// Names an id, or one of its members, if SPIR-V can hold the name.
    pub(super) fn name(&mut self, id: Word, member: Option<Word>, name: &str) {
        if is_writable(name) {
            let operands =
                [Some(Operand::IdRef(id)), member.map(Operand::LiteralBit32), Some(name.into())]
                    .into_iter()
                    .flatten()
                    .collect();
            self.module.debug_names.push(Instruction::new(
                if member.is_some() { Op::MemberName } else { Op::Name },
                None,
                None,
                operands,
            ));
        }
    }

    pub(super) fn finish(mut self) -> Result<Vec<Word>> {
        check_limit(self.last_id as usize, MAX_IDS, "ids")?;
        let mut header = dr::ModuleHeader::new(self.last_id + 1);
        header.set_version(1, 3);
        self.module.header = Some(header);
        let capabilities = std::iter::once(Capability::Shader as Word).chain(self.capabilities);
        self.module.capabilities =
            capabilities.map(|number| instruction(Op::Capability, None, None, &[number])).collect();
        self.module.extensions = self
            .extensions
            .iter()
            .map(|&name| Instruction::new(Op::Extension, None, None, vec![name.into()]))
            .collect();
        let model = [AddressingModel::Logical as Word, MemoryModel::GLSL450 as Word];
        self.module.memory_model = Some(instruction(Op::MemoryModel, None, None, &model));
        Ok([self.module.assemble(), self.functions].concat())
    }
}

pub(super) fn is_writable(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains('\0')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_stays_within_spirvs_limit() {
        let finish = |last_id| Writer { last_id, ..Writer::default() }.finish();
        assert_eq!(finish(4_194_302).unwrap()[3], 4_194_303);
        assert!(finish(4_194_303).unwrap_err().message().contains("limit is 4194302"));
    }
}
