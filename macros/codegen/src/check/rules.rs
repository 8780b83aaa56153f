//! Rules, and the scopes in which each holds.

use attrium_runtime::tables::{Expression, RuleRow, root};
use attrium_runtime::wording::{abridged, joined};

use super::Checker;
use crate::model::{self, Text};

impl Checker<'_, '_> {
    pub(super) fn rules(&mut self) {
        let rules = &self.model.rules;
        let names =
            self.namespace("rule", rules.iter().map(|rule| &rule.header), |_, _, _| String::new());
        let mut by_scope = vec![Vec::new(); self.model.scopes.len()];
        let rows = rules.iter().enumerate().map(|(id, rule)| {
            let (check, scopes) =
                rule.check.and_then(|text| self.rule(rule, text)).unwrap_or_default();
            scopes.iter().for_each(|&scope| by_scope[usize::from(scope)].push(id as u16));
            let message = rule.message.map(|message| self.tables.push_str(message));
            RuleRow {
                entry: names.entries.at(id),
                check,
                message,
                scopes: self.tables.push_list(&scopes),
            }
        });
        let rows: Vec<_> = rows.collect();
        let rows = self.tables.push_list(&rows);
        self.tables.set(root::RULES, rows);
        for (scope, rules) in (0..).zip(by_scope) {
            let rules = self.tables.push_list(&rules);
            self.edit_scope(scope, |row| row.rules = rules);
        }
    }

    fn rule(&mut self, rule: &model::Rule<'_>, text: Text<'_>) -> Option<(Expression, Vec<u8>)> {
        let check = self.expression(text, &rule.header)?;
        let tables = &self.tables;
        let attributes = tables.iter(check.attributes).map(|id| tables.attribute(id));
        let homes: Vec<u64> = attributes
            .clone()
            .map(|attribute| attribute.slots().map(|slot| 1 << slot.scope).sum())
            .collect();
        let holds_in = |&scope: &u8| {
            let in_sight = || {
                std::iter::successors(Some(scope), |&inner| tables.scope(inner).within)
                    .map(|scope| 1 << scope)
            };
            homes.iter().any(|home| home >> scope & 1 != 0) && {
                let in_sight: u64 = in_sight().sum();
                homes.iter().all(|home| home & in_sight != 0)
            }
        };
        let scopes: Vec<u8> = (0..self.model.scopes.len() as u8).filter(holds_in).collect();
        if !scopes.is_empty() {
            return Some((check, scopes));
        }
        if homes.is_empty() {
            return self.log.refuse(
                text.place,
                format!("{} fits no scope: it names no attribute", rule.header.title()),
            );
        }
        let homes = attributes.map(|attribute| {
            format!("`{}` is in `{}`", attribute.name(), joined(attribute.scope_names(), "` and `"))
        });
        self.log
            .error(
                text.place,
                format!("{} fits no scope: {}", rule.header.title(), abridged(homes, ", ")),
            )
            .help("a scope sees its own attributes and those of the scopes that it is `within`");
        None
    }
}
