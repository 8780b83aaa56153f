//! The statements that own blocks or leave them, and the ways in which each can end.

use std::ops::Range;

use attrium_defs::Opcode;
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::statements::declares_variable;
use crate::ir::{BlockId, Case, Position};
use crate::nesting::{blocks_too_deep, descend};
use crate::wgsl::ast::{Block, Clause, ExprId, Loop};
use crate::wgsl::{Outcome, invalid};
use crate::{Diagnostic, MAX_BLOCK_DEPTH, Span};

bitflags::bitflags! {
    /// The ways in which a statement can end.
    #[derive(Clone, Copy, PartialEq)]
    pub(in crate::wgsl) struct Behaviors: u8 {
        const NEXT = 1;
        const BREAK = 2;
        const CONTINUE = 4;
        const RETURN = 8;
    }
}

impl Behaviors {
    /// Of a `switch` whose cases have these.
    pub(in crate::wgsl) fn of_switch(self) -> Self {
        if self.contains(Self::BREAK) { (self - Self::BREAK) | Self::NEXT } else { self }
    }

    /// Of a loop whose blocks have these.
    pub(in crate::wgsl) fn of_loop(self) -> Self {
        (self - Self::NEXT - Self::CONTINUE).of_switch()
    }
}

/// What the statements around the current one allow it.
#[derive(Default)]
pub(super) struct Surroundings {
    jumps: Jumps,
    /// The locals that a `continue` skips on its way to each open continuing block.
    skipped: Vec<(Range<u32>, Span)>,
    depth: usize,
}

/// The part of the surroundings that each loop sets anew.
#[derive(Clone, Copy, Default)]
struct Jumps {
    /// What `break` is here.
    break_exit: Option<Opcode>,
    can_continue: bool,
    is_in_continuing: bool,
    /// How many locals were declared before the loop's first `continue`, and where that is.
    first_continue: Option<(u32, Span)>,
}

impl Surroundings {
    pub(super) fn skipping(&self, local: u32) -> Option<Span> {
        self.skipped.iter().find(|(locals, _)| locals.contains(&local)).map(|&(_, span)| span)
    }
}

impl Lowerer<'_, '_> {
    /// Writes `block`, and ends it with `exit` unless `lower` has ended it.
    fn fill(
        &mut self,
        block: BlockId,
        exit: Opcode,
        lower: impl FnOnce(&mut Self) -> Outcome<Behaviors>,
    ) -> Outcome<Behaviors> {
        if self.surroundings.depth == MAX_BLOCK_DEPTH {
            return Err(blocks_too_deep(self.b.span).into());
        }
        let outer = std::mem::replace(&mut self.b.position, Position::End(block));
        self.surroundings.depth += 1;
        let behaviors = descend(|| lower(self))?;
        self.surroundings.depth -= 1;
        self.end_with(exit, &[]);
        self.b.position = outer;
        Ok(behaviors)
    }

    pub(super) fn if_statement(
        &mut self,
        branches: &[(ExprId, Block)],
        otherwise: &Block,
    ) -> Outcome<Behaviors> {
        let Some(((condition, block), rest)) = branches.split_first() else {
            return self.statements(otherwise, true);
        };
        let condition = self.condition(*condition, "if")?;
        let statement = self.b.effect(Opcode::If, [condition]);
        let [accept, reject] = [(); 2].map(|()| self.b.module.add_block(statement));
        let mut behaviors =
            self.fill(accept, Opcode::ExitIf, |this| this.statements(block, true))?;
        behaviors |=
            self.fill(reject, Opcode::ExitIf, |this| this.if_statement(rest, otherwise))?;
        Ok(behaviors)
    }

    pub(super) fn switch_statement(
        &mut self,
        selector: ExprId,
        clauses: &[Clause],
        span: Span,
    ) -> Outcome<Behaviors> {
        let mut values = vec![self.value(selector)?];
        if !self.is_integer(values[0]) {
            return self
                .refuse(format!("`switch` needs an integer, not {}", self.describe(values[0])));
        }
        for &(case, _) in clauses.iter().flat_map(|clause| &clause.selectors) {
            values.extend(case.map(|case| self.value(case)).transpose()?);
        }
        let concrete = values.iter().find(|it| !it.is_abstract && self.is_integer(**it));
        let element = self.element(*concrete.unwrap_or(&values[0])).concrete();
        let ty = self.b.module.types.scalar(element.scalar);
        self.at(self.tree[selector].span);
        let selector = self.convert(values[0], ty, || "`switch`".into())?;
        let statement = self.b.effect(Opcode::Switch, [selector]);

        let mut values = values[1..].iter();
        let mut seen = FxHashMap::default();
        let mut behaviors = Behaviors::empty();
        let outer = self.surroundings.jumps.break_exit.replace(Opcode::ExitSwitch);
        for Clause { selectors, body } in clauses {
            let mut cases = Vec::new();
            for &(selector, span) in selectors {
                self.at(span);
                let case = match selector.and_then(|_| values.next()) {
                    None => Case::Default,
                    Some(&value) => {
                        match self.convert(value, ty, || "this `switch`".into())?.constant() {
                            Some(constant) => Case::Value(constant),
                            None => return self.refuse("a case is a constant expression"),
                        }
                    }
                };
                if let Some(first) = seen.insert(case, span) {
                    return Err(Diagnostic::error("the `switch` has this case twice")
                        .at(span)
                        .label(first, "the first is here")
                        .into());
                }
                cases.push(case);
            }
            let block = self.b.module.add_case(statement, cases);
            behaviors |=
                self.fill(block, Opcode::ExitSwitch, |this| this.statements(body, true))?;
        }
        self.surroundings.jumps.break_exit = outer;
        if !seen.contains_key(&Case::Default) {
            return invalid(span, "a `switch` needs a `default`");
        }
        Ok(behaviors.of_switch())
    }

    pub(super) fn loop_statement(&mut self, it: &Loop, span: Span) -> Outcome<Behaviors> {
        let mut outer_position = None;
        if let Some(initializer) = &it.initializer {
            if declares_variable(initializer) {
                outer_position = Some(self.open_scope());
            }
            self.statement(initializer)?;
        }
        self.at(span);
        let statement = self.b.effect(Opcode::Loop, []);
        let [body, continuing] = [(); 2].map(|()| self.b.module.add_block(statement));
        let outer_jumps = self.surroundings.jumps;
        let outer_skipped = self.surroundings.skipped.len();

        self.surroundings.jumps = Jumps {
            break_exit: Some(Opcode::ExitLoop),
            can_continue: true,
            is_in_continuing: outer_jumps.is_in_continuing,
            first_continue: None,
        };
        let mut behaviors = self.fill(body, Opcode::Continue, |this| this.loop_body(it))?;

        if let Some((first, span)) = self.surroundings.jumps.first_continue {
            self.surroundings.skipped.push((first..self.locals.len() as u32, span));
        }
        self.surroundings.jumps = Jumps { is_in_continuing: true, ..Jumps::default() };
        let is_reached = behaviors.intersects(Behaviors::NEXT | Behaviors::CONTINUE);
        behaviors |= self.fill(continuing, Opcode::NextIteration, |this| {
            if is_reached {
                return this.continuing(it);
            }
            this.unreached(|this| this.continuing(it))?;
            Ok(Behaviors::empty())
        })?;

        self.surroundings.jumps = outer_jumps;
        self.surroundings.skipped.truncate(outer_skipped);
        self.close_scope(outer_position);
        match behaviors.of_loop() {
            none if none.is_empty() => invalid(span, "this loop has no way out"),
            behaviors => Ok(behaviors),
        }
    }

    fn loop_body(&mut self, it: &Loop) -> Outcome<Behaviors> {
        let mut behaviors = Behaviors::empty();
        if let Some(condition) = it.condition {
            let condition = self.condition(condition, "while")?;
            let test = self.b.effect(Opcode::If, [condition]);
            for exit in [Opcode::ExitIf, Opcode::ExitLoop] {
                let block = self.b.module.add_block(test);
                self.b.within(block, |b| b.effect(exit, []));
            }
            behaviors = Behaviors::BREAK;
        }
        Ok(behaviors | self.statements(&it.body, !it.shares_declarations)?)
    }

    fn continuing(&mut self, it: &Loop) -> Outcome<Behaviors> {
        let behaviors = self.statements(&it.continuing, false)?;
        let Some(condition) = it.break_if else { return Ok(behaviors) };
        let condition = self.condition(condition, "break if")?;
        self.b.effect(Opcode::BreakIf, [condition]);
        Ok(behaviors | Behaviors::BREAK)
    }

    pub(super) fn break_statement(&mut self) -> Outcome<Behaviors> {
        match self.surroundings.jumps.break_exit {
            Some(exit) => self.end_with(exit, &[]),
            None if self.surroundings.jumps.is_in_continuing => {
                return self.refuse("`continuing` is left by `break if`, as its last statement");
            }
            None => return self.refuse("`break` belongs in a loop or a `switch`"),
        }
        Ok(Behaviors::BREAK)
    }

    pub(super) fn continue_statement(&mut self) -> Outcome<Behaviors> {
        if !self.surroundings.jumps.can_continue {
            return self.refuse("`continue` belongs in the body of a loop");
        }
        let place = (self.locals.len() as u32, self.here());
        self.surroundings.jumps.first_continue.get_or_insert(place);
        self.end_with(Opcode::Continue, &[]);
        Ok(Behaviors::CONTINUE)
    }

    pub(super) fn return_statement(
        &mut self,
        value: Option<ExprId>,
        span: Span,
    ) -> Outcome<Behaviors> {
        let operand = match (value, self.function.and_then(|it| self.b.module[it].result)) {
            _ if self.surroundings.jumps.is_in_continuing => {
                return self.refuse("`return` can't be within `continuing`");
            }
            (None, None) => None,
            (Some(value), Some(ty)) => Some(self.value_as(value, ty, || "`return`".into())?),
            (None, Some(ty)) => {
                return self.refuse(format!("this function returns {}", self.type_name(ty)));
            }
            (Some(_), None) => return self.refuse("this function returns nothing"),
        };
        self.at(span);
        self.end_with(Opcode::Return, operand.as_slice());
        Ok(Behaviors::RETURN)
    }
}
