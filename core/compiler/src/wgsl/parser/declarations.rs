//! What a module declares.

use super::Parser;
use super::directives::{MISPLACED_DIAGNOSTIC, Rules};
use crate::wgsl::ast::*;
use crate::wgsl::lexer::{Keyword, Kind};
use crate::wgsl::{Outcome, invalid};

impl Parser<'_> {
    pub(super) fn declaration(&mut self) -> Outcome {
        let start = self.span();
        let first_use = self.tree.uses.len();
        let mut rules = Rules::default();
        let attributes = self.attributes(Some(&mut rules))?;
        let Kind::Keyword(keyword) = self.peek() else { return self.expected("a declaration") };
        if keyword != Keyword::Fn && !rules.is_empty() {
            return invalid(start, MISPLACED_DIAGNOSTIC);
        }
        let (name, kind) = match keyword {
            Keyword::Var | Keyword::Const | Keyword::Override => {
                let value = self.value()?;
                (Some(value.name), DeclarationKind::Value(value))
            }
            Keyword::ConstAssert => {
                self.at += 1;
                (None, DeclarationKind::ConstAssert(self.expression()?))
            }
            Keyword::Alias | Keyword::Struct | Keyword::Fn => {
                self.at += 1;
                let name = self.new_name()?;
                let kind = match keyword {
                    Keyword::Alias if self.eat(Kind::Assign(None)) => {
                        DeclarationKind::Alias(self.type_name()?)
                    }
                    Keyword::Alias => return self.expected("`=`"),
                    Keyword::Struct => DeclarationKind::Struct(self.fields(b'{', b'}')?),
                    _ => DeclarationKind::Function(self.under(&rules, Self::function)?),
                };
                (Some(name), kind)
            }
            Keyword::Enable | Keyword::Requires | Keyword::Diagnostic => {
                return invalid(self.span(), "a directive must come before every declaration");
            }
            Keyword::Let => {
                return invalid(self.span(), "`let` belongs in a function; write `const` here");
            }
            _ => return self.expected("a declaration"),
        };
        if !matches!(keyword, Keyword::Struct | Keyword::Fn) {
            self.expect(b';')?;
        }
        let uses = first_use..self.tree.uses.len();
        self.tree.declarations.push(Declaration { name, attributes, kind, uses });
        Ok(())
    }

    /// From its keyword to just before its `;`.
    pub(super) fn value(&mut self) -> Outcome<Value> {
        let keyword = self.peek();
        self.at += 1;
        let kind = match keyword {
            Kind::Keyword(Keyword::Var) => ValueKind::Var(self.template_list()?),
            Kind::Keyword(Keyword::Let) => ValueKind::Let,
            Kind::Keyword(Keyword::Const) => ValueKind::Const,
            _ => ValueKind::Override,
        };
        let name = self.new_name()?;
        let ty = if self.eat_sign(b':') { Some(self.type_name()?) } else { None };
        let initializer =
            if self.eat(Kind::Assign(None)) { Some(self.expression()?) } else { None };
        match (kind, ty, initializer) {
            (ValueKind::Let | ValueKind::Const, _, None) => self.expected("`=`"),
            (_, None, None) => self.expected("`:` and a type, or `=` and a value"),
            _ => Ok(Value { kind, name, ty, initializer }),
        }
    }

    fn fields(&mut self, open: u8, close: u8) -> Outcome<Vec<Field>> {
        let mut fields = Vec::new();
        self.expect(open)?;
        self.separated(Kind::Sign(close), close.into(), |this| {
            let attributes = this.attributes(None)?;
            let name = this.new_name()?;
            this.expect(b':')?;
            fields.push(Field { attributes, name, ty: this.type_name()? });
            Ok(())
        })?;
        Ok(fields)
    }

    fn function(&mut self) -> Outcome<Function> {
        let parameters = self.fields(b'(', b')')?;
        let mut result_attributes = Vec::new();
        let mut result = None;
        if self.eat(Kind::Arrow) {
            result_attributes = self.attributes(None)?;
            result = Some(self.type_name()?);
        }
        self.local_count = 0;
        let body = self.scoped(|this| {
            for parameter in &parameters {
                this.declare_local(parameter.name)?;
            }
            this.braced(Self::statements)
        })?;
        Ok(Function { parameters, result_attributes, result, body })
    }
}
