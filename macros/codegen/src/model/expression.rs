//! Expressions, as typed trees.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::{AttributeId, MemberId, ScopeId, TypeId};
use crate::operators::Operator;
use crate::source::Place;

#[derive(Debug)]
pub struct Expression {
    /// As it is written.
    pub text: String,
    pub place: Place,
    /// If any part of the expression has an error, this is just [`ExprKind::Error`].
    pub root: Expr,
    /// The attributes that it names, each once.
    pub reads: Vec<AttributeId>,
}

/// A condition that was given to a command.
#[derive(Debug)]
pub struct Query {
    pub condition: Expression,
    /// The scope of the columns that it reads, if it reads no configuration.
    pub scope: Option<ScopeId>,
}

/// What a query reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QuerySubject {
    Configuration,
    AttributeColumns,
    /// The columns of attributes, to pick those to freeze.
    Freeze,
}

/// Two are equal if they are written alike, wherever they stand.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: ExprTy,
    /// Its bytes in the expression's text.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    Bool(bool),
    Int(i128),
    String(String),
    Member(MemberId),
    Attribute(AttributeId),
    IsSet(AttributeId),
    /// Of a string, or of an attribute that is a list or a set.
    Len(Box<Expr>),
    HasMember(AttributeId, MemberId),
    HasItem(AttributeId, Box<Expr>),
    /// How many members of a set are in a subset.
    Count(AttributeId, TypeId),
    IsIn(Box<Expr>, TypeId),
    Column(Box<Expr>, AttributeId),
    /// The condition, and the two arms.
    If(Box<[Expr; 3]>),
    Unary(Operator, Box<Expr>),
    /// These two skip their right side if the left one decides.
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// It is wrong in a way that has been reported.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExprTy {
    Bool,
    /// Every integer is an `i128` here.
    Int,
    String,
    Member(TypeId),
    Set(TypeId),
    Ints,
    Strings,
    Members(TypeId),
    /// The type of [`ExprKind::Error`], which suits every place.
    Error,
}

impl Expression {
    /// The text of an expression that names a constant, whose name must not reach the program.
    pub const HIDDEN_TEXT: &str = "<hidden>";

    pub fn is_valid(&self) -> bool {
        self.root.kind != ExprKind::Error
    }

    /// The attributes whose values it reads, and not only their set flags.
    pub fn value_reads(&self) -> Vec<AttributeId> {
        let mut read = HashSet::new();
        for expr in self.root.descendants() {
            if let ExprKind::Attribute(id)
            | ExprKind::HasMember(id, _)
            | ExprKind::HasItem(id, _)
            | ExprKind::Count(id, _) = expr.kind
            {
                read.insert(id);
            }
        }
        self.reads.iter().copied().filter(|id| read.contains(id)).collect()
    }

    /// Makes it an error that reads nothing, for a reason that has been reported.
    pub(crate) fn poison(&mut self) {
        (self.root.kind, self.root.ty) = (ExprKind::Error, ExprTy::Error);
        self.reads.clear();
    }

    /// Where some bytes of the text are. With escapes in the TOML string, that is all of it.
    pub fn place_of(&self, span: &Range<usize>) -> Place {
        self.place.part(&self.text, span)
    }
}

impl Expr {
    /// The number that a literal bool, integer or member stands for.
    pub fn constant(&self) -> Option<i128> {
        match self.kind {
            ExprKind::Bool(value) => Some(value.into()),
            ExprKind::Int(value) => Some(value),
            ExprKind::Member(member) => Some(member.0.into()),
            _ => None,
        }
    }

    /// Itself, and all that is within it.
    pub fn descendants(&self) -> Vec<&Self> {
        let mut all = vec![self];
        let mut next = 0;
        while let Some(expr) = all.get(next) {
            all.extend(expr.children());
            next += 1;
        }
        all
    }

    pub fn children(&self) -> Vec<&Self> {
        use ExprKind::*;
        match &self.kind {
            Bool(_) | Int(_) | String(_) | Member(_) | Attribute(_) | IsSet(_) | HasMember(..)
            | Count(..) | Error => Vec::new(),
            If(parts) => parts.iter().collect(),
            Len(inner)
            | HasItem(_, inner)
            | Unary(_, inner)
            | IsIn(inner, _)
            | Column(inner, _) => vec![inner],
            And(left, right) | Or(left, right) | Binary(_, left, right) => vec![left, right],
        }
    }

    pub(crate) fn children_mut(&mut self) -> Vec<&mut Self> {
        use ExprKind::*;
        match &mut self.kind {
            Bool(_) | Int(_) | String(_) | Member(_) | Attribute(_) | IsSet(_) | HasMember(..)
            | Count(..) | Error => Vec::new(),
            If(parts) => parts.iter_mut().collect(),
            Len(inner)
            | HasItem(_, inner)
            | Unary(_, inner)
            | IsIn(inner, _)
            | Column(inner, _) => vec![inner],
            And(left, right) | Or(left, right) | Binary(_, left, right) => vec![left, right],
        }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.ty == other.ty
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}
