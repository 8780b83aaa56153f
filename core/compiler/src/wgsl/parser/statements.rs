//! Statements.

use super::Parser;
use crate::MAX_BLOCK_DEPTH;
use crate::nesting::blocks_too_deep;
use crate::wgsl::ast::*;
use crate::wgsl::lexer::{Keyword, Kind};
use crate::wgsl::{Outcome, invalid};

const MAX_BRACES: usize = 127;

impl Parser<'_> {
    /// What `parse` reads, between braces.
    pub(super) fn braced<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.filtered(|this| {
            if this.braces == MAX_BRACES {
                return invalid(
                    this.span(),
                    format!("braces nest deeper than the limit of {MAX_BRACES}"),
                );
            }
            this.expect(b'{')?;
            this.braces += 1;
            let parsed = parse(this)?;
            this.braces -= 1;
            let misplaced = match this.peek() {
                Kind::Keyword(Keyword::Break) => "`break if` belongs at the end of `continuing`",
                Kind::Keyword(Keyword::Continuing) => "`continuing` belongs at the end of a `loop`",
                _ => return this.expect(b'}').map(|()| parsed),
            };
            invalid(this.span(), misplaced)
        })
    }

    /// What `parse` reads, or nothing if `sign` is next.
    fn unless_at<T>(&mut self, sign: u8, parse: fn(&mut Self) -> Outcome<T>) -> Outcome<Option<T>> {
        if self.peek() == Kind::Sign(sign) { Ok(None) } else { parse(self).map(Some) }
    }

    fn block(&mut self) -> Outcome<Block> {
        self.scoped(|this| this.braced(Self::statements))
    }

    /// Up to a `}`, a `continuing` or a `break if`.
    pub(super) fn statements(&mut self) -> Outcome<Block> {
        let mut block = Block::new();
        loop {
            match self.peek() {
                Kind::Sign(b'}') | Kind::Keyword(Keyword::Continuing) | Kind::End => {
                    return Ok(block);
                }
                Kind::Keyword(Keyword::Break)
                    if self.tokens[self.at + 1].kind == Kind::Keyword(Keyword::If) =>
                {
                    return Ok(block);
                }
                Kind::Sign(b';') => self.at += 1,
                _ if self.is_at_attr() => block.push(self.statement()?),
                _ => block.push(self.filtered(Self::statement)?),
            }
        }
    }

    fn statement(&mut self) -> Outcome<Statement> {
        let span = self.span();
        let kind = match self.peek() {
            Kind::Sign(b'{') => StatementKind::Block(self.block()?),
            Kind::Keyword(Keyword::If) => self.conditional()?,
            Kind::Keyword(Keyword::Switch) => self.switch()?,
            Kind::Keyword(keyword @ (Keyword::Loop | Keyword::For | Keyword::While)) => {
                self.at += 1;
                StatementKind::Loop(Box::new(match keyword {
                    Keyword::Loop => self.scoped(|this| this.braced(Self::loop_body))?,
                    Keyword::For => self.scoped(Self::for_loop)?,
                    _ => Loop {
                        condition: Some(self.expression()?),
                        body: self.block()?,
                        ..Loop::default()
                    },
                }))
            }
            _ => {
                let statement = self.simple_statement()?;
                self.expect(b';')?;
                return Ok(statement);
            }
        };
        Ok(Statement { kind, span })
    }

    /// One with no block, up to its `;`.
    fn simple_statement(&mut self) -> Outcome<Statement> {
        let start = self.span();
        let kind = if self.eat_keyword(Keyword::Break) {
            StatementKind::Break
        } else if self.eat_keyword(Keyword::Continue) {
            StatementKind::Continue
        } else if self.eat_keyword(Keyword::Discard) {
            StatementKind::Discard
        } else if self.eat_keyword(Keyword::Return) {
            StatementKind::Return(self.unless_at(b';', Self::expression)?)
        } else if self.eat_keyword(Keyword::ConstAssert) {
            StatementKind::ConstAssert(self.expression()?)
        } else {
            return self.declaration_or_update();
        };
        Ok(Statement { kind, span: self.since(start) })
    }

    fn declaration_or_update(&mut self) -> Outcome<Statement> {
        if self.is_at_attr() {
            return self.attributed_variable();
        } else if !matches!(
            self.peek(),
            Kind::Keyword(Keyword::Var | Keyword::Let | Keyword::Const)
        ) {
            return self.update();
        }
        let start = self.span();
        let value = self.value()?;
        self.declare_local(value.name)?;
        Ok(Statement {
            kind: StatementKind::Declare(value, Box::default()),
            span: self.since(start),
        })
    }

    /// An assignment, an increment, a decrement or a call.
    fn update(&mut self) -> Outcome<Statement> {
        let start = self.span();
        if self.eat_sign(b'_') {
            if !self.eat(Kind::Assign(None)) {
                return self.expected("`=`");
            }
            return Ok(Statement {
                kind: StatementKind::Phony(self.expression()?),
                span: self.since(start),
            });
        }
        let first = self.peek();
        if !matches!(
            first,
            Kind::Name(_) | Kind::Sign(b'(') | Kind::Operator(Operator::Multiply | Operator::And)
        ) {
            return self.expected("a statement");
        }
        let target = self.unary()?;
        let is_doubled = self.tokens.get(self.at + 1).is_some_and(|next| {
            next.kind == self.peek() && next.span.range().start == self.span().range().end
        });
        let kind = match (self.peek(), self.tree[target].kind) {
            (Kind::Assign(operator), _) => {
                self.at += 1;
                StatementKind::Assign(target, operator, self.expression()?)
            }
            (Kind::Operator(operator @ (Operator::Add | Operator::Subtract)), _) if is_doubled => {
                self.at += 2;
                StatementKind::Step(target, operator)
            }
            (_, ExprKind::Call(..)) if matches!(first, Kind::Name(_)) => {
                StatementKind::Call(target)
            }
            _ => return self.expected("an assignment, `++` or `--`"),
        };
        Ok(Statement { kind, span: self.since(start) })
    }

    fn conditional(&mut self) -> Outcome<StatementKind> {
        let mut branches = Vec::new();
        while self.eat_keyword(Keyword::If) {
            // Each `else if` is a block within the one before.
            if branches.len() == MAX_BLOCK_DEPTH {
                return Err(blocks_too_deep(Some(self.span())).into());
            }
            branches.push((self.expression()?, self.block()?));
            if !self.eat_keyword(Keyword::Else) {
                return Ok(StatementKind::If(branches, Block::new()));
            }
        }
        Ok(StatementKind::If(branches, self.block()?))
    }

    fn switch(&mut self) -> Outcome<StatementKind> {
        self.at += 1;
        let selector = self.expression()?;
        let mut clauses = Vec::new();
        self.braced(|this| {
            while this.peek() != Kind::Sign(b'}') {
                clauses.push(this.clause()?);
            }
            Ok(())
        })?;
        Ok(StatementKind::Switch(selector, clauses))
    }

    fn clause(&mut self) -> Outcome<Clause> {
        let is_list = self.eat_keyword(Keyword::Case);
        let mut selectors = Vec::new();
        loop {
            let start = self.span();
            let value = if self.eat_keyword(Keyword::Default) {
                None
            } else if is_list {
                Some(self.expression()?)
            } else {
                return self.expected("`case` or `default`");
            };
            selectors.push((value, self.since(start)));
            if !is_list
                || !self.eat_sign(b',')
                || matches!(self.peek(), Kind::Sign(b':' | b'{' | b'@'))
            {
                self.eat_sign(b':');
                return Ok(Clause { selectors, body: self.block()? });
            }
        }
    }

    fn loop_body(&mut self) -> Outcome<Loop> {
        let mut it = Loop { body: self.statements()?, ..Loop::default() };
        if self.eat_keyword(Keyword::Continuing) {
            it.shares_declarations = true;
            self.scoped(|this| {
                this.braced(|this| {
                    it.continuing = this.statements()?;
                    if this.eat_keyword(Keyword::Break) && this.eat_keyword(Keyword::If) {
                        it.break_if = Some(this.expression()?);
                        this.expect(b';')?;
                    }
                    Ok(())
                })
            })?;
        }
        Ok(it)
    }

    fn for_loop(&mut self) -> Outcome<Loop> {
        self.expect(b'(')?;
        let initializer = self.unless_at(b';', Self::declaration_or_update)?;
        self.expect(b';')?;
        let condition = self.unless_at(b';', Self::expression)?;
        self.expect(b';')?;
        let update = self.unless_at(b')', Self::update)?;
        self.expect(b')')?;
        Ok(Loop {
            initializer,
            condition,
            continuing: Vec::from_iter(update),
            body: self.block()?,
            ..Loop::default()
        })
    }
}
