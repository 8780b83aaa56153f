//! The rows of attributes.

use attrium_engine::Value;
use attrium_engine::tables::{self, AttributeRow, root};

use super::Lowering;
use super::formulas::Formulas;
use super::frozen::ConstantPositions;
use crate::keys::Key;
use crate::model::{Item, Limits};

impl Lowering<'_> {
    pub(super) fn attributes(&mut self, formulas: &Formulas) {
        let attributes = &self.definitions.attributes;
        let names =
            self.namespace("attribute", &Vec::from_iter(attributes.ids().map(Item::Attribute)));
        let mut rows = Vec::with_capacity(attributes.len());
        let mut constants = ConstantPositions::new();
        for (id, attribute) in attributes.entries() {
            let limits = (!attribute.limits.is_empty()).then(|| self.limits(&attribute.limits));
            let constant = self.constant(attribute, &mut constants);
            let scopes = if constant.is_some() { &[] } else { &attribute.scopes[..] };
            let slots = Vec::from_iter(scopes.iter().map(|&scope| self.slot(scope, id)));
            let (key, group) = match attribute.is_frozen {
                true => ("", None),
                false => (self.identifiers.key(id), attribute.header.note(Key::Group)),
            };
            rows.push(AttributeRow {
                ty: attribute.ty.lowered(),
                first_slot: slots.first().copied(),
                slots: self.tables.push_list(&slots),
                limits: limits.map(|limits| self.tables.push(limits)),
                merge: attribute.merge,
                has_merge_key: attribute.has_merge_key,
                tracked: attribute.is_tracked,
                formula: formulas.of_attribute.get(&id).copied(),
                is_read_only: attribute.is_read_only(),
                key: self.tables.push_str(key),
                group: group.map(|group| self.tables.push_str(group)),
                is_frozen: attribute.is_frozen,
                constant,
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
        sorted.sort_by_key(|&at| (ints.get(at as usize), strings.get(at as usize)));
        let strings: Vec<_> = strings.iter().map(|text| self.tables.push_str(text)).collect();
        tables::Limits {
            min: limits.min,
            max: limits.max,
            ints: self.tables.push_list(&ints),
            strings: self.tables.push_list(&strings),
            sorted: self.tables.push_list(&sorted),
        }
    }
}
