//! Expressions as bits of a circuit.

use std::collections::HashMap;

use attrium_codegen::dynamic::Store;
use attrium_codegen::model::{
    AttributeId, ConditionId, Expr, ExprKind, ExprTy, Id, ScopeId, Step, TypeId,
};
use attrium_codegen::operators::Operator;

use super::{Bit, Circuit, Integer, Scalar, Space, SymbolicValue};

/// What an expression gives. Its value means nothing where it is not defined.
#[derive(Clone)]
pub struct Outcome {
    pub value: Scalar,
    pub is_defined: Bit,
}

impl Outcome {
    /// Whether a condition is defined and true.
    pub fn holds(&self, circuit: &mut Circuit) -> Bit {
        circuit.and(self.is_defined, self.value.number.bit())
    }
}

#[derive(Clone, Copy)]
pub struct StepBits {
    pub runs: Bit,
    /// Whether one of its conditions is reached, and is undefined.
    pub is_undefined: Bit,
}

impl Space<'_> {
    /// Attributes are read from the nearest store to `scope`, or with none from their only one.
    /// It recurses on the tree, whose depth the limit on tokens bounds.
    pub fn encode(
        &mut self,
        circuit: &mut Circuit,
        scope: Option<ScopeId>,
        expr: &Expr,
    ) -> Outcome {
        use ExprKind::*;
        let operands = Vec::from_iter(expr.children().into_iter().map(|child| match &expr.kind {
            Len(inner) if inner.ty != ExprTy::String => {
                Outcome { value: Bit::FALSE.into(), is_defined: Bit::TRUE }
            }
            _ => self.encode(circuit, scope, child),
        }));
        let truth = |at: usize| operands[at].value.number.bit();
        let mut defined = Vec::from_iter(operands.iter().map(|it| it.is_defined));
        let value = match &expr.kind {
            Bool(_) | Int(_) | Member(_) | Error => {
                Integer::constant(expr.constant().unwrap_or(0)).into()
            }
            String(text) => circuit.text(text),
            &Attribute(id) => match &self.read(scope, id).held {
                SymbolicValue::Scalar(value) => value.clone(),
                _ => unreachable!("only a method reads a set or a list"),
            },
            &IsSet(id) => {
                self.asked_flags.insert(id);
                self.read(scope, id).is_set.into()
            }
            Len(inner) => match inner.kind {
                Attribute(id) if inner.ty != ExprTy::String => match &self.read(scope, id).held {
                    SymbolicValue::List(len, _) => len.clone().into(),
                    _ => circuit.count(self.set(scope, id)).into(),
                },
                _ => {
                    circuit.is_cautious = true;
                    operands[0].value.len.clone().into()
                }
            },
            &HasMember(id, member) => self.set(scope, id)[member.index()].into(),
            &HasItem(id, _) => self.has_item(circuit, scope, id, &operands[0].value).into(),
            &Count(id, subset) => {
                let (members, set) = (self.registry.members(subset), self.set(scope, id));
                circuit.count(&Vec::from_iter(members.iter().map(|it| set[it.index()]))).into()
            }
            &IsIn(_, subset) => {
                let members = self.registry.members(subset).iter();
                let members =
                    Vec::from_iter(members.map(|it| Integer::constant(it.0.into()).into()));
                circuit.is_among(&operands[0].value, &members).into()
            }
            Column(member, column) => {
                let ExprTy::Member(ty) = member.ty else {
                    unreachable!("only a member has columns")
                };
                self.column(circuit, ty, &operands[0].value.number, *column)
            }
            If(_) => {
                defined = vec![defined[0], circuit.choose(truth(0), defined[1], defined[2])];
                circuit.pick_scalar(truth(0), &operands[1].value, &operands[2].value)
            }
            And(..) => {
                defined[1] = circuit.or(!truth(0), defined[1]);
                circuit.and(truth(0), truth(1)).into()
            }
            Or(..) => {
                defined[1] = circuit.or(truth(0), defined[1]);
                circuit.or(truth(0), truth(1)).into()
            }
            Binary(operator, left, _) if left.ty == ExprTy::String => circuit
                .are_equal(&operands[0].value, &operands[1].value)
                .is(*operator == Operator::Equal)
                .into(),
            Unary(operator, _) | Binary(operator, ..) => {
                let [a, b] = [0, operands.len() - 1].map(|at| &operands[at].value.number);
                let (number, is_defined) = circuit.apply(*operator, a, b);
                defined.push(is_defined);
                number.into()
            }
        };
        Outcome { value, is_defined: circuit.all(defined) }
    }

    /// A splice gives many steps one condition, which is then `known`.
    pub fn step(
        &mut self,
        circuit: &mut Circuit,
        step: &Step,
        known: &mut HashMap<ConditionId, Outcome>,
    ) -> StepBits {
        let (mut runs, mut fails) = (Bit::TRUE, Bit::FALSE);
        for &id in &step.when {
            let when = known
                .entry(id)
                .or_insert_with(|| self.encode(circuit, None, &self.registry.conditions[id].root));
            let fails_here = circuit.and(runs, !when.is_defined);
            let holds = when.holds(circuit);
            (runs, fails) = (circuit.and(runs, holds), circuit.or(fails, fails_here));
        }
        StepBits { runs, is_undefined: fails }
    }

    fn set(&mut self, scope: Option<ScopeId>, id: AttributeId) -> &[Bit] {
        let SymbolicValue::Set(set) = &self.read(scope, id).held else {
            unreachable!("it was typed as a set")
        };
        set
    }

    /// A list may have any item that its limits allow, unless it is empty.
    fn has_item(
        &mut self,
        circuit: &mut Circuit,
        scope: Option<ScopeId>,
        id: AttributeId,
        item: &Scalar,
    ) -> Bit {
        let registry = self.registry;
        let SymbolicValue::List(len, asked) = &mut self.read(scope, id).held else {
            unreachable!("it was typed as a list")
        };
        if let Some(&(_, has)) = asked.iter().find(|(other, _)| other == item) {
            return has;
        }
        circuit.is_cautious = true;
        let is_empty = circuit.equal(len, &Integer::constant(0));
        let needs =
            [circuit.input(), !is_empty, circuit.admits(registry, &registry.attributes[id], item)];
        let has = circuit.all(needs);
        asked.push((item.clone(), has));
        has
    }

    fn column(
        &self,
        circuit: &mut Circuit,
        ty: TypeId,
        member: &Integer,
        column: AttributeId,
    ) -> Scalar {
        let columns = self.tables.ty(ty.0).columns.expect("only a table has columns");
        let mut rows = Vec::new();
        for id in self.registry.members(ty) {
            let row = Store::of_columns(self.tables, columns, id.index());
            let (attribute, slot) =
                row.view(self.tables).locate(column.0).expect("it is a column of this table");
            let data = row.view(self.tables).data(attribute.row.ty, slot);
            rows.push((
                circuit.constants(self.registry.attributes[column].ty, &data).remove(0),
                id.0.into(),
            ));
        }
        circuit.look_up(member, rows.into_iter())
    }
}
