//! Fills the sections of a SPIR-V module, and joins them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, Decoration, MAGIC_NUMBER, MemoryModel, Op, Word};

use super::Result;
use super::code::Code;
use crate::Diagnostic;

const VERSION_1_3: Word = 0x0001_0300;

/// SPIR-V limits a module's bound, which is one more than its last id, to 4,194,303.
const MAX_IDS: usize = 4_194_302;

/// An instruction has at most 65,535 words, of which three may come before its operands.
const MAX_OPERANDS: usize = 65_532;

/// The longest name that is kept for debuggers.
const MAX_NAME_BYTES: usize = 1024;

#[inline]
pub(super) fn check_limit(count: usize, limit: usize, what: &str) -> Result {
    if count > limit {
        return Err(Diagnostic::unsupported(format_args!(
            "{count} {what}, where SPIR-V's limit is {limit}"
        )));
    }
    Ok(())
}

pub(super) fn check_operands(count: usize) -> Result {
    check_limit(count, MAX_OPERANDS, "operands in one instruction")
}

pub(super) struct Writer {
    capabilities: Vec<Word>,
    extensions: Vec<&'static str>,
    glsl: Option<Word>,
    /// The entry point and its execution mode.
    pub(super) entry_point: Code,
    keeps_names: bool,
    names: Code,
    decorations: Code,
    declarations: Code,
    pub(super) functions: Vec<Word>,
    last_id: Word,
    shared: FxHashMap<SmallVec<[Word; 6]>, Word>,
}

impl Writer {
    /// It starts with room for a small kernel.
    pub(super) fn new(keeps_names: bool) -> Self {
        Self {
            capabilities: vec![Capability::Shader as Word],
            extensions: Vec::new(),
            glsl: None,
            entry_point: Code::with_capacity(32),
            keeps_names,
            names: Code::with_capacity(128),
            decorations: Code::with_capacity(128),
            declarations: Code::with_capacity(256),
            functions: Vec::new(),
            last_id: 0,
            shared: FxHashMap::with_capacity_and_hasher(28, Default::default()),
        }
    }

    pub(super) fn id(&mut self) -> Word {
        self.last_id += 1;
        self.last_id
    }

    /// A new type, constant or variable.
    pub(super) fn declare(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        let id = self.id();
        self.declarations.push(op, ty, Some(id), operands);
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
        if !self.capabilities.contains(&number) {
            self.capabilities.push(number);
        }
    }

    pub(super) fn extension(&mut self, name: &'static str) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
    }

    /// The GLSL.std.450 instruction set.
    pub(super) fn glsl(&mut self) -> Word {
        self.glsl.unwrap_or_else(|| {
            let id = self.id();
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
        let mut operands = SmallVec::<[_; 4]>::new();
        for word in [Some(id), member, Some(decoration as Word), value].into_iter().flatten() {
            operands.push(word);
        }
        let op = if member.is_some() { Op::MemberDecorate } else { Op::Decorate };
        self.decorations.push(op, None, None, &operands);
    }

    /// Names an id, or one of its members, if SPIR-V can hold the name.
    pub(super) fn name(&mut self, id: Word, member: Option<Word>, name: &str) {
        if !self.keeps_names || !is_writable(name) {
            return;
        }
        match member {
            Some(member) => self.names.push_with_text(Op::MemberName, &[id, member], name, &[]),
            None => self.names.push_with_text(Op::Name, &[id], name, &[]),
        }
    }

    pub(super) fn finish(self) -> Result<Vec<Word>> {
        check_limit(self.last_id as usize, MAX_IDS, "ids")?;
        let (generator, bound, schema) = (0, self.last_id + 1, 0);
        let header = [MAGIC_NUMBER, VERSION_1_3, generator, bound, schema];
        let mut needs = Code::with_capacity(32);
        for &number in &self.capabilities {
            needs.push(Op::Capability, None, None, &[number]);
        }
        for name in &self.extensions {
            needs.push_with_text(Op::Extension, &[], name, &[]);
        }
        if let Some(id) = self.glsl {
            needs.push_with_text(Op::ExtInstImport, &[id], "GLSL.std.450", &[]);
        }
        let model = [AddressingModel::Logical as Word, MemoryModel::GLSL450 as Word];
        needs.push(Op::MemoryModel, None, None, &model);
        let sections = [
            &header,
            needs.words(),
            self.entry_point.words(),
            self.names.words(),
            self.decorations.words(),
            self.declarations.words(),
            &self.functions,
        ];
        Ok(sections.concat())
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
        let finish = |last_id| Writer { last_id, ..Writer::new(true) }.finish();
        assert_eq!(finish(4_194_302).unwrap()[3], 4_194_303);
        assert!(finish(4_194_303).unwrap_err().message().contains("limit is 4194302"));
    }
}
