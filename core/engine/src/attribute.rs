//! One attribute: its name, its type and its slots.

use alloc::format;
use alloc::string::String;

use crate::scope::ScopeSet;
use crate::tables::{AttributeRow, Entry, FormulaRow, Slot, Tables, root};
use crate::wording::{Quoted, joined};
use crate::{Fault, FaultKind};

/// An attribute of some tables.
#[derive(Clone, Copy)]
pub struct AttributeRef<'t> {
    pub tables: &'t Tables,
    pub id: u16,
    pub row: AttributeRow,
}

impl<'t> AttributeRef<'t> {
    #[inline(always)]
    pub fn entry(self) -> Entry {
        self.tables.entry(self.tables.get(root::ATTRIBUTE_NAMES), self.id)
    }

    #[inline(always)]
    pub fn name(self) -> &'t str {
        self.tables.str(self.entry().name)
    }

    pub fn group(self) -> Option<&'t str> {
        self.row.group.map(|group| self.tables.str(group))
    }

    pub fn formula(self) -> Option<FormulaRow> {
        self.row.formula.map(|formula| self.tables.get(formula))
    }

    pub fn formula_text(self) -> Option<&'t str> {
        Some(self.tables.str(self.formula()?.expression?.text))
    }

    /// The attributes that its formula reads.
    pub fn formula_reads(self) -> impl Iterator<Item = u16> + 't {
        let expression = self.formula().and_then(|formula| formula.expression);
        let reads = expression.map(|expression| expression.reads).unwrap_or_default();
        self.tables.iter(reads).map(|read| read.attribute)
    }

    /// The fault for giving a value to an attribute with a `formula`.
    #[cold]
    pub fn read_only_fault(self) -> Fault {
        let formula = joined(self.formula_text().unwrap_or_default().lines().map(str::trim), " ");
        let message =
            format!("`{}` can't be given a value: it is always {}", self.name(), Quoted(&formula));
        self.fault(FaultKind::Value, message)
    }

    #[inline]
    pub fn slots(self) -> impl ExactSizeIterator<Item = Slot> + Clone + 't {
        self.tables.iter(self.row.slots)
    }

    #[inline(always)]
    pub fn slot(self, scope: u8) -> Option<Slot> {
        match self.row.first_slot? {
            first if first.scope == scope => Some(first),
            _ => self.slots().find(|slot| slot.scope == scope),
        }
    }

    pub fn scope_names(self) -> impl Iterator<Item = &'t str> + Clone {
        let scopes = self.slots().map(|slot| slot.scope).chain(self.constant_scopes().iter());
        scopes.map(move |scope| self.tables.scope_name(scope))
    }

    #[inline(always)]
    pub fn is_in(self, scopes: ScopeSet) -> bool {
        self.row.first_slot.is_some_and(|first| scopes.has(first.scope))
            || self.slots().any(|slot| scopes.has(slot.scope))
    }

    /// The fault for naming it where only `scopes` can be written.
    #[cold]
    pub fn out_of(self, scopes: ScopeSet) -> Fault {
        let (name, own) = (self.name(), joined(self.scope_names(), "` and `"));
        let is_column = |slot: Slot| self.tables.scope(slot.scope).is_column;
        let message = if self.slots().all(is_column)
            && scopes == ScopeSet::configuration(self.tables)
        {
            format!("`{name}` is a column of scope `{own}`, which is not part of a configuration")
        } else {
            let here = scopes.iter().map(|scope| self.tables.scope_name(scope));
            format!("`{name}` belongs to scope `{own}`, not to `{}`", joined(here, "` or `"))
        };
        self.fault(FaultKind::Name, message)
    }

    /// A fault about this attribute.
    #[cold]
    pub fn fault(self, kind: FaultKind, message: String) -> Fault {
        let mut fault = Fault::new(kind, message);
        self.blame(&mut fault);
        fault
    }

    /// Adds this attribute to those that `fault` is about.
    pub fn blame(self, fault: &mut Fault) {
        fault.details.attributes.push((self.id, self.name().into()));
    }
}
