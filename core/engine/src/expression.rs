//! Evaluating formulas, rules and conditions.
//!
//! In generated code, each expression is plain Rust that reads its attributes through a
//! [`Frame`]. The checker and the command have no compiler at hand, so their tables come with an
//! [`Interpreter`], which reads through the same `Frame`.
//!
//! An operation that is undefined doesn't return early. It tells the frame and yields zero, and the
//! function runs on. That is safe because expressions have no effects, and it keeps the generated
//! functions free of error handling.
//!
//! A call for each formula would cost ten times the formula itself. So a run of formulas that can't
//! fail is one function, a [`Batch`](crate::tables::Batch), which writes each result to the store
//! as it goes. Likewise a mask function evaluates up to 64 rules or conditions, and gives a bit for
//! each that fails.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;

use crate::store::StoreRef;
use crate::tables::{Expression, Heap, Read, Tables, Type, root};
use crate::wording::joined;
use crate::write::StoreMut;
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

/// The result of an expression. Its type says which of the two fields counts.
#[derive(Clone, Copy, Default)]
pub struct Operand<'a> {
    /// An integer, a bool or a member.
    pub number: i128,
    pub text: &'a str,
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl From<$number> for Operand<'_> {
            #[inline]
            fn from(number: $number) -> Self {
                Self { number: number.into(), text: "" }
            }
        }
    )*};
}
numbers!(bool i64 i128);

impl<'a> From<&'a str> for Operand<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self { number: 0, text }
    }
}

/// What evaluates the expressions of one registry.
pub enum Code {
    Compiled {
        /// The position of the first expression in `functions`. Earlier ones are only in batches.
        first: u32,
        functions: &'static [Switch],
        batches: &'static [fn(&mut Update<'_>)],
        masks: &'static [fn(&Frame<'_>) -> u64],
    },
    Interpreted(Box<dyn Interpreter>),
}

/// Evaluates the one of its [`SWITCH_LEN`] expressions that a number picks. rustc checks one such
/// function much faster than a function for each.
pub type Switch = for<'f> fn(&'f Frame<'_>, u32) -> Operand<'f>;

pub const SWITCH_LEN: u32 = 32;

pub trait Interpreter: Send + Sync {
    fn evaluate<'f>(&self, function: u32, frame: &'f Frame<'_>) -> Operand<'f>;
    fn run(&self, batch: u32, frame: &mut Update<'_>);
    fn mask(&self, function: u32, frame: &Frame<'_>) -> u64;
}

/// The stores that expressions read, each of another scope.
pub struct Frame<'a, S = ByScope<'a>> {
    tables: &'a Tables,
    stores: S,
    /// The first undefined operation of the expression that is running.
    undefined: Cell<Option<Undefined>>,
}

/// The frame of a batch, which reads and writes one store.
pub type Update<'a> = Frame<'a, StoreMut<'a>>;

/// What a frame reads from.
pub trait Operands {
    fn store(&self, scope: u8) -> StoreRef<'_>;
}

/// Stores, and where each scope's is among them. With no search, the compiler finds each store only
/// once in a function that reads it many times.
pub struct ByScope<'a> {
    stores: &'a [StoreRef<'a>],
    positions: [u8; 64],
}

impl Operands for ByScope<'_> {
    #[inline]
    fn store(&self, scope: u8) -> StoreRef<'_> {
        let store = self.stores[usize::from(self.positions[usize::from(scope)])];
        debug_assert_eq!(
            store.scope, scope,
            "an expression is evaluated where it can read its attributes"
        );
        store
    }
}

/// A formula reads only its own store, which has a copy of each outer value.
impl Operands for StoreMut<'_> {
    #[inline]
    fn store(&self, _: u8) -> StoreRef<'_> {
        self.view()
    }
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn new(tables: &'a Tables, stores: &'a [StoreRef<'a>]) -> Self {
        let by_scope = ByScope { stores, positions: [0; _] };
        let mut frame = Self { tables, stores: by_scope, undefined: Cell::new(None) };
        for (position, store) in stores.iter().enumerate().skip(1) {
            frame.stores.positions[usize::from(store.scope)] = position as u8;
        }
        frame
    }

    /// What a mask function gives, unless one of its conditions is undefined.
    #[inline]
    pub fn failing(&self, function: u32) -> Option<u64> {
        let mask = match &self.tables.code {
            Code::Compiled { masks, .. } => masks[function as usize](self),
            Code::Interpreted(interpreter) => interpreter.mask(function, self),
        };
        self.undefined.take().is_none().then_some(mask)
    }

    /// A term of a mask function.
    #[inline]
    pub fn fails(&self, bit: u32, condition: Operand<'_>) -> u64 {
        u64::from(condition.number == 0) << bit
    }

    #[inline(always)]
    pub fn holds(&self, expression: Expression) -> Result<bool, Undefined> {
        Ok(self.evaluate(expression)?.number != 0)
    }

    #[inline(always)]
    pub fn evaluate(&self, expression: Expression) -> Result<Operand<'_>, Undefined> {
        let result = match &self.tables.code {
            Code::Compiled { first, functions, .. } => {
                let position = expression.function - first;
                functions[(position / SWITCH_LEN) as usize](self, position % SWITCH_LEN)
            }
            Code::Interpreted(interpreter) => interpreter.evaluate(expression.function, self),
        };
        self.undefined.take().map_or(Ok(result), Err)
    }
}

impl StoreMut<'_> {
    /// Gives each formula of a batch its result, if its attribute follows it.
    #[inline]
    pub(crate) fn run_batch(&mut self, function: u32) {
        let (tables, changed) = (self.tables, self.changed.as_deref_mut());
        let stores = StoreMut { words: self.words, changed, ..*self };
        let frame = &mut Frame { tables, stores, undefined: Cell::new(None) };
        match &tables.code {
            Code::Compiled { batches, .. } => batches[function as usize](frame),
            Code::Interpreted(interpreter) => interpreter.run(function, frame),
        }
    }
}

/// The statements of a batch. Each writes a result at bit `at`.
impl Update<'_> {
    #[inline]
    pub fn put_bit(&mut self, at: u32, result: bool) {
        self.put(at, 1, result.into());
    }

    #[inline]
    pub fn put(&mut self, at: u32, width: u32, result: i64) {
        self.stores.put_field(at, width, result as u64);
    }

    /// For a `default_formula`, whose attribute keeps its value if the bit `given` is on.
    #[inline]
    pub fn put_bit_unless(&mut self, given: u32, at: u32, result: bool) {
        // With no branch, the results for one word are gathered in a register.
        let follows = (self.stores.view().field(given, 1) ^ 1) << (at % 64);
        let word = &mut self.stores.words[at as usize / 64];
        *word = *word & !follows | follows & u64::from(result) << (at % 64);
    }

    #[inline]
    pub fn put_unless(&mut self, given: u32, at: u32, width: u32, result: i64) {
        if self.stores.view().field(given, 1) == 0 {
            self.put(at, width, result);
        }
    }

    /// For a force, whose `when` gave `holds`.
    #[inline]
    pub fn put_if(&mut self, holds: bool, at: u32, width: u32, bits: u64) {
        let old = self.stores.view().field(at, width);
        self.stores.put_field(at, width, if holds { bits } else { old });
    }

    /// Generated code has each of these as a literal.
    pub fn forced_value(&self, position: u32) -> u64 {
        self.tables.row(root::FORCED_VALUES, position as usize)
    }
}

/// What expressions call. Each `scope` and `at` name a store and a bit of it.
///
/// An integer is an `i64` wherever lowering can prove that this is enough, and an `i128` elsewhere.
impl<S: Operands> Frame<'_, S> {
    /// A bool, a set flag, or whether a set has a member.
    #[inline]
    pub fn bit(&self, scope: u8, at: u32) -> bool {
        self.stores.store(scope).field(at, 1) != 0
    }

    /// An unsigned integer or a member. The top bit of a `u64` becomes the sign.
    #[inline]
    pub fn field(&self, scope: u8, at: u32, width: u32) -> i64 {
        self.stores.store(scope).field(at, width) as i64
    }

    /// Reads the low `width` bits of a field as a signed integer.
    #[inline]
    pub fn extend_sign(&self, field: i64, width: u32) -> i64 {
        field << (64 - width) >> (64 - width)
    }

    #[inline]
    pub fn text(&self, scope: u8, at: u32) -> &str {
        self.stores.store(scope).text(at)
    }

    /// A string of the tables: a literal, or what the field of a string column names.
    #[inline]
    pub fn constant(&self, position: i64) -> &str {
        self.tables.constant_text(position as u64)
    }

    #[inline]
    pub fn text_len(&self, text: &str) -> i64 {
        text.len() as i64
    }

    pub fn list_len(&self, scope: u8, at: u32) -> i64 {
        self.stores.store(scope).list(at).size() as i64
    }

    pub fn set_len(&self, scope: u8, at: u32, words: usize) -> i64 {
        bits::count(self.stores.store(scope).members(at, words)) as i64
    }

    /// Whether a list of integers or members has `item`.
    pub fn has_number(&self, scope: u8, at: u32, item: i128) -> bool {
        self.stores.store(scope).list(at).has_int(item)
    }

    pub fn has_text(&self, scope: u8, at: u32, item: &str) -> bool {
        matches!(self.stores.store(scope).list(at), Heap::Strings(items) if items.iter().any(|it| it == item))
    }

    /// How many members of a set are in a subset.
    pub fn count(&self, scope: u8, at: u32, subset: u16) -> i64 {
        let members = self.tables.members(subset);
        members.filter(|&member| self.bit(scope, at + u32::from(member))).count() as i64
    }

    pub fn is_in(&self, subset: u16, member: i64) -> bool {
        self.tables.has_member(subset, member as u16)
    }

    /// As [`is_in`](Self::is_in), where the subset is the bits of one word.
    #[inline]
    pub fn is_among(&self, subset: u64, member: i64) -> bool {
        subset.wrapping_shr(member as u32) & 1 != 0
    }

    /// As [`count`](Self::count), where the subset is the bits of the one word at `at`.
    #[inline]
    pub fn count_among(&self, scope: u8, at: u32, subset: u64) -> i64 {
        (self.stores.store(scope).field(at, 64) & subset).count_ones().into()
    }

    /// As [`field`](Self::field), in the row of columns that a member of type `ty` has.
    #[inline]
    pub fn column(&self, ty: u16, at: u32, width: u32, member: i64) -> i64 {
        let columns = self.tables.ty(ty).columns.expect("only a table has columns");
        let word = self.tables.item(self.tables.row_of(columns, member as usize), at as usize / 64);
        bits::field(&[word], at as usize % 64, width) as i64
    }

    #[inline]
    pub fn wide(&self, number: i64) -> i128 {
        number.into()
    }

    /// Reads a field of 64 bits as unsigned.
    #[inline]
    pub fn wide_unsigned(&self, field: i64) -> i128 {
        (field as u64).into()
    }

    /// The number is known to fit.
    #[inline]
    pub fn narrow(&self, number: i128) -> i64 {
        number as i64
    }

    /// The result of an operation. If it is undefined, so is the whole expression.
    #[inline]
    pub fn defined(&self, result: Result<i128, Undefined>) -> i128 {
        result.unwrap_or_else(|why| {
            self.undefined.set(self.undefined.get().or(Some(why)));
            0
        })
    }
}

/// What messages say of an expression.
impl Frame<'_> {
    /// The value of each attribute that it names.
    pub fn values(&self, expression: Expression) -> String {
        let values = self.tables.iter(expression.reads).map(|read| {
            let attribute = self.tables.attribute(read.attribute);
            let value = self.asked_members(read).unwrap_or_else(|| {
                self.stores.store(read.slot.scope).value(attribute.row.ty, read.slot).to_string()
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
    fn asked_members(&self, read: Read) -> Option<String> {
        let (tables, asked) = (self.tables, self.tables.get(read.asked?));
        let Type::Set(ty) = tables.attribute(read.attribute).row.ty else { return None };
        let has = |member: u16| self.bit(read.slot.scope, read.slot.value + u32::from(member));
        let mut members = Vec::from_iter(tables.iter(asked.members));
        for subset in tables.iter(asked.subsets) {
            members.extend(tables.members(subset).filter(|&member| has(member)));
        }
        members.sort_unstable();
        members.dedup();
        let signed = members.into_iter().map(|member| {
            [if has(member) { "+" } else { "-" }, tables.group(ty).name(member)].concat()
        });
        Some(format!("{{{}}}", joined(signed, ", ")))
    }
}
