//! Names, and the Rust identifiers that are made from them.

use heck::{ToShoutySnakeCase, ToSnakeCase};

/// Those of every edition, so that generated code is the same in all.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate",
    "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl",
    "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
    "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The types that every registry has.
pub const RESERVED_TYPES: &[&str] = &["Attr", "Config", "Target", "Pass", "Pipeline"];

/// The constant that every generated enum has.
pub const RESERVED_VARIANT: &str = "ALL";

/// The most bytes in a name.
pub const MAX_NAME_BYTES: usize = 255;

/// Why `name` is not a name, if it isn't.
pub fn name_fault(name: &str) -> Option<String> {
    if name.len() > MAX_NAME_BYTES {
        return Some(format!("it is over the limit of {MAX_NAME_BYTES} bytes"));
    }
    match name.as_bytes().first() {
        None => Some("it is empty".into()),
        Some(&first @ (b'.' | b'-')) => Some(format!("it starts with `{}`", char::from(first))),
        Some(_) => {
            let stray = name
                .chars()
                .find(|&c| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.' | '-'))?;
            Some(format!(
                "it holds {stray:?}, and may hold only ASCII letters, digits, `_`, `.` and `-`"
            ))
        }
    }
}

/// The identifier of a type or a variant.
pub fn variant(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
    {
        return legal(name.to_owned());
    }
    let mut ident = String::with_capacity(name.len());
    for word in name.to_snake_case().split('_') {
        let mut chars = word.chars();
        let Some(first) = chars.next() else { continue };
        if first.is_ascii_digit() && ident.ends_with(|c: char| c.is_ascii_digit()) {
            ident.push('_');
        }
        ident.push(first.to_ascii_uppercase());
        ident.push_str(chars.as_str());
    }
    legal(ident)
}

/// The identifier of an attribute's key.
pub fn key(name: &str) -> String {
    legal(name.to_shouty_snake_case())
}

/// The identifier of a scope's module.
pub fn module(name: &str) -> String {
    let ident = legal(name.to_snake_case());
    if KEYWORDS.contains(&&*ident) { ident + "_" } else { ident }
}

fn legal(mut ident: String) -> String {
    if ident.starts_with(|c: char| c.is_ascii_digit()) {
        ident.insert(0, '_');
    } else if ident == "Self" {
        ident.push('_');
    }
    ident
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_keep_capitals_and_part_digits() {
        let names = ["SLMSize", "amx-tile", "sse4.2", "x86-64-v3", "3d", "self", "fooBar", "_"];
        assert_eq!(
            names.map(variant),
            ["SLMSize", "AmxTile", "Sse4_2", "X86_64V3", "_3d", "Self_", "FooBar", ""]
        );
    }

    #[test]
    fn keys_and_modules_are_legal() {
        assert_eq!(
            ["SLMSize", "NumGRF", "use-spirv-1.4", "3d"].map(key),
            ["SLM_SIZE", "NUM_GRF", "USE_SPIRV_1_4", "_3D"]
        );
        assert_eq!(["BasicBlock", "type", "Self"].map(module), ["basic_block", "type_", "self_"]);
    }

    #[test]
    fn a_name_is_checked_for_length_and_characters() {
        assert_eq!(name_fault(&"a".repeat(255)), None);
        for name in [&*"a".repeat(256), "", "-a", "a b", "é"] {
            assert!(name_fault(name).is_some(), "{name}");
        }
    }
}
