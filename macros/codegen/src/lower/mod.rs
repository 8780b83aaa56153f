//! From definitions to the tables that the engine runs on.
//!
//! Lowering leaves room for the values, which only the engine can check. `evaluate` fills that in.

mod attributes;
mod expression;
mod formulas;
mod layout;
mod lookup;
mod names;
mod pipelines;
mod scopes;
mod types;

use attrium_engine::tables::{DefinitionColumns, List, PresetRow, Tables, TargetRow, root};

use crate::diagnostic::Log;

use crate::ident;
use crate::limits::{Budget, OverLimit};
use crate::model::{Definitions, Item, raw_ids};
use crate::rust::RustNames;
use layout::Layout;

struct Lowering<'d> {
    definitions: &'d Definitions,
    rust_names: &'d RustNames,
    layout: &'d Layout,
    /// If so, a name may be defined twice.
    has_errors: bool,
    tables: Tables,
}

pub(crate) fn lower(
    definitions: &Definitions,
    rust_names: &RustNames,
    budget: &mut Budget,
    log: &mut Log,
) -> Result<Tables, OverLimit> {
    let mut tables = Tables::default();
    let layout = &Layout::new(definitions, &mut tables, budget, log)?;
    for (id, rule) in definitions.rules.entries().filter(|(_, rule)| rule.scopes.len() > 1) {
        // Each of its scopes has its own copy of its code.
        budget.reserve(
            rule.scopes.len() * rule.check.text.len(),
            definitions.subject(Item::Rule(id)),
            log,
        )?;
    }
    let mut lowering =
        Lowering { definitions, rust_names, layout, has_errors: log.has_errors(), tables };

    let formulas = lowering.formulas();
    lowering.attributes(&formulas);
    lowering.scopes(&formulas);
    lowering.types();
    lowering.targets();
    lowering.presets();
    lowering.definition_columns();
    lowering.tables.set(root::REQUIRES_TARGET, definitions.requires_target);
    lowering.pipelines();
    lowering.query();
    Ok(lowering.tables)
}

impl Lowering<'_> {
    fn targets(&mut self) {
        let targets = &self.definitions.targets;
        let names = self.namespace("target", &Vec::from_iter(targets.ids().map(Item::Target)));
        let mut rows = Vec::with_capacity(targets.len());
        for target in targets.iter() {
            rows.push(TargetRow {
                is_abstract: target.is_abstract,
                parents: self.tables.push_list(&raw_ids(&target.parents)),
                presets: self.tables.push_list(&raw_ids(&target.presets)),
                edits: self.tables.push(List::default()),
                patches: self.tables.push(List::default()),
            });
        }
        self.tables.set(root::TARGET_NAMES, names);
        self.tables.set_list(root::TARGETS, &rows);
    }

    fn presets(&mut self) {
        let presets = &self.definitions.presets;
        let names = self.namespace("preset", &Vec::from_iter(presets.ids().map(Item::Preset)));
        let mut rows = Vec::with_capacity(presets.len());
        for preset in presets.iter() {
            rows.push(PresetRow {
                parents: self.tables.push_list(&raw_ids(&preset.parents)),
                edits: self.tables.push(List::default()),
                key: self.tables.push_str(&ident::key(preset.header.ident_source().value)),
            });
        }
        self.tables.set(root::PRESET_NAMES, names);
        self.tables.set_list(root::PRESETS, &rows);
    }

    fn query(&mut self) {
        let (layout, Some(query)) = (self.layout, &self.definitions.query) else { return };
        let locate = |read| {
            query.scope.and_then(|scope| layout.slot(scope, read)).unwrap_or(layout.slots[read][0])
        };
        let row = self.expression(&query.condition, &locate);
        let row = self.tables.push(row);
        self.tables.set(root::QUERY, Some(row));
    }

    fn definition_columns(&mut self) {
        let (definitions, scopes) = (self.definitions, self.definitions.column_scopes);
        let columns = DefinitionColumns {
            attributes: scopes
                .attributes
                .map(|scope| self.columns(scope, definitions.attributes.len())),
            targets: scopes
                .targets
                .map(|scope| self.columns(scope, definitions.selectable_targets().count())),
            passes: scopes.passes.map(|scope| self.columns(scope, definitions.passes.len())),
        };
        self.tables.set(root::COLUMNS, columns);
    }
}
