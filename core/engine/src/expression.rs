//! Evaluating expressions.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::sort;
use crate::store::StoreRef;
use crate::tables::{Address, Expression, Heap, List, Op, Operator, Read, Tables, Type};
use crate::wording::joined;
use crate::{Fault, bits};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    Overflow,
    DivisionByZero,
    ShiftCount,
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overflow => "overflow of i128",
            Self::DivisionByZero => "division by zero",
            Self::ShiftCount => "a shift count outside 0 to 127",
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
            Self::BitAnd => left & right,
            Self::BitOr => left | right,
            Self::BitXor => left ^ right,
            Self::ShiftLeft | Self::ShiftRight if !(0..128).contains(&right) => {
                return Err(Undefined::ShiftCount);
            }
            Self::ShiftLeft if left << right >> right != left => return Err(Undefined::Overflow),
            Self::ShiftLeft => left << right,
            Self::ShiftRight => left >> right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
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

/// Evaluates expressions over some stores, each of another scope.
pub struct Evaluator<'a, 's> {
    tables: &'a Tables,
    stores: &'s [StoreRef<'a>],
    stack: Vec<Operand<'a>>,
}

impl<'a, 's> Evaluator<'a, 's> {
    #[inline]
    pub fn new(tables: &'a Tables, stores: &'s [StoreRef<'a>]) -> Self {
        Self { tables, stores, stack: Vec::new() }
    }

    pub fn holds(&mut self, expression: Expression) -> Result<bool, Undefined> {
        Ok(self.run(expression.code)?.number != 0)
    }

    #[inline]
    pub fn run(&mut self, code: List<Op>) -> Result<Operand<'a>, Undefined> {
        let (mut number, mut text) = (0, "");
        let mut next = 0;
        while next < code.len() {
            next += 1;
            match self.tables.get(code.at(next - 1)) {
                Op::Int(value) => number = value,
                Op::Text(literal) => text = self.tables.str(literal),
                Op::Bit(at) => number = self.store(at.scope).field(at.bit, 1).into(),
                Op::Load(at, int) => {
                    number = int.widen(self.store(at.scope).field(at.bit, int.bits()));
                }
                Op::LoadText(at) => text = self.store(at.scope).text(at.bit),
                Op::ListLen(at) => number = self.store(at.scope).list(at.bit).size() as i128,
                Op::SetLen(at, words) => {
                    number =
                        bits::count(self.store(at.scope).members(at.bit, words.into())) as i128;
                }
                Op::TextLen => number = text.len() as i128,
                Op::HasItem(at) => number = self.has_item(at, Operand { number, text }).into(),
                Op::Count(at, subset) => number = self.members_in(at, subset).count() as i128,
                Op::IsIn(subset) => number = self.tables.has_member(subset, number as u16).into(),
                Op::Column(ty, column) => {
                    Operand { number, text } = self.column(ty, number as usize, column);
                }
                Op::Not => number ^= 1,
                Op::Negate => number = Operator::Subtract.apply(0, number)?,
                Op::Push => self.stack.push(Operand { number, text }),
                Op::Binary(operator) => number = operator.apply(self.pop().number, number)?,
                Op::BinaryWith(operator, right) => number = operator.apply(number, right)?,
                Op::SameText => number = (self.pop().text == text).into(),
                Op::JumpIf(value, _) if (number != 0) != value => {}
                Op::JumpIf(_, len) | Op::Jump(len) => next += usize::from(len),
            }
        }
        Ok(Operand { number, text })
    }

    fn pop(&mut self) -> Operand<'a> {
        self.stack.pop().expect("a left operand is pushed before its operator")
    }

    #[inline]
    fn store(&self, scope: u8) -> StoreRef<'a> {
        let found = self.stores.iter().find(|store| store.scope == scope);
        *found.expect("an expression is evaluated where its attributes can be read")
    }

    fn has_item(&self, at: Address, item: Operand<'_>) -> bool {
        match self.store(at.scope).list(at.bit) {
            Heap::Strings(items) => items.iter().any(|text| text == item.text),
            list => list.has_int(item.number),
        }
    }

    /// The members of the set at `at` that are in `subset`.
    fn members_in(&self, at: Address, subset: u16) -> impl Iterator<Item = u16> {
        let store = self.store(at.scope);
        let is_in_set = move |&member: &u16| store.field(at.bit + u32::from(member), 1) != 0;
        self.tables.members(subset).filter(is_in_set)
    }

    fn column(&self, ty: u16, member: usize, column: u16) -> Operand<'a> {
        let (tables, attribute) = (self.tables, self.tables.attribute(column));
        let columns = tables.ty(ty).columns.expect("only a table has columns");
        let at = attribute.slot(columns.scope).expect("a column is in its table's scope").value;
        let row = columns.words.chunk(member, tables.scope(columns.scope).defaults.len());
        let word = tables.item(row, at as usize / 64);
        let raw = bits::field(&[word], at as usize % 64, tables.width(attribute.row.ty));
        match attribute.row.ty {
            Type::String => Operand { number: 0, text: tables.constant_text(raw) },
            Type::Int(int) => Operand { number: int.widen(raw), text: "" },
            _ => Operand { number: raw.into(), text: "" },
        }
    }
}

/// What messages say of an expression.
impl Evaluator<'_, '_> {
    /// The value of each attribute that it names.
    pub fn values(&self, expression: Expression) -> String {
        let values = self.tables.iter(expression.reads).map(|read| {
            let attribute = self.tables.attribute(read.attribute);
            let value = self.asked_members(expression, read).unwrap_or_else(|| {
                self.store(read.slot.scope).value(attribute.row.ty, read.slot).to_string()
            });
            format!("{} = {value}", attribute.name())
        });
        joined(values, ", ")
    }

    /// Adds each attribute that it names to those that `fault` is about.
    pub fn blame(&self, expression: Expression, fault: &mut Fault) {
        for read in self.tables.iter(expression.reads) {
            self.tables.attribute(read.attribute).blame(fault);
        }
    }

    /// `{+a, -b}`, if `read` is a set and the expression asks only about some of its members.
    fn asked_members(&self, expression: Expression, read: Read) -> Option<String> {
        let Type::Set(ty) = self.tables.attribute(read.attribute).row.ty else { return None };
        let (group, start) =
            (self.tables.group(ty), Address { scope: read.slot.scope, bit: read.slot.value });
        let bits = start.bit..start.bit + group.size() as u32;
        let mut asked = Vec::new();
        for op in self.tables.iter(expression.code) {
            match op {
                Op::SetLen(at, _) if at == start => return None,
                Op::Count(at, subset) if at == start => asked.extend(self.members_in(at, subset)),
                Op::Bit(at) if at.scope == start.scope && bits.contains(&at.bit) => {
                    asked.push((at.bit - start.bit) as u16);
                }
                _ => {}
            }
        }
        sort::ascending(&mut asked);
        asked.dedup();
        let signed = asked.into_iter().map(|member| {
            let has = self.store(start.scope).field(start.bit + u32::from(member), 1) != 0;
            [if has { "+" } else { "-" }, group.name(member)].concat()
        });
        Some(format!("{{{}}}", joined(signed, ", ")))
    }
}
