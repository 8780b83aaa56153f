//! What users' code sees of a registry: its enums, each scope's `Attrs` and keys, and `Config`.
//!
//! Nothing here may depend on a value of a target or a preset, on a rule or on a flag. That includes
//! the position of a string among those of the tables, and so a store's default words.

mod enums;
mod literals;
mod members;
mod plain;
mod scopes;
mod traits;

use attrium_codegen::model::Item;

use crate::linkage;
use crate::names::Names;

/// The enums, and all that the interface knows of them.
pub(super) fn enums(names: &Names<'_>, has_source: bool) -> String {
    let tables = format!(
        "{}\n{}{}",
        // These hide whatever namespaces of the same names enclose the registry's.
        "namespace attrium = ::attrium;\nnamespace std = ::std;\n",
        linkage::hidden(&members::tables(names)),
        traits::types(names, has_source),
    );
    let about = "/// What the fixed part reads. Any release may change it.\n";
    [enums::definitions(names), about.to_owned() + &private(&tables), enums::lookups(names)]
        .join("\n")
}

/// All that belongs to a scope. No store's type is instantiated yet.
pub(super) fn scopes(names: &Names<'_>, has_source: bool) -> String {
    let mut parts = vec![private(&traits::scopes(names, has_source)), scopes::namespaces(names)];
    parts.extend(plain::getters(names).map(|getters| private(&getters)));
    parts.extend(plain::structs(names));
    parts.extend([enums::rows(names), "struct Config;\n".into()]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub(super) fn config(names: &Names<'_>) -> String {
    let (mut fields, mut stores, mut held) = (String::new(), String::new(), Vec::new());
    for id in names.configuration_scopes() {
        let (ident, store) = (names.declared(Item::Scope(id)), names.store_path(id));
        fields += &format!("    ::attrium::Field<{store}, Config> {ident};\n");
        stores += &format!(
            "    const auto& attrium_store(::attrium::detail::Tag<{store}>) const {{ return {ident}.attrium_held; }}\n"
        );
        held.push(ident + ".attrium_held");
    }
    let held = held.join(", ");
    format!(
        "/// A store for each scope. They can be read and copied through these fields, but not written.
struct Config : ::attrium::Configuration<Config, attrium_tables::Types> {{
{fields}
    ATTRIUM_LOCAL Config() = default;

private:
    friend ::attrium::detail::Access;

    template <class attrium_F>
    auto attrium_with_stores(attrium_F attrium_f) const {{ return attrium_f({held}); }}
    ::std::uint16_t attrium_target() const {{ return attrium_number; }}
{stores}
    /// Of its target, counting from 1.
    ::std::uint16_t attrium_number = 0;
}};
"
    )
}

/// Puts `code` in the namespace that users have no business with.
pub(super) fn private(code: &str) -> String {
    format!("namespace attrium_tables {{\n\n{code}}}  // namespace attrium_tables\n")
}
