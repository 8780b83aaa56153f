//! A function's body, which is written as the control graph is walked.

use rustc_hash::FxHashMap;
use spirv::{FunctionControl, Op, Word};

use super::code::{Code, Words};
use super::control::{Join, Statement};
use super::writer::{check_limit, check_operands};
use super::{Emitter, Result};
use crate::Span;
use crate::graph::walk::{Event, walk};
use crate::ir::{FunctionId, Operand, TypeId, ValueId};

/// The function that is being written.
#[derive(Default)]
pub(super) struct Body {
    /// The place of the instruction that is being translated.
    pub(super) span: Option<Span>,
    pub(super) code: Code,
    /// The label of the last block.
    pub(super) label: Word,
    /// The statements with labels around that instruction, outermost first.
    pub(super) statements: Vec<Statement>,
    /// The blocks that take values, by label.
    pub(super) joins: FxHashMap<Word, Join>,
    pub(super) variables: Code,
    pub(super) variable_count: usize,
    /// The SPIR-V variables that their scopes have released, by the type of their pointer.
    pub(super) released: FxHashMap<TypeId, Vec<Word>>,
}

impl Emitter<'_> {
    pub(super) fn function(&mut self, id: FunctionId) -> Result {
        let (module, function) = (self.module, &self.module[id]);
        self.body = Body { span: function.span, code: Code::with_capacity(256), ..Body::default() };
        let mut parameters = Code::default();
        let mut signature = vec![self.result_type(function.result)?];
        let label = self.out.id();
        self.start_block(label);
        let first_block = self.body.code.end();
        check_limit(module[function.body].parameters.len(), 255, "parameters")?;
        for &parameter in &module[function.body].parameters {
            let value = &module[parameter];
            let word = if function.stage.is_some() {
                self.read_input(value.ty, &value.annotations)?
            } else {
                let (ty, word) = (self.ty(value.ty)?, self.out.id());
                signature.push(ty);
                parameters.push(Op::FunctionParameter, Some(ty), Some(word), &[]);
                word
            };
            self.define(parameter, word);
        }
        let ty = self.out.share(Op::TypeFunction, None, &signature);
        let (mut head, operands) = (Code::default(), [FunctionControl::NONE.bits(), ty]);
        head.push(Op::Function, Some(signature[0]), Some(self.functions[&id]), &operands);
        self.out.name(self.functions[&id], None, &function.name);

        walk(module, id, |event| self.event(event))?;

        self.effect(Op::FunctionEnd, &[]);
        let mut late = self.phis()?;
        late.extend([
            (0, head),
            (0, parameters),
            (first_block, std::mem::take(&mut self.body.variables)),
        ]);
        self.body.code.write_with(late, &mut self.out.functions);
        Ok(())
    }

    #[inline]
    fn event(&mut self, event: Event) -> Result {
        match event {
            Event::Instruction(id) => {
                self.body.span = self.module[id].span.or(self.body.span);
                self.instruction(id)?;
            }
            Event::Block(statement, number) => self.enter_block(statement, number)?,
            Event::Leave(statement) => self.leave(statement)?,
            Event::Release(variable) => self
                .body
                .released
                .entry(self.module[variable].ty)
                .or_default()
                .push(self.values[variable]),
        }
        Ok(())
    }

    pub(super) fn result_type(&mut self, result: Option<TypeId>) -> Result<Word> {
        match result {
            Some(ty) => self.ty(ty),
            None => Ok(self.out.share(Op::TypeVoid, None, &[])),
        }
    }

    /// Records a new id as a value, and gives it the value's name.
    #[inline]
    pub(super) fn define(&mut self, value: ValueId, id: Word) {
        self.values[value] = id;
        if let Some(name) = self.module[value].name() {
            self.out.name(id, None, name);
        }
    }

    #[inline]
    pub(super) fn operand(&mut self, operand: Operand) -> Result<Word> {
        match operand {
            Operand::Constant(constant) => self.constant(constant),
            Operand::Value(buffer) if self.is_wrapped[buffer] => self.contents(buffer),
            Operand::Value(value) => Ok(self.values[value]),
        }
    }

    /// A pointer to what a buffer's block wraps.
    #[cold]
    fn contents(&mut self, buffer: ValueId) -> Result<Word> {
        let chain = self.chain_start(buffer.into())?;
        self.typed(Op::AccessChain, self.module[buffer].ty, &chain)
    }

    pub(super) fn operands(&mut self, operands: &[Operand]) -> Result<Words> {
        let mut words = Words::new();
        self.push_operands(operands, &mut words)?;
        Ok(words)
    }

    #[inline]
    pub(super) fn push_operands(&mut self, operands: &[Operand], words: &mut Words) -> Result {
        check_operands(operands.len())?;
        for &operand in operands {
            words.push(self.operand(operand)?);
        }
        Ok(())
    }

    pub(super) fn start_block(&mut self, label: Word) {
        self.body.label = label;
        self.body.code.push(Op::Label, None, Some(label), &[]);
    }

    /// Writes an instruction with no result.
    pub(super) fn effect(&mut self, op: Op, operands: &[Word]) {
        self.body.code.push(op, None, None, operands);
    }

    /// Writes an instruction whose result has a SPIR-V type.
    pub(super) fn value(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        let id = self.out.id();
        self.body.code.push(op, Some(ty), Some(id), operands);
        id
    }

    /// Writes an instruction whose result has an IR type.
    #[inline]
    pub(super) fn typed(&mut self, op: Op, ty: TypeId, operands: &[Word]) -> Result<Word> {
        let ty = self.ty(ty)?;
        Ok(self.value(op, ty, operands))
    }
}
