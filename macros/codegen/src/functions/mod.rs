//! Formulas, rules and conditions, as functions of a store's bits.
//!
//! Lowering turns each typed expression into a `Term`, in which every attribute has become an
//! address and every integer has a known range. The checker and the command interpret terms, and
//! both back ends print them as plain functions. Either way the stores are read through the engine's
//! `Frame`, or through its twin in C++.

mod interpret;
mod print;

use std::sync::Arc;

use attrium_engine::expression::Code;

use crate::operators::{Operator, Range};
pub use print::{Language, ResultKind};

/// The function of each expression in a registry's tables.
#[derive(Clone, Default)]
pub struct Functions {
    terms: Arc<Vec<Term>>,
    /// How many of them generated code needs. The rest serve only the checker and the command.
    generated: usize,
}

impl Functions {
    pub(crate) fn new(terms: Vec<Term>, generated: usize) -> Self {
        Self { terms: Arc::new(terms), generated }
    }

    /// What evaluates them in tables that are built at run time.
    pub(crate) fn interpreted(&self) -> Code {
        Code::Interpreted(Box::new(self.clone()))
    }

    /// The definitions of `f0`, `f1` and so on, after those of the functions that they call.
    pub fn print(&self, language: Language) -> String {
        print::functions(&self.terms[..self.generated], language)
    }

    /// What each of the printed functions returns.
    pub fn result_kinds(&self) -> impl Iterator<Item = ResultKind> {
        self.terms[..self.generated].iter().map(ResultKind::of)
    }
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
