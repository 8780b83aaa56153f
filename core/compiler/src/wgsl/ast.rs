//! The syntax tree. Each name in it is already known to be local or not.

use std::ops::{Index, Range};

use attrium_defs::Opcode;

use super::literals::Literal;
use crate::{Diagnostic, Span};

/// An identifier, by its position in [`Tree::symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Symbol(pub(super) u32);

#[derive(Clone, Copy)]
pub(super) struct ExprId(pub(super) u32);

/// Some expressions, by their positions in [`Tree::lists`].
#[derive(Clone, Copy, Default)]
pub(super) struct List(pub(super) u32, pub(super) u32);

#[derive(Default)]
pub(super) struct Tree<'s> {
    pub(super) symbols: Vec<&'s str>,
    pub(super) expressions: Vec<Expr>,
    pub(super) lists: Vec<ExprId>,
    pub(super) declarations: Vec<Declaration>,
    /// What each declaration names that is not local.
    pub(super) uses: Vec<Name>,
    /// Each parameter and local declaration, with the text in which its name stands for it.
    pub(super) scopes: Vec<Name>,
    pub(super) enabled: Vec<&'s str>,
    /// For the rule `subgroup_uniformity`: each offset at which its filter changes, in order.
    pub(super) filters: Vec<(usize, Filter)>,
    pub(super) warnings: Vec<Diagnostic>,
}

/// What the nearest `diagnostic` directive or attribute asks for.
#[derive(Clone, Copy)]
pub(super) enum Filter {
    Unset,
    Off,
    Warning,
    Error,
}

impl Tree<'_> {
    pub(super) fn filter_at(&self, offset: usize) -> Filter {
        let before = self.filters.partition_point(|&(start, _)| start <= offset);
        self.filters[..before].last().map_or(Filter::Unset, |&(_, filter)| filter)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Name {
    pub(super) symbol: Symbol,
    pub(super) span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct Expr {
    pub(super) kind: ExprKind,
    pub(super) span: Span,
    /// The most expressions on a path from this one down.
    pub(super) depth: u16,
}

#[derive(Clone, Copy)]
pub(super) enum ExprKind {
    Literal(Literal),
    /// A parameter or a local declaration, by its number in its function.
    Local(u32, Symbol),
    /// What is declared in the module or by WGSL, with its template list.
    Global(Symbol, List),
    /// An argument of `@attr` that is taken as it is written.
    Word(Symbol),
    Call(ExprId, List),
    Unary(Unary, ExprId),
    Binary(Operator, ExprId, ExprId),
    Index(ExprId, ExprId),
    Member(ExprId, Symbol),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unary {
    Negate,
    Not,
    Complement,
    Dereference,
    AddressOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    LogicalAnd,
    LogicalOr,
}

impl Operator {
    pub(super) fn sign_and_opcode(self) -> (&'static str, Opcode) {
        match self {
            Self::Add => ("+", Opcode::Add),
            Self::Subtract => ("-", Opcode::Sub),
            Self::Multiply => ("*", Opcode::Mul),
            Self::Divide => ("/", Opcode::Div),
            Self::Remainder => ("%", Opcode::Rem),
            Self::And => ("&", Opcode::And),
            Self::Or => ("|", Opcode::Or),
            Self::Xor => ("^", Opcode::Xor),
            Self::ShiftLeft => ("<<", Opcode::Shl),
            Self::ShiftRight => (">>", Opcode::Shr),
            Self::Equal => ("==", Opcode::Eq),
            Self::NotEqual => ("!=", Opcode::Ne),
            Self::Less => ("<", Opcode::Lt),
            Self::LessOrEqual => ("<=", Opcode::Le),
            Self::Greater => (">", Opcode::Gt),
            Self::GreaterOrEqual => (">=", Opcode::Ge),
            Self::LogicalAnd => ("&&", Opcode::And),
            Self::LogicalOr => ("||", Opcode::Or),
        }
    }
}

pub(super) struct Attribute {
    pub(super) name: Name,
    pub(super) arguments: List,
}

pub(super) struct Declaration {
    /// A `const_assert` has none.
    pub(super) name: Option<Name>,
    pub(super) attributes: Vec<Attribute>,
    pub(super) kind: DeclarationKind,
    /// Its part of [`Tree::uses`].
    pub(super) uses: Range<usize>,
}

pub(super) enum DeclarationKind {
    Value(Value),
    Alias(ExprId),
    Struct(Vec<Field>),
    Function(Function),
    ConstAssert(ExprId),
}

/// A `var`, `let`, `const` or `override`.
pub(super) struct Value {
    pub(super) kind: ValueKind,
    pub(super) name: Name,
    pub(super) ty: Option<ExprId>,
    pub(super) initializer: Option<ExprId>,
}

#[derive(Clone, Copy)]
pub(super) enum ValueKind {
    /// With its address space and access mode.
    Var(List),
    Let,
    Const,
    Override,
}

/// A member of a struct, or a parameter.
pub(super) struct Field {
    pub(super) attributes: Vec<Attribute>,
    pub(super) name: Name,
    pub(super) ty: ExprId,
}

pub(super) struct Function {
    pub(super) parameters: Vec<Field>,
    pub(super) result_attributes: Vec<Attribute>,
    pub(super) result: Option<ExprId>,
    pub(super) body: Block,
}

pub(super) type Block = Vec<Statement>;

pub(super) struct Statement {
    pub(super) kind: StatementKind,
    /// Of one with a block, just its first word.
    pub(super) span: Span,
}

pub(super) enum StatementKind {
    /// With its `@attr`s, which only a `var` has.
    Declare(Value, Box<[Attribute]>),
    Assign(ExprId, Option<Operator>, ExprId),
    /// `++` or `--`.
    Step(ExprId, Operator),
    Phony(ExprId),
    Call(ExprId),
    ConstAssert(ExprId),
    Block(Block),
    /// Each condition with its block, and the block of the last `else`.
    If(Vec<(ExprId, Block)>, Block),
    Switch(ExprId, Vec<Clause>),
    Loop(Box<Loop>),
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
}

pub(super) struct Clause {
    /// `None` for `default`.
    pub(super) selectors: Vec<(Option<ExprId>, Span)>,
    pub(super) body: Block,
}

/// A `loop`, a `for` or a `while`.
#[derive(Default)]
pub(super) struct Loop {
    pub(super) initializer: Option<Statement>,
    pub(super) condition: Option<ExprId>,
    pub(super) body: Block,
    pub(super) continuing: Block,
    pub(super) break_if: Option<ExprId>,
    /// Whether the continuing block sees the declarations of the body, as that of a `loop` does.
    pub(super) shares_declarations: bool,
}

impl Index<ExprId> for Tree<'_> {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.expressions[id.0 as usize]
    }
}

impl Index<List> for Tree<'_> {
    type Output = [ExprId];

    fn index(&self, List(start, end): List) -> &[ExprId] {
        &self.lists[start as usize..end as usize]
    }
}

impl Index<Symbol> for Tree<'_> {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        self.symbols[symbol.0 as usize]
    }
}
