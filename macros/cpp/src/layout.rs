//! The struct that holds a scope's values, and where the engine's words have each of its fields.

use std::cmp::Reverse;

use attrium_codegen::model::{Arena, AttributeId, Item, ScopeId, Ty};
use attrium_engine::store::Store;
use attrium_engine::tables;

use super::names::Names;

pub(super) type Layouts = Arena<ScopeId, Layout>;

pub(super) struct Layout {
    /// Its own attributes, and then the outer ones that it remembers.
    pub(super) slots: Vec<Slot>,
    /// Those with larger items come first, so no compiler pads between them.
    pub(super) fields: Vec<Field>,
    /// The set flags follow the fields.
    pub(super) flags_offset: usize,
}

pub(super) struct Slot {
    pub(super) attribute: AttributeId,
    pub(super) engine: tables::Slot,
    pub(super) offset: usize,
    /// Of the bool that says that a `default_formula` has been given a value.
    pub(super) given_offset: usize,
}

pub(super) struct Field {
    pub(super) name: String,
    pub(super) ty: Ty,
    pub(super) offset: usize,
    /// The bytes of the field, or of each word of a set.
    pub(super) size: usize,
    /// The words of a set, and otherwise 1.
    pub(super) len: usize,
    /// Where the engine's words have it.
    pub(super) bit: usize,
    pub(super) width: u32,
    slot: usize,
}

pub(super) fn of_scopes(names: &Names<'_>) -> Layouts {
    names.scopes.ids().map(|id| Layout::new(names, id)).collect()
}

impl Layout {
    fn new(names: &Names<'_>, scope: ScopeId) -> Self {
        let tables = &names.analysis.tables;
        let defaults = Store::defaults(tables, scope.0);
        let store = defaults.view(tables);
        let own = store.attributes().map(|(attribute, slot)| (attribute.id, slot));
        let (mut slots, mut fields) = (Vec::new(), Vec::new());
        for (id, engine) in own.chain(store.inputs().map(|input| (input.attribute, input.copy))) {
            let (attribute, slot) = (AttributeId(id), slots.len());
            let (name, ty) =
                (names.constant(Item::Attribute(attribute)), names.attributes[attribute].ty);
            let formula = store.locate(id).and_then(|(attribute, _)| attribute.formula());
            if let Some(given) = formula.and_then(|formula| formula.given) {
                fields.push(Field::new(format!("{name}_given"), Ty::Bool, given, 1, slot));
            }
            fields.push(Field::new(name, ty, engine.value, tables.width(ty.lowered()), slot));
            slots.push(Slot { attribute, engine, offset: 0, given_offset: 0 });
        }
        fields.sort_by_key(|field| Reverse(field.size));
        let mut offset = 0;
        for field in &mut fields {
            let slot = &mut slots[field.slot];
            if field.bit == slot.engine.value as usize {
                slot.offset = offset;
            } else {
                slot.given_offset = offset;
            }
            field.offset = offset;
            offset += field.size * field.len;
        }
        Self { slots, fields, flags_offset: offset }
    }

    pub(super) fn has_items(&self) -> bool {
        self.fields.iter().any(|field| field.ty.lowered().is_on_heap())
    }

    pub(super) fn declaration(&self, names: &Names<'_>, ident: &str) -> String {
        let mut out = format!("struct {ident} {{\n");
        for Field { name, ty, len, .. } in &self.fields {
            // Without the first `::`, GCC would search the fields so far for `std`.
            out += &match ty {
                Ty::Int(_) => format!("    ::{} {name};\n", names.value_type(*ty)),
                Ty::Set(_) => format!("    ::std::uint64_t {name}[{len}];\n"),
                _ if ty.lowered().is_on_heap() => format!("    ::std::uint32_t {name};\n"),
                _ => format!("    {} {name};\n", names.value_type(*ty)),
            };
        }
        out + &format!(
            "    ::std::uint8_t set_flags[{}];\n}};\n",
            self.slots.len().div_ceil(8).max(1)
        )
    }
}

impl Field {
    fn new(name: String, ty: Ty, bit: u32, bits: u32, slot: usize) -> Self {
        let (width, len) = (bits.min(64), bits.div_ceil(64) as usize);
        // The field of a string or a list holds a position.
        let size = if ty.lowered().is_on_heap() { 4 } else { width.div_ceil(8) as usize };
        Self { name, ty, offset: 0, size, len, bit: bit as usize, width, slot }
    }
}
