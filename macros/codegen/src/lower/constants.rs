//! The strings and lists of the tables, each kept once.

use std::collections::HashMap;

use attrium_engine::data::{Data, Edit};
use attrium_engine::tables::{DataRow, EditRow, Heap, List, Tables, Type};

use crate::dynamic::Store;
use crate::model::Assignment;

#[derive(Default)]
pub(crate) struct Constants {
    /// What a slot holds to name each.
    bits: HashMap<Heap, u64>,
    /// In the order in which they were added.
    values: Vec<Heap>,
}

impl Constants {
    /// What a slot holds to name `value`.
    pub(crate) fn intern(&mut self, value: &Heap, tables: &mut Tables) -> u64 {
        if let Some(&bits) = self.bits.get(value) {
            return bits;
        }
        let bits = tables.push_constant(value);
        self.bits.insert(value.clone(), bits);
        self.values.push(value.clone());
        bits
    }

    /// Adds them all to tables that are as the first ones began, where the same bits then name them.
    pub(super) fn copy_to(&self, tables: &mut Tables) {
        for value in &self.values {
            tables.push_constant(value);
        }
    }

    /// The same data, in a form that changes only a store's words.
    pub(crate) fn in_words(&mut self, data: &Data, tables: &mut Tables) -> Data {
        match data {
            Data::Heap(value) => Data::Field(self.intern(value, tables)),
            _ => data.clone(),
        }
    }

    /// Makes a constant of each string and list that `store` has changed, so that its words say all.
    pub(crate) fn freeze(&mut self, store: &mut Store, tables: &mut Tables) {
        for (at, value) in std::mem::take(&mut store.changed).as_slice() {
            let bits = self.intern(value, tables);
            store.view_mut(tables).put_field(*at, Type::HEAP_BITS, bits);
        }
    }

    /// The same assignments, as edits that change only a store's words.
    pub(crate) fn edits(&mut self, assignments: &[Assignment], tables: &mut Tables) -> Vec<Edit> {
        let edit = |it: &Assignment| Edit {
            attribute: it.attribute.0,
            data: self.in_words(&it.data, tables),
        };
        assignments.iter().map(edit).collect()
    }
}

/// The rows of what [`Constants::edits`] gave.
pub(super) fn edit_rows(edits: &[Edit], tables: &mut Tables) -> List<EditRow> {
    let rows = Vec::from_iter(edits.iter().map(|edit| edit_row(edit, tables)));
    tables.push_list(&rows)
}

pub(super) fn edit_row(edit: &Edit, tables: &mut Tables) -> EditRow {
    let data = match &edit.data {
        &Data::Field(bits) => DataRow::Field(bits),
        Data::Members { replace, switches } => {
            DataRow::Members(*replace, tables.push_list(switches))
        }
        Data::Heap(_) | Data::Set(_) => {
            unreachable!("a written value is in words, or lists members")
        }
    };
    EditRow { attribute: edit.attribute, data }
}
