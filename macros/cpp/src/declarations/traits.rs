//! The structs that the templates of the interface take: one for the registry, and one for each scope.

use std::collections::HashMap;

use attrium_codegen::model::{Id, ScopeId};
use attrium_engine::tables::root;

use super::literals;
use super::scopes::{KeyFields, keys};
use crate::linkage;
use crate::names::Names;
use crate::tables::Array;

pub(super) fn types(names: &Names<'_>, has_source: bool) -> String {
    let mut out = String::from("struct ATTRIUM_LOCAL Tables;\n\nstruct Types {\n");
    let enums = names.enums();
    for it in enums.iter().filter(|it| it.ty.is_none()) {
        let role = it.ident.trim_start_matches("attrium_");
        out += &format!("    using {role} = {};\n", names.qualified(&it.ident));
    }
    let properties = names.ir_group.map_or("void".into(), |ty| names.type_path(ty));
    out += &format!(
        "    using Properties = {properties};
    using Tables = attrium_tables::Tables;
    static constexpr bool kHasSource = {has_source};

    static constexpr std::uint64_t type_number(const void*) {{ return 0; }}
"
    );
    let mut numbered = Vec::from_iter(type_numbers(names));
    numbered.sort_by_key(|&(_, number)| number);
    for (ty, number) in numbered {
        out += &format!(
            "    static constexpr std::uint64_t type_number(attrium::detail::Tag<{ty}>*) {{ return {number}; }}\n"
        );
    }
    out + "};\n\n"
}

/// The C++ type of each attribute, with the number by which `attrium::key` knows it.
fn type_numbers(names: &Names<'_>) -> HashMap<String, u32> {
    let mut numbers = HashMap::new();
    for attribute in names.attributes.iter() {
        let next = numbers.len() as u32 + 1;
        numbers.entry(names.value_type(attribute.ty)).or_insert(next);
    }
    numbers
}

pub(super) fn scopes(names: &Names<'_>, has_source: bool) -> String {
    let (mut arrays, numbers) = (String::new(), type_numbers(names));
    for (id, attribute) in names.attributes.entries() {
        if let Some(data) = &attribute.constant {
            arrays += &literals::constant(names, &names.constant_value(id), attribute.ty, data);
        }
    }
    // A scope names those that it is within.
    let tables = &names.analysis.tables;
    let ids = tables.iter(tables.get(root::SCOPES_OUTERMOST_FIRST)).map(ScopeId);
    let structs = ids.map(|id| scope(names, id, &numbers, has_source, &mut arrays));
    let structs = String::from_iter(structs);
    linkage::hidden(&arrays) + &structs
}

/// The struct of one scope. The arrays that it points to are added to `arrays`.
fn scope(
    names: &Names<'_>,
    id: ScopeId,
    type_numbers: &HashMap<String, u32>,
    has_source: bool,
    arrays: &mut String,
) -> String {
    let (tables, table) = (&names.analysis.tables, |table| names.scope_table(id, table));
    let (row, keys) = (tables.scope(id.0), keys(names, id));

    // An attribute of another scope that lies between two of this one has a row of zeros.
    let first = keys.first().map_or(0, |key| key.attribute.index());
    let span = keys.last().map_or(0, |key| key.attribute.index() + 1 - first);
    let mut rows = vec![[0; 2]; span];
    for key in &keys {
        let ty = type_numbers[&names.value_type(names.attributes[key.attribute].ty)];
        rows[key.attribute.index() - first] = packed(key, ty);
    }
    let rows = Array::define_packed(&table("keys"), rows.as_flattened(), arrays);
    let constants = names.scopes[id].constants.iter();
    let constants = constants.map(|&it| format!("&{}", names.constant_value(it)));
    let constants = Array::define("const void*", &table("constants"), constants, arrays);

    let mut out = String::new();
    let getters = if names.scopes[id].has_getters {
        out += &format!("template <class Base>\nstruct {};\n\n", table("getters"));
        format!("{}<Base>", table("getters"))
    } else {
        "Base".into()
    };
    let has_items = crate::tables::slots(tables, id.0)
        .any(|(attribute, _)| tables.attribute(attribute).row.ty.is_on_heap());
    let defaults = match has_source {
        true => {
            "    static constexpr attrium::detail::DefaultsInSource<Types, kId, kWords> kDefaults{};\n"
                .into()
        }
        false => format!("    static constexpr const auto& kDefaults = {};\n", table("defaults")),
    };
    out + &format!(
        "struct {traits} {{
    using Types = attrium_tables::Types;
    template <class Base>
    using Getters = {getters};
    template <template <class...> class Methods, class... First>
    using WithOuters = Methods<First..., {outers}>;
    static constexpr std::uint8_t kId = {id};
    static constexpr std::size_t kWords = {words};
    static constexpr std::size_t kFirstFlag = {first_flag};
    static constexpr bool kHasItems = {has_items};
    static constexpr bool kHasConstants = {has_constants};
    static constexpr std::size_t kFirstAttribute = {first};
    static constexpr std::size_t kAttributeSpan = {span};
    static constexpr const char32_t* kKeys = {rows};
    static constexpr const void* const* kConstants = {constants};
{defaults}}};\n\n",
        traits = table("traits"),
        outers = names.traits_and_outers(id),
        id = id.0,
        words = row.words,
        first_flag = row.first_flag,
        has_constants = !names.scopes[id].constants.is_empty(),
        rows = rows.pointer(0),
        constants = constants.pointer(0),
    )
}

/// The row that `attrium::key` unpacks.
fn packed(key: &KeyFields, type_number: u32) -> [u32; 2] {
    [
        (key.position as u32) << 16 | type_number,
        key.bit << 2 | u32::from(key.is_constant) << 1 | u32::from(key.is_checked),
    ]
}
