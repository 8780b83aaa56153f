//! The strings and lists of the tables, each kept once.

use std::collections::HashMap;

use attrium_engine::data::{Data, Edit};
use attrium_engine::store::Store;
use attrium_engine::tables::{DataRow, EditRow, Heap, Tables, Type};

use crate::model::Assignment;

#[derive(Default)]
pub(super) struct Constants {
    /// What a slot holds to name each.
    bits: HashMap<Heap, u64>,
}

impl Constants {
    /// What a slot holds to name `value`.
    pub(super) fn intern(&mut self, value: &Heap, tables: &mut Tables) -> u64 {
        if let Some(&bits) = self.bits.get(value) {
            return bits;
        }
        let bits = if let Heap::String(text) = value {
            let text = tables.push_str(text);
            tables.push(text).offset().into()
        } else {
            tables.constants.to_mut().push(value.clone());
            tables.constants.len() as u64 - 1
        };
        self.bits.insert(value.clone(), bits);
        bits
    }

    /// The same data, in a form that changes only a store's words.
    pub(super) fn in_words(&mut self, data: &Data, tables: &mut Tables) -> Data {
        match data {
            Data::Heap(value) => Data::Field(self.intern(value, tables)),
            _ => data.clone(),
        }
    }

    /// Makes a constant of each string and list that `store` has changed, so that its words say all.
    pub(super) fn freeze(&mut self, store: &mut Store, tables: &mut Tables) {
        for (at, value) in std::mem::take(&mut store.changed).as_slice() {
            let bits = self.intern(value, tables);
            store.view_mut(tables).put_field(*at, Type::HEAP_BITS, bits);
        }
    }

    /// The same assignments, as edits that change only a store's words.
    pub(super) fn edits(&mut self, assignments: &[Assignment], tables: &mut Tables) -> Vec<Edit> {
        let edit = |it: &Assignment| Edit {
            attribute: it.attribute.0,
            data: self.in_words(&it.data, tables),
        };
        assignments.iter().map(edit).collect()
    }
}

/// The rows of what [`Constants::edits`] gave.
pub(super) fn edit_rows(edits: &[Edit], tables: &mut Tables) -> Vec<EditRow> {
    let row = |edit: &Edit| {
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
    };
    edits.iter().map(row).collect()
}
