//! The namespace of each scope, with its `Attrs` and its keys.

use attrium_codegen::keys::Key;
use attrium_codegen::model::{AttributeId, Item, ScopeId};

use crate::names::Names;
use crate::text::{self, comment};

/// What an `attrium::Key` holds.
pub(super) struct KeyFields {
    pub(super) attribute: AttributeId,
    /// Among the slots of its scope, or else among the scope's constants.
    pub(super) position: usize,
    pub(super) bit: u32,
    pub(super) is_checked: bool,
    pub(super) is_constant: bool,
}

/// The keys of a scope, in declaration order.
pub(super) fn keys(names: &Names<'_>, id: ScopeId) -> Vec<KeyFields> {
    let (scope, mut keys) = (&names.scopes[id], Vec::new());
    let slots = crate::tables::slots(&names.analysis.tables, id.0).take(scope.attributes.len());
    for (position, (attribute, slot)) in slots.enumerate() {
        let (attribute, bit) = (AttributeId(attribute), slot.value);
        let definition = &names.attributes[attribute];
        let is_checked =
            !definition.limits.is_empty() || slot.watch.is_some() || definition.is_frozen;
        keys.push(KeyFields { attribute, position, bit, is_checked, is_constant: false });
    }
    for (position, &attribute) in scope.constants.iter().enumerate() {
        keys.push(KeyFields { attribute, position, bit: 0, is_checked: true, is_constant: true });
    }
    keys.sort_by_key(|key| key.attribute);
    keys
}

pub(super) fn namespaces(names: &Names<'_>) -> String {
    Vec::from_iter(names.scopes.ids().map(|id| namespace(names, id))).join("\n")
}

fn namespace(names: &Names<'_>, id: ScopeId) -> String {
    let (ident, traits) = (names.declared(Item::Scope(id)), names.traits_path(id));
    let mut out = comment(&names.scopes[id].header.doc, "");
    out += &format!("namespace {ident} {{\n\nusing Attrs = ::attrium::Store<{traits}>;\n\n");
    for key in keys(names, id) {
        let attribute = &names.attributes[key.attribute];
        let constant = names.constant(Item::Attribute(key.attribute));
        let mut ty = names.value_type(attribute.ty);
        if attribute.is_read_only() {
            ty = format!("::attrium::Formula<{ty}>");
        }
        out += &comment(&attribute.header.doc, "");
        if let Some(why) = attribute.header.note(Key::Deprecated) {
            out += &format!("{}\n", text::deprecated(why));
        }
        let fields = text::row![
            // GCC would search the enumerators one by one for a name.
            format!("Attr({})", key.attribute.0),
            key.position,
            key.bit,
            key.is_checked,
            match key.is_constant {
                true => format!("&attrium_tables::{}", names.constant_value(key.attribute)),
                false => "nullptr".into(),
            },
        ];
        out += &format!("inline constexpr ::attrium::Key<Attrs, {ty}> {constant}{fields};\n");
    }
    out + &format!("\n}}  // namespace {ident}\n")
}
