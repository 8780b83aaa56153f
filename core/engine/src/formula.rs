//! The result of one formula, and why it fails if it does.

use alloc::borrow::ToOwned;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::attribute::AttributeRef;
use crate::data::Data;
use crate::expression::{Frame, Operand};
use crate::store::StoreRef;
use crate::tables::{Expression, FormulaRow, Heap, Tables, Type};
use crate::wording::Quoted;
use crate::{Fault, FaultKind, plain};

impl StoreRef<'_> {
    /// The result of the `expression` of a formula of this store's scope, or why it has none.
    #[inline]
    pub fn result(self, formula: &FormulaRow, expression: Expression) -> Result<Data, String> {
        let stores = [self];
        let frame = Frame::new(self.tables, &stores);
        match frame.evaluate(expression) {
            Ok(Operand { number, .. }) if formula.ty == Type::Bool => {
                Ok(Data::Field(number as u64))
            }
            Ok(operand) => self.tables.attribute(formula.attribute).admit_result(operand),
            Err(undefined) => Err(format!("it meets {undefined}")),
        }
    }

    /// A short cut for [`result`](Self::result), if that is a bool or an integer. It gives the bits
    /// and their width, or `None` if the formula has another type or fails.
    #[inline(always)]
    pub(crate) fn plain_result(
        self,
        formula: &FormulaRow,
        expression: Expression,
    ) -> Option<(u64, u32)> {
        let stores = [self];
        let number = || Some(Frame::new(self.tables, &stores).evaluate(expression).ok()?.number);
        match formula.ty {
            Type::Bool => Some((number()? as u64, 1)),
            Type::Int(int) => {
                let number = number()?;
                plain::is_admitted(self.tables, formula.attribute, int, number)
                    .then(|| (number as u64 & u64::MAX >> (64 - int.bits()), int.bits()))
            }
            _ => None,
        }
    }

    /// A fault for each formula that is followed and fails, and for each undefined `when` of a force.
    pub fn failing_formulas(self) -> Vec<Fault> {
        let (tables, mut faults) = (self.tables, Vec::new());
        let scope = tables.scope(self.scope);
        for formula in tables.iter(scope.fallible).map(|at| tables.item(scope.formulas, at)) {
            if let Some(expression) = self.followed(&formula)
                && let Err(why) = self.result(&formula, expression)
            {
                let attribute = tables.attribute(formula.attribute);
                let mut message = format!("the formula of `{}` fails: {why}", attribute.name());
                if !expression.reads.is_empty() {
                    message += &format!(" ({})", self.values_read(&formula));
                }
                faults.push(attribute.fault(FaultKind::Formula, message));
            }
            self.add_undefined_forces(&formula, &mut faults);
        }
        faults
    }

    /// The value of each attribute that a formula names, for a message.
    pub fn values_read(self, formula: &FormulaRow) -> String {
        let values = |expression| Frame::new(self.tables, &[self]).values(expression);
        formula.expression.map_or_else(String::new, values)
    }
}

impl AttributeRef<'_> {
    fn admit_result(self, Operand { number, text }: Operand<'_>) -> Result<Data, String> {
        match self.row.ty {
            Type::Int(int) => match self.admit_int(int, number) {
                Ok(()) => Ok(Data::Field(number as u64 & u64::MAX >> (64 - int.bits()))),
                Err(must_be) => Err(format!("its result must be {must_be}, not {number}")),
            },
            Type::Member(ty) if !self.tables.has_member(ty, number as u16) => {
                let subset = self.tables.type_name(self.row.ty);
                let name = self.tables.name(self.tables.ty(ty).members, number as u16);
                Err(format!("its result must be a member of the subset `{subset}`, not `{name}`"))
            }
            Type::String => match self.admit_str(text) {
                Ok(()) => Ok(Data::Heap(Heap::String(text.to_owned().into()))),
                Err(must_be) => Err(format!("its result must be {must_be}, not {}", Quoted(text))),
            },
            _ => Ok(Data::Field(number as u64)),
        }
    }
}

/// Some attributes, and all that their formulas and forces read at any depth. A formula counts only
/// if its attribute `follows` it.
pub fn with_sources(
    tables: &Tables,
    attributes: impl Iterator<Item = u16>,
    follows: &dyn Fn(AttributeRef<'_>) -> bool,
) -> BTreeSet<u16> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(attributes));
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            let attribute = tables.attribute(id);
            pending.extend(attribute.force_reads());
            if follows(attribute) {
                pending.extend(attribute.formula_reads());
            }
        }
    }
    found
}
