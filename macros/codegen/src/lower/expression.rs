//! From a typed tree to the engine's instructions.

use attrium_engine::tables::{self, Address, IntType, Op, Operator, Read, Slot, Tables};

use super::Lowering;
use crate::model::{AttributeId, Definitions, Expr, ExprKind, ExprTy, Expression, Ty};

impl Lowering<'_> {
    /// `locate` gives the slot that it reads each attribute from.
    pub(super) fn expression(
        &mut self,
        expression: &Expression,
        locate: &dyn Fn(AttributeId) -> Slot,
    ) -> tables::Expression {
        let mut compiler = Compiler {
            definitions: self.definitions,
            tables: &mut self.tables,
            locate,
            code: Vec::new(),
        };
        compiler.compile(&expression.root);
        let code = compiler.code;
        let reads = expression.reads.iter().map(|&id| Read { attribute: id.0, slot: locate(id) });
        tables::Expression {
            text: self.tables.push_str(expression.text.trim()),
            code: self.tables.push_list(&code),
            reads: self.tables.push_list(&Vec::from_iter(reads)),
        }
    }
}

struct Compiler<'c> {
    definitions: &'c Definitions,
    tables: &'c mut Tables,
    locate: &'c dyn Fn(AttributeId) -> Slot,
    code: Vec<Op>,
}

impl Compiler<'_> {
    /// Where bit `offset` of an attribute's value is.
    fn address(&self, id: AttributeId, offset: u16) -> Address {
        let slot = (self.locate)(id);
        Address { scope: slot.scope, bit: slot.value + u32::from(offset) }
    }

    /// It recurses on the tree, whose depth the limit on tokens bounds.
    fn compile(&mut self, expr: &Expr) {
        let op = match &expr.kind {
            ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Member(_) | ExprKind::Error => {
                Op::Int(expr.constant().unwrap_or(0))
            }
            ExprKind::String(text) => Op::Text(self.tables.push_str(text)),
            &ExprKind::Attribute(id) => match self.definitions.attributes[id].ty {
                Ty::Bool => Op::Bit(self.address(id, 0)),
                Ty::Int(int) => Op::Load(self.address(id, 0), int),
                Ty::Member(_) => Op::Load(self.address(id, 0), IntType::U16),
                _ => Op::LoadText(self.address(id, 0)),
            },
            &ExprKind::IsSet(id) => {
                Op::Bit(Address { bit: (self.locate)(id).flag, ..self.address(id, 0) })
            }
            &ExprKind::HasMember(id, member) => Op::Bit(self.address(id, member.0)),
            ExprKind::Len(inner) => match (&inner.kind, inner.ty) {
                (&ExprKind::Attribute(id), ExprTy::Set(group)) => {
                    let words = self.definitions.types[group].members.len().div_ceil(64);
                    Op::SetLen(self.address(id, 0), words as u16)
                }
                (&ExprKind::Attribute(id), ty) if ty != ExprTy::String => {
                    Op::ListLen(self.address(id, 0))
                }
                _ => self.after(inner, Op::TextLen),
            },
            ExprKind::HasItem(id, item) => self.after(item, Op::HasItem(self.address(*id, 0))),
            &ExprKind::Count(id, subset) => Op::Count(self.address(id, 0), subset.0),
            ExprKind::IsIn(inner, subset) => self.after(inner, Op::IsIn(subset.0)),
            ExprKind::Column(inner, column) => {
                let ExprTy::Member(ty) = inner.ty else {
                    unreachable!("only a member has columns")
                };
                self.after(inner, Op::Column(ty.0, column.0))
            }
            ExprKind::If(parts) => return self.conditional(parts),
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

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3]) {
        self.compile(condition);
        let to_otherwise = self.reserve_jump();
        self.compile(then);
        let to_end = self.reserve_jump();
        self.code[to_otherwise] = Op::JumpIf(false, self.distance_from(to_otherwise));
        self.compile(otherwise);
        self.code[to_end] = Op::Jump(self.distance_from(to_end));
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
