//! Forces, which overrule the values of attributes while a condition holds.

use attrium_engine::data::Data;

use super::{AttributeId, Definitions, Expression, ForceId, Header, Item, Registry, Ty};
use crate::diagnostic::Code;

#[derive(Debug)]
pub struct Force {
    pub header: Header,
    /// It is read in the scope of each attribute that it decides.
    pub when: Expression,
    /// Those that its `values` name, in order of their ids.
    pub attributes: Vec<AttributeId>,
}

impl Definitions {
    /// Why no force may name an attribute, if none may.
    pub fn why_unforcible(&self, id: AttributeId) -> Option<(Code, &'static str)> {
        let attribute = &self.attributes[id];
        Some(match attribute.ty {
            Ty::Set(_) | Ty::Ints(_) | Ty::Strings | Ty::Members(_) => {
                (Code::TypeMismatch, "it is not a bool, an integer, a string or an enum")
            }
            _ if attribute.scopes.len() > 1 => (Code::WrongScope, "it has several scopes"),
            _ if !self.is_configured(id) => (Code::WrongScope, "it is a column"),
            _ if attribute.is_read_only() => (Code::InvalidValue, "it has a `formula`"),
            _ => return None,
        })
    }

    /// The formula of an attribute, and the `when` of each force that names it.
    pub fn deciding_expressions(&self, id: AttributeId) -> impl Iterator<Item = &Expression> {
        let attribute = &self.attributes[id];
        let conditions = attribute.forces.iter().map(|&force| &self.forces[force].when);
        attribute.formula.iter().map(|formula| &formula.expression).chain(conditions)
    }

    /// The attributes that its formula and its forces read. One may come up more than once.
    pub fn deciding_reads(&self, id: AttributeId) -> impl Iterator<Item = AttributeId> {
        self.deciding_expressions(id).flat_map(|expression| &expression.reads).copied()
    }
}

impl Registry {
    /// The value that a force gives one of the attributes that it names.
    pub fn forced_data(&self, force: ForceId, attribute: AttributeId) -> &Data {
        let assignments = self.assignments(Item::Force(force));
        &assignments[assignments.partition_point(|it| it.attribute < attribute)].data
    }
}
