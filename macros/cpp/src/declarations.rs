//! What users name: enums, each scope's `Attrs` and keys, and `Config`.

use attrium_codegen::keys::Key;
use attrium_codegen::model::{AttributeId, Id, Item, ScopeId};
use attrium_engine::tables::root;

use super::names::Names;
use super::tables;
use super::text::{self, comment};

pub(super) fn enums(names: &Names<'_>) -> String {
    let mut declarations = Vec::new();
    for it in names.enums() {
        let is_subset = it.ty.is_some_and(|ty| names.definer(ty) != ty);
        let mut out =
            comment(&it.doc, "") + &format!("enum class {} : std::uint16_t {{\n", it.ident);
        for item in it.members {
            let header = names.header(item);
            // An attribute's doc stands once, on its key.
            if !matches!(item, Item::Attribute(_)) {
                out += &comment(&header.doc, "    ");
            }
            out += &format!("    {}", names.constant(item));
            if let Some(why) = header.note(Key::Deprecated) {
                out += &format!(" {}", text::deprecated(why));
            }
            if let Item::Member(_, member) = item
                && is_subset
            {
                out += &format!(" = {}", member.index());
            }
            out += ",\n";
        }
        declarations.push(out + "};\n");
    }
    declarations.join("\n")
}

/// A store names those that it is within, so outer scopes come first.
pub(super) fn scopes(names: &Names<'_>) -> String {
    let tables = &names.analysis.tables;
    let ids = tables.iter(tables.get(root::SCOPES_OUTERMOST_FIRST));
    Vec::from_iter(ids.map(|id| scope(names, ScopeId(id)))).join("\n")
}

fn scope(names: &Names<'_>, id: ScopeId) -> String {
    let (scope, ident) = (&names.scopes[id], names.declared(Item::Scope(id)));
    let mut parts = vec![format!("attrium_tables::{}", names.scope_table(id, "traits"))];
    parts.extend(names.scope_chain(id).skip(1).map(|outer| names.store_path(outer)));
    let mut out = comment(&scope.header.doc, "");
    out +=
        &format!("namespace {ident} {{\n\nusing Attrs = attrium::Store<{}>;\n\n", parts.join(", "));
    let own_slots = tables::slots(&names.analysis.tables, id.0).take(scope.attributes.len());
    for (position, (owner, slot)) in own_slots.enumerate() {
        let attribute = &names.attributes[AttributeId(owner)];
        let constant = names.constant(Item::Attribute(AttributeId(owner)));
        let mut ty = names.value_type(attribute.ty);
        if attribute.is_read_only() {
            ty = format!("attrium::Formula<{ty}>");
        }
        out += &comment(&attribute.header.doc, "");
        if let Some(why) = attribute.header.note(Key::Deprecated) {
            out += &format!("{}\n", text::deprecated(why));
        }
        let fields = text::row![
            // GCC would search the enumerators one by one for a name.
            format!("Attr{{{}}}", owner),
            position,
            slot.value,
            !attribute.limits.is_empty(),
            slot.watch.is_some(),
        ];
        out += &format!("inline constexpr attrium::Key<Attrs, {ty}> {constant}{fields};\n");
    }
    out + &format!("\n}}  // namespace {ident}\n")
}

/// The functions through which the fixed part finds the tables of an enum.
pub(super) fn lookups(names: &Names<'_>) -> String {
    let mut out =
        String::from("// The functions of `attrium` find the tables of an enum through these.\n");
    for it in names.enums() {
        let (ident, prefix) = (&it.ident, &it.prefix);
        let parent =
            it.ty.map_or(ident.clone(), |ty| names.declared(Item::Type(names.definer(ty))));
        out += &format!(
            "constexpr const auto& attrium_describe({ident}) {{ return attrium_tables::{prefix}_type; }}\n\
             {parent} attrium_parent({ident});\n"
        );
        if it.ty.is_some_and(|ty| names.types[ty].group().is_some()) {
            out += &format!("{ident} attrium_group({ident});\n");
        }
        if let Some(columns) = it.columns.filter(|_| !it.members.is_empty()) {
            let row = format!("attrium::Row<{}>", names.store_path(ScopeId(columns.scope)));
            let owner =
                it.ty.map_or(prefix.clone(), |ty| names.constant(Item::Type(names.definer(ty))));
            out += &format!(
                "constexpr {row} attrium_row({ident} member) {{\n    \
                 return {{attrium_tables::{owner}_rows, static_cast<std::size_t>(member)}};\n}}\n"
            );
        }
    }
    out + "constexpr const auto& attrium_registry(Attr) { return attrium_tables::kRegistry; }\n"
}

pub(super) fn config(names: &Names<'_>) -> String {
    let (mut fields, mut for_target, mut stores) = (String::new(), String::new(), String::new());
    let mut idents = Vec::new();
    for id in names.configuration_scopes() {
        let (ident, store) = (names.declared(Item::Scope(id)), names.store_path(id));
        fields += &format!("    attrium::Field<{store}, Config> {ident};\n");
        for_target += &format!("        config.{ident}.store_ = {store}::for_target(chosen);\n");
        stores += &format!(
            "    const auto& attrium_store(const {store}*) const {{ return {ident}.store_; }}\n"
        );
        idents.push(ident + ".store_");
    }
    let idents = idents.join(", ");
    format!(
        "/// A store for each scope. They can be read and copied through these fields, but not written.
struct Config : attrium::Configuration<Config, attrium_tables::Types> {{
{fields}
    /// The values of a target, with none set.
    static Config for_target(Target chosen) {{
        Config config;
        config.attrium_number = attrium::detail::counting_from_1(chosen);
{for_target}        return config;
    }}

private:
    friend attrium::detail::Access;

    auto attrium_views() const {{ return attrium::detail::Access::views({idents}); }}
    std::uint16_t attrium_target() const {{ return attrium_number; }}
{stores}
    /// Of its target, counting from 1.
    std::uint16_t attrium_number = 0;
}};
"
    )
}
