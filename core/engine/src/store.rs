//! The values of one scope: packed words, and the strings and lists that were changed.

use alloc::borrow::ToOwned;
use core::fmt;
use core::hash::{Hash, Hasher};

use crate::attribute::AttributeRef;
use crate::changed::Changed;
use crate::data::Data;
use crate::tables::{
    AttributeRow, Entry, Expression, FormulaRow, Heap, Rows, ScopeRow, Slot, Tables, Type, root,
};
use crate::target;
use crate::{Value, bits};

/// The high bits of a store's last word hold its target's number plus one, or zero for no target.
pub const TARGET_BITS: u32 = 16;

#[derive(Clone, Copy)]
pub struct StoreRef<'a> {
    pub tables: &'a Tables,
    pub scope: u8,
    pub words: &'a [u64],
    pub changed: &'a Changed,
}

impl<'a> StoreRef<'a> {
    #[inline]
    pub fn target(self) -> Option<u16> {
        let at = 64 * self.words.len() as u32 - TARGET_BITS;
        (self.field(at, TARGET_BITS) as u16).checked_sub(1)
    }

    pub fn scope_name(self) -> &'a str {
        self.tables.scope_name(self.scope)
    }

    /// The ids of its attributes, in declaration order.
    #[inline]
    pub fn ids(self) -> impl Iterator<Item = u16> + Clone + 'a {
        self.tables.iter(self.tables.scope(self.scope).attributes)
    }

    /// The ids of the attributes that are set, in declaration order.
    #[inline]
    pub fn set_ids(self) -> impl Iterator<Item = u16> + Clone + 'a {
        let (tables, scope) = (self.tables, self.tables.scope(self.scope));
        let (ids, first) = (scope.attributes, scope.first_flag as usize);
        let flags = bits::ones_within(self.words, first..first + ids.len());
        flags.map(move |flag| tables.item(ids, flag - first))
    }

    pub fn attributes(self) -> impl Iterator<Item = (AttributeRef<'a>, Slot)> + Clone {
        self.ids().filter_map(move |id| self.locate(id))
    }

    pub fn set_attributes(self) -> impl Iterator<Item = (AttributeRef<'a>, Slot)> + Clone {
        self.set_ids().filter_map(move |id| self.locate(id))
    }

    #[inline(always)]
    pub fn locate(self, id: u16) -> Option<(AttributeRef<'a>, Slot)> {
        let attribute = self.tables.attribute(id);
        Some((attribute, attribute.slot(self.scope)?))
    }

    /// The attribute that has `bit` in its value or its remembered value, or as its set flag. A bit
    /// of an input has none.
    #[inline(always)]
    pub fn owner_of(self, bit: u32) -> Option<(AttributeRef<'a>, Slot)> {
        let (tables, scope) = (self.tables, self.tables.scope(self.scope));
        let (list, position) = match bit.checked_sub(scope.first_flag) {
            Some(position) => (scope.attributes, position),
            None => {
                (scope.owners, bit.min(scope.first_bool) / 8 + bit.saturating_sub(scope.first_bool))
            }
        };
        self.locate(tables.item(list, position as usize))
    }

    #[inline]
    pub fn is_set(self, slot: Slot) -> bool {
        bits::get(self.words, slot.flag as usize)
    }

    /// Whether a formula decides its attribute, which it does until something gives that a value.
    #[inline]
    pub fn follows(self, formula: &FormulaRow) -> bool {
        self.followed(formula).is_some()
    }

    /// The expression of a formula, if its attribute follows it.
    #[inline]
    pub fn followed(self, formula: &FormulaRow) -> Option<Expression> {
        let is_given = formula.given.is_some_and(|given| bits::get(self.words, given as usize));
        formula.expression.filter(|_| !is_given)
    }

    pub fn follows_formula(self, attribute: AttributeRef<'_>) -> bool {
        attribute.formula().is_some_and(|formula| self.follows(&formula))
    }

    #[inline]
    pub fn field(self, at: u32, width: u32) -> u64 {
        bits::field(self.words, at as usize, width)
    }

    /// The `len` words of a set.
    #[inline]
    pub fn members(self, at: u32, len: usize) -> &'a [u64] {
        &self.words[at as usize / 64..][..len]
    }

    #[inline]
    pub fn text(self, at: u32) -> &'a str {
        match self.changed.get(at) {
            Some(Heap::String(text)) => text,
            _ => self.tables.constant_text(self.field(at, Type::HEAP_BITS)),
        }
    }

    #[inline]
    pub fn list(self, at: u32) -> &'a Heap {
        self.changed
            .get(at)
            .unwrap_or_else(|| &self.tables.lists[self.field(at, Type::HEAP_BITS) as usize])
    }

    /// A bool, integer or member as a number.
    #[inline(always)]
    pub fn number(self, ty: Type, slot: Slot) -> i128 {
        let raw = self.field(slot.value, self.tables.width(ty));
        match ty {
            Type::Int(int) => int.widen(raw),
            _ => raw.into(),
        }
    }

    #[inline(always)]
    pub fn value(self, ty: Type, slot: Slot) -> Value {
        let bits = || self.words[slot.value as usize / 64] >> (slot.value % 64);
        match ty {
            Type::Bool => Value::Bool(bits() & 1 != 0),
            Type::Int(int) => Value::Int(int.widen(bits())),
            _ => self.allocated_value(ty, slot.value),
        }
    }

    pub(crate) fn allocated_value(self, ty: Type, at: u32) -> Value {
        match ty {
            Type::String => Value::String(self.text(at).to_owned()),
            _ => self.data_at(ty, at).to_value(self.tables, ty),
        }
    }

    #[inline(always)]
    pub fn value_of(self, id: u16) -> Option<Value> {
        let attribute = self.tables.attribute(id);
        match attribute.slot(self.scope) {
            Some(slot) => Some(self.value(attribute.row.ty, slot)),
            None => self.constant_value(id),
        }
    }

    fn constant_value(self, id: u16) -> Option<Value> {
        let attribute = self.tables.attribute(id);
        attribute.constant_scopes().has(self.scope).then(|| attribute.constant_value())?
    }

    /// The data that would put this value in another store.
    #[inline(always)]
    pub fn data(self, ty: Type, slot: Slot) -> Data {
        self.data_at(ty, slot.value)
    }

    #[inline(always)]
    fn data_at(self, ty: Type, at: u32) -> Data {
        match ty {
            Type::Bool | Type::Int(_) | Type::Member(_) => {
                Data::Field(self.field(at, self.tables.width(ty)))
            }
            _ => self.allocated_data(ty, at),
        }
    }

    fn allocated_data(self, ty: Type, at: u32) -> Data {
        match ty {
            Type::String => Data::Heap(Heap::String(self.text(at).to_owned().into())),
            Type::Set(_) => {
                Data::Set(self.members(at, self.tables.width(ty) as usize / 64).to_vec())
            }
            _ => Data::Heap(self.list(at).clone()),
        }
    }

    /// Whether `slot` holds `data`, which is a whole value.
    #[inline]
    pub fn holds(self, ty: Type, slot: Slot, data: &Data) -> bool {
        match data {
            &Data::Field(bits) => self.field(slot.value, self.tables.width(ty)) == bits,
            Data::Heap(Heap::String(text)) => self.text(slot.value) == text,
            _ => self.data(ty, slot) == *data,
        }
    }

    /// Whether `slot` holds what `other_slot` of `other` does.
    pub fn has_same_value(self, ty: Type, slot: Slot, other: Self, other_slot: Slot) -> bool {
        let (at, other_at, width) = (slot.value, other_slot.value, self.tables.width(ty));
        match ty {
            Type::String => self.text(at) == other.text(other_at),
            Type::Set(_) => {
                self.members(at, width as usize / 64)
                    == other.members(other_at, width as usize / 64)
            }
            _ if ty.is_on_heap() => self.list(at) == other.list(other_at),
            _ => self.field(at, width) == other.field(other_at, width),
        }
    }

    /// Where its values, remembered values and inputs differ from those of `other`. It gives the
    /// bit of each bool, and the first bit of each other byte.
    pub fn differing_bits(self, other: Self) -> impl Iterator<Item = u32> + 'a {
        let ScopeRow { first_bool, first_flag, .. } = self.tables.scope(self.scope);
        // Comparing all but the last word at once is quick, and often settles it.
        let last = first_flag as usize / 64;
        let mut word = if self.words[..last] == other.words[..last] { last } else { 0 };
        let mut rest = self.words[word] ^ other.words[word];
        core::iter::from_fn(move || {
            while rest == 0 && word < last {
                word += 1;
                rest = self.words[word] ^ other.words[word];
            }
            let bit = 64 * word as u32 + rest.trailing_zeros();
            if rest == 0 || bit >= first_flag {
                return None;
            }
            let (start, width) = if bit < first_bool { (bit - bit % 8, 0xff) } else { (bit, 1) };
            rest &= !(width << (start % 64));
            Some(start)
        })
    }

    /// Whether each attribute has the same value in both, whoever gave it.
    pub fn has_same_values(self, other: Self) -> bool {
        // Only an attribute whose bits differ, or whose string or list one side owns, can have two.
        let is_same = |bit| {
            let owner = self.owner_of(bit);
            owner.is_none_or(|(it, slot)| self.has_same_value(it.row.ty, slot, other, slot))
        };
        let mut owned = self.changed.as_slice().iter().chain(other.changed.as_slice());
        self.differing_bits(other).all(is_same)
            && (self.changed == other.changed || owned.all(|&(bit, _)| is_same(bit)))
    }
}

/// Finds the name, the type and the slot of many attributes of one store. It holds the lists that
/// those are in, which a loop that writes to memory would otherwise have to find again each time.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    tables: &'a Tables,
    scope: u8,
    rows: Rows<'a, AttributeRow>,
    entries: Rows<'a, Entry>,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub fn of(StoreRef { tables, scope, .. }: StoreRef<'a>) -> Self {
        let (rows, names) = (tables.get(root::ATTRIBUTES), tables.get(root::ATTRIBUTE_NAMES));
        Self { tables, scope, rows: tables.rows(rows), entries: tables.rows(names.entries) }
    }

    #[inline(always)]
    pub fn name(&self, id: u16) -> &'a str {
        self.tables.str(self.entries.get(id.into()).name)
    }

    /// The store must have the attribute.
    #[inline(always)]
    pub fn place(&self, id: u16) -> (Type, Slot) {
        let attribute = AttributeRef { tables: self.tables, id, row: self.rows.get(id.into()) };
        (attribute.row.ty, attribute.slot(self.scope).expect("the store has the attribute"))
    }
}

/// A row of columns names a constant for each of its strings and lists, where an equal store that
/// was built at run time has changed ones. So stores of columns compare by what they hold.
impl PartialEq for StoreRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(attribute, slot): (AttributeRef<'_>, Slot)| {
            let remembered = self.tables.remembered_slot(slot);
            self.is_set(slot) == other.is_set(slot)
                && self.has_same_value(attribute.row.ty, remembered, *other, remembered)
                && self.follows_formula(attribute) == other.follows_formula(attribute)
                && self.has_same_value(attribute.row.ty, slot, *other, slot)
        };
        self.target() == other.target() && self.attributes().all(is_same)
    }
}

impl Hash for StoreRef<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for (attribute, slot) in self.attributes() {
            self.value(attribute.row.ty, slot).hash(state);
        }
    }
}

/// Shows the target, and each value that is set or that the target didn't give.
impl fmt::Debug for StoreRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tables, target) = (self.tables, self.target());
        let mut fields = f.debug_struct(self.scope_name());
        fields.field("target", &target.map(|id| tables.target_name(id)));
        for (attribute, slot) in self.attributes() {
            let (ty, value) = (attribute.row.ty, self.value(attribute.row.ty, slot));
            if self.holding_force(slot).is_some() {
                let remembered = self.value(ty, tables.remembered_slot(slot));
                fields
                    .field(attribute.name(), &format_args!("{value} (forced, else {remembered})"));
            } else if self.is_set(slot) {
                fields.field(attribute.name(), &format_args!("{value}"));
            } else if self.data(ty, slot) != target::base_data(tables, ty, slot, target) {
                fields.field(attribute.name(), &format_args!("{value} (computed)"));
            }
        }
        fields.finish()
    }
}

impl AttributeRef<'_> {
    /// Its value in a fresh store for `target`.
    pub fn value_for(self, target: Option<u16>) -> Value {
        if let Some(value) = self.constant_value() {
            return value;
        }
        // A target gives no columns.
        let configured = self.slots().find(|slot| !self.tables.scope(slot.scope).is_column);
        let slot = configured.unwrap_or_else(|| self.tables.item(self.row.slots, 0_u8));
        target::base_data(self.tables, self.row.ty, slot, target).to_value(self.tables, self.row.ty)
    }

    pub fn default_value(self) -> Value {
        self.value_for(None)
    }
}
