//! Scopes and their attributes.

use std::ops::RangeInclusive;

use attrium_engine::Value;
use attrium_engine::data::Data;
use attrium_engine::tables::{IntType, Merge, Type};

use super::{AttributeId, Definitions, Expression, ForceId, Header, ScopeId, TypeId};
use crate::source::Located;

#[derive(Debug)]
pub struct Scope {
    pub header: Header,
    pub within: Option<ScopeId>,
    /// If so, it is no part of a configuration.
    pub holds_columns: bool,
    pub has_getters: bool,
    /// The name of its plain struct. A scope of columns has none.
    pub plain_struct: Option<Located<String>>,
    /// Those that a store has room for, in declaration order.
    pub attributes: Vec<AttributeId>,
    /// Those that a freeze has made constants, in declaration order.
    pub constants: Vec<AttributeId>,
    /// Those that have a formula or a force, each after those whose values it reads.
    pub formulas: Vec<AttributeId>,
    /// In the order of their attributes.
    pub inputs: Vec<Input>,
}

/// An attribute of an outer scope that a formula or a force reads.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub attribute: AttributeId,
    pub outer: ScopeId,
    /// Whether a formula asks if it is set.
    pub has_flag: bool,
}

#[derive(Debug)]
pub struct Formula {
    pub expression: Expression,
    /// Whether it is a `default_formula`.
    pub is_default: bool,
}

#[derive(Debug)]
pub struct Attribute {
    pub header: Header,
    pub ty: Ty,
    /// In the order of their ids. An attribute whose type failed has none, so later checks skip it.
    pub scopes: Vec<ScopeId>,
    pub limits: Limits,
    pub merge: Merge,
    /// Whether `merge` is written. If it isn't, `covers` refuses a difference in this attribute.
    pub has_merge_key: bool,
    pub is_tracked: bool,
    pub formula: Option<Formula>,
    /// Those that name it, in order.
    pub forces: Vec<ForceId>,
    /// If so, users can't name it, and only the definitions give it values.
    pub is_frozen: bool,
    /// Its one value, if it is frozen and the definitions give it no other.
    pub constant: Option<Data>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Bool,
    Int(IntType),
    String,
    /// One member of an enum or a subset.
    Member(TypeId),
    Set(TypeId),
    Ints(IntType),
    Strings,
    /// A list of members of an enum or a subset.
    Members(TypeId),
    /// The type is missing or unknown, and that has been reported.
    Error,
}

#[derive(Debug, Default)]
pub struct Limits {
    pub min: Option<i128>,
    pub max: Option<i128>,
    /// Integers or strings, as written. It is empty if there is no such limit.
    pub one_of: Vec<Value>,
}

impl Limits {
    pub fn is_empty(&self) -> bool {
        self.min.is_none() && self.max.is_none() && self.one_of.is_empty()
    }
}

impl Ty {
    pub fn built_in(name: &str) -> Option<Self> {
        let int = |name| IntType::ALL.into_iter().find(|int| int.name() == name);
        match (name, name.strip_suffix("[]")) {
            ("bool", _) => Some(Self::Bool),
            ("string", _) => Some(Self::String),
            (_, Some("string")) => Some(Self::Strings),
            (_, Some(item)) => int(item).map(Self::Ints),
            (_, None) => int(name).map(Self::Int),
        }
    }

    /// The enum, subset or group that it names.
    pub fn type_id(self) -> Option<TypeId> {
        match self {
            Self::Member(id) | Self::Members(id) | Self::Set(id) => Some(id),
            _ => None,
        }
    }

    /// The type as the tables hold it.
    pub fn lowered(self) -> Type {
        match self {
            Self::Bool | Self::Error => Type::Bool,
            Self::Int(int) => Type::Int(int),
            Self::String => Type::String,
            Self::Member(id) => Type::Member(id.0),
            Self::Set(id) => Type::Set(id.0),
            Self::Ints(int) => Type::Ints(int),
            Self::Strings => Type::Strings,
            Self::Members(id) => Type::Members(id.0),
        }
    }
}

impl Attribute {
    /// Whether it has a `formula`, and so takes no value.
    pub fn is_read_only(&self) -> bool {
        self.formula.as_ref().is_some_and(|formula| !formula.is_default)
    }

    /// Whether it has a formula or a force, so that a write to another attribute can change it.
    pub fn is_derived(&self) -> bool {
        self.formula.is_some() || !self.forces.is_empty()
    }

    /// What its type, `min` and `max` allow of an integer or an item.
    pub fn range(&self) -> Option<RangeInclusive<i128>> {
        let int = self.ty.lowered().int()?;
        Some(self.limits.min.unwrap_or(int.min())..=self.limits.max.unwrap_or(int.max()))
    }

    /// The values of its `one_of` that `min` and `max` also allow, in order, each once.
    pub fn choices(&self) -> Vec<Value> {
        let mut choices = self.limits.one_of.clone();
        choices.retain(|choice| match (choice, self.range()) {
            (Value::Int(int), Some(range)) => range.contains(int),
            _ => true,
        });
        choices.sort_by_key(|choice| match choice {
            Value::Int(int) => (*int, String::new()),
            other => (0, other.to_string()),
        });
        choices.dedup();
        choices
    }
}

impl Definitions {
    /// A type as the definitions write it.
    pub fn type_name(&self, ty: Ty) -> String {
        ty.lowered().name(&|id| &self.types[TypeId(id)].header.name)
    }

    /// Every attribute that has a key in a scope, constants too, in declaration order.
    pub fn keyed_attributes(&self, scope: ScopeId) -> Vec<AttributeId> {
        let Scope { attributes, constants, .. } = &self.scopes[scope];
        let mut all = [&attributes[..], constants].concat();
        all.sort_unstable();
        all
    }

    /// A scope and then those that it is within, nearest first.
    pub fn scope_chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + Clone {
        std::iter::successors(Some(scope), |&inner| self.scopes[inner].within)
    }

    /// Every scope, each after those that it is within.
    pub(crate) fn scopes_outermost_first(&self) -> Vec<ScopeId> {
        let mut scopes = Vec::from_iter(self.scopes.ids());
        scopes.sort_by_key(|&scope| self.scope_chain(scope).count());
        scopes
    }

    /// The scope that an expression in `scope` reads `attribute` from.
    pub fn nearest_scope(&self, scope: ScopeId, attribute: AttributeId) -> Option<ScopeId> {
        self.scope_chain(scope).find(|scope| self.attributes[attribute].scopes.contains(scope))
    }

    /// The scopes that a configuration has a store for.
    pub fn configuration_scopes(&self) -> impl Iterator<Item = ScopeId> + Clone {
        self.scopes.ids().filter(|&id| !self.scopes[id].holds_columns)
    }

    /// Whether a configuration holds the attribute, which it doesn't if that is only a column.
    pub fn is_configured(&self, attribute: AttributeId) -> bool {
        self.attributes[attribute].scopes.iter().any(|&scope| !self.scopes[scope].holds_columns)
    }
}
