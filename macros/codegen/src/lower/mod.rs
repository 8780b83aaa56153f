//! From a registry to the tables that the engine runs on, in Rust and in C++.
//!
//! Lowering prepares whatever an operation would otherwise work out at run time: where each value
//! is, which formulas a write reaches and which can fail, the masks of a merge, a preset's words,
//! and names in sorted order.
//!
//! It has two steps, because only the engine can check the values that definitions give, and the
//! engine needs tables. [`declarations`] writes all the rows that need no value. `evaluate` works on
//! a copy of those, which it throws away. [`Declarations::with_values`] then appends the values. No
//! row is changed once it is written.

mod attributes;
mod batches;
mod constants;
mod constraints;
mod expression;
mod fallible;
mod flags;
mod forces;
mod formulas;
mod frozen;
mod help;
mod inputs;
mod layout;
mod lookup;
mod names;
mod pipelines;
mod policies;
mod presets;
mod scopes;
mod types;
mod values;

use std::collections::HashMap;

use attrium_engine::tables::{
    At, Columns, DefinitionColumns, PresetRow, Slot, Tables, TargetRow, Watch, root,
};

use crate::diagnostic::Log;
use crate::functions::{AllFunctions, Functions};
use crate::ident;
use crate::identifiers::Identifiers;
use crate::limits::{Budget, OverLimit};
use crate::model::{AttributeId, Definitions, Item, ScopeId, raw_ids};
pub(crate) use constants::Constants;
use layout::{Layout, Position};
pub(crate) use values::{StoreWords, write_subsets};

/// The tables of all that the definitions declare, with none of the values that they give.
pub(crate) struct Declarations {
    tables: Tables,
    pub(crate) functions: Functions,
}

impl Declarations {
    /// A copy of the tables, for the checker to add values to as it works them out.
    pub(crate) fn draft(&self, definitions: &Definitions) -> Tables {
        let Tables { text, data, strings, lists, .. } = &self.tables;
        let mut draft = Tables {
            text: text.clone(),
            data: data.clone(),
            strings: strings.clone(),
            lists: lists.clone(),
            code: self.functions.interpreted(),
            ..Tables::default()
        };
        frozen::reveal_names(definitions, &mut draft);
        draft
    }
}

struct Lowering<'d> {
    definitions: &'d Definitions,
    identifiers: &'d Identifiers,
    layout: Layout,
    watches: HashMap<(ScopeId, AttributeId), At<Watch>>,
    /// If so, a name may be defined twice.
    has_errors: bool,
    tables: Tables,
    functions: AllFunctions,
}

pub(crate) fn declarations(
    definitions: &Definitions,
    identifiers: &Identifiers,
    budget: &mut Budget,
    log: &mut Log,
) -> Result<Declarations, OverLimit> {
    let layout = Layout::new(definitions, budget, log)?;
    for (id, rule) in definitions.rules.entries().filter(|(_, rule)| rule.scopes.len() > 1) {
        // Each of its scopes has a function of its own.
        let words = rule.scopes.len() * rule.check.text.len();
        budget.reserve(words, definitions.subject(Item::Rule(id)), log)?;
    }
    let mut lowering = Lowering {
        definitions,
        identifiers,
        layout,
        watches: HashMap::new(),
        has_errors: log.has_errors(),
        tables: Tables::default(),
        functions: AllFunctions::default(),
    };

    let formulas = lowering.formulas();
    lowering.attributes(&formulas);
    lowering.frozen_names();
    lowering.scopes(&formulas);
    lowering.pipelines();
    // Only the checker and the command evaluate a `where` or a query.
    let generated = formulas.only_in_batches..lowering.functions.terms.len();
    lowering.types();
    lowering.query();
    lowering.targets();
    lowering.presets();
    lowering.definition_columns();
    lowering.tables.set(root::REQUIRES_TARGET, definitions.requires_target);

    let functions = Functions::new(lowering.functions, generated);
    let tables = Tables { code: functions.interpreted(), ..lowering.tables };
    Ok(Declarations { tables, functions })
}

impl Lowering<'_> {
    /// `scope` has the attribute, or remembers it.
    fn slot(&self, scope: ScopeId, attribute: AttributeId) -> Slot {
        let Position { value, flag, .. } = self.layout.position(scope, attribute);
        Slot { scope: scope.0, value, flag, watch: self.watches.get(&(scope, attribute)).copied() }
    }

    fn targets(&mut self) {
        let targets = &self.definitions.targets;
        let names = self.namespace("target", &Vec::from_iter(targets.ids().map(Item::Target)));
        let mut rows = Vec::with_capacity(targets.len());
        for target in targets.iter() {
            rows.push(TargetRow {
                is_abstract: target.is_abstract,
                parents: self.tables.push_list(&raw_ids(&target.parents)),
                presets: self.tables.push_list(&raw_ids(&target.presets)),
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
                key: self.tables.push_str(&ident::key(preset.header.ident_source().value)),
            });
        }
        self.tables.set(root::PRESET_NAMES, names);
        self.tables.set_list(root::PRESETS, &rows);
    }

    fn query(&mut self) {
        let (definitions, Some(query)) = (self.definitions, &self.definitions.query) else {
            return;
        };
        let locate = |read: AttributeId| {
            let scopes = &definitions.attributes[read].scopes;
            query.scope.filter(|scope| scopes.contains(scope)).unwrap_or(scopes[0])
        };
        let row = self.expression(&query.condition, &locate);
        let row = self.tables.push(row);
        self.tables.set(root::QUERY, Some(row));
    }

    /// Their tables of rows follow those of the types.
    fn definition_columns(&mut self) {
        let (scopes, first) = (self.definitions.column_scopes, self.definitions.types.len() as u32);
        let columns =
            |scope: Option<ScopeId>, table| scope.map(|it| Columns { scope: it.0, table });
        let columns = DefinitionColumns {
            attributes: columns(scopes.attributes, first),
            targets: columns(scopes.targets, first + 1),
            passes: columns(scopes.passes, first + 2),
        };
        self.tables.set(root::COLUMNS, columns);
    }
}
