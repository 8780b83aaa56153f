//! Definitions of any kind.

use super::{
    AttributeId, Definitions, ForceId, Header, MemberId, PassId, PipelineId, PresetId, RuleId,
    ScopeId, TargetId, TypeId, TypeKind,
};
use crate::diagnostic::Subject;
use crate::keys::TableKind;
use crate::source::{Located, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    Scope(ScopeId),
    Attribute(AttributeId),
    Type(TypeId),
    /// An enum or group, never a subset, and one of its members.
    Member(TypeId, MemberId),
    Target(TargetId),
    Preset(PresetId),
    Rule(RuleId),
    Force(ForceId),
    Pass(PassId),
    Pipeline(PipelineId),
}

/// A place that names a definition.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub item: Item,
    pub place: Place,
}

impl Definitions {
    pub fn header(&self, item: Item) -> &Header {
        match item {
            Item::Scope(id) => &self.scopes[id].header,
            Item::Attribute(id) => &self.attributes[id].header,
            Item::Type(id) => &self.types[id].header,
            Item::Member(ty, id) => &self.types[ty].members[id].header,
            Item::Target(id) => &self.targets[id].header,
            Item::Preset(id) => &self.presets[id].header,
            Item::Rule(id) => &self.rules[id].header,
            Item::Force(id) => &self.forces[id].header,
            Item::Pass(id) => &self.passes[id].header,
            Item::Pipeline(id) => &self.pipelines[id].header,
        }
    }

    pub fn name(&self, item: Item) -> &str {
        &self.header(item).name
    }

    /// The kind of table that defines `item`.
    pub fn kind(&self, item: Item) -> TableKind {
        match item {
            Item::Scope(_) => TableKind::Scope,
            Item::Attribute(_) => TableKind::Attribute,
            Item::Type(id) => match self.types[id].kind {
                TypeKind::Enum => TableKind::Enum,
                TypeKind::Group(_) => TableKind::Group,
                TypeKind::Subset(_) => TableKind::Subset,
            },
            Item::Member(ty, _) if self.types[ty].group().is_some() => TableKind::GroupMember,
            Item::Member(..) => TableKind::EnumMember,
            Item::Target(_) => TableKind::Target,
            Item::Preset(_) => TableKind::Preset,
            Item::Rule(_) => TableKind::Rule,
            Item::Force(_) => TableKind::Force,
            Item::Pass(_) => TableKind::Pass,
            Item::Pipeline(_) => TableKind::Pipeline,
        }
    }

    /// What a sentence calls it.
    pub fn title(&self, item: Item) -> String {
        match item {
            Item::Member(ty, _) => {
                format!("{} of `{}`", self.subject(item), self.name(Item::Type(ty)))
            }
            _ => self.subject(item).to_string(),
        }
    }

    /// Its name, after that of its type if it is a member.
    pub fn qualified_name(&self, item: Item) -> String {
        match item {
            Item::Member(ty, _) => format!("{}::{}", self.name(Item::Type(ty)), self.name(item)),
            _ => self.name(item).into(),
        }
    }

    pub fn subject(&self, item: Item) -> Subject<'_> {
        let name = |item| Some(Located { value: self.name(item), place: self.header(item).place });
        let parent = if let Item::Member(ty, _) = item { name(Item::Type(ty)) } else { None };
        Subject { noun: self.kind(item).noun(), name: name(item), parent }
    }

    /// The members that `item` defines, if it is an enum or a group.
    pub fn member_items(&self, item: Item) -> Vec<Item> {
        let Item::Type(ty) = item else { return Vec::new() };
        self.types[ty].members.ids().map(|member| Item::Member(ty, member)).collect()
    }

    /// One list for each kind of definition but members.
    pub fn items_by_kind(&self) -> Vec<Vec<Item>> {
        vec![
            self.scopes.ids().map(Item::Scope).collect(),
            self.attributes.ids().map(Item::Attribute).collect(),
            self.types.ids().map(Item::Type).collect(),
            self.targets.ids().map(Item::Target).collect(),
            self.presets.ids().map(Item::Preset).collect(),
            self.rules.ids().map(Item::Rule).collect(),
            self.forces.ids().map(Item::Force).collect(),
            self.passes.ids().map(Item::Pass).collect(),
            self.pipelines.ids().map(Item::Pipeline).collect(),
        ]
    }

    /// Every definition, with the members last.
    pub fn items(&self) -> Vec<Item> {
        let mut items = self.items_by_kind().concat();
        for ty in self.types.ids() {
            items.append(&mut self.member_items(Item::Type(ty)));
        }
        items
    }
}
