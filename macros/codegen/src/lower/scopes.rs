//! The rows of scopes, and of the rules that each checks.

use attrium_engine::tables::{RuleRow, ScopeRow, root};

use super::formulas::Formulas;
use super::inputs::Inputs;
use super::{Lowering, constraints};
use crate::keys::Key;
use crate::model::{Arena, Item, ScopeId, Ty, raw_ids};

impl Lowering<'_> {
    pub(super) fn scopes(&mut self, formulas: &Formulas) {
        let (definitions, rules) = (self.definitions, self.rules());
        let mut adopters: Arena<ScopeId, u64> = vec![0; definitions.scopes.len()].into();
        for (id, scope) in definitions.scopes.entries() {
            for input in &scope.inputs {
                adopters[input.outer] |= 1 << id.0;
            }
        }
        let violations = definitions.types.iter().map(constraints::violations).collect();
        let mut rows = Vec::new();
        for (id, scope) in definitions.scopes.entries() {
            let mut sets = scope.attributes.clone();
            sets.retain(|&id| matches!(definitions.attributes[id].ty, Ty::Set(_)));
            let mut tracked = scope.attributes.clone();
            tracked.retain(|&id| definitions.attributes[id].is_tracked);
            tracked.sort_by_key(|&id| definitions.name(Item::Attribute(id)));
            let (first_bool, owners) = self.layout.owners(id, definitions);
            let Inputs { inputs, transfers, other_inputs } = self.inputs(id, formulas.batches[id]);
            rows.push(ScopeRow {
                name: self.tables.push_str(&scope.header.name),
                within: scope.within.map(|outer| outer.0),
                is_column: scope.holds_columns,
                attributes: self.tables.push_list(&raw_ids(&scope.attributes)),
                words: self.layout.words[id] as u32,
                first_flag: self.layout.first_flags[id],
                first_bool,
                owners: self.tables.push_list(&raw_ids(&owners)),
                tracked: self.tables.push_list(&raw_ids(&tracked)),
                sets: self.tables.push_list(&raw_ids(&sets)),
                constrained_sets: self.constrained_sets(id, &sets, &violations),
                rules: self.tables.push_list(&rules[id]),
                rule_masks: self.masks(&Vec::from_iter(rules[id].iter().map(|rule| rule.check))),
                formulas: formulas.of_scope[id],
                batches: formulas.batches[id],
                inputs,
                transfers,
                other_inputs,
                adopters: adopters[id],
                fallible: formulas.fallible[id],
                policies: self.policy_masks(id),
            });
        }
        self.tables.set_list(root::SCOPES, &rows);
        let checks =
            |row: &ScopeRow| row.fallible.len() + row.constrained_sets.len() + row.rules.len();
        self.tables.set(root::CAN_BE_INVALID, rows.iter().any(|row| checks(row) != 0));

        let mut ids = Vec::from_iter(definitions.scopes_outermost_first().iter().map(|id| id.0));
        self.tables.set_list(root::SCOPES_OUTERMOST_FIRST, &ids);
        ids.sort_by_key(|&id| definitions.name(Item::Scope(ScopeId(id))));
        self.tables.set_list(root::SCOPES_BY_NAME, &ids);
    }

    fn rules(&mut self) -> Arena<ScopeId, Vec<RuleRow>> {
        let definitions = self.definitions;
        let mut rows: Arena<ScopeId, _> = vec![Vec::new(); definitions.scopes.len()].into();
        for (id, rule) in definitions.rules.entries() {
            let name = self.tables.push_str(&rule.header.name);
            let message =
                rule.header.note(Key::Message).map(|message| self.tables.push_str(message));
            for &scope in &rule.scopes {
                let locate = |read| {
                    let nearest = definitions.nearest_scope(scope, read);
                    nearest.expect("a rule's scopes can read its attributes")
                };
                rows[scope].push(RuleRow {
                    id: id.0,
                    name,
                    check: self.expression(&rule.check, &locate),
                    message,
                    has_several_scopes: rule.scopes.len() > 1,
                    is_warning: rule.is_warning,
                });
            }
        }
        rows
    }
}
