//! Which attributes go where, and the numbers that they take.

use super::Lowerer;
use crate::ir::Number;
use crate::wgsl::ast::{Attribute, ExprId};
use crate::wgsl::{Outcome, did_you_mean, invalid};

/// Those of the inputs and outputs of graphics stages, which may stand in any struct.
pub(super) const OF_STAGES: [&str; 6] =
    ["builtin", "location", "interpolate", "invariant", "blend_src", "per_primitive"];

impl Lowerer<'_, '_> {
    /// Refuses each attribute of `owner` that is in none of the `allowed` lists, or is a repeat.
    /// `@attr` may repeat, since each names another attribute.
    pub(super) fn allow_attributes(
        &self,
        attributes: &[Attribute],
        allowed: &[&[&str]],
        owner: &str,
    ) -> Outcome {
        for (at, Attribute { name, .. }) in attributes.iter().enumerate() {
            let text = &self.tree[name.symbol];
            if !allowed.iter().any(|list| list.contains(&text)) {
                let hint = did_you_mean(text, allowed.concat().into_iter());
                return invalid(name.span, format!("`@{text}` does not apply to {owner}{hint}"));
            }
            if text != "attr" && self.attribute(&attributes[..at], text).is_some() {
                return invalid(name.span, format!("`@{text}` is given twice"));
            }
        }
        Ok(())
    }

    pub(super) fn attribute<'a>(
        &self,
        attributes: &'a [Attribute],
        name: &str,
    ) -> Option<&'a Attribute> {
        attributes.iter().find(|it| self.tree[it.name.symbol] == *name)
    }

    /// Whether an attribute that takes no arguments is there.
    pub(super) fn has_attribute(&self, attributes: &[Attribute], name: &str) -> Outcome<bool> {
        match self.attribute(attributes, name) {
            Some(it) if !self.tree[it.arguments].is_empty() => {
                invalid(it.name.span, format!("`@{name}` takes no arguments"))
            }
            found => Ok(found.is_some()),
        }
    }

    /// The one argument of an attribute, if that is there.
    pub(super) fn argument_of(
        &self,
        attributes: &[Attribute],
        name: &str,
    ) -> Outcome<Option<ExprId>> {
        let Some(attribute) = self.attribute(attributes, name) else { return Ok(None) };
        match self.tree[attribute.arguments] {
            [argument] => Ok(Some(argument)),
            _ => invalid(attribute.name.span, format!("`@{name}` takes one argument")),
        }
    }

    /// The constant of an attribute, if that is there. It leaves the place at that.
    pub(super) fn number_of(
        &mut self,
        attributes: &[Attribute],
        name: &str,
    ) -> Outcome<Option<u32>> {
        let Some(argument) = self.argument_of(attributes, name)? else { return Ok(None) };
        let value = self.value(argument)?;
        self.at(self.tree[argument].span);
        let number = self.b.module.number(value.operand).filter(|_| self.is_integer(value));
        match number {
            Some(Number::Int(number @ 0..=0xffff_ffff)) => Ok(Some(number as u32)),
            _ => self.refuse(format!("`@{name}` takes a constant integer from 0 to {}", u32::MAX)),
        }
    }
}
