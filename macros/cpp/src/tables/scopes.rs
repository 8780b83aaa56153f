//! The tables of attributes and scopes.

use std::collections::HashMap;

use attrium_codegen::ident::variant;
use attrium_codegen::model::{Attribute, AttributeId, Item, ScopeId, Ty};
use attrium_engine::Value;
use attrium_engine::store::Store;
use attrium_engine::tables::Merge;

use super::enums::merge;
use super::{Array, Writer, row, text};

impl Writer<'_> {
    pub(super) fn attributes(&mut self) -> String {
        let (names, mut limits) = (self.names, Array::new("Limits", "kLimits"));
        let mut rows = Vec::new();
        for (id, attribute) in names.attributes.entries() {
            let item_type = match attribute.ty {
                Ty::Bool | Ty::Error => "Bool".into(),
                Ty::Int(int) | Ty::Ints(int) => variant(int.name()),
                Ty::String | Ty::Strings => "String".into(),
                Ty::Member(_) | Ty::Members(_) => "Member".into(),
                Ty::Set(_) => "Set".into(),
            };
            let members = attribute.ty.type_id().map(|ty| names.constant(Item::Type(ty)));
            rows.push(row![
                text::string_literal(names.analysis.identifiers.key(id)),
                format!("Type::k{item_type}"),
                matches!(attribute.ty, Ty::Ints(_) | Ty::Strings | Ty::Members(_)),
                if attribute.merge == Merge::Keep { "{}".into() } else { merge(attribute.merge) },
                members.map_or("nullptr".into(), |prefix| format!("&{prefix}_type")),
                limits.add((!attribute.limits.is_empty()).then(|| self.limits(attribute))),
            ]);
        }
        self.out += &limits.definition();
        self.array("Attribute", "kAttributes", rows).pointer(0)
    }

    fn limits(&mut self, attribute: &Attribute) -> String {
        let (mut integers, mut texts) = (Vec::new(), Vec::new());
        for choice in attribute.choices() {
            match choice {
                Value::Int(int) => integers.push(text::wide_integer(int)),
                Value::String(text) => texts.push(text),
                _ => unreachable!("`one_of` holds integers or strings"),
            }
        }
        texts.sort_unstable();
        let texts = Vec::from_iter(texts.iter().map(|text| self.text(text)));
        let (least, most) = attribute.range().unwrap_or(0..=0).into_inner();
        row![
            text::wide_integer(least),
            text::wide_integer(most),
            self.shared.integers.add_span(integers),
            self.shared.texts.add_span(texts),
        ]
    }

    pub(super) fn scopes(&mut self) -> String {
        let names = self.names;
        let mut outermost_first = Vec::from_iter(names.scopes.ids());
        outermost_first.sort_by_key(|&id| names.scope_chain(id).count());
        for id in outermost_first {
            self.scope(id);
        }
        let pointers = names.scopes.ids().map(|id| format!("&{}", names.scope_table(id, "scope")));
        self.array("const Scope*", "kScopes", pointers).span(0)
    }

    fn scope(&mut self, id: ScopeId) {
        let (names, scope, layout) = (self.names, &self.names.scopes[id], &self.layouts[id]);
        let table = |table| names.scope_table(id, table);
        let attribute = |slot: usize| &names.attributes[scope.attributes[slot]];
        let slots = 0..scope.attributes.len();
        let mut tracked = Vec::from_iter(slots.clone().filter(|&at| attribute(at).is_tracked));
        tracked.sort_by_key(|&at| &attribute(at).header.name);
        let sets = slots.filter(|&at| matches!(attribute(at).ty, Ty::Set(_)));
        let rules = names.rules.ids().filter(|&rule| names.rules[rule].scopes.contains(&id));
        let inputs = scope.inputs.iter().map(|input| row![input.outer.0, input.has_flag]);
        let defaults = self.fields(id, &Store::defaults(&names.analysis.tables, id.0).words);
        let fields = row![
            self.text(&scope.header.name),
            id.0,
            self.define(&table("fields"), &table("defaults"), &defaults),
            format!("sizeof({})", table("fields")),
            layout.flags_offset,
            self.slots(id),
            scope.attributes.len(),
            self.shared.ids.add_span(tracked),
            self.shared.ids.add_span(sets),
            self.ids(rules),
            self.formulas(id),
            self.array("Input", &table("inputs"), inputs).span(0),
            scope.within.map_or("nullptr".into(), |outer| format!(
                "&{}",
                names.scope_table(outer, "scope")
            )),
            scope.holds_columns,
        ];
        self.define("Scope", &table("scope"), &fields);
    }

    fn slots(&mut self, id: ScopeId) -> String {
        let names = self.names;
        let (mut formulas, mut readers) = (HashMap::new(), HashMap::<AttributeId, Vec<_>>::new());
        for (position, &owner) in names.scopes[id].formulas.iter().enumerate() {
            formulas.insert(owner, position + 1);
            for &read in names.attributes[owner].formula.iter().flat_map(|it| &it.expression.reads)
            {
                readers.entry(read).or_default().push(position);
            }
        }
        let mut rows = Vec::new();
        for slot in &self.layouts[id].slots {
            rows.push(row![
                slot.attribute.0,
                slot.offset,
                formulas.get(&slot.attribute).unwrap_or(&0),
                self.shared.ids.add_span(readers.remove(&slot.attribute).unwrap_or_default()),
            ]);
        }
        self.array("Slot", &names.scope_table(id, "slots"), rows).span(0)
    }

    fn formulas(&mut self, id: ScopeId) -> String {
        let (names, scope) = (self.names, &self.names.scopes[id]);
        let mut rows = Vec::new();
        for &owner in &scope.formulas {
            let formula =
                names.attributes[owner].formula.as_ref().expect("a scope lists only its formulas");
            let slot = scope.attributes.binary_search(&owner).expect("a formula is of its scope");
            let given_offset = self.layouts[id].slots[slot].given_offset;
            rows.push(row![
                slot,
                self.expression(&formula.expression),
                formula.is_default,
                given_offset
            ]);
        }
        self.array("FormulaRow", &names.scope_table(id, "formulas"), rows).span(0)
    }
}
