//! The rows of attributes and scopes.

use attrium_engine::Value;
use attrium_engine::tables::{self, AttributeRow, ScopeRow, root};

use super::Lowering;
use crate::keys::Key;
use crate::model::{Arena, Item, Limits, ScopeId, Ty, raw_ids};

impl Lowering<'_> {
    pub(super) fn attributes(&mut self) {
        let attributes = &self.definitions.attributes;
        let names =
            self.namespace("attribute", &Vec::from_iter(attributes.ids().map(Item::Attribute)));
        let mut rows = Vec::with_capacity(attributes.len());
        for (id, attribute) in attributes.entries() {
            let limits = (!attribute.limits.is_empty()).then(|| self.limits(&attribute.limits));
            rows.push(AttributeRow {
                ty: attribute.ty.lowered(),
                slots: self.tables.push_list(&self.layout.slots[id]),
                limits: limits.map(|limits| self.tables.push(limits)),
                merge: attribute.merge,
                tracked: attribute.is_tracked,
                key: self.tables.push_str(self.rust_names.key(id)),
                group: attribute.header.note(Key::Group).map(|group| self.tables.push_str(group)),
            });
        }
        self.tables.set(root::ATTRIBUTE_NAMES, names);
        self.tables.set_list(root::ATTRIBUTES, &rows);
    }

    fn limits(&mut self, limits: &Limits) -> tables::Limits {
        let (mut ints, mut strings) = (Vec::new(), Vec::new());
        for value in &limits.one_of {
            match value {
                &Value::Int(int) => ints.push(int),
                Value::String(text) => strings.push(text),
                _ => unreachable!("`one_of` holds integers or strings"),
            }
        }
        let mut sorted: Vec<u32> = (0..limits.one_of.len() as u32).collect();
        sorted.sort_unstable_by_key(|&at| (ints.get(at as usize), strings.get(at as usize)));
        let strings: Vec<_> = strings.iter().map(|text| self.tables.push_str(text)).collect();
        tables::Limits {
            min: limits.min,
            max: limits.max,
            ints: self.tables.push_list(&ints),
            strings: self.tables.push_list(&strings),
            sorted: self.tables.push_list(&sorted),
        }
    }

    pub(super) fn scopes(&mut self) {
        let definitions = self.definitions;
        let mut rules: Arena<ScopeId, _> = vec![Vec::new(); definitions.scopes.len()].into();
        for (id, rule) in definitions.rules.entries() {
            for &scope in &rule.scopes {
                rules[scope].push(id.0);
            }
        }
        let mut rows = Vec::new();
        for (id, scope) in definitions.scopes.entries() {
            let mut sets = scope.attributes.clone();
            sets.retain(|&id| matches!(definitions.attributes[id].ty, Ty::Set(_)));
            rows.push(ScopeRow {
                name: self.tables.push_str(&scope.header.name),
                within: scope.within.map(|outer| outer.0),
                is_column: scope.holds_columns,
                attributes: self.tables.push_list(&raw_ids(&scope.attributes)),
                sets: self.tables.push_list(&raw_ids(&sets)),
                rules: self.tables.push_list(&rules[id]),
                defaults: self.tables.reserve(self.layout.words[id]),
            });
        }
        self.tables.set_list(root::SCOPES, &rows);
    }
}
