//! The enums, and the functions through which the interface finds out about each.

use attrium_codegen::keys::Key;
use attrium_codegen::model::{Id, Item, ScopeId};

use crate::names::Names;
use crate::text::{self, comment};

pub(super) fn definitions(names: &Names<'_>) -> String {
    let mut declarations = Vec::new();
    for it in names.enums() {
        let is_subset = it.ty.is_some_and(|ty| names.definer(ty) != ty);
        let mut out =
            comment(&it.doc, "") + &format!("enum class {} : ::std::uint16_t {{\n", it.ident);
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

pub(super) fn lookups(names: &Names<'_>) -> String {
    let mut out =
        String::from("// The functions of `attrium` find the tables of an enum through these.\n");
    for it in names.enums() {
        let (ident, prefix) = (&it.ident, &it.prefix);
        let definer = it.ty.map(|ty| names.definer(ty));
        let parent = definer.map_or(ident.clone(), |ty| names.declared(Item::Type(ty)));
        let owner = definer.map_or(prefix.clone(), |ty| names.type_prefix(ty));
        out += &format!(
            "constexpr const auto& attrium_describe({ident}) {{ return attrium_tables::{prefix}_members; }}\n\
             constexpr const auto& attrium_docs({ident}) {{ return attrium_tables::{owner}_docs; }}\n\
             {parent} attrium_parent({ident});\n\
             attrium_tables::Types attrium_types({ident});\n"
        );
        if it.ty.is_some_and(|ty| names.types[ty].group().is_some()) {
            out += &format!("{ident} attrium_group({ident});\n");
        }
    }
    out
}

/// For each enum that has columns, the function that gives a member's row.
pub(super) fn rows(names: &Names<'_>) -> String {
    let mut out = String::new();
    for (id, it) in names.enums().iter().enumerate() {
        if let Some(columns) = it.columns.filter(|_| !it.members.is_empty()) {
            let row = format!("::attrium::Row<{}>", names.store_path(ScopeId(columns.scope)));
            out += &format!(
                "constexpr {row} attrium_row({} attrium_member) {{\n    \
                 return {{{id}, static_cast<::std::size_t>(attrium_member)}};\n}}\n",
                it.ident
            );
        }
    }
    out
}
