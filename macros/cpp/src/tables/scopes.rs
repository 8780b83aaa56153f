//! The rows of scopes: their slots, formulas, forces, inputs, rules and masks.

use std::collections::HashMap;

use attrium_codegen::model::ScopeId;
use attrium_engine::tables::{Difference, List, Slot, Tables, root};

use super::{Array, Writer, braces, row, text};

/// The slots of a scope, each with its attribute: its own, and then those of its inputs.
pub(crate) fn slots(tables: &Tables, scope: u8) -> impl Iterator<Item = (u16, Slot)> {
    let row = tables.scope(scope);
    let own = tables.iter(row.attributes).map(move |id| {
        (id, tables.attribute(id).slot(scope).expect("a scope has a slot for each attribute"))
    });
    own.chain(tables.iter(row.inputs).map(|input| (input.attribute, input.copy)))
}

pub(super) fn slot_positions(tables: &Tables) -> HashMap<(u8, u16), usize> {
    let mut positions = HashMap::new();
    for scope in 0..tables.get(root::SCOPES).len() as u8 {
        for (position, (attribute, _)) in slots(tables, scope).enumerate() {
            positions.insert((scope, attribute), position);
        }
    }
    positions
}

impl Writer<'_> {
    pub(super) fn scopes(&mut self) -> String {
        let pointers = Vec::from_iter(self.names.scopes.ids().map(|id| self.scope(id)));
        self.array("const Scope*", "kScopes", pointers).span(0)
    }

    fn scope(&mut self, id: ScopeId) -> String {
        let (names, tables, scope) = (self.names, self.tables, self.tables.scope(id.0));
        let table = |table| names.scope_table(id, table);
        let words = braces([braces(tables.iter(tables.defaults(id.0)).map(text::bits))]);
        self.define(&format!("Words<{}>", scope.words), &table("defaults"), &words);
        let policies = scope.policies;
        let constrained_sets = tables.iter(scope.constrained_sets).map(|row| row.attribute);
        let mut watches = tables.iter(scope.inputs).filter_map(|input| input.copy.watch);
        let fields = row![
            self.stored_text(scope.name),
            id.0,
            row![format!("{}.at", table("defaults")), scope.words],
            self.slots(id),
            scope.attributes.len(),
            scope.first_bool,
            scope.first_flag,
            self.ids(scope.owners),
            self.slot_ids(id, tables.iter(scope.tracked)),
            self.slot_ids(id, tables.iter(scope.sets)),
            self.slot_ids(id, constrained_sets),
            self.rules(id),
            self.mask_functions(&table("rule_masks"), scope.rule_masks),
            self.formulas(id),
            self.batches(id),
            self.ids(scope.fallible),
            self.inputs(id),
            self.transfers(id),
            self.ids(scope.other_inputs),
            self.differences(&table("refused"), policies.refused),
            self.differences(&table("checked"), policies.checked),
            self.differences(&table("taken"), policies.taken),
            self.differences(&table("uncovered"), policies.uncovered),
            self.differences(&table("doubtful"), policies.doubtful),
            scope.is_column,
            scope.adopters != 0,
            watches.any(|watch| tables.get(watch).can_fail),
        ];
        self.define("Scope", &table("scope"), &fields)
    }

    /// The positions of the slots that a scope has for some attributes.
    fn slot_ids(&mut self, id: ScopeId, attributes: impl Iterator<Item = u16>) -> String {
        self.shared.ids.add_span(attributes.map(|attribute| self.positions[&(id.0, attribute)]))
    }

    fn slots(&mut self, id: ScopeId) -> String {
        let mut watches = Array::new("Watch", &self.names.scope_table(id, "watches"));
        let mut rows = Vec::new();
        for (attribute, slot) in slots(self.tables, id.0) {
            let watch = slot.watch.map(|at| self.tables.get(at)).map(|watch| {
                let own = watch.own.map_or(0, |position| u32::from(position) + 1);
                row![own, self.batch_set(watch.batches), watch.can_fail]
            });
            rows.push(row![attribute, slot.value, slot.flag, watches.add(watch)]);
        }
        self.out += &watches.definition();
        self.array("Slot", &self.names.scope_table(id, "slots"), rows).span(0)
    }

    fn rules(&mut self, id: ScopeId) -> String {
        let mut rows = Vec::new();
        for rule in self.tables.iter(self.tables.scope(id.0).rules) {
            rows.push(row![
                self.stored_text(rule.name),
                self.expression(rule.check),
                self.optional_text(rule.message),
                rule.is_warning,
            ]);
        }
        self.array("Rule", &self.names.scope_table(id, "rules"), rows).span(0)
    }

    fn formulas(&mut self, id: ScopeId) -> String {
        let (tables, mut rows) = (self.tables, Vec::new());
        let mut all_forces = Array::new("Force", &self.names.scope_table(id, "forces"));
        for formula in tables.iter(tables.scope(id.0).formulas) {
            let mut forces = Vec::new();
            for force in tables.iter(formula.forces) {
                forces.push(row![
                    self.stored_text(force.name),
                    self.expression(force.when),
                    text::bits(tables.row(root::FORCED_VALUES, force.value as usize)),
                    force.is_first,
                ]);
            }
            rows.push(row![
                self.positions[&(id.0, formula.attribute)],
                formula.batch,
                formula.expression.map_or("{}".into(), |it| self.expression(it)),
                formula.can_fail,
                formula.given.unwrap_or(0),
                all_forces.add_span(forces),
                if formula.forces.is_empty() { 0 } else { formula.remembered },
            ]);
        }
        self.out += &all_forces.definition();
        self.array("FormulaRow", &self.names.scope_table(id, "formulas"), rows).span(0)
    }

    fn batches(&mut self, id: ScopeId) -> String {
        let mut rows = Vec::new();
        for batch in self.tables.iter(self.tables.scope(id.0).batches) {
            rows.push(row![
                batch.first,
                batch.len,
                batch.can_be_held,
                batch.function.map_or("nullptr".into(), |function| format!("b{function}")),
                self.batch_set(batch.readers),
                self.ids(batch.watched),
            ]);
        }
        self.array("Batch", &self.names.scope_table(id, "batches"), rows).span(0)
    }

    /// A `Batches`.
    fn batch_set(&mut self, positions: List<u16>) -> String {
        let (first, later): (Vec<_>, Vec<_>) = self.tables.iter(positions).partition(|&it| it < 64);
        let mask = first.iter().fold(0, |mask, position| mask | 1 << position);
        row![text::bits(mask), self.shared.ids.add_span(later)]
    }

    fn inputs(&mut self, id: ScopeId) -> String {
        let mut rows = Vec::new();
        for input in self.tables.iter(self.tables.scope(id.0).inputs) {
            let outer = input.outer.scope;
            rows.push(row![outer, self.positions[&(outer, input.attribute)], input.has_flag]);
        }
        self.array("Input", &self.names.scope_table(id, "inputs"), rows).span(0)
    }

    fn transfers(&mut self, id: ScopeId) -> String {
        let (tables, mut rows) = (self.tables, Vec::new());
        let mut all_moves = Array::new("Move", &self.names.scope_table(id, "moves"));
        for transfer in tables.iter(tables.scope(id.0).transfers) {
            let moves =
                tables.iter(transfer.moves).map(|it| row![it.rotation, text::bits(it.mask)]);
            rows.push(row![
                transfer.outer,
                transfer.from,
                transfer.to,
                all_moves.add_span(moves),
                text::bits(transfer.mask),
                text::bits(transfer.batches),
            ]);
        }
        self.out += &all_moves.definition();
        self.array("Transfer", &self.names.scope_table(id, "transfers"), rows).span(0)
    }

    fn differences(&mut self, name: &str, rows: List<Difference>) -> String {
        let rows = self.tables.iter(rows).map(|it| {
            row![it.word, text::bits(it.gained), text::bits(it.lost), text::bits(it.owned)]
        });
        self.array("Difference", name, rows).span(0)
    }
}
