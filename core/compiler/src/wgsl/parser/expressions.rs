//! Expressions, and the names of types, which are written as expressions are.

use super::{Parser, not_a_template};
use crate::Span;
use crate::ir::Scalar;
use crate::nesting::descend;
use crate::wgsl::ast::Operator::*;
use crate::wgsl::ast::*;
use crate::wgsl::lexer::{Keyword, Kind};
use crate::wgsl::literals::{self, Literal};
use crate::wgsl::{Outcome, invalid};

/// The most expressions on a path down the tree, such as the terms of a sum.
const MAX_CHAIN: u16 = 4096;
/// The most that brackets may nest, counting the statement and its outermost expression.
const MAX_NESTING: usize = 199;

impl Parser<'_> {
    pub(super) fn add(&mut self, kind: ExprKind, start: Span) -> Outcome<ExprId> {
        let tree = &self.tree;
        let span = self.since(start);
        let deepest = |list: List| tree[list].iter().map(|&it| tree[it].depth).max().unwrap_or(0);
        let below = match kind {
            ExprKind::Literal(_) | ExprKind::Local(..) | ExprKind::Word(_) => 0,
            ExprKind::Global(_, list) => deepest(list),
            ExprKind::Call(callee, list) => tree[callee].depth.max(deepest(list)),
            ExprKind::Unary(_, inner) | ExprKind::Member(inner, _) => tree[inner].depth,
            ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => {
                tree[left].depth.max(tree[right].depth)
            }
        };
        if below == MAX_CHAIN {
            let last = self.tokens[self.at - 1].span;
            return invalid(
                last,
                format!("a chain of operators and brackets passes the limit of {MAX_CHAIN}"),
            );
        }
        self.tree.expressions.push(Expr { kind, span, depth: below + 1 });
        Ok(ExprId(self.tree.expressions.len() as u32 - 1))
    }

    pub(super) fn expression(&mut self) -> Outcome<ExprId> {
        if self.nesting == MAX_NESTING {
            return invalid(
                self.span(),
                format!("expressions and types nest deeper than the limit of {MAX_NESTING}"),
            );
        }
        self.nesting += 1;
        let expression = descend(|| self.binary())?;
        self.nesting -= 1;
        Ok(expression)
    }

    /// WGSL gives many pairs of operators no precedence, and wants parentheses between them.
    fn binary(&mut self) -> Outcome<ExprId> {
        let start = self.span();
        let first = self.unary()?;
        let Kind::Operator(operator) = self.peek() else { return Ok(first) };
        let whole = if let And | Or | Xor = operator {
            self.chain(start, first, &[operator], Self::unary)?
        } else {
            let comparison = self.comparison(start, first)?;
            match self.peek() {
                Kind::Operator(logical @ (LogicalAnd | LogicalOr)) => {
                    self.chain(start, comparison, &[logical], |this| {
                        let start = this.span();
                        let first = this.unary()?;
                        this.comparison(start, first)
                    })?
                }
                _ => comparison,
            }
        };
        match (self.peek(), self.tree[whole].kind) {
            (Kind::Operator(next), ExprKind::Binary(last, ..)) => {
                let [last, next] = [last, next].map(|it| it.sign_and_opcode().0);
                invalid(self.span(), format!("`{next}` can't follow `{last}` without parentheses"))
            }
            _ => Ok(whole),
        }
    }

    /// `left`, and then any number of `operators`, each with an `operand`.
    fn chain(
        &mut self,
        start: Span,
        mut left: ExprId,
        operators: &[Operator],
        operand: impl Fn(&mut Self) -> Outcome<ExprId>,
    ) -> Outcome<ExprId> {
        while let Kind::Operator(operator) = self.peek()
            && operators.contains(&operator)
        {
            self.at += 1;
            let right = operand(self)?;
            left = self.add(ExprKind::Binary(operator, left, right), start)?;
        }
        Ok(left)
    }

    // Each of these goes on from its `first` operand, which began at `start`.

    fn comparison(&mut self, start: Span, first: ExprId) -> Outcome<ExprId> {
        let left = self.shift_or_sum(start, first)?;
        let Kind::Operator(
            operator @ (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual),
        ) = self.peek()
        else {
            return Ok(left);
        };
        self.at += 1;
        let middle = self.span();
        let first = self.unary()?;
        let right = self.shift_or_sum(middle, first)?;
        self.add(ExprKind::Binary(operator, left, right), start)
    }

    fn shift_or_sum(&mut self, start: Span, first: ExprId) -> Outcome<ExprId> {
        const PRODUCT: &[Operator] = &[Multiply, Divide, Remainder];
        if let Kind::Operator(operator @ (ShiftLeft | ShiftRight)) = self.peek() {
            self.at += 1;
            let count = self.unary()?;
            return self.add(ExprKind::Binary(operator, first, count), start);
        }
        let product = self.chain(start, first, PRODUCT, Self::unary)?;
        self.chain(start, product, &[Add, Subtract], |this| {
            let start = this.span();
            let first = this.unary()?;
            this.chain(start, first, PRODUCT, Self::unary)
        })
    }

    pub(super) fn unary(&mut self) -> Outcome<ExprId> {
        let first = self.at;
        while prefix(self.peek()).is_some() {
            self.at += 1;
        }
        let signs = first..self.at;
        let mut operand = self.postfix()?;
        for at in signs.rev() {
            let sign = self.tokens[at];
            let operator = prefix(sign.kind).expect("it was counted as one");
            operand = self.add(ExprKind::Unary(operator, operand), sign.span)?;
        }
        Ok(operand)
    }

    fn postfix(&mut self) -> Outcome<ExprId> {
        let start = self.span();
        let mut base = self.primary()?;
        loop {
            let kind = if self.eat_sign(b'[') {
                let index = self.expression()?;
                self.expect(b']')?;
                ExprKind::Index(base, index)
            } else if self.eat_sign(b'.') {
                ExprKind::Member(base, self.word()?.symbol)
            } else {
                return Ok(base);
            };
            base = self.add(kind, start)?;
        }
    }

    fn primary(&mut self) -> Outcome<ExprId> {
        let start = self.span();
        let literal = match self.peek() {
            Kind::Number => {
                literals::parse(&self.source[start.range()]).or_else(|why| invalid(start, why))?
            }
            Kind::Keyword(keyword @ (Keyword::True | Keyword::False)) => Literal {
                scalar: Scalar::Bool,
                is_abstract: false,
                bits: (keyword == Keyword::True).into(),
            },
            Kind::Sign(b'(') => {
                self.at += 1;
                let inner = self.expression()?;
                self.expect(b')')?;
                return Ok(inner);
            }
            Kind::Name(_) => {
                let name = self.type_name()?;
                if !self.eat_sign(b'(') {
                    return Ok(name);
                }
                let arguments = self.list(Kind::Sign(b')'), ')')?;
                return self.add(ExprKind::Call(name, arguments), start);
            }
            _ => return self.expected("an expression"),
        };
        self.at += 1;
        self.add(ExprKind::Literal(literal), start)
    }

    /// A name, with its template list if it has one.
    pub(super) fn type_name(&mut self) -> Outcome<ExprId> {
        let name = self.word()?;
        let kind = match self.locals[name.symbol.0 as usize] {
            Some(_) if self.peek() == Kind::TemplateStart => {
                return invalid(self.span(), not_a_template(&self.tree[name.symbol]));
            }
            Some(local) => ExprKind::Local(local.number, name.symbol),
            None => {
                self.tree.uses.push(name);
                ExprKind::Global(name.symbol, self.template_list()?)
            }
        };
        self.add(kind, name.span)
    }

    pub(super) fn template_list(&mut self) -> Outcome<List> {
        if !self.eat(Kind::TemplateStart) {
            Ok(List::default())
        } else if self.peek() == Kind::TemplateEnd {
            self.expected("a type or an expression")
        } else {
            self.list(Kind::TemplateEnd, '>')
        }
    }

    /// Expressions up to `close`.
    pub(super) fn list(&mut self, close: Kind, sign: char) -> Outcome<List> {
        let outer = self.items.len();
        self.separated(close, sign, |this| {
            let item = this.expression()?;
            this.items.push(item);
            Ok(())
        })?;
        let start = self.tree.lists.len() as u32;
        self.tree.lists.extend(self.items.drain(outer..));
        Ok(List(start, self.tree.lists.len() as u32))
    }
}

fn prefix(kind: Kind) -> Option<Unary> {
    Some(match kind {
        Kind::Operator(Subtract) => Unary::Negate,
        Kind::Operator(Multiply) => Unary::Dereference,
        Kind::Operator(And) => Unary::AddressOf,
        Kind::Sign(b'!') => Unary::Not,
        Kind::Sign(b'~') => Unary::Complement,
        _ => return None,
    })
}
