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
use crate::tables::{Expression, FormulaRow, Heap, Tables, Type, root};
use crate::wording::Quoted;
use crate::{Fault, FaultKind, plain};

/// What the two places of an attribute with a formula or a force should hold.
pub(crate) struct PlainValue {
    pub(crate) width: u32,
    /// Its value if no force held.
    pub(crate) remembered: u64,
    pub(crate) bits: u64,
}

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

    /// A short cut for an attribute that is a bool, an integer or a member. It gives `None` for a
    /// string, and if the formula or a `when` may have failed.
    #[inline(always)]
    pub(crate) fn plain_value(self, formula: &FormulaRow) -> Option<PlainValue> {
        let (tables, stores) = (self.tables, [self]);
        let (frame, width) = (Frame::new(tables, &stores), tables.width(formula.ty));
        let remembered = match (self.followed(formula), formula.ty) {
            (_, Type::String) => return None,
            (None, _) => self.field(formula.remembered, width),
            (Some(_), Type::Member(_)) if formula.can_fail => return None,
            (Some(expression), ty) => {
                let number = frame.evaluate(expression).ok()?.number;
                let fits = |int| plain::is_admitted(tables, formula.attribute, int, number);
                ty.int().is_none_or(fits).then_some(number as u64)?
            }
        };
        let mut bits = remembered;
        // The first force that holds decides.
        for force in tables.iter(formula.forces).rev() {
            if frame.holds(force.when).ok()? {
                bits = tables.row(root::FORCED_VALUES, force.value as usize);
            }
        }
        Some(PlainValue { width, remembered, bits: bits & u64::MAX >> (64 - width) })
    }

    /// Whether [`failing_formulas`](Self::failing_formulas) may find any. It words nothing.
    #[inline(always)]
    pub(crate) fn may_have_failures(&self) -> bool {
        let scope = self.tables.scope(self.scope);
        for position in self.tables.iter(scope.fallible) {
            if self.plain_value(&self.tables.item(scope.formulas, position)).is_none() {
                return true;
            }
        }
        false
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
