//! The instructions of each opcode, so that a pass visits only those that concern it.

use attrium_defs::Opcode;

use super::{InstructionId, Module};

pub(super) struct ByOpcode {
    /// Each opcode that has been used, with its instructions, oldest first. Destroyed ones stay.
    lists: Vec<(Opcode, Vec<InstructionId>)>,
    /// Where each opcode is in `lists`.
    places: [Option<u16>; Opcode::ALL.len()],
}

impl ByOpcode {
    pub(super) fn new() -> Self {
        Self { lists: Vec::new(), places: [None; Opcode::ALL.len()] }
    }

    pub(super) fn add(&mut self, opcode: Opcode, instruction: InstructionId) {
        let place = *self.places[opcode as usize].get_or_insert_with(|| {
            self.lists.push((opcode, Vec::with_capacity(16)));
            self.lists.len() as u16 - 1
        });
        self.lists[usize::from(place)].1.push(instruction);
    }
}

impl Module {
    /// The live instructions that pass a test, oldest first, as a list that outlasts edits.
    pub(crate) fn instructions_where(&self, test: impl Fn(Opcode) -> bool) -> Vec<InstructionId> {
        let mut found = Vec::new();
        for (opcode, list) in &self.by_opcode.lists {
            if test(*opcode) {
                found.extend_from_slice(list);
            }
        }
        found.retain(|&it| self[it].parent.is_some());
        // The stable sort merges runs that are in order already.
        found.sort();
        found
    }

    /// Whether any live instruction passes a test.
    pub(crate) fn has_any(&self, test: impl Fn(Opcode) -> bool) -> bool {
        self.by_opcode
            .lists
            .iter()
            .any(|(opcode, list)| test(*opcode) && list.iter().any(|&it| self[it].parent.is_some()))
    }
}
