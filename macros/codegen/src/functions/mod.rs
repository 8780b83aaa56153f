//! Formulas, rules and conditions, as functions of a store's bits.
//!
//! Lowering turns each typed expression into a `Term`, in which every attribute has become an
//! address and every integer has a known range. The checker and the command interpret terms, and
//! both back ends print them as plain functions. Either way the stores are read through the engine's
//! `Frame`, or through its twin in C++.
//!
//! Most formulas get no function of their own. Each is a `Statement` of a batch, whose one function
//! evaluates them in turn and writes their results. A mask function calls those of some rules or
//! conditions, and gathers their results.

mod interpret;
mod print;

use std::sync::Arc;

use attrium_engine::expression::{Code, SWITCH_LEN};
use attrium_engine::tables::Tables;

use crate::operators::{Operator, Range};
use print::Printer;
pub use print::{Language, ResultKind};

/// The function of each expression in a registry's tables.
#[derive(Clone, Default)]
pub struct Functions {
    all: Arc<AllFunctions>,
    /// The terms that generated code has a function for. Earlier ones are only in batches, and later
    /// ones serve only the checker and the command.
    generated: std::ops::Range<usize>,
}

#[derive(Default)]
pub(crate) struct AllFunctions {
    pub(crate) terms: Vec<Term>,
    pub(crate) batches: Vec<Vec<Statement>>,
    /// The positions of the terms that each mask function evaluates.
    pub(crate) masks: Vec<Vec<u32>>,
}

impl Functions {
    pub(crate) fn new(all: AllFunctions, generated: std::ops::Range<usize>) -> Self {
        Self { all: Arc::new(all), generated }
    }

    /// What evaluates them in tables that are built at run time.
    pub(crate) fn interpreted(&self) -> Code {
        Code::Interpreted(Box::new(self.clone()))
    }

    /// The batches `b0`, `b1` and so on, and the expressions that are not only in one of those. In
    /// C++ each has a function `fN`, and in Rust each 32 share one. `tables` are finished, so the
    /// members of each subset are known.
    pub fn print_batched(&self, language: Language, tables: &Tables) -> String {
        let (mut printer, terms) = (Printer::new(language, tables), &self.all.terms);
        match language {
            Language::Rust => {
                for (position, terms) in
                    terms[self.generated.clone()].chunks(SWITCH_LEN as usize).enumerate()
                {
                    printer.switch(position, terms);
                }
            }
            Language::Cpp => {
                for position in self.generated.clone() {
                    printer.define(&format!("f{position}"), &terms[position]);
                }
            }
        }
        for (position, statements) in self.all.batches.iter().enumerate() {
            printer.batch(position, statements, terms);
        }
        printer.finish()
    }

    /// The mask functions `m0`, `m1` and so on, which call some `fN`.
    pub fn print_masks(&self, language: Language) -> String {
        let call = |&term: &u32| match (language, term - self.generated.start as u32) {
            (Language::Rust, at) => format!("f{}(s, {})", at / SWITCH_LEN, at % SWITCH_LEN),
            (Language::Cpp, _) => format!("f{term}(s)"),
        };
        let masks = self.all.masks.iter().enumerate();
        masks
            .map(|(position, terms)| print::mask(position, terms.iter().map(call), language))
            .collect()
    }

    /// The positions of the expressions that [`print_batched`](Self::print_batched) gives a function.
    pub fn printed_alone(&self) -> std::ops::Range<usize> {
        self.generated.clone()
    }

    /// What each of the functions from `f0` on returns.
    pub fn result_kinds(&self) -> impl Iterator<Item = ResultKind> {
        self.all.terms[..self.generated.end].iter().map(ResultKind::of)
    }

    /// The Rust of all the functions, and of a constant `CODE` that lists them for the engine.
    pub(crate) fn rust_items(&self, tables: &Tables) -> String {
        let names =
            |letter: char, len| String::from_iter((0..len).map(|at| format!("{letter}{at},")));
        format!(
            "{}{}pub(super) const CODE: Code =
                Code::Compiled {{ first: {}, functions: &[{}], batches: &[{}], masks: &[{}] }};",
            self.print_batched(Language::Rust, tables),
            self.print_masks(Language::Rust),
            self.generated.start,
            names('f', self.generated.len().div_ceil(SWITCH_LEN as usize)),
            names('b', self.all.batches.len()),
            names('m', self.all.masks.len()),
        )
    }
}

/// Writes the `width` bits at bit `at` of a store. A term is named by its position.
#[derive(Clone, Copy)]
pub(crate) enum Statement {
    /// The result of a formula. For a `default_formula`, the bit `given` says to write nothing.
    Formula { term: u32, at: u32, width: u32, given: Option<u32> },
    /// Another field of the same store.
    Copy { from: Address, at: u32, width: u32 },
    /// One of the tables' forced values, if `when` holds.
    Force { when: u32, at: u32, width: u32, value: u32 },
}

/// Code recurses on terms. The limit on an expression's tokens bounds their depth.
pub(crate) struct Term {
    pub(crate) kind: TermKind,
    pub(crate) ty: TermTy,
    /// Whether it, or any part of it, may be undefined.
    pub(crate) may_be_undefined: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum TermTy {
    Bool,
    /// An integer or a member.
    Number(Range),
    Text,
}

/// A bit in the store of a scope.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(crate) scope: u8,
    pub(crate) bit: u32,
}

/// How the bits of a field are read as a number.
#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    pub(crate) width: u32,
    pub(crate) is_signed: bool,
}

/// Most of these are named for the method of `Frame` that computes them.
pub(crate) enum TermKind {
    /// A bool, an integer or a member.
    Literal(i128),
    Bit(Address),
    Field(Address, Encoding),
    /// The field at `bit` in the row of columns that a member of type `ty` has.
    Column {
        ty: u16,
        bit: u32,
        encoding: Encoding,
        member: Box<Term>,
    },
    Text(Address),
    /// The string of the tables that is at this position.
    Constant(Box<Term>),
    TextLen(Box<Term>),
    ListLen(Address),
    /// The set takes this many words.
    SetLen(Address, usize),
    /// Whether a list has an item.
    Has(Address, Box<Term>),
    /// How many members of a set are in a subset.
    Count(Address, u16),
    IsIn(u16, Box<Term>),
    If(Box<[Term; 3]>),
    /// An operator and its one or two operands.
    Apply(Operator, Vec<Term>),
}

impl Term {
    /// The range of a number. A bool is 0 or 1.
    pub(crate) fn range(&self) -> Range {
        match &self.ty {
            TermTy::Number(range) => range.clone(),
            TermTy::Bool | TermTy::Text => 0..=1,
        }
    }
}
