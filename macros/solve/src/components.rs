//! Splitting a registry into parts that no rule, formula or force joins. Each is solved alone, so a
//! hard rule slows only the questions that it bears on.

use std::collections::HashSet;

use attrium_codegen::model::{Arena, AttributeId, Definitions, RuleId};

/// Some attributes of a configuration, and every rule that reads one. Both are in order.
#[derive(Clone, Default)]
pub struct Component {
    pub attributes: Vec<AttributeId>,
    pub rules: Vec<RuleId>,
}

pub struct Components {
    /// For each attribute, another of its component, or itself if it stands for that.
    links: Arena<AttributeId, AttributeId>,
    /// The component that each attribute stands for, which is empty for most.
    by_root: Arena<AttributeId, Component>,
    /// The rules that read no attribute.
    constant: Component,
}

impl Components {
    /// Each of `joined` is also put within one component.
    pub fn new(definitions: &Definitions, joined: &[Vec<AttributeId>]) -> Self {
        let mut components = Self {
            links: definitions.attributes.ids().collect(),
            by_root: definitions.attributes.ids().map(|_| Component::default()).collect(),
            constant: Component::default(),
        };
        let is_configured = |id: &RuleId| {
            // A rule with an error may have no scope.
            let scopes = &definitions.rules[*id].scopes;
            scopes.is_empty()
                || scopes.iter().any(|&scope| !definitions.scopes[scope].holds_columns)
        };
        let rules = Vec::from_iter(definitions.rules.ids().filter(is_configured));
        for attributes in rules.iter().map(|&id| &definitions.rules[id].check.reads).chain(joined) {
            for pair in attributes.windows(2) {
                components.join(pair[0], pair[1]);
            }
        }
        for pair in definitions.forces.iter().flat_map(|force| force.attributes.windows(2)) {
            components.join(pair[0], pair[1]);
        }
        for id in definitions.attributes.ids() {
            for read in definitions.deciding_reads(id) {
                components.join(id, read);
            }
        }
        for id in definitions.attributes.ids() {
            let root = components.root(id);
            components.links[id] = root;
            if definitions.is_configured(id) {
                components.by_root[root].attributes.push(id);
            }
        }
        for id in rules {
            match definitions.rules[id].check.reads.first() {
                Some(&read) => components.by_root[components.links[read]].rules.push(id),
                None => components.constant.rules.push(id),
            }
        }
        components
    }

    fn root(&mut self, mut id: AttributeId) -> AttributeId {
        while self.links[id] != id {
            self.links[id] = self.links[self.links[id]];
            id = self.links[id];
        }
        id
    }

    fn join(&mut self, a: AttributeId, b: AttributeId) {
        let (a, b) = (self.root(a), self.root(b));
        self.links[a.max(b)] = a.min(b);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Component> {
        let all = std::iter::once(&self.constant).chain(self.by_root.iter());
        all.filter(|it| !it.attributes.is_empty() || !it.rules.is_empty())
    }

    /// The first attribute of the component of `id`.
    pub fn first_of(&self, id: AttributeId) -> AttributeId {
        self.links[id]
    }

    /// The components of some attributes, as one.
    pub fn around(&self, attributes: impl IntoIterator<Item = AttributeId>) -> Component {
        let roots = HashSet::<_>::from_iter(attributes.into_iter().map(|id| self.links[id]));
        Component::union(roots.iter().map(|&root| &self.by_root[root]))
    }
}

impl Component {
    /// All of a configuration.
    pub fn whole(definitions: &Definitions) -> Self {
        Self::union(Components::new(definitions, &[]).iter())
    }

    fn union<'c>(parts: impl Iterator<Item = &'c Self>) -> Self {
        let mut union = Self::default();
        for part in parts {
            union.attributes.extend(&part.attributes);
            union.rules.extend(&part.rules);
        }
        union.attributes.sort_unstable();
        union.rules.sort_unstable();
        union
    }
}
