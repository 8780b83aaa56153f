//! Evaluating the expressions of rules and of steps' conditions.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::bits;
use super::store::StoreRef;
use crate::tables::{Expression, Heap, Op, Operator, Slot, Tables, Type};
use crate::wording::joined;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    Overflow,
    DivisionByZero,
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overflow => "overflow of i128",
            Self::DivisionByZero => "division by zero",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operand<'a> {
    Int(i128),
    Text(&'a str),
}

/// Both sides of `&&` and `||` are computed, and an undefined side that
/// short-circuiting would have skipped is dropped. So the code needs no jumps.
type Outcome<'a> = Result<Operand<'a>, Undefined>;

impl Operator {
    pub fn apply<'a>(self, left: Outcome<'a>, right: Outcome<'a>) -> Outcome<'a> {
        let left = left?;
        match (self, left) {
            (Self::And, Operand::Int(0)) | (Self::Or, Operand::Int(1)) => return Ok(left),
            (Self::And | Self::Or, _) => return right,
            _ => {}
        }
        let right = right?;
        let value = match (self, left, right) {
            (Self::Equal, ..) => Some((left == right).into()),
            (Self::NotEqual, ..) => Some((left != right).into()),
            (Self::Less, ..) => Some((left < right).into()),
            (Self::LessOrEqual, ..) => Some((left <= right).into()),
            (Self::Greater, ..) => Some((left > right).into()),
            (Self::GreaterOrEqual, ..) => Some((left >= right).into()),
            (Self::Divide | Self::Remainder, _, Operand::Int(0)) => {
                return Err(Undefined::DivisionByZero);
            }
            (Self::Add, Operand::Int(a), Operand::Int(b)) => a.checked_add(b),
            (Self::Subtract, Operand::Int(a), Operand::Int(b)) => a.checked_sub(b),
            (Self::Multiply, Operand::Int(a), Operand::Int(b)) => a.checked_mul(b),
            (Self::Divide, Operand::Int(a), Operand::Int(b)) => a.checked_div(b),
            (Self::Remainder, Operand::Int(a), Operand::Int(b)) => a.checked_rem(b),
            _ => unreachable!("expressions are type-checked"),
        };
        value.map(Operand::Int).ok_or(Undefined::Overflow)
    }
}

/// Evaluates expressions over some stores.
pub(crate) struct Evaluator<'a> {
    tables: &'a Tables,
    /// An attribute is read from the first of these that has it.
    stores: &'a [StoreRef<'a>],
    stack: Vec<Outcome<'a>>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(tables: &'a Tables, stores: &'a [StoreRef<'a>]) -> Self {
        Self { tables, stores, stack: Vec::new() }
    }

    pub(crate) fn holds(&mut self, expression: Expression) -> Result<bool, Undefined> {
        let int = |value: i128| Ok(Operand::Int(value));
        for op in self.tables.iter(expression.code) {
            let outcome = match op {
                Op::Int(value) => int(value),
                Op::Text(text) => Ok(Operand::Text(self.tables.str(text))),
                Op::Load(id) => Ok(self.load(id)),
                Op::Len(id) => int(self.len(id) as i128),
                Op::IsSet(id) => {
                    let (store, _, slot) = self.locate(id);
                    int(store.is_set(slot).into())
                }
                Op::HasMember(id, member) => {
                    let (store, _, slot) = self.locate(id);
                    int(store.field(slot.value + u32::from(member), 1).into())
                }
                Op::HasItem(id) => self.pop().and_then(|item| int(self.has_item(id, item).into())),
                Op::Not => Operator::Equal.apply(int(0), self.pop()),
                Op::Negate => Operator::Subtract.apply(int(0), self.pop()),
                Op::Binary(operator) => {
                    let right = self.pop();
                    operator.apply(self.pop(), right)
                }
            };
            self.stack.push(outcome);
        }
        Ok(self.pop()? == Operand::Int(1))
    }

    /// The value of each attribute in an expression, for a message.
    pub(crate) fn values(&self, expression: Expression) -> String {
        let values = self.tables.iter(expression.attributes).map(|id| {
            let (store, ty, slot) = self.locate(id);
            format!("{} = {}", self.tables.attribute(id).name(), store.value(ty, slot))
        });
        joined(values, ", ")
    }

    fn pop(&mut self) -> Outcome<'a> {
        self.stack.pop().expect("each operator follows its operands")
    }

    fn locate(&self, id: u16) -> (StoreRef<'a>, Type, Slot) {
        let attribute = self.tables.attribute(id);
        let mut stores = self.stores.iter();
        let found = stores
            .find_map(|&store| Some((store, attribute.row.ty, attribute.slot(store.side.scope)?)));
        found.expect("an expression is evaluated where its attributes are in sight")
    }

    fn load(&self, id: u16) -> Operand<'a> {
        let (store, ty, slot) = self.locate(id);
        match (ty == Type::String).then(|| store.heap(slot.value)) {
            Some(Heap::String(text)) => Operand::Text(text),
            _ => Operand::Int(store.number(ty, slot)),
        }
    }

    fn len(&self, id: u16) -> usize {
        let (store, ty, slot) = self.locate(id);
        if let Type::Set(ty) = ty {
            return bits::count(store.set(slot.value, self.tables.group(ty).words()));
        }
        match store.heap(slot.value) {
            Heap::String(text) => text.len(),
            Heap::Strings(items) => items.len(),
            list => list.ints().map_or(0, |(_, items)| items.len()),
        }
    }

    fn has_item(&self, id: u16, item: Operand<'_>) -> bool {
        let (store, _, slot) = self.locate(id);
        match (store.heap(slot.value), item) {
            (Heap::Strings(items), Operand::Text(text)) => items.iter().any(|item| item == text),
            (list, Operand::Int(int)) => list.ints().is_some_and(|(_, items)| items.contains(&int)),
            _ => unreachable!("expressions are type-checked"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn int(value: i128) -> Outcome<'static> {
        Ok(Operand::Int(value))
    }

    #[test]
    fn a_side_that_is_skipped_may_be_undefined() {
        let undefined = Operator::Divide.apply(int(1), int(0));
        assert_eq!(Operator::Or.apply(int(1), undefined), int(1));
        assert_eq!(Operator::And.apply(int(0), undefined), int(0));
        assert_eq!(Operator::And.apply(int(1), undefined), Err(Undefined::DivisionByZero));
        assert_eq!(Operator::Or.apply(undefined, int(1)), Err(Undefined::DivisionByZero));
    }

    #[test]
    fn the_least_integer_over_minus_one_overflows() {
        assert_eq!(Operator::Divide.apply(int(i128::MIN), int(-1)), Err(Undefined::Overflow));
    }
}
