//! The values that targets and rows of columns resolve to, as the engine gives them.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::dynamic::Store;
use attrium_codegen::model::{Assignment, AttributeId, Id, Item, PresetId, ScopeId, TargetId};
use attrium_engine::Value;
use attrium_engine::data::{Change, Data, Edit};
use attrium_engine::expression::Frame;
use attrium_engine::store::StoreRef;
use attrium_engine::stores::{self, Stores};
use attrium_engine::tables::root;
use attrium_engine::target;
use serde::{Serialize, Serializer};

use super::{Catalog, Difference, difference};

/// Values by attribute. Any other attribute has its default.
pub type Values = BTreeMap<AttributeId, Value>;

/// Values by the name of their attribute, as an object that keeps their order.
pub struct NamedValues<'c>(pub Vec<(&'c str, Value)>);

impl Serialize for NamedValues<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// Why a condition has no value, such as a division by zero.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Undefined(String);

/// One attribute in one store.
pub struct Reading<'s> {
    store: StoreRef<'s>,
    attribute: AttributeId,
}

impl Reading<'_> {
    /// The value in the engine's form, forces aside, and whether it is a formula's result.
    pub fn data(&self) -> Option<(Data, bool)> {
        let (attribute, slot) = self.store.locate(self.attribute.0)?;
        Some((
            self.store.remembered_data(attribute.row.ty, slot),
            self.store.follows_formula(attribute),
        ))
    }

    pub fn value(&self) -> Option<Value> {
        self.store.value_of(self.attribute.0)
    }

    /// The names and values that its formula reads. It is empty unless it follows a formula.
    pub(crate) fn inputs(&self) -> String {
        match self.store.tables.attribute(self.attribute.0).formula() {
            Some(formula) if self.store.follows(&formula) => self.store.values_read(&formula),
            _ => String::new(),
        }
    }
}

impl Catalog {
    /// The values of a target that differ from the defaults.
    pub fn target_values(&self, target: TargetId) -> Values {
        let mut written = BTreeSet::new();
        for layer in self.target_layers(target) {
            written.extend(self.assignments(layer).iter().map(|it| it.attribute));
        }
        written.extend(self.configuration_scopes().flat_map(|scope| &self.scopes[scope].formulas));
        let config = self.configuration(Some(target));
        let values = written.into_iter().filter_map(|id| Some((id, config.value(id)?)));
        values.filter(|(id, value)| *value != self.default_value(*id)).collect()
    }

    /// How a target's own presets and values change what it inherits.
    pub(crate) fn changes_from_parents(&self, target: TargetId) -> Vec<(AttributeId, Difference)> {
        let (tables, layers) = (&self.analysis.tables, self.target_layers(target));
        let is_ancestor = |layer: &Item| matches!(*layer, Item::Target(id) if id != target);
        let inherited = &layers[..layers.iter().rposition(is_ancestor).map_or(0, |last| last + 1)];
        let edits = inherited.iter().flat_map(|&layer| self.assignments(layer));
        let edits = edits.map(|it| Edit { attribute: it.attribute.0, data: it.data.clone() });
        let mut before = DynamicConfig::new(tables, None);
        stores::write_changes(
            before.views_mut().as_mut(),
            &Vec::from_iter(edits.map(Change::Edit)),
        );

        let after = DynamicConfig::new(tables, Some(target.0));
        let change = |id: AttributeId| difference(&before.value(id.0)?, &after.value(id.0)?);
        self.attributes.ids().filter_map(|id| Some((id, change(id)?))).collect()
    }

    /// What `read` makes of an attribute in each target. A column is in no target.
    ///
    /// A target is stored as its changes to its first parent, so this walks down that tree with one
    /// store. A fresh one for each target would take quadratic time.
    pub fn read_in_targets<T>(
        &self,
        attribute: AttributeId,
        read: impl Fn(Reading<'_>) -> T,
    ) -> BTreeMap<TargetId, T> {
        let (tables, mut results) = (&self.analysis.tables, BTreeMap::new());
        let scopes = &self.attributes[attribute].scopes;
        let Some(scope) = scopes.iter().find(|&&scope| !self.scopes[scope].holds_columns) else {
            return results;
        };
        let mut children = HashMap::<_, Vec<_>>::new();
        for (id, target) in self.targets.entries() {
            children.entry(target.parents.first().copied()).or_default().push(id);
        }
        let mut store = Store::defaults(tables, scope.0);
        let mut pending = children.remove(&None).unwrap_or_default();
        // Each target comes up twice, and the second time its changes are undone.
        while let Some(id) = pending.pop() {
            target::flip_patches(tables, scope.0, id.0, &mut store.words);
            if let Entry::Vacant(result) = results.entry(id) {
                store.view_mut(tables).put_target(Some(id.0));
                result.insert(read(Reading { store: store.view(tables), attribute }));
                pending.push(id);
                pending.extend(children.remove(&Some(id)).unwrap_or_default());
            }
        }
        results
    }

    /// What applying a preset writes, in order, but for what a later write replaces.
    pub fn preset_values(&self, preset: PresetId) -> BTreeMap<AttributeId, Vec<Value>> {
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
    pub fn column_values(&self, item: Item) -> Values {
        let Some(row) = self.row(item) else { return Values::new() };
        let given = self.given_columns(item).iter().map(|it| it.attribute);
        let given = given.chain(self.scopes[ScopeId(row.scope)].formulas.iter().copied());
        given.filter_map(|id| Some((id, row.view(&self.analysis.tables).value_of(id.0)?))).collect()
    }

    /// Every column of `item`, in the order of their scope. It is empty if `item` has no row.
    pub(crate) fn whole_row(&self, item: Item) -> Vec<(AttributeId, Value)> {
        let Some(row) = self.row(item) else { return Vec::new() };
        let columns = &self.scopes[ScopeId(row.scope)].attributes;
        let row = row.view(&self.analysis.tables);
        columns.iter().filter_map(|&id| Some((id, row.value_of(id.0)?))).collect()
    }

    /// Whether the columns of `item` meet the condition that the catalog was loaded with.
    pub(crate) fn row_meets_query(&self, item: Item) -> Result<bool, Undefined> {
        let tables = &self.analysis.tables;
        let (Some(row), Some(query)) = (self.row(item), tables.get(root::QUERY)) else {
            return Ok(false);
        };
        let holds = Frame::new(tables, &[row.view(tables)]).holds(tables.get(query));
        holds.map_err(|why| Undefined(why.to_string()))
    }

    /// What the formula of an attribute reads when there is no target.
    pub(crate) fn default_inputs(&self, attribute: AttributeId) -> String {
        let Some(scope) = self.attributes[attribute].scopes.first() else { return String::new() };
        let tables = &self.analysis.tables;
        Reading { store: Store::defaults(tables, scope.0).view(tables), attribute }.inputs()
    }

    /// The store of the columns of `item`.
    fn row(&self, item: Item) -> Option<Store> {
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
