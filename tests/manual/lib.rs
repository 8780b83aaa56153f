//! Each page's Rust examples run as doctests, with the TOML files of this folder beside them.

#[cfg(test)]
mod blocks;

macro_rules! pages {
    ($($module:ident $path:literal)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            mod $module {}
        )*

        #[cfg(test)]
        const PAGES: &[(&str, &str)] = &[$(($path, include_str!(concat!("../../", $path)))),*];
    };
}

pages! {
    readme "README.md"
    cmake "docs/cmake.md"
    code_map "docs/code-map.md"
    compiler "docs/compiler.md"
    composing "docs/composing.md"
    configuration "docs/configuration.md"
    cpp "docs/cpp.md"
    definitions "docs/definitions.md"
    diagnostics "docs/diagnostics.md"
    editors "docs/editors.md"
    export "docs/export.md"
    extending_the_compiler "docs/extending-the-compiler.md"
    flags "docs/flags.md"
    format "docs/format.md"
    formulas "docs/formulas.md"
    glossary "docs/glossary.md"
    importing "docs/importing.md"
    ir "docs/ir.md"
    laws "docs/laws.md"
    maintainers "docs/maintainers.md"
    performance "docs/performance.md"
    pipelines "docs/pipelines.md"
    reasoning "docs/reasoning.md"
    recipes "docs/recipes.md"
    rust "docs/rust.md"
    storage "docs/storage.md"
    tutorial "docs/tutorial.md"
}
