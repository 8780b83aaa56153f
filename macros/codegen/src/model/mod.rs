//! A registry with every name resolved and every expression typed.
//!
//! Definitions live in arenas and refer to each other by id. Each keeps its place in the source.
//! After an error, a type is [`Ty::Error`], an expression is [`ExprKind::Error`], and a name that
//! was not found is left out of its list.

mod attribute;
mod expression;
mod header;
mod ids;
mod item;
mod pipeline;
mod types;
mod values;

use std::ops::Deref;

pub use attribute::{Attribute, Limits, Scope, Ty};
pub use expression::{Expr, ExprKind, ExprTy, Expression};
pub use header::{Alias, Header};
pub use ids::*;
pub use item::{Item, Reference};
pub use pipeline::{Contract, Pass, Pipeline, Step};
pub use types::{Group, Member, Subset, TypeDef, TypeKind};
pub use values::{Assignment, Values};

/// The definitions, and the values that they give.
#[derive(Debug, Default)]
pub struct Registry {
    definitions: Definitions,
    values: Values,
}

impl Registry {
    pub(crate) fn new(definitions: Definitions, values: Values) -> Self {
        Self { definitions, values }
    }
}

impl Deref for Registry {
    type Target = Definitions;

    fn deref(&self) -> &Definitions {
        &self.definitions
    }
}

/// All of a registry that can be known without the engine.
#[derive(Debug, Default)]
pub struct Definitions {
    pub scopes: Arena<ScopeId, Scope>,
    pub attributes: Arena<AttributeId, Attribute>,
    /// Each enum or group is followed by its subsets.
    pub types: Arena<TypeId, TypeDef>,
    /// Those that can be selected come first.
    pub targets: Arena<TargetId, Target>,
    pub rules: Arena<RuleId, Rule>,
    pub passes: Arena<PassId, Pass>,
    pub pipelines: Arena<PipelineId, Pipeline>,
    /// The `when` of each step.
    pub conditions: Arena<ConditionId, Expression>,
    /// The group that contracts speak of.
    pub ir_group: Option<TypeId>,
}

#[derive(Debug)]
pub struct Target {
    pub header: Header,
    pub is_abstract: bool,
    pub parents: Vec<TargetId>,
}

#[derive(Debug)]
pub struct Rule {
    pub header: Header,
    pub check: Expression,
    /// The scopes in which it is checked.
    pub scopes: Vec<ScopeId>,
}

impl Definitions {
    /// The targets that can be selected.
    pub fn selectable_targets(&self) -> impl Iterator<Item = TargetId> + Clone {
        self.targets.ids().take_while(|&id| !self.targets[id].is_abstract)
    }

    /// The ancestors of a target and then itself, in the order in which they apply.
    pub fn target_lineage(&self, target: TargetId) -> Vec<TargetId> {
        let parents = |id| raw_ids(&self.targets[TargetId(id)].parents);
        let lineage = attrium_engine::target::lineage(
            target.0,
            &mut vec![false; self.targets.len()],
            &parents,
        );
        lineage.into_iter().map(TargetId).collect()
    }
}
