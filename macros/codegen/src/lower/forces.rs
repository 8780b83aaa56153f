//! The rows of forces. An attribute has one for each force that names it.

use std::collections::{BTreeMap, HashMap};

use attrium_engine::tables::{ForceRow, List};

use super::Lowering;
use crate::functions::Term;
use crate::model::{Arena, AttributeId, ForceId, ScopeId};

/// The term of each `when`, in each scope that reads it.
pub(super) type Whens = BTreeMap<(ForceId, ScopeId), Term>;

pub(super) struct Forces {
    /// The function of each `when`, in each scope that reads it.
    functions: BTreeMap<(ForceId, ScopeId), u32>,
    /// The position of each force's first value, among those of all forces.
    first_values: Arena<ForceId, u32>,
    /// The first row that each force has been given in each scope. Later ones share most of it.
    first_rows: HashMap<(ForceId, ScopeId), ForceRow>,
}

impl Lowering<'_> {
    pub(super) fn when_terms(&mut self) -> Whens {
        let (definitions, mut whens) = (self.definitions, Whens::new());
        for (id, force) in definitions.forces.entries() {
            for scope in force.attributes.iter().map(|&it| definitions.attributes[it].scopes[0]) {
                whens.entry((id, scope)).or_insert_with(|| self.term(&force.when, &|_| scope));
            }
        }
        whens
    }

    /// Whether the `when` of some force that names an attribute may be undefined.
    pub(super) fn has_fallible_force(&self, whens: &Whens, id: AttributeId) -> bool {
        let attribute = &self.definitions.attributes[id];
        attribute.forces.iter().any(|&force| whens[&(force, attribute.scopes[0])].may_be_undefined)
    }

    /// Adds the functions of every `when`. It writes no row, so slots need no watches yet.
    pub(super) fn force_functions(&mut self, whens: Whens) -> Forces {
        let mut functions = BTreeMap::new();
        for (key, term) in whens {
            functions.insert(key, self.functions.terms.len() as u32);
            self.functions.terms.push(term);
        }
        let (mut first_values, mut next) = (Arena::default(), 0);
        for force in self.definitions.forces.iter() {
            first_values.push(next);
            next += force.attributes.len() as u32;
        }
        Forces { functions, first_values, first_rows: HashMap::new() }
    }

    pub(super) fn force_rows(&mut self, forces: &mut Forces, id: AttributeId) -> List<ForceRow> {
        let (definitions, mut rows) = (self.definitions, Vec::new());
        let scope = definitions.attributes[id].scopes[0];
        for &force_id in &definitions.attributes[id].forces {
            let (force, key) = (&definitions.forces[force_id], (force_id, scope));
            let position = force.attributes.partition_point(|&other| other < id);
            let value = forces.first_values[force_id] + position as u32;
            if let Some(&first) = forces.first_rows.get(&key) {
                rows.push(ForceRow { value, is_first: false, ..first });
                continue;
            }
            let name = self.tables.push_str(&force.header.name);
            let when = self.expression_row(&force.when, forces.functions[&key], &|_| scope);
            let row = ForceRow { id: force_id.0, name, when, value, is_first: true };
            forces.first_rows.insert(key, row);
            rows.push(row);
        }
        self.tables.push_list(&rows)
    }
}
