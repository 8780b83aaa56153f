//! Structured control flow. Each statement has a merge block, and what exits carry becomes phis.

use attrium_defs::Opcode;
use smallvec::SmallVec;
use spirv::{LoopControl, Op, SelectionControl, Word};

use super::code::{Code, Words};
use super::writer::{check_limit, check_operands};
use super::{Emitter, Result};
use crate::ir::{Case, InstructionId, Number, Operand, Scalar, ValueId};

/// The labels of a statement. A `scope` that runs to its end has none.
pub(super) struct Statement {
    id: InstructionId,
    /// One for each of its blocks. A loop's first is its header.
    blocks: SmallVec<[Word; 2]>,
    merge: Word,
}

/// A block that takes values.
#[derive(Default)]
pub(super) struct Join {
    /// Where its phis go in the function's code.
    position: usize,
    values: Vec<ValueId>,
    /// Each block that leads to it, with the values that it brings.
    arrivals: Vec<(Word, Words)>,
}

impl Emitter<'_> {
    pub(super) fn statement(&mut self, id: InstructionId) -> Result {
        let source = &self.module[id];
        let last = source.blocks.first().and_then(|&block| self.module[block].last);
        if last.is_some_and(|exit| self.module[exit].opcode == Opcode::ExitScope) {
            return Ok(());
        }
        let mut blocks = SmallVec::new();
        for _ in source.blocks() {
            blocks.push(self.out.id());
        }
        let labels = Statement { id, blocks, merge: self.out.id() };
        if source.opcode == Opcode::Loop {
            self.branch(labels.blocks[0], &source.operands)?;
        } else if source.opcode == Opcode::Scope {
            // It is left for somewhere else. As a merge block, what follows stays in its loop.
            let always = self.splat(1, Scalar::Bool, 1)?;
            self.effect(Op::SelectionMerge, &[labels.merge, SelectionControl::NONE.bits()]);
            self.effect(Op::BranchConditional, &[always, labels.blocks[0], labels.merge]);
        } else if source.opcode == Opcode::If {
            let operands = [self.operand(source.operands[0])?, labels.blocks[0], labels.blocks[1]];
            self.effect(Op::SelectionMerge, &[labels.merge, SelectionControl::NONE.bits()]);
            self.effect(Op::BranchConditional, &operands);
        } else {
            let mut operands = vec![self.operand(source.operands[0])?];
            operands.extend(self.switch_targets(id, &labels.blocks)?);
            self.effect(Op::SelectionMerge, &[labels.merge, SelectionControl::NONE.bits()]);
            self.effect(Op::Switch, &operands);
        }
        self.body.statements.push(labels);
        Ok(())
    }

    /// The default's label, and then each literal with its label.
    fn switch_targets(&self, switch: InstructionId, labels: &[Word]) -> Result<Vec<Word>> {
        let (cases, mut targets) = (self.module[switch].cases(), vec![0]);
        check_limit(cases.iter().map(Vec::len).sum::<usize>() - 1, 16_383, "cases in a switch")?;
        let is_wide =
            self.module.types.size(self.module.type_of(self.module[switch].operands[0])) == 8;
        for (&case, &label) in cases
            .iter()
            .zip(labels)
            .flat_map(|(cases, label)| cases.iter().map(move |case| (case, label)))
        {
            match case {
                Case::Default => targets[0] = label,
                Case::Value(value) => {
                    let Some(Number::Int(literal)) = self.module.number(value.into()) else {
                        continue;
                    };
                    targets.extend(
                        [
                            Some(literal as Word),
                            is_wide.then_some((literal >> 32) as Word),
                            Some(label),
                        ]
                        .into_iter()
                        .flatten(),
                    );
                }
            }
        }
        Ok(targets)
    }

    pub(super) fn enter_block(&mut self, statement: InstructionId, number: usize) -> Result {
        let source = &self.module[statement];
        let Some(labels) = self.body.statements.last().filter(|it| it.id == statement) else {
            return Ok(());
        };
        let (label, merge, continuing) =
            (labels.blocks[number], labels.merge, labels.blocks[labels.blocks.len() - 1]);
        self.start_join(label, &self.module[source.blocks[number]].parameters)?;
        if source.opcode == Opcode::Loop && number == 0 {
            let body = self.out.id();
            self.effect(Op::LoopMerge, &[merge, continuing, LoopControl::NONE.bits()]);
            self.effect(Op::Branch, &[body]);
            self.start_block(body);
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, statement: InstructionId) -> Result {
        let Some(labels) = self.body.statements.pop_if(|it| it.id == statement) else {
            return Ok(());
        };
        self.start_join(labels.merge, &self.module[statement].results)
    }

    pub(super) fn exit(&mut self, id: InstructionId) -> Result {
        let (source, target) = (&self.module[id], self.module.exit_target(id));
        let operands = &source.operands[..];
        let Some(labels) = target.and_then(|target| self.labels(target)) else {
            let words = self.operands(operands)?;
            match target {
                Some(scope) => self.module[scope]
                    .results
                    .iter()
                    .zip(words)
                    .for_each(|(&result, word)| self.values[result] = word),
                None if source.opcode == Opcode::Unreachable => self.effect(Op::Unreachable, &[]),
                None => {
                    self.effect(if words.is_empty() { Op::Return } else { Op::ReturnValue }, &words)
                }
            }
            return Ok(());
        };
        let (header, merge) = (labels.blocks[0], labels.merge);
        match source.opcode {
            Opcode::Continue => self.branch(labels.blocks[1], operands),
            Opcode::NextIteration => self.branch(header, operands),
            Opcode::BreakIf => {
                let result_count = target.map_or(0, |target| self.module[target].results.len());
                let (carried, results) = operands[1..].split_at(operands.len() - 1 - result_count);
                let condition = self.operand(operands[0])?;
                self.arrive(header, carried)?;
                self.arrive(merge, results)?;
                self.effect(Op::BranchConditional, &[condition, merge, header]);
                Ok(())
            }
            _ => self.branch(merge, operands),
        }
    }

    /// The labels of a statement around the instruction that is being translated.
    fn labels(&self, statement: InstructionId) -> Option<&Statement> {
        self.body.statements.iter().rfind(|it| it.id == statement)
    }

    fn branch(&mut self, label: Word, values: &[Operand]) -> Result {
        self.arrive(label, values)?;
        self.effect(Op::Branch, &[label]);
        Ok(())
    }

    fn arrive(&mut self, label: Word, values: &[Operand]) -> Result {
        if !values.is_empty() {
            let words = self.operands(values)?;
            self.body.joins.entry(label).or_default().arrivals.push((self.body.label, words));
        }
        Ok(())
    }

    fn start_join(&mut self, label: Word, values: &[ValueId]) -> Result {
        for &value in values {
            self.ty(self.module[value].ty)?;
            let id = self.out.id();
            self.define(value, id);
        }
        self.start_block(label);
        if !values.is_empty() {
            let join = self.body.joins.entry(label).or_default();
            (join.position, join.values) = (self.body.code.end(), values.to_vec());
        }
        Ok(())
    }

    /// Phis are written last, since a loop's header takes values from the loop's end.
    pub(super) fn phis(&mut self) -> Result<Vec<(usize, Code)>> {
        let mut all = Vec::new();
        for join in std::mem::take(&mut self.body.joins).into_values() {
            check_operands(2 * join.arrivals.len())?;
            let mut phis = Code::default();
            for (number, &value) in join.values.iter().enumerate() {
                let operands: Vec<_> =
                    join.arrivals.iter().flat_map(|(from, words)| [words[number], *from]).collect();
                let op = if operands.is_empty() { Op::Undef } else { Op::Phi };
                phis.push(
                    op,
                    Some(self.ty(self.module[value].ty)?),
                    Some(self.values[value]),
                    &operands,
                );
            }
            all.push((join.position, phis));
        }
        Ok(all)
    }
}
