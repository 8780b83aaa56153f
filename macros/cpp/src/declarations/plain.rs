//! The getters and the plain struct that a scope may ask for.

use attrium_codegen::keys::Key;
use attrium_codegen::model::{AttributeId, Item, ScopeId, Ty};

use super::literals;
use crate::names::Names;
use crate::text::{self, comment};

/// For each scope that has getters, the class template that adds them to a store, a field or a row.
pub(super) fn getters(names: &Names<'_>) -> Option<String> {
    let mut out = String::new();
    for id in names.scopes.ids().filter(|&id| names.scopes[id].has_getters) {
        let name = names.scope_table(id, "getters");
        out +=
            &format!("template <class Base>\nstruct {name} : Base {{\n    using Base::Base;\n\n");
        for attribute in names.keyed_attributes(id) {
            let (ty, getter) = (names.attributes[attribute].ty, names.field(attribute));
            let is_view = ty.lowered().is_on_heap() && !names.scopes[id].holds_columns;
            out += &preamble(names, attribute);
            out += &format!(
                "    ATTRIUM_INLINE {} {getter}() const{} {{ return this->get({}); }}\n",
                names.value_type(ty),
                if is_view { "&" } else { "" },
                key_path(names, id, attribute),
            );
            if is_view {
                out += &format!(
                    "    void {getter}() const&& = delete;  // The view would dangle: keep the store in a variable.\n"
                );
            }
        }
        out += "};\n\n";
    }
    (!out.is_empty()).then_some(out)
}

pub(super) fn structs<'n>(names: &'n Names<'_>) -> impl Iterator<Item = String> + 'n {
    names.scopes.ids().filter_map(|id| Some(plain_struct(names, id, &names.plain_struct(id)?)))
}

fn plain_struct(names: &Names<'_>, id: ScopeId, ident: &str) -> String {
    let (mut fields, mut visits, mut comparisons) = (String::new(), String::new(), String::new());
    let mut field_names = String::new();
    for attribute in names.keyed_attributes(id) {
        let (ty, field) = (names.attributes[attribute].ty, names.field(attribute));
        let default = literals::initializer(names, ty, names.default_data(attribute));
        // A deprecated field would be reported wherever the struct is made or copied.
        fields += &comment(&names.attributes[attribute].header.doc, "    ");
        fields += &format!("    {} {field} = {default};\n", owned_type(names, ty));
        let key = key_path(names, id, attribute);
        visits += &format!("        attrium_f(attrium_self.{field}, {key});\n");
        field_names += &format!("        \"{field}\",\n");
        comparisons += &format!("        if (a.{field} != b.{field}) return false;\n");
    }
    let (scope, store) = (names.declared(Item::Scope(id)), names.store_path(id));
    format!(
        "/// The attributes of `{scope}`, as fields. `static_cast` makes one from a store or a `Config`.
struct {ident} {{
{fields}
    /// Writes the fields that differ from a store or a `Config`, or none if one is refused.
    template <class attrium_Holder>
    ATTRIUM_LOCAL auto write_to(attrium_Holder& holder) const {{
        return ::attrium::detail::write_fields(*this, holder);
    }}

    friend bool operator==([[maybe_unused]] const {ident}& a, [[maybe_unused]] const {ident}& b) {{
{comparisons}        return true;
    }}
    friend bool operator!=(const {ident}& a, const {ident}& b) {{ return !(a == b); }}

    using attrium_attrs = {store};

    static constexpr const char* attrium_names[] = {{
{field_names}        nullptr,
    }};

    template <class attrium_Self, class attrium_F>
    static void attrium_fields([[maybe_unused]] attrium_Self& attrium_self, [[maybe_unused]] attrium_F attrium_f) {{
{visits}    }}
}};
"
    )
}

/// The doc of a getter, and its deprecation.
fn preamble(names: &Names<'_>, attribute: AttributeId) -> String {
    let header = &names.attributes[attribute].header;
    let deprecated =
        header.note(Key::Deprecated).map(|why| format!("    {}\n", text::deprecated(why)));
    comment(&header.doc, "    ") + &deprecated.unwrap_or_default()
}

fn key_path(names: &Names<'_>, scope: ScopeId, attribute: AttributeId) -> String {
    let namespace = names.qualified(&names.declared(Item::Scope(scope)));
    format!("{namespace}::{}", names.constant(Item::Attribute(attribute)))
}

/// The type of a field, which owns what `get` only views.
fn owned_type(names: &Names<'_>, ty: Ty) -> String {
    let list = |item| format!("::std::vector<{}>", owned_type(names, item));
    match ty {
        Ty::String => "::std::string".into(),
        Ty::Strings => list(Ty::String),
        Ty::Ints(int) => list(Ty::Int(int)),
        Ty::Members(ty) => list(Ty::Member(ty)),
        _ => names.value_type(ty),
    }
}
