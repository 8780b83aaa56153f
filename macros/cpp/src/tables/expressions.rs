//! Expressions as trees of nodes, and the rules and conditions that hold them.

use attrium_codegen::keys::Key;
use attrium_codegen::model::{Expr, ExprKind, ExprTy, Expression, Id};
use attrium_codegen::operators::Operator;
use attrium_engine::tables::Heap;

use super::{Writer, braces, row, text};

impl Writer<'_> {
    pub(super) fn rules(&mut self) -> String {
        let mut rows = Vec::new();
        for rule in self.names.rules.iter() {
            rows.push(row![
                self.text(&rule.header.name),
                self.expression(&rule.check),
                rule.header.note(Key::Message).map_or("{}".into(), |message| self.text(message)),
                rule.is_warning,
            ]);
        }
        self.array("Rule", "kRules", rows).pointer(0)
    }

    pub(super) fn conditions(&mut self) -> String {
        let rows = Vec::from_iter(self.names.conditions.iter().map(|it| self.expression(it)));
        self.array("Expression", "kConditions", rows).pointer(0)
    }

    pub(super) fn expression(&mut self, expression: &Expression) -> String {
        row![
            self.text(expression.text.trim()),
            self.node(&expression.root),
            self.ids(expression.reads.clone())
        ]
    }

    /// It recurses on the tree, whose depth the limit on tokens bounds.
    fn node(&mut self, expr: &Expr) -> usize {
        use ExprKind::*;
        let (op, operands) = match &expr.kind {
            Bool(_) | Int(_) | Member(_) | Error => {
                let value = text::wide_integer(expr.constant().unwrap_or(0));
                ("Integer", vec![self.shared.integers.push(value)])
            }
            String(text) => ("Text", vec![self.constant(&Heap::String(text.clone().into()))]),
            Attribute(id) => ("Read", vec![id.index()]),
            IsSet(id) => ("IsSet", vec![id.index()]),
            Len(inner) => match inner.kind {
                Attribute(id) if inner.ty != ExprTy::String => ("Length", vec![id.index()]),
                _ => ("TextLength", vec![self.node(inner)]),
            },
            HasMember(id, member) => ("HasMember", vec![id.index(), member.index()]),
            HasItem(id, item) => ("HasItem", vec![id.index(), self.node(item)]),
            Count(id, subset) => ("Count", vec![id.index(), subset.index()]),
            IsIn(inner, subset) => ("IsIn", vec![self.node(inner), subset.index()]),
            Column(inner, column) => {
                let ExprTy::Member(ty) = inner.ty else {
                    unreachable!("only a member has columns")
                };
                ("Column", vec![self.node(inner), ty.index(), column.index()])
            }
            If(_) => ("If", self.children(expr)),
            And(..) => ("And", self.children(expr)),
            Or(..) => ("Or", self.children(expr)),
            Binary(operator, left, _) if left.ty == ExprTy::String => {
                let sides = self.children(expr);
                let same = self.push_node("SameText", sides);
                return if *operator == Operator::Equal {
                    same
                } else {
                    self.push_node("Not", vec![same])
                };
            }
            // Both languages give the operators the same names.
            Unary(operator, _) | Binary(operator, ..) => {
                (&*format!("{operator:?}"), self.children(expr))
            }
        };
        self.push_node(op, operands)
    }

    fn children(&mut self, expr: &Expr) -> Vec<usize> {
        expr.children().into_iter().map(|child| self.node(child)).collect()
    }

    fn push_node(&mut self, op: &str, operands: Vec<usize>) -> usize {
        let operands = operands.iter().map(usize::to_string);
        self.shared.nodes.push(braces([format!("Op::k{op}")].into_iter().chain(operands)))
    }
}
