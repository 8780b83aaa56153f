//! The values that targets and rows of columns resolve to, as the engine gives them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use attrium_codegen::model::{Assignment, AttributeId, Id, Item, PresetId, ScopeId, TargetId};
use attrium_engine::Value;
use attrium_engine::data::Data;
use attrium_engine::store::Store;
use attrium_engine::stores::DynamicConfig;
use attrium_engine::tables::root;
use attrium_engine::wording::joined;

use super::Catalog;

/// Values by attribute. Any other attribute has its default.
pub(crate) type Values = BTreeMap<AttributeId, Value>;

impl Catalog {
    /// The values of a target that differ from the defaults.
    pub(crate) fn target_values(&self, target: TargetId) -> Values {
        let mut written = BTreeSet::new();
        for layer in self.target_layers(target) {
            written.extend(self.assignments(layer).iter().map(|it| it.attribute));
        }
        written.extend(self.configuration_scopes().flat_map(|scope| &self.scopes[scope].formulas));
        let config = DynamicConfig::new(&self.analysis.tables, Some(target.0));
        let values = written.into_iter().filter_map(|id| Some((id, config.value(id.0)?)));
        values.filter(|(id, value)| *value != self.default_value(*id)).collect()
    }

    pub(crate) fn target_value(&self, target: TargetId, attribute: AttributeId) -> Value {
        self.analysis.tables.attribute(attribute.0).value_for(Some(target.0))
    }

    /// What applying a preset writes, in order, but for what a later write replaces.
    pub(crate) fn preset_values(&self, preset: PresetId) -> BTreeMap<AttributeId, Vec<Value>> {
        let mut values = BTreeMap::<_, Vec<_>>::new();
        for ancestor in self.preset_lineage(preset) {
            for Assignment { attribute, data, .. } in self.assignments(Item::Preset(ancestor)) {
                let writes = values.entry(*attribute).or_default();
                if !matches!(data, Data::Members { replace: false, .. }) {
                    writes.clear();
                }
                writes.push(self.value(*attribute, data));
            }
        }
        values
    }

    /// The columns that `item` gives, and those that formulas give it.
    pub(crate) fn column_values(&self, item: Item) -> Values {
        let Some(row) = self.row(item) else { return Values::new() };
        let given = self.given_columns(item).iter().map(|it| it.attribute);
        let given = given.chain(self.scopes[ScopeId(row.header.scope)].formulas.iter().copied());
        given.filter_map(|id| Some((id, row.view(&self.analysis.tables).value_of(id.0)?))).collect()
    }

    /// The store of the columns of `item`.
    pub(crate) fn row(&self, item: Item) -> Option<Store<Vec<u64>>> {
        let (tables, all) = (&self.analysis.tables, self.analysis.tables.get(root::COLUMNS));
        self.column_scope(item)?;
        let (columns, position) = match item {
            Item::Member(ty, id) => (tables.ty(ty.0).columns?, id.index()),
            Item::Attribute(id) => (all.attributes?, id.index()),
            Item::Target(id) => (all.targets?, id.index()),
            Item::Pass(id) => (all.passes?, id.index()),
            _ => return None,
        };
        Some(Store::of_columns(tables, columns, position))
    }
}

/// How a value changed, if it did: `+a, -b` for a set, and `1 -> 2` for the rest.
pub(crate) fn difference(old: &Value, new: &Value) -> Option<String> {
    let (Value::Set(old), Value::Set(new)) = (old, new) else {
        return (old != new).then(|| format!("{old} -> {new}"));
    };
    let only = |sign: char, ours: &[String], theirs: &[String]| -> Vec<String> {
        let theirs: HashSet<_> = theirs.iter().collect();
        ours.iter()
            .filter(|name| !theirs.contains(name))
            .map(|name| format!("{sign}{name}"))
            .collect()
    };
    let edits = [only('+', new, old), only('-', old, new)].concat();
    (!edits.is_empty()).then(|| joined(edits, ", "))
}
