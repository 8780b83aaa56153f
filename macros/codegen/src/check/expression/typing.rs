//! The types of expressions, and their postfix code.

use std::ops::Range;

use attrium_runtime::engine::report::Report;
use attrium_runtime::tables::{Expression, Op, Operator, Shape, Tables, Type, root};
use attrium_runtime::wording::Quoted;

use super::Refusal;
use super::lexer::Token;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Bool,
    Int,
    String,
    Member(u16),
    Set(u16),
    Ints,
    Strings,
}

/// A part of an expression whose code has been written.
pub(super) struct Operand {
    pub(super) span: Range<usize>,
    kind: Kind,
    /// Where its last step is. That is all of a literal or an attribute.
    last: usize,
}

type Typed = Result<Operand, Refusal>;

pub(super) struct Typer<'t> {
    text: &'t str,
    tables: &'t mut Tables,
    report: &'t mut Report,
    code: Vec<Op>,
    attributes: Vec<u16>,
}

impl<'t> Typer<'t> {
    pub(super) fn new(text: &'t str, tables: &'t mut Tables, report: &'t mut Report) -> Self {
        Self { text, tables, report, code: Vec::new(), attributes: Vec::new() }
    }

    pub(super) fn finish(self, whole: &Operand) -> Result<Expression, Refusal> {
        self.require(whole, Kind::Bool, "a condition is")?;
        Ok(Expression {
            text: self.tables.push_str(self.text.trim()),
            code: self.tables.push_list(&self.code),
            attributes: self.tables.push_list(&self.attributes),
        })
    }

    pub(super) fn quote(&self, span: &Range<usize>) -> String {
        Quoted(&self.text[span.clone()]).to_string()
    }

    fn push(&mut self, op: Op, kind: Kind, span: Range<usize>) -> Operand {
        self.code.push(op);
        Operand { span, kind, last: self.code.len() - 1 }
    }

    /// Puts `op` in place of `operand`, which is one step, and of all after it.
    fn replace(&mut self, operand: &Operand, op: Op, kind: Kind, span: Range<usize>) -> Typed {
        self.code.truncate(operand.last);
        Ok(self.push(op, kind, span))
    }

    fn describe(&self, kind: Kind) -> String {
        match kind {
            Kind::Bool => "a bool".into(),
            Kind::Int => "an integer".into(),
            Kind::String => "a string".into(),
            Kind::Member(ty) => {
                format!("a member of `{}`", self.tables.type_name(Type::Member(ty)))
            }
            Kind::Set(_) => "a set".into(),
            Kind::Ints | Kind::Strings => "a list".into(),
        }
    }

    /// "`x` is a bool, but ..."
    fn mismatch<T>(&self, operand: &Operand, but: &str) -> Result<T, Refusal> {
        let why =
            format!("{} is {}, but {but}", self.quote(&operand.span), self.describe(operand.kind));
        Err(Refusal::At(operand.span.clone(), why))
    }

    fn require(&self, operand: &Operand, kind: Kind, user: &str) -> Result<(), Refusal> {
        if operand.kind == kind {
            Ok(())
        } else {
            self.mismatch(operand, &format!("{user} {}", self.describe(kind)))
        }
    }

    pub(super) fn literal(&mut self, token: &Token<'_>, span: Range<usize>) -> Operand {
        let (op, kind) = match token {
            &Token::Int(value) => (Op::Int(value), Kind::Int),
            Token::String(text) => (Op::Text(self.tables.push_str(text)), Kind::String),
            word => (Op::Int((*word == Token::Word("true")).into()), Kind::Bool),
        };
        self.push(op, kind, span)
    }

    pub(super) fn attribute(&mut self, name: &str, span: Range<usize>) -> Typed {
        let names = self.tables.get(root::ATTRIBUTE_NAMES);
        let Some(id) = self.report.find(self.tables, names, name, &None) else {
            // `a-b` is a subtraction, though it may have been meant as a name.
            let whole = self.text[span.start..]
                .split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c))
                .next();
            let why = match whole.filter(|whole| {
                self.tables.find(names.lookup, whole).is_some_and(|_| whole.contains('-'))
            }) {
                Some(whole) => {
                    format!("`{whole}` is read as a subtraction; write `attr(\"{whole}\")`")
                }
                None => self.report.unknown(self.tables, names, name),
            };
            return Err(Refusal::At(span, why));
        };
        let row = self.tables.attribute(id).row;
        if row.slots.is_empty() {
            return Err(Refusal::Echo);
        }
        if !self.attributes.contains(&id) {
            self.attributes.push(id);
        }
        let kind = match row.ty {
            Type::Bool => Kind::Bool,
            Type::Int(_) => Kind::Int,
            Type::String => Kind::String,
            Type::Member(ty) => Kind::Member(ty),
            Type::Set(ty) => Kind::Set(ty),
            Type::Ints(_) => Kind::Ints,
            Type::Strings => Kind::Strings,
        };
        Ok(self.push(Op::Load(id), kind, span))
    }

    pub(super) fn prefix(&mut self, is_not: bool, sign: &Range<usize>, operand: &Operand) -> Typed {
        let (op, kind) = if is_not { (Op::Not, Kind::Bool) } else { (Op::Negate, Kind::Int) };
        self.require(operand, kind, if is_not { "`!` takes" } else { "`-` takes" })?;
        Ok(self.push(op, kind, sign.start..operand.span.end))
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        sign: &Range<usize>,
        left: &Operand,
        right: &Operand,
    ) -> Typed {
        use Operator::*;
        let sign = &self.text[sign.clone()];
        let kind = match operator {
            Or | And => Kind::Bool,
            Add | Subtract | Multiply | Divide | Remainder => Kind::Int,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => {
                self.compare(sign, !matches!(operator, Equal | NotEqual), left, right)?;
                return Ok(self.push(
                    Op::Binary(operator),
                    Kind::Bool,
                    left.span.start..right.span.end,
                ));
            }
        };
        if let Some(wrong) = [left, right].into_iter().find(|side| side.kind != kind) {
            self.require(wrong, kind, &format!("`{sign}` takes"))?;
        }
        Ok(self.push(Op::Binary(operator), kind, left.span.start..right.span.end))
    }

    fn compare(
        &mut self,
        sign: &str,
        is_ordered: bool,
        left: &Operand,
        right: &Operand,
    ) -> Result<(), Refusal> {
        let root =
            |ty| if let Shape::Subset(parent, ..) = self.tables.ty(ty).shape { parent } else { ty };
        match (left.kind, right.kind) {
            (Kind::Int, Kind::Int) => Ok(()),
            (Kind::Member(a), Kind::Member(b)) if root(a) == root(b) => Ok(()),
            (Kind::Member(ty), _) => {
                self.member(ty, right).map(|member| self.code[right.last] = Op::Int(member.into()))
            }
            (_, Kind::Member(ty)) => {
                self.member(ty, left).map(|member| self.code[left.last] = Op::Int(member.into()))
            }
            (Kind::Set(_) | Kind::Ints | Kind::Strings, _) => {
                self.mismatch(left, &format!("that takes `has(..)` and `len()`, not `{sign}`"))
            }
            (a, b) if a != b => {
                self.mismatch(right, &format!("{} is {}", self.quote(&left.span), self.describe(a)))
            }
            _ if is_ordered => {
                self.mismatch(left, &format!("that takes `==` and `!=`, not `{sign}`"))
            }
            _ => Ok(()),
        }
    }

    /// The member of type `ty` that a string literal names.
    fn member(&mut self, ty: u16, literal: &Operand) -> Result<u16, Refusal> {
        let (row, type_name) = (self.tables.ty(ty), self.tables.type_name(Type::Member(ty)));
        let Op::Text(name) = self.code[literal.last] else {
            return self.mismatch(
                literal,
                &format!("a member of `{type_name}` is written as its name in quotes"),
            );
        };
        let name = self.tables.str(name);
        let why = match (self.report.find(self.tables, row.members, name, &None), row.shape) {
            (Some(member), Shape::Subset(_, members, _))
                if self.tables.search(members, member, |one| one).is_none() =>
            {
                format!("`{name}` is not in the subset `{type_name}`")
            }
            (Some(member), _) => return Ok(member),
            (None, _) => self.report.unknown(self.tables, row.members, name),
        };
        Err(Refusal::At(literal.span.clone(), why))
    }

    pub(super) fn is_set(&mut self, receiver: &Operand, span: Range<usize>) -> Typed {
        match self.code[receiver.last] {
            Op::Load(id) => self.replace(receiver, Op::IsSet(id), Kind::Bool, span),
            _ => self.mismatch(receiver, "only an attribute has `is_set()`"),
        }
    }

    pub(super) fn len(&mut self, receiver: &Operand, span: Range<usize>) -> Typed {
        match (self.code[receiver.last], receiver.kind) {
            (Op::Load(id), Kind::String | Kind::Set(_) | Kind::Ints | Kind::Strings) => {
                self.replace(receiver, Op::Len(id), Kind::Int, span)
            }
            (Op::Text(text), _) => {
                self.replace(receiver, Op::Int(text.len.into()), Kind::Int, span)
            }
            _ => self.mismatch(receiver, "only a string, a list or a set has `len()`"),
        }
    }

    pub(super) fn has(&mut self, receiver: &Operand, item: &Operand, span: Range<usize>) -> Typed {
        match (self.code[receiver.last], receiver.kind) {
            (Op::Load(id), Kind::Set(ty)) => {
                let member = self.member(ty, item)?;
                self.replace(receiver, Op::HasMember(id, member), Kind::Bool, span)
            }
            (Op::Load(id), list @ (Kind::Ints | Kind::Strings)) => {
                let kind = if list == Kind::Ints { Kind::Int } else { Kind::String };
                self.require(
                    item,
                    kind,
                    &format!("each item of {} is", self.quote(&receiver.span)),
                )?;
                self.code.remove(receiver.last);
                Ok(self.push(Op::HasItem(id), Kind::Bool, span))
            }
            _ => self.mismatch(receiver, "only a list or a set has `has(..)`"),
        }
    }
}
