//! From a typed tree to the engine's instructions.

use attrium_engine::tables::{self, Op, Operator, Tables};

use super::Lowering;
use crate::model::{Expr, ExprKind, ExprTy, Expression, raw_ids};

impl Lowering<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) -> tables::Expression {
        let mut compiler = Compiler { tables: &mut self.tables, code: Vec::new() };
        compiler.compile(&expression.root);
        let code = compiler.code;
        tables::Expression {
            text: self.tables.push_str(expression.text.trim()),
            code: self.tables.push_list(&code),
            attributes: self.tables.push_list(&raw_ids(&expression.reads)),
        }
    }
}

struct Compiler<'c> {
    tables: &'c mut Tables,
    code: Vec<Op>,
}

impl Compiler<'_> {
    /// It recurses on the tree, whose depth the limit on tokens bounds.
    fn compile(&mut self, expr: &Expr) {
        let op = match &expr.kind {
            ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Member(_) | ExprKind::Error => {
                Op::Int(expr.constant().unwrap_or(0))
            }
            ExprKind::String(text) => Op::Text(self.tables.push_str(text)),
            ExprKind::Attribute(id) if expr.ty == ExprTy::String => Op::LoadText(id.0),
            ExprKind::Attribute(id) => Op::Load(id.0),
            ExprKind::IsSet(id) => Op::IsSet(id.0),
            ExprKind::HasMember(id, member) => Op::HasMember(id.0, member.0),
            ExprKind::Len(inner) => match inner.kind {
                ExprKind::Attribute(id) if inner.ty != ExprTy::String => Op::Len(id.0),
                _ => self.after(inner, Op::TextLen),
            },
            ExprKind::HasItem(id, item) => self.after(item, Op::HasItem(id.0)),
            ExprKind::Not(inner) => self.after(inner, Op::Not),
            ExprKind::Negate(inner) => self.after(inner, Op::Negate),
            ExprKind::And(left, right) => return self.short_circuit(left, false, right),
            ExprKind::Or(left, right) => return self.short_circuit(left, true, right),
            ExprKind::Binary(operator, left, right) => return self.binary(*operator, left, right),
        };
        self.code.push(op);
    }

    /// Compiles the operand of `op`.
    fn after(&mut self, operand: &Expr, op: Op) -> Op {
        self.compile(operand);
        op
    }

    /// Skips `right` if `left` is `decisive`.
    fn short_circuit(&mut self, left: &Expr, decisive: bool, right: &Expr) {
        self.compile(left);
        let jump = self.reserve_jump();
        self.compile(right);
        self.code[jump] = Op::JumpIf(decisive, self.distance_from(jump));
    }

    fn reserve_jump(&mut self) -> usize {
        self.code.push(Op::JumpIf(false, 0));
        self.code.len() - 1
    }

    fn distance_from(&self, jump: usize) -> u16 {
        (self.code.len() - jump - 1) as u16
    }

    fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr) {
        self.compile(left);
        if let Some(constant) = right.constant() {
            return self.code.push(Op::BinaryWith(operator, constant));
        }
        self.code.push(Op::Push);
        self.compile(right);
        match (left.ty, operator) {
            (ExprTy::String, Operator::Equal) => self.code.push(Op::SameText),
            (ExprTy::String, _) => self.code.extend([Op::SameText, Op::Not]),
            _ => self.code.push(Op::Binary(operator)),
        }
    }
}
