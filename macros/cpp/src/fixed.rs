//! The part of every header that depends on no registry, joined from the files of `include/`.

use std::collections::BTreeSet;

macro_rules! files {
    ($($name:literal)*) => { [$(include_str!(concat!("../include/", $name, ".hpp"))),*] };
}

/// Each comes after those that it includes.
const FILES: &[&str] = &files![
    "list" "bits" "integer" "status" "value" "tables" "names" "group" "set" "owned" "view" "limits"
    "expression" "force" "formula" "target" "write" "edits" "check" "text" "environment" "print"
    "validate" "merge" "fingerprint" "pipeline" "attribute" "key" "stores" "store" "field" "utf8" "wording"
    "flag_tables" "flags" "flag_heads" "flag_response" "flag_values" "flag_parse" "flag_complete"
    "flag_speller" "flag_line" "config"
];

pub(super) struct Part {
    /// Those of the standard library.
    pub(super) includes: String,
    pub(super) definitions: String,
}

impl Part {
    pub(super) fn new() -> Self {
        let (mut includes, mut body) = (BTreeSet::new(), String::new());
        for file in FILES {
            for line in file.lines().chain([""]) {
                let is_frame = line == "#pragma once"
                    || line == "namespace attrium {"
                    || line == "}  // namespace attrium"
                    || line.starts_with("#include \"");
                let is_second_blank = line.is_empty() && body.ends_with("\n\n");
                if line.starts_with("#include <") {
                    includes.insert(format!("{line}\n"));
                } else if !is_frame && !is_second_blank {
                    body.extend([line, "\n"]);
                }
            }
        }
        // Two builds of one version may differ, and must not share a definition.
        let version = env!("CARGO_PKG_VERSION").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let version = format!("v{version}_{:08x}", super::hash(&body) as u32);
        let guard = format!("ATTRIUM_{}", version.to_uppercase());
        let body = super::versioned("attrium", &version, &body);
        let definitions = format!(
            r#"#ifndef {guard}
#ifdef ATTRIUM_INCLUDED
#error "this file includes headers from two versions of attrium: generate them with the same one"
#endif
#define ATTRIUM_INCLUDED
#define {guard}

#if defined(__GNUC__) || defined(__clang__)
#define ATTRIUM_ABI_TAG __attribute__((__abi_tag__))
#else
#define ATTRIUM_ABI_TAG
#endif

{body}
#endif  // {guard}
"#
        );
        Self { includes: includes.into_iter().collect(), definitions }
    }
}
