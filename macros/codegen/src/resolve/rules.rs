//! Rules, and the scopes in which each is checked.

use attrium_engine::wording::{abridged, joined};

use super::Resolver;
use super::names::header;
use crate::diagnostic::Code;
use crate::keys::Key;
use crate::model::{Arena, AttributeId, Definitions, Expression, Item, Rule, RuleId, ScopeId};
use crate::read::Table;

impl Resolver<'_, '_> {
    pub(super) fn rules(&mut self, declared: &Definitions) -> Arena<RuleId, Rule> {
        let mut rules = Arena::default();
        for table in &self.syntax.rules {
            let mut check = self.condition(table, Key::Check, table.subject, declared);
            let mut scopes = if check.is_valid() {
                self.rule_scopes(table, &check, declared)
            } else {
                Vec::new()
            };
            if scopes.iter().any(|&scope| declared.scopes[scope].holds_columns)
                && self.refuse_derived_columns(&check, table.subject, declared)
            {
                check.poison();
                scopes.clear();
            }
            let is_warning = table.text(Key::Level).is_some_and(|level| level.value == "warn");
            rules.push(Rule { header: header(table), check, scopes, is_warning });
        }
        rules
    }

    /// Each scope that has one of the rule's attributes, and can read the others.
    fn rule_scopes(
        &mut self,
        rule: &Table<'_>,
        check: &Expression,
        declared: &Definitions,
    ) -> Vec<ScopeId> {
        let mut owners: Vec<_> =
            check.reads.iter().flat_map(|&id| &declared.attributes[id].scopes).copied().collect();
        owners.sort_unstable();
        owners.dedup();
        let reads_all = |&scope: &ScopeId| {
            check.reads.iter().all(|&id| declared.nearest_scope(scope, id).is_some())
        };
        let scopes: Vec<_> = owners.iter().copied().filter(reads_all).collect();
        if !scopes.is_empty() || owners.iter().any(|&scope| self.has_unknown_outer(scope, declared))
        {
            return scopes;
        }

        let (subject, place) = (rule.subject, rule.place_of(Key::Check));
        if owners.is_empty() {
            self.log.error(
                Code::WrongScope,
                subject,
                place,
                format!("{subject} fits no scope: it names no attribute"),
            );
        } else {
            let places = abridged(check.reads.iter().map(|&id| whereabouts(id, declared)), ", ");
            self.log
                .error(
                    Code::WrongScope,
                    subject,
                    place,
                    format!("{subject} fits no scope: {places}"),
                )
                .help(SCOPE_HELP);
        }
        scopes
    }

    /// Whether `scope` may be within more scopes than the model says, since a `within` failed.
    pub(super) fn has_unknown_outer(&self, scope: ScopeId, declared: &Definitions) -> bool {
        declared
            .scope_chain(scope)
            .any(|scope| self.log.is_faulty(declared.subject(Item::Scope(scope))))
    }
}

pub(super) const SCOPE_HELP: &str =
    "a scope reads its own attributes and those of the scopes that it is `within`";

/// "`Size` is in `kernel`"
pub(super) fn whereabouts(id: AttributeId, declared: &Definitions) -> String {
    let attribute = &declared.attributes[id];
    let scopes = attribute.scopes.iter().map(|&scope| declared.name(Item::Scope(scope)));
    format!("`{}` is in `{}`", attribute.header.name, joined(scopes, "` and `"))
}
