//! Evaluating expressions.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::bits;
use crate::store::StoreRef;
use crate::tables::{Expression, Heap, List, Op, Operator, Slot, Tables, Type};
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

impl Operator {
    #[inline]
    pub fn apply(self, left: i128, right: i128) -> Result<i128, Undefined> {
        Ok(match self {
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::LessOrEqual => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::GreaterOrEqual => (left >= right).into(),
            Self::Divide | Self::Remainder if right == 0 => return Err(Undefined::DivisionByZero),
            Self::Add => left.checked_add(right).ok_or(Undefined::Overflow)?,
            Self::Subtract => left.checked_sub(right).ok_or(Undefined::Overflow)?,
            Self::Multiply => left.checked_mul(right).ok_or(Undefined::Overflow)?,
            Self::Divide => left.checked_div(right).ok_or(Undefined::Overflow)?,
            Self::Remainder => left.checked_rem(right).ok_or(Undefined::Overflow)?,
        })
    }
}

/// The result of an expression. Its type says which of the two fields counts.
#[derive(Clone, Copy, Default)]
pub struct Operand<'a> {
    /// An integer, a bool or a member.
    pub number: i128,
    pub text: &'a str,
}

/// Evaluates expressions over some stores.
pub struct Evaluator<'a> {
    tables: &'a Tables,
    /// An attribute is read from the first of these that has it.
    stores: &'a [StoreRef<'a>],
    stack: Vec<Operand<'a>>,
}

impl<'a> Evaluator<'a> {
    #[inline]
    pub fn new(tables: &'a Tables, stores: &'a [StoreRef<'a>]) -> Self {
        Self { tables, stores, stack: Vec::new() }
    }

    pub fn holds(&mut self, expression: Expression) -> Result<bool, Undefined> {
        Ok(self.run(expression.code)?.number != 0)
    }

    #[inline]
    pub fn run(&mut self, code: List<Op>) -> Result<Operand<'a>, Undefined> {
        let (mut number, mut text) = (0, "");
        let mut ops = self.tables.iter(code);
        while let Some(op) = ops.next() {
            match op {
                Op::Int(value) => number = value,
                Op::Text(literal) => text = self.tables.str(literal),
                Op::Load(id) => {
                    let (store, ty, slot) = self.locate(id);
                    number = store.number(ty, slot);
                }
                Op::LoadText(id) => {
                    let (store, _, slot) = self.locate(id);
                    text = store.text(slot.value);
                }
                Op::IsSet(id) => {
                    let (store, _, slot) = self.locate(id);
                    number = store.is_set(slot).into();
                }
                Op::Len(id) => number = self.len(id) as i128,
                Op::TextLen => number = text.len() as i128,
                Op::HasMember(id, member) => number = self.has_member(id, member).into(),
                Op::HasItem(id) => number = self.has_item(id, Operand { number, text }).into(),
                Op::Not => number ^= 1,
                Op::Negate => number = Operator::Subtract.apply(0, number)?,
                Op::Push => self.stack.push(Operand { number, text }),
                Op::Binary(operator) => number = operator.apply(self.pop().number, number)?,
                Op::BinaryWith(operator, right) => number = operator.apply(number, right)?,
                Op::SameText => number = (self.pop().text == text).into(),
                Op::JumpIf(value, len) => {
                    if (number != 0) == value {
                        ops.nth(usize::from(len) - 1);
                    }
                }
            }
        }
        Ok(Operand { number, text })
    }

    /// The value of each attribute in an expression, for a message.
    pub fn values(&self, expression: Expression) -> String {
        let values = self.tables.iter(expression.attributes).map(|id| {
            let (store, ty, slot) = self.locate(id);
            format!("{} = {}", self.tables.attribute(id).name(), store.value(ty, slot))
        });
        joined(values, ", ")
    }

    fn pop(&mut self) -> Operand<'a> {
        self.stack.pop().expect("a left operand is pushed before its operator")
    }

    fn locate(&self, id: u16) -> (StoreRef<'a>, Type, Slot) {
        let attribute = self.tables.attribute(id);
        for &store in self.stores {
            if let Some(slot) = attribute.slot(store.header.scope) {
                return (store, attribute.row.ty, slot);
            }
        }
        unreachable!("an expression is evaluated where its attributes can be read")
    }

    fn len(&self, id: u16) -> usize {
        match self.locate(id) {
            (store, Type::Set(ty), slot) => {
                bits::count(store.members(slot.value, self.tables.group(ty).words()))
            }
            (store, _, slot) => store.list(slot.value).size(),
        }
    }

    fn has_member(&self, id: u16, member: u16) -> bool {
        let (store, _, slot) = self.locate(id);
        store.field(slot.value + u32::from(member), 1) != 0
    }

    fn has_item(&self, id: u16, item: Operand<'_>) -> bool {
        let (store, _, slot) = self.locate(id);
        match store.list(slot.value) {
            Heap::Strings(items) => items.iter().any(|text| text == item.text),
            list => list.has_int(item.number),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_integer_over_minus_one_overflows() {
        assert_eq!(Operator::Divide.apply(i128::MIN, -1), Err(Undefined::Overflow));
        assert_eq!(Operator::Remainder.apply(1, 0), Err(Undefined::DivisionByZero));
    }
}
