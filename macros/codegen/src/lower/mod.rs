//! From definitions to the tables that the engine runs on.
//!
//! Lowering leaves room for the values, which only the engine can check. `evaluate` fills that in.

mod attributes;
mod expression;
mod layout;
mod names;
mod perfect_hash;
mod pipelines;
mod types;

use attrium_engine::tables::{List, RuleRow, Tables, TargetRow, root};

use crate::diagnostic::Log;
use crate::keys::Key;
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
    let layout = &Layout::new(definitions, budget, log)?;
    let mut lowering = Lowering {
        definitions,
        rust_names,
        layout,
        has_errors: log.has_errors(),
        tables: Tables::default(),
    };
    // The names of attributes come first, so that lookups share cache lines with the root.
    lowering.attributes();
    lowering.scopes();
    lowering.types();
    lowering.targets();
    lowering.rules();
    lowering.pipelines();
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
                edits: self.tables.push(List::default()),
                patches: self.tables.push(List::default()),
            });
        }
        self.tables.set(root::TARGET_NAMES, names);
        self.tables.set_list(root::TARGETS, &rows);
    }

    fn rules(&mut self) {
        let mut rows = Vec::with_capacity(self.definitions.rules.len());
        for rule in self.definitions.rules.iter() {
            rows.push(RuleRow {
                name: self.tables.push_str(&rule.header.name),
                check: self.expression(&rule.check),
                message: rule
                    .header
                    .note(Key::Message)
                    .map(|message| self.tables.push_str(message)),
                has_several_scopes: rule.scopes.len() > 1,
            });
        }
        self.tables.set_list(root::RULES, &rows);
    }
}
