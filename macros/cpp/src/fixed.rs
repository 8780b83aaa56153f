//! The C++ that depends on no registry, joined from the files of `include/` and `engine/`.

use std::collections::BTreeSet;

macro_rules! files {
    ($folder:literal: $($name:literal)*) => {
        [$(include_str!(concat!("../", $folder, "/", $name, ".hpp"))),*]
    };
}

/// It stands outside the namespaces, which use its macros.
const MACROS: &str = include_str!("../include/macros.hpp");

// In these two, each file comes after those that it includes.

const INTERFACE: &[&str] = &files![
    "include": "list" "bits" "integer" "status" "value" "names" "engine" "set" "attribute" "key" "typed"
    "stores" "plain" "store" "field" "step" "arguments" "config"
];

const ENGINE: &[&str] = &files![
    "engine": "arithmetic" "tables" "spelling" "group" "owned" "view" "views" "equality" "limits" "reflection" "expression"
    "force" "formula" "target" "positions" "write" "edits" "ascii" "utf8" "wording" "check" "typed_write" "text"
    "environment" "frozen" "print" "validate" "policy" "merge" "refusal" "fingerprint" "pipeline" "flag_tables" "flags" "flag_heads"
    "flag_response" "flag_values" "flag_parse" "flag_complete" "flag_speller" "flag_line" "methods" "calls"
];

/// Some definitions, behind a guard that lets several generated files share them.
pub(super) struct Part {
    /// The lines that include standard headers.
    pub(super) includes: BTreeSet<&'static str>,
    pub(super) definitions: String,
}

pub(super) struct Fixed {
    /// What users' code needs to see.
    pub(super) interface: Part,
    /// What a source can keep to itself.
    pub(super) engine: Part,
}

impl Fixed {
    pub(super) fn new() -> Self {
        let [macros, mut interface, mut engine] = [&[MACROS], INTERFACE, ENGINE].map(join);
        // Two builds of one version may differ, and must not share a definition.
        let all = [&macros, &interface, &engine].map(|part| &*part.definitions).concat();
        let version = env!("CARGO_PKG_VERSION").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let version = format!("v{version}_{:08x}", super::hash(&all) as u32);
        let guard = format!("ATTRIUM_{}", version.to_uppercase());
        let [interface_body, engine_body] = [&interface, &engine]
            .map(|part| super::versioned("attrium", &version, &part.definitions));
        interface.definitions = format!(
            r#"#ifndef {guard}
#ifdef ATTRIUM_INCLUDED
#error "this file includes headers from two versions of attrium: generate them with the same one"
#endif
#define ATTRIUM_INCLUDED
#define {guard}

{}{interface_body}
#endif  // {guard}
"#,
            macros.definitions
        );
        engine.definitions = format!(
            "#ifndef {guard}_ENGINE\n#define {guard}_ENGINE\n\n{engine_body}\n#endif  // {guard}_ENGINE\n"
        );
        Self { interface, engine }
    }
}

/// The text of some files, less what lets each compile alone.
fn join(files: &[&'static str]) -> Part {
    let (mut includes, mut definitions) = (BTreeSet::new(), String::new());
    for line in files.iter().flat_map(|file| file.lines().chain([""])) {
        let is_frame = line == "#pragma once"
            || line == "namespace attrium {"
            || line == "}  // namespace attrium"
            || line.starts_with("#include \"");
        let is_second_blank = line.is_empty() && definitions.ends_with("\n\n");
        if line.starts_with("#include <") {
            includes.insert(line);
        } else if !is_frame && !is_second_blank {
            definitions.extend([line, "\n"]);
        }
    }
    Part { includes, definitions }
}
