//! A registry with every name resolved and every expression typed.
//!
//! Definitions live in arenas and refer to each other by id. Each keeps its place in the source.
//! After an error, a type is [`Ty::Error`], an expression is [`ExprKind::Error`], and a name that
//! was not found is left out of its list.

mod attribute;
mod expression;
mod flags;
mod force;
mod header;
mod ids;
mod item;
mod pipeline;
mod types;
mod values;

use std::ops::Deref;

pub use attribute::{Attribute, Formula, Input, Limits, Scope, Ty};
pub use expression::{Expr, ExprKind, ExprTy, Expression, Query, QuerySubject};
pub use flags::{Flag, FlagOwner, Flags, Meaning, Spelling};
pub use force::Force;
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
    pub presets: Arena<PresetId, Preset>,
    pub rules: Arena<RuleId, Rule>,
    pub forces: Arena<ForceId, Force>,
    pub passes: Arena<PassId, Pass>,
    /// Those that can be run come first.
    pub pipelines: Arena<PipelineId, Pipeline>,
    /// The `when` of each step.
    pub conditions: Arena<ConditionId, Expression>,
    /// The group that contracts speak of.
    pub ir_group: Option<TypeId>,
    pub column_scopes: ColumnScopes,
    pub requires_target: bool,
    pub query: Option<Query>,
    /// A hash of the names and values of the tracked constants, if a freeze has made any.
    pub constants_digest: Option<u128>,
}

/// The scope that holds the columns of each kind of definition.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColumnScopes {
    pub attributes: Option<ScopeId>,
    pub targets: Option<ScopeId>,
    pub passes: Option<ScopeId>,
}

#[derive(Debug)]
pub struct Target {
    pub header: Header,
    pub is_abstract: bool,
    pub parents: Vec<TargetId>,
    /// In the order in which they apply, with any repeats.
    pub presets: Vec<PresetId>,
}

#[derive(Debug)]
pub struct Preset {
    pub header: Header,
    pub parents: Vec<PresetId>,
}

#[derive(Debug)]
pub struct Rule {
    pub header: Header,
    pub check: Expression,
    /// The scopes in which it is checked.
    pub scopes: Vec<ScopeId>,
    pub is_warning: bool,
}

impl Definitions {
    /// The targets that can be selected.
    pub fn selectable_targets(&self) -> impl Iterator<Item = TargetId> + Clone {
        self.targets.ids().take_while(|&id| !self.targets[id].is_abstract)
    }

    /// The pipelines that can be run.
    pub fn runnable_pipelines(&self) -> impl Iterator<Item = PipelineId> + Clone {
        self.pipelines.ids().take_while(|&id| !self.pipelines[id].is_abstract)
    }

    /// Every formula, `where`, rule and `when`.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let formulas =
            self.attributes.iter().filter_map(|it| Some(&it.formula.as_ref()?.expression));
        let subsets = self.types.iter().filter_map(|ty| ty.subset()?.condition.as_ref());
        let rules = self.rules.iter().map(|rule| &rule.check);
        let forces = self.forces.iter().map(|force| &force.when);
        formulas.chain(subsets).chain(rules).chain(forces).chain(self.conditions.iter())
    }

    /// Whether some attribute has a formula or a force.
    pub fn has_formulas(&self) -> bool {
        self.attributes.iter().any(Attribute::is_derived)
    }

    /// The scope that holds the columns of `item`, if it has a row.
    pub fn column_scope(&self, item: Item) -> Option<ScopeId> {
        match item {
            Item::Member(ty, _) => self.types[ty].column_scope,
            Item::Attribute(id) if self.is_configured(id) => self.column_scopes.attributes,
            Item::Target(id) if !self.targets[id].is_abstract => self.column_scopes.targets,
            Item::Pass(_) => self.column_scopes.passes,
            _ => None,
        }
    }

    /// The ancestors of a preset and then itself, in the order in which they apply.
    pub fn preset_lineage(&self, preset: PresetId) -> Vec<PresetId> {
        let parents = |id| raw_ids(&self.presets[PresetId(id)].parents);
        let is_applied = &mut vec![false; self.presets.len()];
        attrium_engine::target::lineage(preset.0, is_applied, &parents)
            .into_iter()
            .map(PresetId)
            .collect()
    }

    /// The presets and targets whose own values make up those of a target, in order.
    pub fn target_layers(&self, target: TargetId) -> Vec<Item> {
        let mut layers = Vec::new();
        for ancestor in self.target_lineage(target) {
            for &preset in &self.targets[ancestor].presets {
                layers.extend(self.preset_lineage(preset).into_iter().map(Item::Preset));
            }
            layers.push(Item::Target(ancestor));
        }
        layers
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
