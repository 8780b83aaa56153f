//! The values of one scope: packed words, and the strings and lists that were changed.

use alloc::borrow::{Cow, ToOwned};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::attribute::{Attribute, Reach};
use super::bits;
use super::edit::Data;
use super::report::Report;
use super::text;
use crate::Value;
use crate::tables::{Heap, Slot, Str, Tables, Type, root};

/// A store. `W` is an array of words in generated code, and a `Vec` elsewhere.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Store<W> {
    pub words: W,
    pub side: Side,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Side {
    pub scope: u8,
    pub target: Option<u16>,
    /// The strings and lists that differ from the constant that their slot names, sorted by
    /// slot. Equal stores thus have equal fields, and a fresh store allocates nothing.
    pub changed: Cow<'static, [(u32, Heap)]>,
}

impl<W> Store<W> {
    pub const fn from_parts(scope: u8, words: W, changed: &'static [(u32, Heap)]) -> Self {
        let side = Side { scope, target: None, changed: Cow::Borrowed(changed) };
        Self { words, side }
    }
}

impl<W: AsRef<[u64]> + AsMut<[u64]>> Store<W> {
    #[inline]
    pub fn view<'a>(&'a self, tables: &'a Tables) -> StoreRef<'a> {
        StoreRef { tables, words: self.words.as_ref(), side: &self.side }
    }

    #[inline]
    pub fn view_mut<'a>(&'a mut self, tables: &'a Tables) -> StoreMut<'a> {
        StoreMut { tables, words: self.words.as_mut(), side: &mut self.side }
    }
}

impl Store<Vec<u64>> {
    /// The columns of a table's member, which has these `values`.
    pub fn of_columns(tables: &Tables, scope: u8, values: Str) -> Self {
        let mut store = Self::defaults(tables, scope);
        let edits =
            text::edits(tables, Reach::only(scope), tables.str(values), &mut Report::default());
        edits.iter().for_each(|edit| edit.apply(&mut [store.view_mut(tables)]));
        store
    }

    pub fn defaults(tables: &Tables, scope: u8) -> Self {
        Self::from_parts(scope, tables.iter(tables.scope(scope).defaults).collect(), &[])
    }
}

#[derive(Clone, Copy)]
pub struct StoreRef<'a> {
    pub tables: &'a Tables,
    pub words: &'a [u64],
    pub side: &'a Side,
}

impl<'a> StoreRef<'a> {
    pub fn to_store(self) -> Store<Vec<u64>> {
        Store { words: self.words.to_vec(), side: self.side.clone() }
    }

    pub fn scope_name(self) -> &'a str {
        self.tables.scope_name(self.side.scope)
    }

    /// Its attributes, in declaration order.
    pub fn attributes(self) -> impl Iterator<Item = (Attribute<'a>, Slot)> + Clone {
        let ids = self.tables.iter(self.tables.scope(self.side.scope).attributes);
        ids.filter_map(move |id| self.locate(id))
    }

    pub fn locate(self, id: u16) -> Option<(Attribute<'a>, Slot)> {
        let attribute = self.tables.attribute(id);
        Some((attribute, attribute.slot(self.side.scope)?))
    }

    #[inline]
    pub fn is_set(self, slot: Slot) -> bool {
        bits::get(self.words, slot.flag as usize)
    }

    #[inline]
    pub fn field(self, at: u32, width: u32) -> u64 {
        bits::field(self.words, at as usize, width)
    }

    /// The `len` words of a set.
    #[inline]
    pub fn set(self, at: u32, len: usize) -> &'a [u64] {
        &self.words[at as usize / 64..][..len]
    }

    #[inline]
    pub fn heap(self, at: u32) -> &'a Heap {
        match self.side.changed.binary_search_by_key(&at, |change| change.0) {
            Ok(index) => &self.side.changed[index].1,
            Err(_) => self.constant(at),
        }
    }

    #[inline]
    fn constant(self, at: u32) -> &'a Heap {
        &self.tables.constants[self.field(at, Type::HEAP_BITS) as usize]
    }

    /// A bool, integer or member as a number.
    pub fn number(self, ty: Type, slot: Slot) -> i128 {
        let raw = self.field(slot.value, self.tables.width(ty));
        match ty {
            Type::Int(int) => int.widen(raw),
            _ => raw.into(),
        }
    }

    pub fn value(self, ty: Type, slot: Slot) -> Value {
        self.data(ty, slot).to_value(self.tables, ty)
    }

    pub fn value_of(self, id: u16) -> Option<Value> {
        self.locate(id).map(|(attribute, slot)| self.value(attribute.row.ty, slot))
    }

    /// The data that would put this value in another store.
    pub fn data(self, ty: Type, slot: Slot) -> Data {
        match ty {
            Type::Bool | Type::Int(_) | Type::Member(_) => {
                Data::Field(self.field(slot.value, self.tables.width(ty)))
            }
            Type::Set(id) => Data::Members {
                replace: true,
                switches: bits::ones(self.set(slot.value, self.tables.group(id).words()))
                    .map(|member| (member, true))
                    .collect(),
            },
            Type::String | Type::Ints(_) | Type::Strings => {
                Data::Heap(self.heap(slot.value).clone())
            }
        }
    }

    /// The attributes that are set, in the text syntax.
    pub fn to_text(self) -> String {
        let set = self.attributes().filter(|&(_, slot)| self.is_set(slot));
        let items = set.map(|(attribute, slot)| match self.value(attribute.row.ty, slot) {
            Value::Bool(true) => attribute.name().to_owned(),
            value => [attribute.name(), &value.to_string()].join("="),
        });
        crate::wording::joined(items, ", ")
    }
}

/// Shows the target, and each value that is set or that the target didn't give.
impl fmt::Debug for StoreRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut base = self.to_store();
        base.view_mut(self.tables).reset(self.side.target);
        let mut fields = f.debug_struct(self.scope_name());
        let targets = self.tables.get(root::TARGET_NAMES);
        fields.field("target", &self.side.target.map(|id| self.tables.name(targets, id)));
        for (attribute, slot) in self.attributes() {
            let value = self.value(attribute.row.ty, slot);
            if self.is_set(slot) {
                fields.field(attribute.name(), &format_args!("{value}"));
            } else if value != base.view(self.tables).value(attribute.row.ty, slot) {
                fields.field(attribute.name(), &format_args!("{value} (computed)"));
            }
        }
        fields.finish()
    }
}

pub struct StoreMut<'a> {
    pub tables: &'a Tables,
    pub words: &'a mut [u64],
    pub side: &'a mut Side,
}

impl StoreMut<'_> {
    #[inline]
    pub fn view(&self) -> StoreRef<'_> {
        StoreRef { tables: self.tables, words: self.words, side: self.side }
    }

    #[inline]
    pub fn mark(&mut self, flag: u32, is_set: bool) {
        bits::put(self.words, flag as usize, is_set);
    }

    #[inline]
    pub fn put_field(&mut self, at: u32, width: u32, value: u64) {
        bits::put_field(self.words, at as usize, width, value);
    }

    #[inline]
    pub fn set_mut(&mut self, at: u32, len: usize) -> &mut [u64] {
        &mut self.words[at as usize / 64..][..len]
    }

    pub fn put_heap(&mut self, at: u32, value: Heap) {
        let differs = *self.view().constant(at) != value;
        let changed = &mut self.side.changed;
        match (changed.binary_search_by_key(&at, |change| change.0), differs) {
            (Ok(index), true) => changed.to_mut()[index].1 = value,
            (Ok(index), false) => drop(changed.to_mut().remove(index)),
            (Err(index), true) => changed.to_mut().insert(index, (at, value)),
            (Err(_), false) => {}
        }
    }

    /// Writes a value that has been checked, and leaves its flag alone.
    #[inline]
    pub fn write(&mut self, ty: Type, at: u32, data: &Data) {
        match (data, ty) {
            (&Data::Field(value), _) => self.put_field(at, self.tables.width(ty), value),
            (Data::Heap(value), _) => self.put_heap(at, value.clone()),
            (Data::Members { replace, switches }, Type::Set(id)) => {
                self.switch_members(id, at, *replace, switches);
            }
            (Data::Members { .. }, _) => unreachable!("only a set has members"),
        }
    }

    fn switch_members(&mut self, ty: u16, at: u32, replace: bool, switches: &[(u16, bool)]) {
        let group = self.tables.group(ty);
        let set = self.set_mut(at, group.words());
        if replace {
            set.fill(0);
        }
        switches.iter().for_each(|&(member, on)| group.switch(set, member, on));
    }

    /// Makes it a fresh store for `target`.
    pub fn reset(&mut self, target: Option<u16>) {
        self.side.target = target;
        self.side.changed = Cow::Borrowed(&[]);
        self.tables.fill_words(self.side.scope, target, self.words);
    }

    /// Gives an attribute its target's value again.
    pub fn unset(&mut self, ty: Type, value: u32, flag: u32) {
        self.mark(flag, false);
        if let Type::String | Type::Ints(_) | Type::Strings = ty {
            return self.put_heap(value, self.view().constant(value).clone());
        }
        let width = self.tables.width(ty);
        for at in (value..value + width).step_by(64) {
            let word = self.tables.base_word(self.side.scope, self.side.target, at / 64);
            self.put_field(at, width.min(64), word >> (at % 64));
        }
    }
}

impl Attribute<'_> {
    pub fn default_value(self) -> Value {
        let slot = self.tables.item(self.row.slots, 0_u8);
        let defaults = self.tables.scope(slot.scope).defaults;
        // A store of just the words that hold the value keeps this independent of the scope's size.
        let first = slot.value as usize / 64;
        let len = self.tables.width(self.row.ty).div_ceil(64) as usize;
        let words: Vec<u64> =
            (first..first + len).map(|word| self.tables.item(defaults, word)).collect();
        let slot = Slot { value: slot.value % 64, ..slot };
        Store::from_parts(slot.scope, words, &[]).view(self.tables).value(self.row.ty, slot)
    }
}
