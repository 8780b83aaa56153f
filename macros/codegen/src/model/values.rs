//! The values that the definitions give, as the engine has checked them.

use std::collections::HashMap;

use attrium_engine::Value;
use attrium_engine::data::Data;

use super::{Arena, AttributeId, Flags, Item, MemberId, Registry, TypeId};
use crate::source::Place;

#[derive(Debug, Default)]
pub struct Values {
    pub(crate) defaults: Arena<AttributeId, Data>,
    /// Of each target, preset and force that has `values`.
    pub(crate) assignments: HashMap<Item, Vec<Assignment>>,
    /// Of each definition that gives a column.
    pub(crate) columns: HashMap<Item, Vec<Assignment>>,
    pub(crate) members: Arena<TypeId, Vec<MemberId>>,
    pub(crate) flags: Flags,
}

/// One checked edit of one attribute.
#[derive(Debug)]
pub struct Assignment {
    pub attribute: AttributeId,
    pub data: Data,
    /// Where its key is.
    pub place: Place,
}

impl Registry {
    /// What an attribute holds with no target.
    pub fn default_data(&self, attribute: AttributeId) -> &Data {
        &self.values.defaults[attribute]
    }

    pub fn default_value(&self, attribute: AttributeId) -> Value {
        self.value(attribute, self.default_data(attribute))
    }

    /// The `values` that `item` itself gives, in order.
    pub fn assignments(&self, item: Item) -> &[Assignment] {
        self.values.assignments.get(&item).map_or(&[], Vec::as_slice)
    }

    /// The columns that `item` itself gives, in order.
    pub fn given_columns(&self, item: Item) -> &[Assignment] {
        self.values.columns.get(&item).map_or(&[], Vec::as_slice)
    }

    /// The members of an enum, a group or a subset, in order.
    pub fn members(&self, ty: TypeId) -> &[MemberId] {
        &self.values.members[ty]
    }

    pub fn flags(&self) -> &Flags {
        &self.values.flags
    }

    /// Data of an attribute, with its members by name.
    pub fn value(&self, attribute: AttributeId, data: &Data) -> Value {
        let name = |ty, member| self.member(TypeId(ty), MemberId(member)).header.name.as_str();
        data.named(self.attributes[attribute].ty.lowered(), &name)
    }
}
