//! The rows of attributes.

use attrium_codegen::ident::variant;
use attrium_codegen::model::TypeId;
use attrium_engine::tables::{Limits, Merge, Type, root};

use super::{Array, Writer, define_texts, row, text};

impl Writer<'_> {
    pub(super) fn attributes(&mut self) -> String {
        let (tables, mut limits) = (self.tables, Array::new("Limits", "kLimits"));
        let (mut constants, mut rows) = (Array::new("Constant", "kConstants"), Vec::new());
        for (attribute, id) in tables.iter(tables.get(root::ATTRIBUTES)).zip(0..=u16::MAX) {
            let (item_type, members) = match attribute.ty {
                Type::Bool => ("Bool".into(), None),
                Type::Int(int) | Type::Ints(int) => (variant(int.name()), None),
                Type::String | Type::Strings => ("String".into(), None),
                Type::Member(ty) | Type::Members(ty) => ("Member".into(), Some(ty)),
                Type::Set(ty) => ("Set".into(), Some(ty)),
            };
            let members = members.map(|ty| self.names.type_prefix(TypeId(ty)));
            let scope = tables.iter(attribute.slots).next().map(|slot| slot.scope);
            let constant = attribute.constant.map(|row| {
                let words = tables.attribute(id).constant_words().unwrap_or_default();
                let words = self.shared.numbers.add(words.iter().map(|&word| text::bits(word)));
                row![text::bits(tables.get(row).scopes), words]
            });
            rows.push(row![
                format!("Type::k{item_type}"),
                matches!(attribute.ty, Type::Ints(_) | Type::Strings | Type::Members(_)),
                if attribute.has_merge_key { merge(attribute.merge) } else { "{}".into() },
                attribute.has_merge_key,
                attribute.is_frozen,
                attribute.slots.len() > 1,
                scope.unwrap_or(u8::MAX),
                scope.map_or(0, |scope| self.positions[&(scope, id)]),
                members.map_or("nullptr".into(), |prefix| format!("&{prefix}_type")),
                limits.add(attribute.limits.map(|at| self.limits(attribute.ty, tables.get(at)))),
                constants.add(constant),
            ]);
        }
        self.out.extend([&limits, &constants].map(Array::definition));
        self.array("Attribute", "kAttributes", rows).pointer(0)
    }

    /// The name in SHOUTY_SNAKE_CASE that a variable may use, of each attribute and then each preset.
    pub(super) fn variables(&mut self) -> String {
        let tables = self.tables;
        let attributes = tables.iter(tables.get(root::ATTRIBUTES)).map(|row| row.key);
        let keys = attributes.chain(tables.iter(tables.get(root::PRESETS)).map(|row| row.key));
        define_texts("kVariable", &Vec::from_iter(keys.map(|key| tables.str(key))), &mut self.out)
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
