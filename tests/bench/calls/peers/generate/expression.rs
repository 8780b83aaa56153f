//! Formulas, rules and conditions, as Rust over fields. Every number is an `i64`.

use attrium_codegen::dynamic::Store;
use attrium_codegen::model::{AttributeId, Expr, ExprKind, ExprTy, Id, ScopeId, TypeId};
use attrium_codegen::operators::{Operator, Syntax};

use crate::{Table, each, mask};

/// Where an expression stands.
#[derive(Clone, Copy)]
pub enum Within {
    /// A method of this scope's struct.
    Scope(ScopeId),
    /// A method of `Config`.
    Config,
}

impl Table<'_> {
    /// The field of an attribute's value, and whether it is set.
    fn read(&self, id: AttributeId, within: Within) -> (String, String) {
        let store = match within {
            Within::Scope(scope) if scope != self.scope_of(id) => {
                return (format!("self.o{}", id.0), format!("self.o{}_set", id.0));
            }
            Within::Scope(_) => "self".into(),
            Within::Config => self.store("self", id),
        };
        (format!("{store}.v.a{}", id.0), self.is_set(&store, id))
    }

    pub fn expression(&self, expr: &Expr, within: Within) -> String {
        let (part, field) = (|it| self.expression(it, within), |id| self.read(id, within).0);
        match &expr.kind {
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Int(_) | ExprKind::Member(_) => format!("({}i64)", expr.constant().unwrap()),
            ExprKind::String(text) => format!("{text:?}"),
            &ExprKind::Attribute(id) => match expr.ty {
                ExprTy::Bool => field(id),
                ExprTy::String => format!("(&*{})", field(id)),
                _ => format!("({} as i64)", field(id)),
            },
            &ExprKind::IsSet(id) => self.read(id, within).1,
            &ExprKind::HasMember(id, member) => {
                format!("({}[{}] >> {} & 1 != 0)", field(id), member.0 / 64, member.0 % 64)
            }
            &ExprKind::Count(id, subset) => {
                let members = self.registry.members(subset).iter().map(|member| member.index());
                let words = mask(self.words(self.registry.attributes[id].ty), members);
                let counts = each(words.iter().enumerate(), |(at, word)| {
                    format!(" + ({}[{at}] & {word}).count_ones()", field(id))
                });
                format!("((0{counts}) as i64)")
            }
            ExprKind::IsIn(member, subset) => {
                let members = each(self.registry.members(*subset), |it| format!(" | {}", it.0));
                format!("matches!({}, -1{members})", part(member))
            }
            ExprKind::Column(member, column) => {
                let ExprTy::Member(ty) = member.ty else { unreachable!("it has columns") };
                let cell = format!(
                    "const {{ &[{}] }}[{} as usize]",
                    self.cells(ty, *column),
                    part(member)
                );
                if expr.ty == ExprTy::Bool { format!("({cell} != 0)") } else { format!("({cell})") }
            }
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(part);
                format!("(if {condition} {{ {then} }} else {{ {otherwise} }})")
            }
            ExprKind::And(a, b) => operation(Operator::And, &part(a), &part(b)),
            ExprKind::Or(a, b) => operation(Operator::Or, &part(a), &part(b)),
            ExprKind::Binary(operator, a, b) => operation(*operator, &part(a), &part(b)),
            ExprKind::Unary(operator, a) => operation(*operator, &part(a), ""),
            other => panic!("a peer has no form of {other:?}"),
        }
    }

    /// One column of an enum.
    fn cells(&self, ty: TypeId, column: AttributeId) -> String {
        let (tables, ty) = (&self.analysis.tables, self.registry.definer(ty));
        each(0..self.registry.types[ty].members.len(), |member| {
            let row = Store::of_columns(tables, tables.ty(ty.0).columns.unwrap(), member);
            let (attribute, slot) = row.view(tables).locate(column.0).unwrap();
            format!("{}i64,", row.view(tables).number(attribute.row.ty, slot))
        })
    }
}

fn operation(operator: Operator, a: &str, b: &str) -> String {
    let spelling = operator.spelling();
    match operator.syntax() {
        Syntax::Infix(_) => format!("({a} {spelling} {b})"),
        Syntax::Prefix => format!("({spelling}{a})"),
        Syntax::UnaryMethod | Syntax::BinaryMethod => format!("{a}.{spelling}({b})"),
    }
}
