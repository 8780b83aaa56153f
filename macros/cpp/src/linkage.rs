//! What ties a header to its source.
//!
//! The methods that need the engine belong to class templates. The header declares each instance of
//! those that the registry has as `extern`, and the source instantiates it. One attribute on that
//! declaration hides or exports all of its methods. Only functions are exported, so a user of a
//! DLL needs no `dllimport`.

use crate::names::Names;
use crate::options::SourceOptions;

/// The source defines this while it includes the header.
pub(super) const IN_SOURCE: &str = "ATTRIUM_IN_SOURCE";

/// For the header. They must be at global scope, and come before any use of a store.
pub(super) fn declarations(names: &Names<'_>, source: &SourceOptions) -> String {
    let lines = instances(names)
        .map(|(key, name)| format!("extern template {key} ATTRIUM_EXPORT {name};\n"));
    format!("{}\n{}\n#undef ATTRIUM_EXPORT\n", export_macro(source), String::from_iter(lines))
}

/// For the source. Only on Windows must a definition repeat the attribute of its declaration.
pub(super) fn definitions(names: &Names<'_>, source: &SourceOptions) -> String {
    let export = match &source.export_macro {
        None => "#define ATTRIUM_EXPORT\n".into(),
        Some(name) => format!(
            "#if !defined(_MSC_VER)
#define ATTRIUM_EXPORT
#elif defined({name})
#define ATTRIUM_EXPORT {name}
#else
#define ATTRIUM_EXPORT __declspec(dllexport)
#endif
"
        ),
    };
    let lines =
        instances(names).map(|(key, name)| format!("template {key} ATTRIUM_EXPORT {name};\n"));
    format!("{export}\n{}\n#undef ATTRIUM_EXPORT\n", String::from_iter(lines))
}

/// What makes each file that includes the header refer to the source. The symbol has the header's
/// hash, so a file that was compiled against another header fails to link, whatever it uses.
pub(super) fn link_check() -> &'static str {
    "#if defined(__GNUC__) || defined(__clang__)
#if __has_attribute(__retain__)
__attribute__((__retain__))
#endif
__attribute__((__used__)) ATTRIUM_LOCAL inline void attrium_needs_its_source() {
    ::attrium::detail::Engine<attrium_tables::Types>::matches_header();
}
#endif
"
}

/// `code`, with all that it defines local to the library or the program.
pub(super) fn hidden(code: &str) -> String {
    let pragma = |action| {
        format!(
            "#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)\n\
             #pragma GCC visibility {action}\n#endif\n\n"
        )
    };
    [&pragma("push(hidden)"), code, &pragma("pop")].concat()
}

fn export_macro(source: &SourceOptions) -> String {
    let Some(name) = &source.export_macro else {
        return "#define ATTRIUM_EXPORT ATTRIUM_LOCAL\n".into();
    };
    // A protected symbol is exported, but no other library's can take its place within its own.
    format!(
        r#"#if defined({name})
#define ATTRIUM_EXPORT {name}
#elif (defined(_WIN32) || defined(__CYGWIN__)) && defined({IN_SOURCE})
#define ATTRIUM_EXPORT __declspec(dllexport)
#elif defined(_WIN32) || defined(__CYGWIN__) || !defined(__GNUC__)
#define ATTRIUM_EXPORT
#elif defined(__ELF__) && defined({IN_SOURCE})
#define ATTRIUM_EXPORT __attribute__((__visibility__("protected")))
#else
#define ATTRIUM_EXPORT __attribute__((__visibility__("default")))
#endif
"#
    )
}

/// The keyword and the name of each. A base comes before the class that derives from it.
fn instances(names: &Names<'_>) -> impl Iterator<Item = (&'static str, String)> {
    let (types, config) = (names.qualified("attrium_tables::Types"), names.qualified("Config"));
    let mut all = vec![("struct", format!("::attrium::detail::Engine<{types}>"))];
    for scope in names.scopes.ids() {
        let (store, arguments) = (names.store_path(scope), names.traits_and_outers(scope));
        all.push(("class", format!("::attrium::detail::Stores<{store}, {types}>")));
        all.push(("class", format!("::attrium::detail::StoreMethods<{arguments}>")));
    }
    all.push(("class", format!("::attrium::detail::Stores<{config}, {types}>")));
    all.push(("class", format!("::attrium::Configuration<{config}, {types}>")));
    all.into_iter()
}
