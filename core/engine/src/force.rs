//! Forced values: which force holds, and the value that it hides.
//!
//! An attribute that a force names has two places in a store. Its slot holds what every reader sees,
//! so a read costs nothing more. The other holds the remembered value, which is what the attribute
//! would be if no force held. A [`Writer`](crate::write::Writer) keeps the two in step.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::attribute::AttributeRef;
use crate::data::Data;
use crate::expression::{Frame, Undefined};
use crate::store::StoreRef;
use crate::tables::{ForceRow, FormulaRow, Slot, Tables, Type, root};
use crate::{Fault, FaultKind};

impl Tables {
    #[inline]
    pub fn has_forces(&self) -> bool {
        !self.get(root::FORCED_VALUES).is_empty()
    }

    /// The row of the attribute in `slot`, if a force names it.
    #[inline]
    fn forced_row(&self, slot: Slot) -> Option<FormulaRow> {
        let row = self.item(self.scope(slot.scope).formulas, self.get(slot.watch?).own?);
        (!row.forces.is_empty()).then_some(row)
    }

    /// The forces that name the attribute in `slot`.
    pub fn forces(&self, slot: Slot) -> impl Iterator<Item = ForceRow> {
        self.iter(self.forced_row(slot).map(|row| row.forces).unwrap_or_default())
    }

    /// Where to read the remembered value of `slot`. That is `slot` itself unless a force names it.
    #[inline]
    pub fn remembered_slot(&self, slot: Slot) -> Slot {
        self.forced_row(slot).map_or(slot, |row| row.remembered_slot())
    }

    /// The value that `force` gives its attribute, which is of type `ty`.
    pub fn forced_data(&self, ty: Type, force: &ForceRow) -> Data {
        let bits = self.row(root::FORCED_VALUES, force.value as usize);
        if ty.is_on_heap() { Data::Heap(self.constant(ty, bits)) } else { Data::Field(bits) }
    }
}

impl FormulaRow {
    #[inline]
    pub fn remembered_slot(&self) -> Slot {
        Slot { value: self.remembered, ..self.slot }
    }
}

impl<'t> AttributeRef<'t> {
    /// The attributes that the `when`s of its forces read. One may come up more than once.
    pub fn force_reads(self) -> impl Iterator<Item = u16> + 't {
        let tables = self.tables;
        let forces = self.slots().flat_map(move |slot| tables.forces(slot));
        forces.flat_map(move |force| tables.iter(force.when.reads)).map(|read| read.attribute)
    }
}

impl<'a> StoreRef<'a> {
    /// What `slot` would hold if no force did.
    pub fn remembered_data(self, ty: Type, slot: Slot) -> Data {
        self.data(ty, self.tables.remembered_slot(slot))
    }

    pub fn evaluate_when(self, force: &ForceRow) -> Result<bool, Undefined> {
        Frame::new(self.tables, &[self]).holds(force.when)
    }

    /// The force that decides the value of `slot`, which is the first that holds.
    pub fn holding_force(self, slot: Slot) -> Option<ForceRow> {
        self.tables.forces(slot).find(|force| self.evaluate_when(force) == Ok(true))
    }

    /// The value of each attribute that the `when` of a force names, for a message.
    pub fn values_read_by(self, force: &ForceRow) -> String {
        Frame::new(self.tables, &[self]).values(force.when)
    }

    /// The rows of those of its attributes that a force names.
    pub(crate) fn forced_rows(self) -> impl Iterator<Item = FormulaRow> + 'a {
        let rows = self.tables.iter(self.tables.scope(self.scope).formulas);
        rows.filter(|row| !row.forces.is_empty())
    }

    /// Adds a fault for each force of `row` whose `when` is undefined.
    pub(crate) fn add_undefined_forces(self, row: &FormulaRow, faults: &mut Vec<Fault>) {
        for force in self.tables.iter(row.forces).filter(|force| force.is_first) {
            if let Err(undefined) = self.evaluate_when(&force) {
                let name = self.tables.str(force.name);
                let mut message =
                    format!("the `when` of force `{name}` fails: it meets {undefined}");
                if !force.when.reads.is_empty() {
                    message += &format!(" ({})", self.values_read_by(&force));
                }
                let mut fault =
                    self.tables.attribute(row.attribute).fault(FaultKind::Formula, message);
                fault.details.force = Some(force.id);
                faults.push(fault);
            }
        }
    }

    /// A fault for each attribute that is set to one value, and forced to another.
    pub(crate) fn overruled_settings(self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for row in self.forced_rows().filter(|row| self.is_set(row.slot)) {
            let (ty, slot, remembered) = (row.ty, row.slot, row.remembered_slot());
            if !self.has_same_value(ty, slot, self, remembered)
                && let Some(force) = self.holding_force(slot)
            {
                let attribute = self.tables.attribute(row.attribute);
                let message = format!(
                    "`{}` is set to {}, but force `{}` makes it {}",
                    attribute.name(),
                    self.value(ty, remembered),
                    self.tables.str(force.name),
                    self.value(ty, slot),
                );
                faults.push(attribute.fault(FaultKind::Value, message));
            }
        }
        faults
    }
}
