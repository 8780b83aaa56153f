//! The rows of attributes.

use attrium_codegen::ident::variant;
use attrium_codegen::model::{Item, TypeId};
use attrium_engine::tables::{Limits, Merge, Type, root};

use super::{Array, Writer, row, text};

impl Writer<'_> {
    pub(super) fn attributes(&mut self) -> String {
        let (tables, mut limits) = (self.tables, Array::new("Limits", "kLimits"));
        let mut rows = Vec::new();
        for attribute in tables.iter(tables.get(root::ATTRIBUTES)) {
            let (item_type, members) = match attribute.ty {
                Type::Bool => ("Bool".into(), None),
                Type::Int(int) | Type::Ints(int) => (variant(int.name()), None),
                Type::String | Type::Strings => ("String".into(), None),
                Type::Member(ty) | Type::Members(ty) => ("Member".into(), Some(ty)),
                Type::Set(ty) => ("Set".into(), Some(ty)),
            };
            let members = members.map(|ty| self.names.constant(Item::Type(TypeId(ty))));
            rows.push(row![
                text::string_literal(tables.str(attribute.key)),
                format!("Type::k{item_type}"),
                matches!(attribute.ty, Type::Ints(_) | Type::Strings | Type::Members(_)),
                if attribute.has_merge_key { merge(attribute.merge) } else { "{}".into() },
                attribute.has_merge_key,
                members.map_or("nullptr".into(), |prefix| format!("&{prefix}_type")),
                limits.add(attribute.limits.map(|at| self.limits(attribute.ty, tables.get(at)))),
            ]);
        }
        self.out += &limits.definition();
        self.array("Attribute", "kAttributes", rows).pointer(0)
    }

    fn limits(&mut self, ty: Type, limits: Limits) -> String {
        let (tables, mut integers, mut texts) = (self.tables, Vec::new(), Vec::new());
        for position in tables.iter(limits.sorted).map(|position| position as usize) {
            match ty.int() {
                Some(_) => integers.push(text::wide_integer(tables.item(limits.ints, position))),
                None => texts.push(self.stored_text(tables.item(limits.strings, position))),
            }
        }
        let (least, most) = ty.int().map_or((0, 0), |int| (int.min(), int.max()));
        row![
            text::wide_integer(limits.min.unwrap_or(least)),
            text::wide_integer(limits.max.unwrap_or(most)),
            self.shared.integers.add_span(integers),
            self.shared.texts.add_span(texts),
        ]
    }
}

pub(super) fn merge(policy: Merge) -> String {
    format!("Merge::k{}", variant(policy.name()))
}
