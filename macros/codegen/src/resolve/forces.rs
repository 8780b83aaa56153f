//! Forces: the attributes that each names, and the scopes in which its `when` is read.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use attrium_toml::in_order;

use super::Resolver;
use super::names::header;
use super::values::ForcedValues;
use crate::diagnostic::{Code, Subject};
use crate::keys::Key;
use crate::model::{AttributeId, Definitions, Force, Ty};
use crate::read::{Raw, Table, ValuesTable};
use crate::source::{Located, Place};

impl<'a> Resolver<'a, '_> {
    /// Adds the forces to `declared`, and gives their values as they are written.
    pub(super) fn forces(&mut self, declared: &mut Definitions) -> ForcedValues<'a> {
        let mut all_values = ForcedValues::default();
        for table in &self.syntax.forces {
            let mut when = self.condition(table, Key::ForceWhen, table.subject, declared);
            let values = self.forced_values(table, declared);
            let scopes = values.keys().map(|&id| declared.attributes[id].scopes[0]);
            let place = table.place_of(Key::ForceWhen).unwrap_or(table.place);
            let is_readable = BTreeSet::from_iter(scopes)
                .into_iter()
                .all(|scope| self.check_reads(scope, &when, table.subject, place, declared));
            if !is_readable {
                when.poison();
            }
            let attributes = values.keys().copied().collect();
            let id = declared.forces.push(Force { header: header(table), when, attributes });
            for &attribute in values.keys() {
                declared.attributes[attribute].forces.push(id);
            }
            all_values.push(values.into_values().collect());
        }
        all_values
    }

    /// The last value that a force and its extensions give each attribute that can be forced.
    fn forced_values(
        &mut self,
        force: &'a Table<'a>,
        declared: &Definitions,
    ) -> BTreeMap<AttributeId, Located<Raw<'a>>> {
        let (mut values, owner) = (BTreeMap::new(), force.subject);
        for &ValuesTable { table, source } in force.values(Key::Values) {
            let mut seen = HashMap::new();
            for (key, node) in in_order(table) {
                let (name, place) = (&**key.get_ref(), source.place(key.span()));
                let text = Located { value: name, place };
                let Some(id) = self.find(&self.names.attributes, text, owner) else { continue };
                if let Some(first) = seen.insert(id, name) {
                    let meant = &declared.attributes[id].header.name;
                    let message = format!("`{name}` and `{first}` both name `{meant}`: keep one");
                    self.log.error_in(Code::DuplicateDefinition, owner, place, &message);
                } else if self.check_forcible(id, owner, place, declared) {
                    values.insert(id, Located { value: Raw { node, source }, place });
                }
            }
        }
        values
    }

    /// Says whether a force may name an attribute, and reports it if not.
    fn check_forcible(
        &mut self,
        id: AttributeId,
        force: Subject<'_>,
        place: Place,
        declared: &Definitions,
    ) -> bool {
        let attribute = &declared.attributes[id];
        if attribute.ty == Ty::Error || attribute.scopes.is_empty() {
            self.log.mark_faulty(force);
            return false;
        }
        let Some((code, why)) = declared.why_unforcible(id) else { return true };
        let message = format!("`{}` can't be forced: {why}", attribute.header.name);
        self.log.error_in(code, force, place, &message);
        false
    }
}
